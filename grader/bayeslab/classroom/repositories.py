"""Recording each student repository's commit, and fetching those commits as a class download.

A commit's date can be forged, so what counts is the commit that the repository has when this
first runs. It reads roster.csv, adds to commits.csv and writes submissions.zip, in the working
folder. A failure is recorded too, since asking again later would accept later work.
"""

import base64
import os
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import takewhile
from pathlib import Path

from bayeslab.engine.errors import UsageError
from bayeslab.engine.reading.entries import folder_entries
from bayeslab.engine.storage import file_name, write_atomically
from bayeslab.engine.text import inert
from bayeslab.tables import Table, read_table, simplified

ROSTER, RECORD, DOWNLOAD = Path("roster.csv"), Path("commits.csv"), Path("submissions.zip")
FAILED_RUN = "*"  # the workflow adds this row if a run ends before it has recorded anything
_AT_ONCE = 16  # so that the last student's deadline is not much later than the first's
_PAUSES = (1, 3)  # seconds between tries: few, since each extends that student's deadline


class GitError(Exception):
    pass


def main() -> None:
    repositories = _read_roster()
    if not RECORD.exists():
        RECORD.write_text("repository,commit,recorded\n", "utf-8")
    known = _column(RECORD, "repository", "commit")
    failures = _record([name for name in dict.fromkeys(repositories.values()) if name not in known])
    commits = _column(RECORD, "repository", "commit")
    in_time = set(takewhile(lambda name: name != FAILED_RUN, commits))
    fetched = 0
    with zipfile.ZipFile(DOWNLOAD, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, name in repositories.items():
            if not commits[name]:
                reason = (
                    f"{failures.get(name, 'An earlier run found no commit.')} In {RECORD}, fill in "
                    "the commit to grade, or delete the row to accept what is there then."
                )
            elif name not in in_time:
                reason = (
                    "An earlier run failed, so this commit may be later work. "
                    f"To accept it, delete each row `{FAILED_RUN}` of {RECORD}."
                )
            else:
                reason = _fetch(name, commits[name], archive, f"class/{file_name(student)}/")
            if reason:  # left out, and so without a grade: the fault may be the token's
                warning = inert(f"Not fetched, so not graded: {student}. {reason}")
                print("::warning::" + " ".join(warning.replace("%", "%25").split()))
            else:
                fetched += 1
    if not fetched:
        raise UsageError("no repository was fetched: check the roster, the token and any warnings")


def _read_roster() -> dict[str, str]:
    repositories = _column(ROSTER, "student", "repository")
    if len(set(map(file_name, repositories))) < len(repositories):
        raise UsageError(f"{ROSTER}: two students' names differ only in punctuation")
    for repository in repositories.values():
        if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", repository):
            raise UsageError(f"{ROSTER}: `{repository}` is not of the form owner/name")
    return repositories


def _table(path: Path, *headings: str) -> Table:
    table = read_table(path, lambda row, _: {*headings} <= set(map(simplified, row.cells)))
    if not table:
        raise UsageError(f"{path} needs the headings {','.join(headings)}")
    return table


def _column(path: Path, key: str, value: str) -> dict[str, str]:
    table = _table(path, key, value)
    keys, values = table.column(key), table.column(value)
    found: dict[str, str] = {}
    for row in table.rows:
        if found.setdefault(row.cell(keys), row.cell(values)) != row.cell(values):
            raise UsageError(f"{path}, line {row.line}: {row.cell(keys)} is listed twice")
    return found


def _record(names: list[str]) -> dict[str, str]:
    """Add a row for each repository. Returns why, for each whose row has no commit."""
    table, failures = _table(RECORD, "repository", "commit"), {}

    def row(name: str) -> str:
        try:
            commit = _head(name)
        except GitError as error:
            commit, failures[name] = "", str(error)
        return table.separator.join([name, commit, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"])

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        lines = [table.text.rstrip("\r\n"), *pool.map(row, names), ""]
    if names:
        write_atomically(RECORD, table.bom + "\n".join(lines).encode(table.encoding))
    return failures


def _git(folder: str, *arguments: str, seconds: int = 300) -> str:
    """The token goes by the environment, so it is in no file and on no command line."""
    login = base64.b64encode(f"x:{os.environ.get('STUDENT_REPOS_TOKEN', '')}".encode()).decode()
    environment = os.environ | {
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_LFS_SKIP_SMUDGE": "1",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": "http.extraHeader",
        "GIT_CONFIG_VALUE_0": f"Authorization: Basic {login}",
    }
    command = ["git", "-C", folder, "-c", "core.symlinks=false", *arguments]
    try:
        done = subprocess.run(command, env=environment, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        raise GitError(f"git {arguments[0]} took more than {seconds} seconds.") from None
    if done.returncode:
        raise GitError(f"git {arguments[0]} said: {done.stderr.decode(errors='replace')[-1000:]}")
    return done.stdout.decode(errors="replace")


def _git_with_retries(folder: str, *arguments: str, seconds: int = 300) -> str:
    for pause in _PAUSES:
        try:
            return _git(folder, *arguments, seconds=seconds)
        except GitError:
            time.sleep(pause)
    return _git(folder, *arguments, seconds=seconds)


def _address(repository: str) -> str:
    return f"{os.environ['GITHUB_SERVER_URL']}/{repository}"


def _head(repository: str) -> str:
    # Not from the working folder, whose settings hold another token for the same server.
    elsewhere = tempfile.gettempdir()
    listing = _git_with_retries(elsewhere, "ls-remote", _address(repository), "HEAD", seconds=30)
    if not (match := re.search(r"(?m)^(\w+)\tHEAD$", listing)):
        raise GitError("The repository is empty.")
    return match[1]


def _fetch(repository: str, commit: str, archive: zipfile.ZipFile, prefix: str) -> str:
    """Add the commit's files to the archive, or return why not."""
    if not re.fullmatch(r"[0-9a-f]{40,64}", commit):
        return f"`{commit}` in {RECORD} is not the whole id of a commit."
    with tempfile.TemporaryDirectory() as folder:
        try:
            _git(folder, "init")
            _git_with_retries(folder, "fetch", "--depth=1", _address(repository), commit)
            _git(folder, "checkout", commit)
        except GitError as error:
            return str(error)
        archive.mkdir(prefix)
        for entry in folder_entries(Path(folder)):
            archive.write(Path(folder, entry.path), prefix + entry.path)
    return ""


if __name__ == "__main__":
    try:
        main()
    except UsageError as error:
        sys.exit(inert(str(error)))
