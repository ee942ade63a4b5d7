"""Folders and archives, with all that comes along in them."""

import io
import os
import stat
import tarfile
import zipfile

import pytest

from bayeslab.engine.reading.files import read_path
from support import ROOT, write


def tar(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            member = name if isinstance(name, tarfile.TarInfo) else tarfile.TarInfo(name)
            data = data if isinstance(data, bytes) else data.encode()
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return path


def packed(path, files):
    return tar(path, files) if path.suffix == ".gz" else write(path, files)


@pytest.mark.parametrize("name", ["hw", "hw.zip", "hw.tar.gz"])
def test_clutter_is_left_out(tmp_path, name):
    clutter = [".ipynb_checkpoints/a.ipynb", "__MACOSX/._a", "vir/pyvenv.cfg", "vir/bin/a.py"]
    path = packed(tmp_path / name, dict.fromkeys([f"w/{n}" for n in [*clutter, "a.py"]], "x"))
    assert [name for name, data in read_path(path).files.items() if data] == ["w/a.py"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs links and named pipes")
def test_only_regular_files_are_read(tmp_path):
    (tmp_path / "hw.py").symlink_to(ROOT / "solution/core.py")
    (tmp_path / "folder").symlink_to(ROOT / "solution")
    os.mkfifo(tmp_path / "pipe.py")
    for path in (tmp_path, *tmp_path.iterdir()):
        submission = read_path(path)
        assert not submission.files and "not a regular file" in submission.problems[0]


def nested(depth):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(*(("a.zip", nested(depth - 1)) if depth else ("a.py", "x")))
    return data.getvalue()


def link(name="hw.py"):
    member = zipfile.ZipInfo(name)
    member.external_attr = stat.S_IFLNK << 16
    return member


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (lambda: {"../hw.py": "x"}, "leads out"),
        (lambda: {"/etc/hw.py": "x"}, "leads out"),
        (lambda: {"a\\..\\..\\hw.py": "x"}, "leads out"),
        (lambda: {link(): "../solution/core.py"}, "is a link"),
        (lambda: {"big": bytes(201 * 2**20)}, "limit of 200 MB"),
        (lambda: {"a.zip": nested(3)}, "nested"),
        (lambda: {"a.zip": nested(0)[:40]}, "truncated"),
    ],
)
def test_bad_zips_are_refused(tmp_path, files, cause):
    submission = read_path(write(tmp_path / "hw.zip", files()))
    assert not any(submission.files.values()) and cause in submission.problems[0]


def test_a_tar_has_the_same_guards(tmp_path):
    link = tarfile.TarInfo("hw.py")
    link.type, link.linkname = tarfile.SYMTYPE, "/etc/passwd"
    for files, cause in (({"../hw.py": "x"}, "leads out"), ({link: ""}, "is a link")):
        submission = read_path(tar(tmp_path / "hw.tar.gz", files))
        assert not submission.files and cause in submission.problems[0]
    cut_short = tar(tmp_path / "hw.tar.gz", {"a.py": os.urandom(9999)}).read_bytes()[:999]
    assert "truncated" in read_path(write(tmp_path, {"x.tgz": cut_short}) / "x.tgz").problems[0]


@pytest.mark.parametrize("name", ["hw.zip", "hw.tar.gz"])
@pytest.mark.parametrize(
    "extra",
    [
        lambda: {f"data/pos/{i}.txt": "x" for i in range(2500)},
        lambda: {"big.bin": bytes(201 * 2**20)},
        lambda: {"d/" * 1500 + "x": "x"},
    ],
    ids=["many", "large", "deep"],
)
def test_data_that_came_along_never_costs_the_code(tmp_path, name, extra):
    submission = read_path(
        packed(tmp_path / name, extra() | {"z/hw.py": "code", "z/stop.txt": "a"})
    )
    assert submission.files["z/hw.py"] == b"code" and submission.files["z/stop.txt"] == b"a"
    assert "limit" in submission.problems[0]


def test_an_environments_links_are_no_matter(tmp_path):
    files = {
        "hw.py": "code",
        "vir/pyvenv.cfg": "",
        link("vir/lib64"): "lib",
        link("vir/bin/python"): "x",
    }
    submission = read_path(write(tmp_path / "hw.zip", files))
    assert submission.files == {"hw.py": b"code"} and not submission.problems


def test_an_archive_beside_code_is_there_for_the_code_to_open(tmp_path):
    write(tmp_path, {"hw.py": "ZipFile('words.zip')", "words.zip": nested(0)})
    assert set(read_path(tmp_path).files) == {"hw.py", "words.zip", "words/a.py"}


def test_an_empty_folder_is_kept(tmp_path):
    (write(tmp_path, {"hw.py": "code"}) / "logs").mkdir()
    assert read_path(tmp_path).files == {"hw.py": b"code", "logs/": b""}
