"""Starting the fork server with a clean environment, and the messages to and from it."""

import os
import re
import shutil
import site
import socket
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from bayeslab.engine.fingerprint import PACKAGE, library_path
from bayeslab.engine.kit import KIT_VARIABLE, Kit, installed_root


class ServerSetup(Struct):
    """The fork server's one argument."""

    socket: int  # the descriptor on which requests arrive
    folder: str  # holds the children's scratch folders
    datasets: str
    warm_up: str  # Python code
    readable: list[str]
    secret: list[str]
    memory_mb: int
    output_mb: int


class ServerAddress(NamedTuple):
    """All that a process needs to get children from the fork server."""

    socket: int
    folder: str
    output_mb: int
    confined: bool


class ForkRequest(Struct):
    scratch: str
    confined: bool


class Hello(Struct):
    """A child's first message, sent before any student code runs."""

    pid: int
    uid: int
    problem: str = ""


_SYSTEM = "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo /etc/ld.so.cache"
_HARDWARE = "/dev/urandom /proc/cpuinfo /sys/devices/system/cpu /sys/fs/cgroup"
_KEPT_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_ENVIRONMENT = {
    "PATH": "/usr/bin:/bin:/usr/sbin:/sbin",
    "LANG": "C.UTF-8",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the memory limit
    "MPLBACKEND": "agg",
    "JOBLIB_MULTIPROCESSING": "0",  # joblib then works without new processes
}


def python_command(module: str) -> list[str]:
    """A command that calls a module's `main` with this package, whatever the working folder."""
    path = [str(PACKAGE.parent)] if str(PACKAGE.parent) not in library_path() else []
    code = f"import sys; sys.path = {path} + sys.path + {library_path()}; import {module} as m"
    return [sys.executable, "-P", "-c", f"{code}; m.main(*sys.argv[1:])"]


@dataclass
class ForkServer:
    """A process that has imported the libraries, and forks a child for student code on request."""

    process: subprocess.Popen[bytes]
    requests: socket.socket
    address: ServerAddress

    @classmethod
    def start(cls, kit: Kit, private: list[Path]) -> "ForkServer":
        """`private` paths stay unreadable even if they lie among Python's libraries."""
        requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        folder = os.path.realpath(tempfile.mkdtemp(prefix="bayeslab-"))
        os.chmod(folder, 0o711)  # a child with another uid must reach its scratch folder
        limits = kit.settings.limits
        setup = ServerSetup(
            socket=theirs.fileno(),
            folder=folder,
            datasets=str(kit.root / "datasets"),
            warm_up="\n".join(_warm_up(kit, part) for part in kit.parts),
            readable=_readable(kit),
            secret=_secret(kit, private),
            memory_mb=limits.memory_mb,
            output_mb=limits.output_mb,
        )
        kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        with theirs:
            process = subprocess.Popen(
                [
                    *python_command("bayeslab.engine.sandbox.fork_server_main"),
                    msgspec.json.encode(setup),
                ],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                cwd=folder,
                env=_ENVIRONMENT | kept | {KIT_VARIABLE: str(kit.root)},
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # it outlasts a kill just long enough to tidy up
            )
        address = ServerAddress(requests.fileno(), folder, limits.output_mb, confined=True)
        return cls(process, requests, address)

    def close(self) -> None:
        self.process.communicate()
        self.requests.close()


def _warm_up(kit: Kit, part: str) -> str:
    """By default the solution's libraries, which would take each child seconds to import."""
    if kit.parts[part].warm_up or kit.released:
        return kit.parts[part].warm_up
    named = re.findall(r"(?m)^[ \t]*(?:import|from) +([\w.]+)", kit.solution(part))
    modules = (name for name in named if name.partition(".")[0] in kit.settings.packages)
    return "\n".join(f"import {name}" for name in dict.fromkeys(modules))


def _readable(kit: Kit) -> list[str]:
    paths = [*library_path(), f"{sys.prefix}/lib", f"{sys.base_prefix}/lib", str(PACKAGE)]
    paths += [*_SYSTEM.split(), *_HARDWARE.split(), str(kit.root / "datasets")]
    return sorted({os.path.realpath(path) for path in paths})


def _secret(kit: Kit, private: list[Path]) -> list[str]:
    folders = ("assignment", "examples", "solution", "grader/checks", "grader/mistakes", "upgrade")
    paths = [root / name for root in (kit.root, installed_root()) for name in folders]
    # Another installation of this package holds a solution too.
    sites = [*site.getsitepackages([sys.prefix, sys.base_prefix]), *library_path()]
    paths += [Path(entry, "bayeslab", "kit") for entry in sites]
    return [os.path.realpath(path) for path in [*paths, *private] if os.path.exists(path)]


def remove_tree(folder: str | Path) -> None:
    try:
        shutil.rmtree(folder, ignore_errors=True)
    except RecursionError:  # student code can nest folders deeper than Python can follow
        subprocess.run(["rm", "-rf", "--", folder], check=False)
