"""Recording each student repository's commit, and fetching those commits as a class download.

A commit's date can be forged, so what counts is the commit that the repository has when this
runs. It reads roster.csv, adds to commits.csv and writes submissions.zip, in the working folder.
"""

import base64
import csv
import os
import re
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

from bayeslab.engine.errors import UsageError
from bayeslab.engine.reading.files import folder_entries
from bayeslab.engine.storage import file_name
from bayeslab.engine.text import inert
from bayeslab.tables import read_table, simplified

ROSTER, RECORD, DOWNLOAD = Path("roster.csv"), Path("commits.csv"), Path("submissions.zip")
_AT_ONCE = 16  # so that the last student's deadline is not much later than the first's


def main() -> None:
    repositories = _read(ROSTER, "student", "repository")
    if len(set(map(file_name, repositories))) < len(repositories):
        raise UsageError(f"{ROSTER}: two students' names differ only in punctuation")
    for repository in repositories.values():
        if not re.fullmatch(r"\w[\w.-]*/[\w.-]+", repository):
            raise UsageError(f"{ROSTER}: `{repository}` is not of the form owner/name")
    if not RECORD.exists():
        RECORD.write_text("repository,commit,recorded\n", "utf-8")
    commits = _read(RECORD, "repository", "commit")
    new = [name for name in dict.fromkeys(repositories.values()) if name not in commits]
    with RECORD.open("a", encoding="utf-8", newline="") as record:
        for name, heads in zip(new, ThreadPoolExecutor(_AT_ONCE).map(_head, new), strict=True):
            if heads:
                commits[name] = heads
                csv.writer(record).writerow(
                    [name, heads, f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"]
                )
    with zipfile.ZipFile(DOWNLOAD, "w", zipfile.ZIP_DEFLATED) as archive:
        missing = [
            student
            for student, name in repositories.items()
            if not _fetch(name, commits.get(name, ""), archive, f"class/{file_name(student)}/")
        ]
    for student in missing:  # left out, and so without a grade: the fault may be the token's
        print("::warning::" + inert(f"Not fetched, so not graded: {student}").replace("\n", " "))
    if len(missing) == len(repositories):
        raise UsageError("no repository could be fetched: check the roster and the token")


def _read(path: Path, key: str, value: str) -> dict[str, str]:
    table = read_table(path, lambda row, _: {key, value} <= set(map(simplified, row.cells)))
    if not table:
        raise UsageError(f"{path} needs the headings {key},{value}")
    found: dict[str, str] = {}
    for row in table.rows:
        name, entry = row.cell(table.column(key)), row.cell(table.column(value))
        if found.setdefault(name, entry) != entry:
            raise UsageError(f"{path}, line {row.line}: {name} is listed twice")
    return found


def _git(*arguments: str) -> str | None:
    """The token goes by the environment, so it is in no file and on no command line."""
    login = base64.b64encode(f"x:{os.environ.get('STUDENT_REPOS_TOKEN', '')}".encode()).decode()
    environment = os.environ | {
        "GIT_TERMINAL_PROMPT": "0",
        "GIT_LFS_SKIP_SMUDGE": "1",
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": "http.extraHeader",
        "GIT_CONFIG_VALUE_0": f"Authorization: Basic {login}",
    }
    command = ["git", "-c", "core.symlinks=false", *arguments]
    try:
        return subprocess.check_output(
            command, env=environment, stderr=subprocess.DEVNULL, text=True, timeout=300
        )
    except subprocess.SubprocessError:
        return None


def _address(repository: str) -> str:
    return f"{os.environ['GITHUB_SERVER_URL']}/{repository}"


def _head(repository: str) -> str:
    # Not from the working folder, whose settings hold another token for the same server.
    listing = _git("-C", tempfile.gettempdir(), "ls-remote", _address(repository), "HEAD") or ""
    match = re.search(r"(?m)^(\w+)\tHEAD$", listing)
    return match[1] if match else ""


def _fetch(repository: str, commit: str, archive: zipfile.ZipFile, prefix: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        steps = (
            ["init"],
            ["fetch", "--depth=1", _address(repository), commit],
            ["checkout", commit],
        )
        if not commit.isalnum() or any(_git("-C", folder, *step) is None for step in steps):
            return False
        archive.mkdir(prefix)
        for entry in folder_entries(Path(folder)):
            archive.write(Path(folder, entry.path), prefix + entry.path)
    return True


if __name__ == "__main__":
    try:
        main()
    except UsageError as error:
        sys.exit(inert(str(error)))
