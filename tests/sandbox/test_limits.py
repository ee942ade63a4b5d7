"""What the grader does when code, or the machine, runs into a limit."""

import json
import os
import sys

import pytest

from misbehaving import doing
from support import BAYESLAB, TYPICAL, bayeslab, confined, edit, lost, run, write

pytestmark = confined


@pytest.mark.parametrize(
    ("attempt", "said"),
    [
        ("import multiprocessing; multiprocessing.Pool(1)", "another process"),
        ("import multiprocessing as m; m.get_context('spawn').Pool(1)", "another process"),
        ("os.system('true')", "another process"),
        ("import socket; socket.socket()", "use the network"),
        ("open('{kit}/solution/core.py')", "read a file"),
        ("open('../solution/core.py')", "read a file"),
        ("import pathlib; pathlib.Path('{tmp}/log').write_text('x')", "change a file"),
        ("os.symlink('a', 'b')", "operating system"),
    ],
)
def test_a_refusal_is_flagged_and_told_even_if_it_is_caught(
    grade, small_kit, tmp_path, attempt, said
):
    attempt = attempt.format(kit=small_kit, tmp=tmp_path)
    result = grade(doing(f"try: {attempt}\nexcept OSError: pass"), tasks=["create_vocab"])
    assert not lost(result) and said in result.notes[0]
    assert said in result.flags[0] and result.flags[0].startswith("hw.py, line ")


def test_a_librarys_look_for_installed_packages_is_not_flagged(grade):
    body = "import importlib.metadata; importlib.metadata.entry_points()"
    result = grade(doing(body), tasks=["create_vocab"])
    assert not lost(result) and not result.flags and not result.notes


def test_a_result_does_not_tell_the_scratch_folders_random_name(grade):
    body = "print(os.getcwd()); open(os.path.abspath('../solution/core.py'))"
    first, second = (grade(doing(body), tasks=["create_vocab"], find_slips=False) for _ in range(2))
    assert first == second and "(../solution/core.py)" in first.flags[0]


def test_a_refusal_that_no_hook_sees_is_flagged_by_its_error(grade):
    result = grade(doing("os.setsid()"), tasks=["create_vocab"], find_slips=False)
    assert "operating system" in result.notes[0] and result.flags


def test_a_refusal_tells_the_student_nothing_of_hidden_input(grade):
    source = doing("try: open('/' + repr(examples), 'w')\nexcept OSError: pass")
    assert grade(source, tasks=["create_vocab"]).notes == [
        "Your code tried to change a file outside its own folder, which the grader does not allow."
    ]


@pytest.mark.parametrize(
    ("source", "flagged"),
    [
        (doing("from bayeslab.corpora import load; load('masc_spam')"), True),
        ("from bayeslab.corpora import load\nALL = load('masc_spam')\n" + doing("ALL[0]"), True),
        (
            doing("open(os.environ['BAYESLAB_KIT'] + '/datasets/masc_spam.jsonl.gz')"),
            True,
        ),
        (doing("1 / 0") + "\nfrom bayeslab.corpora import load\nload('masc_spam')", False),
    ],
    ids=["in a check", "at the top", "by its file", "in an experiment"],
)
def test_graded_code_that_reads_a_corpus_is_flagged(grade, source, flagged):
    result = grade(source, tasks=["create_vocab"], find_slips=False)
    assert any("reads masc_spam" in flag for flag in result.flags) == flagged


def test_a_whole_submission_has_a_limit(own_kit, tmp_path):
    edit(
        own_kit / "assignment/assignment.toml", "submission_seconds = 90", "submission_seconds = 2"
    )
    slow = "import os, time\nW = time.sleep(0.5)\ndef create_vocab(examples): os._exit(W or 0)"
    write(tmp_path, {"hw.py": f"{TYPICAL}\n{slow}"})
    done = bayeslab("grade", tmp_path / "hw.py", "--kit", own_kit, "--json", "--instructor")
    result = json.loads(done.stdout)
    assert result["tasks"][0]["score"] == 15 and "limit of 2 s" in result["flags"][0]
    assert "used up its time" in result["tasks"][-2]["checks"][0]["message"]


def test_folders_of_any_depth_are_cleared_away(small_kit, tmp_path):
    deep = "top = os.getcwd()\nfor _ in range(1500 * (not os.path.exists('d'))):\n"
    deep += "    os.mkdir('d'); os.chdir('d')\nos.chdir(top)"
    write(tmp_path, {"hw.py": doing(deep), "tmp/keep": ""})
    done = bayeslab(
        "grade", tmp_path / "hw.py", "--kit", small_kit, env={"TMPDIR": str(tmp_path / "tmp")}
    )
    assert "100/100" in done.stdout and not done.stderr and os.listdir(tmp_path / "tmp") == ["keep"]


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="mounts a small disk")
def test_a_full_disk_is_the_graders_fault_and_is_graded_again(small_kit, tmp_path):
    write(
        tmp_path,
        {"class/ana.py": doing("open('model', 'wb').write(bytes(4 * 2**20))"), "tmp/x": ""},
    )
    command = [*BAYESLAB, "grade-class", "class", "--out", "out", "--kit", small_kit]
    small_disk = [
        "unshare",
        "-m",
        "sh",
        "-c",
        'mount -t tmpfs -o size=2m none tmp && exec "$@"',
        "-",
    ]
    run(*small_disk, *command, cwd=tmp_path, env={"TMPDIR": str(tmp_path / "tmp")}, status=3)
    assert json.loads((tmp_path / "out/results/ana.json").read_text())["score"] is None
    run(*command, cwd=tmp_path)
    assert json.loads((tmp_path / "out/results/ana.json").read_text())["score"] == 100


def test_a_full_disk_cannot_be_claimed(grade):
    assert (
        grade(doing("raise OSError(28, 'full')"), tasks=["create_vocab"], find_slips=False).score
        == 0
    )
