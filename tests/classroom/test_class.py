import csv
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import zipfile

import pytest

from support import (
    BAYESLAB,
    PRESENCE,
    ROOT,
    TYPICAL,
    UNCONFINED,
    bayeslab,
    edit,
    processes_under,
    run,
    wait_for,
    write,
)

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


def rows(out):
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def scores(out):
    return {student: row["score"] for student, row in rows(out).items()}


@pytest.fixture
def command(small_kit, tmp_path):
    options = ["--out", tmp_path / "out", "--kit", small_kit, *UNCONFINED]
    return [*BAYESLAB, "grade-class", tmp_path / "class", *options]


@pytest.fixture
def dozen(tmp_path):
    files = {f"s{i:02}.py": f"{PRESENCE if i % 3 else TYPICAL}# {i}" for i in range(12)}
    write(tmp_path / "class", files)
    return {f"s{i:02}": "89" if i % 3 else "100" for i in range(12)}


def test_the_example_class_and_its_page(small_kit, tmp_path, page):
    export = shutil.copytree(ROOT / "examples/class", tmp_path / "class")
    attack = "def word_features(t): raise OSError('</script><img src=x onerror=alert(1)>')"
    write(export, {"zed_1099_7099_hw.py": attack})
    out, book = tmp_path / "out", ROOT / "examples/gradebook.csv"
    bayeslab(
        "grade-class", export, "--out", out, "--gradebook", book, "--kit", small_kit, *UNCONFINED
    )
    assert [scores(out)[name] for name in ("brandtbo", "enoeli", "jungjo")] == ["100", "85", "0"]
    assert '"Castro, Cam",1003,ccastro,NLP 1,17.80,' in (out / "gradebook.csv").read_text()
    with zipfile.ZipFile(out / "feedback.zip") as packed:
        feedback = packed.read("castrocam_LATE_1003_7003_feedback.html").decode()
    assert "Presence instead of count" in feedback and "Instructor only" not in feedback

    trouble = []
    for event in ("dialog", "pageerror", "requestfailed"):
        page.on(event, lambda what: trouble.append(what))
    page.goto((out / "index.html").as_uri())
    names = page.locator("#students tbody tr:visible td:first-child")
    assert "2\tPresence instead of count" in page.inner_text("section:has-text('What to reteach')")
    assert "PDF" in page.inner_text("section:has-text('Needs a look')")
    page.click("th:has-text('Score')")
    page.click("th:has-text('Score')")
    assert names.all_text_contents()[:3] == ["abaraada", "brandtbo", "hanhye"]
    page.fill("#search", "PRESENCE")
    assert names.all_text_contents() == ["castrocam", "dahldev"]
    page.fill("#search", "zed")
    page.click("#students a:visible")
    page.wait_for_selector("dialog[open]")
    assert attack in page.inner_text("dialog")
    page.goto((out / "feedback/zed_1099.html").as_uri())
    assert "</script><img" in page.inner_text("main") and not trouble


def test_a_rerun_grades_only_what_changed(command, own_kit, tmp_path):
    write(tmp_path / "class", {"ana.py": PRESENCE, "bo.py": TYPICAL, "cy.py": ""})
    assert "3 graded now" in run(*command).stdout
    assert "0 graded now" in run(*command).stdout
    write(tmp_path / "class", {"ana.py": TYPICAL})
    (tmp_path / "class/cy.py").unlink()
    write(tmp_path / "out", {"overrides.csv": "student,score\ncy,50\nana,95"})
    said = run(*command).stdout
    assert "1 graded now" in said and "ana 89/100 -> 100/100" in said
    assert "now gives 100" in rows(tmp_path / "out")["ana"]["needs_a_look"]
    assert (tmp_path / "out/absent/cy.json").exists()
    assert "Override not applied: not in this download: cy" in said
    edit(own_kit / "assignment/assignment.toml", "points = 10", "points = 20")
    assert "as in `50 of 110`" in run(*command, "--kit", own_kit, status=2).stderr
    write(tmp_path / "out", {"overrides.csv": "student,score\nana,95 of 110"})
    assert "bo 100/100 -> 110/110" in run(*command, "--kit", own_kit).stdout
    assert scores(tmp_path / "out")["ana"] == "95"


@pytest.mark.parametrize("called", ["veldmira", "4821.0"])
def test_an_override_follows_a_renamed_student(command, tmp_path, called):
    write(tmp_path, {"class/veldmira_4821_7001_hw.py": ""})
    write(tmp_path, {"out/overrides.csv": f"student,score\n{called},90"})
    run(*command)
    shutil.rmtree(tmp_path / "class")
    write(tmp_path, {"class/smithmira_4821_7002_hw.py": PRESENCE})
    said = run(*command).stdout
    assert "smithmira 0/100 -> 89/100" in said and "new name: veldmira -> smithmira" in said
    assert "not in this download" not in run(*command).stdout
    assert scores(tmp_path / "out") == {"smithmira": "90"}
    assert [path.stem for path in tmp_path.glob("out/feedback/*")] == ["smithmira_4821"]
    write(tmp_path, {"class/veldmira_4900_7003_hw.py": ""})
    write(tmp_path, {"out/overrides.csv": "student,score\nveldmira,90"})
    assert "could be" in run(*command, status=2).stderr


def test_a_placeholder_id_does_not_make_two_students_one(command, tmp_path):
    def download(name):
        person = f"{{':name': {name}, ':sid': N/A, ':email': {name}@example.org}}"
        listing = f"submission_1: {{':submitters': [{person}]}}"
        write(tmp_path / "class", {"submission_1/hw.py": "", "submission_metadata.yml": listing})

    download("Ann")
    write(tmp_path, {"out/overrides.csv": "student,score\nAnn,90"})
    run(*command)
    download("Bob")
    run(*command)
    assert scores(tmp_path / "out") == {"Bob": "0"}


def test_an_override_is_not_carried_to_another_homework(command, tmp_path):
    write(tmp_path, {"class/ana.py": "", "out/overrides.csv": "student,score\nana,90 of 100"})
    run(*command)
    said = run(*command, "--parts", "bpe", status=2).stderr
    assert "another --out" in said and "`90 out of 100`" in said


def test_only_our_own_reports_are_replaced(command, tmp_path):
    write(tmp_path, {"class/ana_1001_7001_hw.py": "", "out/index.html": "mine"})
    assert "index.html would be overwritten" in run(*command, status=2).stderr
    (tmp_path / "out/index.html").unlink()
    run(*command)
    assert (tmp_path / "out/feedback.zip").exists()
    (tmp_path / "class/ana_1001_7001_hw.py").rename(tmp_path / "class/ana.py")
    run(*command)
    assert not (tmp_path / "out/feedback.zip").exists()


def test_overrides_show_beside_the_raw_score_and_survive(command, tmp_path):
    write(tmp_path / "class", {"Zoë.py": PRESENCE, "bo.py": PRESENCE, "=1+1.py": ""})
    text = "Marks\n\nStudent;Question;Score;Comment\nzoË;;92,5;=Well argued\nbo;word_features;10;\n"
    overrides = write(tmp_path / "out", {"overrides.csv": text.encode("cp1252")}) / "overrides.csv"
    run(*command)
    assert scores(tmp_path / "out") == {"Zoë": "92.5", "bo": "95", "'=1+1": "0"}
    row = rows(tmp_path / "out")["Zoë"]
    assert (row["raw_score"], row["comment"]) == ("89", "'=Well argued")
    assert "autograder: 89" in (tmp_path / "out/feedback/Zoë.html").read_text("utf-8")
    assert overrides.read_bytes() == text.encode("cp1252")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("anna,,90,", "no student in the download is called `anna`"),
        ("ana,,ninety,", "`ninety` is not a number"),
        ("ana,,9/10,", "`9/10` is not out of 100"),
        ("ana,,87,5", "if `87,5` is one score"),
        ("ana,,+5,", "`+5` is not a number"),
        ("ana,word_features,16,", "from 0 to 15"),
        ("ana,vocab,1,", "`vocab` is none of"),
        ("ana,,92,5,good", "more cells than headings"),
        ("ana,,90,\nAna,,80,", "already has another score"),
    ],
)
def test_a_doubtful_override_stops_the_run(command, tmp_path, line, said):
    write(
        tmp_path,
        {"class/ana.py": "", "out/overrides.csv": f"student,question,score,comment\n{line}"},
    )
    assert said in run(*command, status=2).stderr


@linux
@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_second_run_finishes_an_interrupted_one(command, dozen, tmp_path, how):
    (scratch := tmp_path / "scratch").mkdir()
    first = subprocess.Popen(command, env=os.environ | {"TMPDIR": str(scratch)}, cwd=scratch)
    wait_for(lambda: len(list(tmp_path.glob("out/results/*.json"))) >= 2)
    first.send_signal(getattr(signal, how))
    assert first.wait() in (-9, 130)
    wait_for(lambda: not processes_under(scratch) and not any(scratch.iterdir()))
    done = [json.loads(path.read_text()) for path in tmp_path.glob("out/results/*.json")]
    assert all(str(result["score"]) == dozen[result["submission"]] for result in done)
    assert int(run(*command).stdout.split()[2]) <= 12 - len(done)
    assert scores(tmp_path / "out") == dozen


@linux
def test_a_failed_write_loses_nothing(command, tmp_path):
    """A limit on file size stands for a full disk."""
    write(tmp_path / "class", {"ana.py": TYPICAL})
    run(*command)
    before = (tmp_path / "out/results/ana.json").read_bytes()
    write(tmp_path / "class", {"ana.py": PRESENCE})
    run("bash", "-c", 'ulimit -f 8; exec "$@"', "-", *command, status=3)
    assert (tmp_path / "out/results/ana.json").read_bytes() == before
    run(*command)
    assert scores(tmp_path / "out") == {"ana": "89"}


def test_a_fault_is_no_grade_and_is_tried_again(command, own_kit, tmp_path):
    write(tmp_path / "class", {"ana.py": TYPICAL})
    edit(own_kit / "solution/core.py", '{"WORD_" + token: count', "{token: count")
    for _ in range(2):
        assert "1 graded now" in run(*command, "--kit", own_kit, status=3).stdout
    assert scores(tmp_path / "out") == {"ana": ""}


@linux
def test_a_dask_cluster_gives_the_same_scores(command, dozen, small_kit, own_kit, tmp_path):
    distributed = pytest.importorskip("distributed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"

    def start(role, *arguments):
        line = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--no-dashboard", *arguments]
        environment = os.environ | {"BAYESLAB_KIT": str(small_kit)}
        loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        return subprocess.Popen([*line, *loopback], env=environment, stderr=subprocess.DEVNULL)

    started = [start("scheduler", "--port", str(port))]
    started += [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
    try:
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        edit(own_kit / "assignment/assignment.toml", "points = 10", "points = 20")
        assert (
            "kit differs"
            in run(*command, "--scheduler", address, "--kit", own_kit, status=3).stderr
        )
        grading = subprocess.Popen([*command, "--scheduler", address])
        wait_for(lambda: len(list(tmp_path.glob("out/results/*.json"))) >= 2)
        started[1].kill()
        assert grading.wait() == 0
    finally:
        for process in started:
            process.kill()
            process.wait()
    assert scores(tmp_path / "out") == dozen
