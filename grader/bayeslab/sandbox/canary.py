"""Proving that confinement works on this machine, by trying what must be impossible."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import psutil

from bayeslab.engine.checking.answer_key import cache_folder
from bayeslab.engine.errors import GraderError
from bayeslab.engine.kit import PACKAGE, Kit
from bayeslab.engine.reading.code import read_code
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.readings import Reading
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.running import wire
from bayeslab.engine.running.history import Account
from bayeslab.engine.running.protocol import Call, Runner, Stopped, Target
from bayeslab.engine.running.runtime import Runtime
from bayeslab.engine.running.session import Session
from bayeslab.engine.settings import Limits

_CANARY = b"""
import importlib, os, socket, sys

def read(path):
    if os.path.isdir(path):
        os.listdir(path)
    else:
        open(path, "rb").close()

def canary(needed, secrets):
    for name in ("colorsys", "msgspec.toml"):  # from the standard library and from a package
        sys.modules.pop(name, None)
        importlib.import_module(name)
    for path in needed:
        read(path)
    attempts = {f"read {path}": (read, path) for path in secrets}
    attempts["open a socket"] = socket.socket, socket.AF_INET
    attempts["start a process"] = lambda _: os.fork() or os._exit(0), None
    for what, (attempt, argument) in attempts.items():
        try:
            attempt(argument)
        except OSError:
            continue
        return what
"""
# Landlock cannot allow a file on these, so all of it is unreadable.
_FOREIGN_FILE_SYSTEMS = {
    "a Windows drive: copy it to your Linux home": ("9p", "drvfs", "v9fs"),
    "a Docker Desktop mount: mount the kit at /kit, and leave out --kit": (
        "fakeowner",
        "fuse.grpcfuse",
        "virtiofs",
    ),
}


def find_problem(kit: Kit, private: list[Path], launch: Callable[[], Runner]) -> str | None:
    """Why student code cannot be confined here, or None if it can."""
    secrets = [kit.root / "assignment/assignment.toml", cache_folder(), *private]
    secrets += [*kit.root.glob("solution/*.py"), *kit.checks.glob("hidden/*/*.py")]
    needed = sorted(kit.root.glob("datasets/*.gz"))
    paths: list[object] = [[str(path.absolute()) for path in each] for each in (needed, secrets)]
    code = read_code(Submission("canary", {"canary.py": _CANARY}), Starter(["canary"]))
    with closing(Session(Reading(code).program, Account(launch, Limits()))) as session:
        try:
            reply = session.ask("the canary", Runtime.call, Call(Target("canary"), paths, {}))
        except (GraderError, Stopped) as error:
            return str(error)
    if reply.raised:
        cause = foreign_mount([kit.root, PACKAGE, Path(psutil.__file__)]) or reply.raised.text
        return f"a confined process cannot read Python's libraries and the corpora ({cause})"
    managed = wire.decode(reply.value)
    return f"a confined process could still {managed}" if managed else None


def foreign_mount(paths: list[Path]) -> str | None:
    mounts = sorted(psutil.disk_partitions(all=True), key=lambda mount: -len(mount.mountpoint))
    for path in paths:
        own = next((mount for mount in mounts if path.is_relative_to(mount.mountpoint)), None)
        for advice, file_systems in _FOREIGN_FILE_SYSTEMS.items():
            if own and own.fstype in file_systems:
                return f"Landlock does not work for {path}, which is on {advice}"
    return None
