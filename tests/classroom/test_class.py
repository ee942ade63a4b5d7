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
    return {f"s{i:02}": "93" if i % 3 else "100" for i in range(12)}


def test_the_example_class_and_its_page(small_kit, tmp_path, page):
    export = shutil.copytree(ROOT / "examples/class", tmp_path / "class")
    attack = "def word_features(t): raise OSError('</script><img src=x onerror=alert(1)>')"
    write(export, {"zed_1099_7099_hw.py": attack})
    out, book = tmp_path / "out", ROOT / "examples/gradebook.csv"
    bayeslab(
        "grade-class", export, "--out", out, "--gradebook", book, "--kit", small_kit, *UNCONFINED
    )
    assert [scores(out)[name] for name in ("brandtbo", "enoeli", "jungjo")] == ["100", "85", "0"]
    assert '"Castro, Cam",1003,ccastro,NLP 1,18.60,' in (out / "gradebook.csv").read_text()
    with zipfile.ZipFile(out / "feedback.zip") as packed:
        feedback = packed.read("castrocam_LATE_1003_7003_feedback.py").decode()
    assert "Presence instead of count" in feedback and "nstructor" not in feedback

    assert [name for name, row in rows(out).items() if row["similar_to"]] == ["lindlea", "mossmax"]

    trouble = []
    for event in ("dialog", "pageerror", "requestfailed"):
        page.on(event, lambda what: trouble.append(what))
    page.goto((out / "index.html").as_uri())
    names = page.locator("#students tbody tr:visible td:first-child")
    assert "2\tPresence instead of count" in page.inner_text("section:has-text('What to reteach')")
    assert "PDF" in page.inner_text("section:has-text('Needs a look')")
    page.click("th:has-text('Score')")
    page.click("th:has-text('Score')")
    assert names.all_text_contents()[:3] == ["Abara, Ada", "Brandt, Bo", "Lind, Lea"]
    page.fill("#search", "PRESENCE")
    assert names.all_text_contents() == ["Castro, Cam", "Dahl, Dev"]
    page.fill("#search", "1099")
    page.click("#students a:visible")
    assert attack in page.inner_text("#code")
    page.keyboard.press("k")
    page.wait_for_url(lambda url: "zed" not in url)
    page.goto((out / "feedback/zed_1099.html").as_uri())
    assert "</script><img" in page.inner_text("main") and not trouble


def test_a_first_run_that_is_refused_leaves_no_folder(command, tmp_path):
    assert "class" in run(*command, status=2).stderr and not (tmp_path / "out").exists()


def test_a_rerun_grades_only_what_changed(command, own_kit, tmp_path):
    write(tmp_path / "class", {"ana.py": PRESENCE, "bo.py": TYPICAL})
    assert "2 graded now" in run(*command).stdout
    assert "0 graded now" in run(*command).stdout
    write(tmp_path / "class", {"ana.py": TYPICAL})
    said = run(*command).stdout
    assert "1 graded now" in said and "ana 93/100 -> 100/100" in said
    assert "--change-homework" in run(*command, "--parts", "bpe", status=2).stderr
    edit(own_kit / "assignment/assignment.toml", "points = 10", "points = 20")
    assert "bo 100/100 -> 110/110" in run(*command, "--kit", own_kit).stdout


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
    assert scores(tmp_path / "out") == {"ana": "93"}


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
