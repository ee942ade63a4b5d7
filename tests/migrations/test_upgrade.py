"""`bayeslab upgrade`, on the files that `init` wrote when kits had format 1."""

import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayeslab import checks
from bayeslab.authoring import homework, new_kit
from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.authoring.homework import matching
from bayeslab.authoring.merging import newer_homework
from bayeslab.authoring.merging.merge import merge
from bayeslab.engine import storage
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.migrations import kit as upgrading
from bayeslab.migrations import kit_1
from bayeslab.migrations.kit_1_imports import lost_names, with_new_imports
from support import PRESENCE, ROOT, UNCONFINED, bayeslab, edit, write

OWN_CHECK = '''from bayeslab.grading import failure  # mine


def test_mine(student):
    """A check of my own."""
    if student.word_features([]):
        raise failure.Failure("failed", "Not empty.", [])
'''
OWN_PATH = "grader/checks/hidden/core/test_word_features.py"


def old_kit(root):
    """The archive holds a hash in place of each corpus. Those have not changed since."""
    files = homework.read_base(kit_1.FORMAT_1)
    for name in (name for name in files if name.endswith(".gz")):
        digest, files[name] = files[name], (ROOT / name).read_bytes()
        assert digest == homework.in_brief(name, files[name])
    files[OWN_PATH] += b"\n\n" + OWN_CHECK.encode()
    files["assignment/core.md"] += b"\nIn a template, write {{ name }}.\n"
    files["starter/core.py"] += b"# by hand\n"
    write(root, files)
    edit(root / homework.SETTINGS, "seed = 7305918264", "seed = 424242424242")
    edit(root / homework.SETTINGS, 'points = 10\nnames = ["Naive', 'points = 20\nnames = ["Naive')
    edit(root / "assignment/core.md", "(10 points)", "(20 points)")  # as its `starter` did
    return root


def contents(root):
    return matching(root, ["**/*"])


def upgrade(root, newer_homework=False):
    return upgrading.upgrade(root, print, newer_homework=newer_homework)


def test_an_old_kit_is_refused_until_it_is_upgraded(tmp_path):
    kit = old_kit(tmp_path / "kit")
    before = contents(kit)
    write(tmp_path, {"hw.py": PRESENCE})
    grade = ["grade", tmp_path / "hw.py", "--json", "--kit", kit, *UNCONFINED]
    assert "bayeslab upgrade" in bayeslab(*grade, status=2).stderr and contents(kit) == before
    bayeslab("upgrade", "--kit", kit)
    result = json.loads(bayeslab(*grade).stdout)
    assert (result["score"], result["max_score"]) == (100, 110)  # as the kit's own version graded
    assert "A check of my own." in json.dumps(result)
    after = contents(kit)
    assert all(
        data in (after.get(name), after.get(f"upgrade/before/{name}"))
        for name, data in before.items()
        if "starter/" not in name
    )
    assert after["upgrade/before/starter/core.py"].endswith(b"# by hand\n")
    assert "write {{ name }}." in read_chapter(Kit.open(kit), "core")
    assert upgrade(kit) == [] and contents(kit) == after


def test_newer_homework_keeps_the_edits(tmp_path):
    kit = old_kit(tmp_path / "kit")
    assert upgrade(kit, newer_homework=True) == []
    opened, files = Kit.open(kit), homework.read_homework(kit)
    assert (opened.settings.seed, opened.max_score) == (424242424242, 110)
    assert b"def test_mine" in files[OWN_PATH]
    today = homework.read_homework(ROOT)
    differing = {name for name in files | today if files.get(name) != today.get(name)}
    assert differing == {homework.SETTINGS, OWN_PATH, "assignment/core.md"}


@pytest.fixture
def diverged(tmp_path, monkeypatch):
    """A small kit with edits, and a newer version of the homework that it started from."""
    shipped, kit = tmp_path / "shipped", tmp_path / "kit"
    new_kit.write_blank(shipped)
    for module in (new_kit, newer_homework):
        monkeypatch.setattr(module, "installed_root", lambda: shipped)
    new_kit.write_copy(kit)
    edit(kit / "solution/first.py", "A first function.", "My function.")
    edit(shipped / "solution/first.py", "one or more", "some")
    edit(kit / "assignment/first.md", "Compute the mean", "Find the mean")
    edit(shipped / "assignment/first.md", "Compute the mean", "Work out the mean")
    edit(shipped / "grader/mistakes/first.toml", "rounded down", "floored")
    (kit / "grader/mistakes/first.toml").unlink()
    write(shipped, {"grader/checks/probes/new.py": "NEW = 1\n"})
    return kit


def test_a_clash_is_shown_and_changes_nothing(diverged, capsys):
    assert upgrade(diverged) == [] and "some" not in (diverged / "solution/first.py").read_text()
    (left,) = upgrade(diverged, newer_homework=True)
    assert "upgrade/clashes/assignment/first.md" in left and "Work out" in capsys.readouterr().out
    files = contents(diverged)
    assert b"My function" in files["starter/first.py"] and b"some" in files["starter/first.py"]
    assert b"Find" in files["assignment/first.md"] and b"<<<" not in files["assignment/first.md"]
    assert "grader/checks/probes/new.py" in files and "grader/mistakes/first.toml" not in files
    (diverged / "upgrade/clashes/assignment/first.md").unlink()
    assert upgrade(diverged, newer_homework=True) == []


def test_it_can_be_interrupted_at_any_write(diverged, tmp_path, monkeypatch):
    edit(diverged / homework.SETTINGS, "format = 2", "format = 1")
    write(diverged, {"grader/checks/probes/mine.py": OWN_CHECK})
    upgrade(whole := shutil.copytree(diverged, tmp_path / "whole"), newer_homework=True)
    real_write, finished, allowed = storage.write_atomically, False, 0
    while not finished:
        kit, writes = shutil.copytree(diverged, tmp_path / str(allowed)), iter(range(allowed))
        with monkeypatch.context() as patch:
            patch.setattr(
                storage, "write_atomically", lambda *a, w=writes: (next(w), real_write(*a))
            )
            try:
                finished = upgrade(kit, newer_homework=True)
            except StopIteration:
                allowed += 1
        if (kit / "upgrade/unfinished.json").exists():
            with pytest.raises(UsageError, match="half upgraded"):
                Kit.open(kit)
        upgrade(kit, newer_homework=True)
        assert contents(kit) == contents(whole)
    assert allowed > 8


def test_a_blank_kit_takes_no_homework(tmp_path):
    new_kit.write_blank(tmp_path)
    with pytest.raises(UsageError, match="none to merge"):
        upgrade(tmp_path, newer_homework=True)


@pytest.mark.parametrize(
    "source",
    [
        "from bayeslab.grading.failure import Failure as F",
        "from bayeslab.grading.failure import *\nF = Failure",
        "from bayeslab.grading.failure import (  # é\r\n    Failure as F,\r\n)\r\n",
        "\ufeffimport os, bayeslab.grading.failure\nF = bayeslab.grading.failure.Failure",
        "import bayeslab.grading.failure as f; F = f.Failure",
        "from bayeslab.grading import (difference as d,  # why\n failure)\n"
        "d.show; F = failure.Failure",
        "from bayeslab import corpora, grading\ncorpora.load; F = grading.failure.Failure",
        "import bayeslab.grading as g\n'é'; F = g.failure.Failure",
        "import bayeslab as b, bayeslab.sandbox.plain\n"
        "b.sandbox.plain.Opaque; F = b.grading.failure.Failure",
        "from bayeslab import plugin\nfrom bayeslab.sandbox import plain\n"
        "plugin.take_over; F = plain.Failure",
        "def f():\n    from bayeslab.grading.student import Failure\n    return Failure\nF = f()",
        "import importlib\nF = importlib.import_module('bayeslab.grading.failure').Failure",
    ],
)
def test_every_form_of_import_is_migrated(source):
    migrated, names = with_new_imports(source.encode()), {}
    exec(migrated, names)
    assert names["F"] is checks.Failure and not list(lost_names(migrated))
    assert with_new_imports(migrated) == migrated and migrated.count(b"#") == source.count("#")


def test_what_has_no_public_name_is_reported():
    source = b"from bayeslab.sandbox import plain\nplain.encode(1)\nimport bayeslab.errors"
    assert sorted(lost_names(with_new_imports(source))) == [
        (2, "bayeslab.checks.encode"),
        (3, "bayeslab.errors"),
    ]


texts = st.lists(st.sampled_from([b"a\n", b"b\n", b"c\n", b"\n"]), max_size=8).map(b"".join)


@given(texts, texts)
def test_changes_on_one_side_or_alike_never_clash(base, changed):
    for yours, newer in ((base, changed), (changed, base), (changed, changed)):
        assert merge(base, yours, newer) == (changed, False)


@given(texts, texts, texts, st.data())
def test_a_merge_loses_no_new_line(base, yours, newer, data):
    def with_line(text, line):
        lines = text.splitlines(keepends=True)
        lines.insert(data.draw(st.integers(0, len(lines))), line)
        return b"".join(lines)

    merged = merge(base, with_line(yours, b"mine\n"), with_line(newer, b"theirs\n")).text
    assert merged.count(b"mine") == merged.count(b"theirs") == 1
