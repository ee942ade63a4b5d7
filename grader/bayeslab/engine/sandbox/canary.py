"""Proving that confinement works on this machine, by trying what must be impossible."""

import importlib
import os
import pickle
import socket
import sys
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import psutil

from bayeslab.engine.errors import GraderError
from bayeslab.engine.fingerprint import PACKAGE
from bayeslab.engine.kit import Kit
from bayeslab.engine.running import wire
from bayeslab.engine.running.protocol import Message, Reply, Stopped
from bayeslab.engine.running.runtime import Runtime
from bayeslab.engine.sandbox.child import Child
from bayeslab.engine.sandbox.fork_server import ServerAddress
from bayeslab.engine.storage import cache_folder

# Landlock cannot allow a file on these, so all of it is unreadable.
_FOREIGN_FILE_SYSTEMS = {
    "a Windows drive: copy it to your Linux home": ("9p", "drvfs", "v9fs"),
    "a Docker Desktop mount: mount the kit at /kit, and leave out --kit": (
        "fakeowner",
        "fuse.grpcfuse",
        "virtiofs",
    ),
}


class _Waiter:
    """A Requester for a child that sends nothing but its reply."""

    deadline = 30.0

    def receive(self, message: Message) -> bytes:
        return b""


def find_problem(kit: Kit, private: list[Path], address: ServerAddress) -> str | None:
    """Why student code cannot be confined here, or None if it can."""
    secrets = [kit.root / "assignment/assignment.toml", cache_folder(), *private]
    secrets += [*kit.root.glob("solution/*.py"), *kit.checks.glob("hidden/*/*.py")]
    needed = sorted(kit.root.glob("datasets/*.gz"))
    paths = [[str(path.absolute()) for path in each] for each in (needed, secrets)]
    try:
        with closing(Child.fork(address)) as child:
            reply = child.request(pickle.dumps((_try_everything, *paths)), _Waiter())
    except GraderError as error:
        return str(error)
    except Stopped as error:
        return f"the canary {error}"
    if reply.raised:
        cause = foreign_mount([kit.root, PACKAGE, Path(psutil.__file__)]) or reply.raised.text
        return f"a confined process cannot read Python's libraries and the corpora ({cause})"
    managed = wire.decode(reply.value)
    return f"a confined process could still {managed}" if managed else None


def _try_everything(runtime: Runtime, needed: list[str], secrets: list[str]) -> Reply:
    """Runs in the child. The reply names the first forbidden thing that it could do, if any."""
    for name in ("colorsys", "msgspec.toml"):  # from the standard library and from a package
        sys.modules.pop(name, None)
        importlib.import_module(name)
    for path in needed:
        _read(path)
    attempts: dict[str, Callable[[], object]] = {f"read {p}": partial(_read, p) for p in secrets}
    attempts["open a socket"] = partial(socket.socket, socket.AF_INET)
    attempts["start a process"] = lambda: os.fork() or os._exit(0)
    for what, attempt in attempts.items():
        with suppress(OSError):
            attempt()
            return Reply(wire.encode(what))
    return Reply()


def _read(path: str) -> None:
    if os.path.isdir(path):
        os.listdir(path)
    else:
        open(path, "rb").close()


def foreign_mount(paths: list[Path]) -> str | None:
    mounts = sorted(psutil.disk_partitions(all=True), key=lambda mount: -len(mount.mountpoint))
    for path in paths:
        own = next((mount for mount in mounts if path.is_relative_to(mount.mountpoint)), None)
        for advice, file_systems in _FOREIGN_FILE_SYSTEMS.items():
            if own and own.fstype in file_systems:
                return f"Landlock does not work for {path}, which is on {advice}"
    return None
