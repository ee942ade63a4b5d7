"""The commits of record, from repositories in local folders that stand for the server."""

import time
import zipfile

import pytest

from bayeslab.classroom import repositories
from bayeslab.engine.errors import UsageError
from support import edit, run, write


def commit(repository, text):
    run("git", "init", "-q", write(repository, {"hw.py": text}))
    run("git", "add", "-A", cwd=repository)
    run("git", "-c", "user.name=x", "-c", "user.email=x@x", "commit", "-qm", "x", cwd=repository)
    return run("git", "rev-parse", "HEAD", cwd=repository).stdout.strip()


@pytest.fixture
def server(tmp_path, monkeypatch):
    write(tmp_path, {"roster.csv": "student,repository\nana,course/ana\nbo,course/bo\n"})
    commit(tmp_path / "course/ana", "in time")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GITHUB_SERVER_URL", tmp_path.as_uri())
    monkeypatch.setattr(time, "sleep", lambda seconds: None)
    return tmp_path / "course"


def fetched():
    repositories.main()
    with zipfile.ZipFile("submissions.zip") as archive:
        files = [name for name in archive.namelist() if name.endswith("hw.py")]
        return {name.split("/")[1]: archive.read(name).decode() for name in files}


def test_a_passing_failure_is_tried_again(server, monkeypatch):
    commit(away := server / "away", "in time")

    def sleep(seconds):
        if seconds >= 1:  # subprocess takes short naps of its own
            away.rename(server / "bo")

    monkeypatch.setattr(time, "sleep", sleep)
    assert fetched() == {"ana": "in time", "bo": "in time"}


def test_a_failure_at_the_deadline_admits_no_later_work(server, tmp_path, capsys):
    assert fetched() == {"ana": "in time"}
    assert "does not appear to be a git repository" in capsys.readouterr().out
    in_time = commit(server / "bo", "in time")
    commit(server / "bo", "late")
    assert fetched() == {"ana": "in time"}
    assert "not graded: bo. An earlier run found no commit" in capsys.readouterr().out
    edit(tmp_path / "commits.csv", "course/bo,,", f"course/bo,{in_time},")
    assert fetched() == {"ana": "in time", "bo": "in time"}


def test_after_a_failed_run_commits_wait_to_be_accepted(server, tmp_path, capsys):
    write(tmp_path, {"commits.csv": "repository,commit,recorded\n*,,2027-03-05T23:59:00Z"})
    with pytest.raises(UsageError):
        fetched()
    assert "ana. An earlier run failed" in capsys.readouterr().out
    commit(server / "ana", "later still")
    edit(tmp_path / "commits.csv", "*,,2027-03-05T23:59:00Z\n", "")
    assert fetched() == {"ana": "in time"}
