"""Starting the warm parent with a clean environment, and saying what its children may read."""

import os
import site
import socket
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import msgspec

from bayeslab.engine.kit import PACKAGE, Kit, installed_root
from bayeslab.engine.running.protocol import Door, Setup

_SYSTEM = "/lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo /etc/ld.so.cache"
_HARDWARE = "/dev/urandom /proc/cpuinfo /sys/devices/system/cpu /sys/fs/cgroup"
_KEPT_VARIABLES = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_ENVIRONMENT = {
    "PATH": "/usr/bin:/bin:/usr/sbin:/sbin",
    "LANG": "C.UTF-8",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONDONTWRITEBYTECODE": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of the memory limit
    "MPLBACKEND": "agg",
    "JOBLIB_MULTIPROCESSING": "0",  # joblib then works without new processes
}


def library_path() -> list[str]:
    """Where Python and its packages lie. Not PYTHONPATH, which may name a student's folder."""
    standard = sysconfig.get_path("stdlib")
    names = ("site-packages", "dist-packages", "lib-dynload")
    return [standard, *(entry for entry in sys.path if Path(entry).name in names)]


def python_command(module: str) -> list[str]:
    """A command that calls a module's `main` with this package, whatever the working folder."""
    path = [str(PACKAGE.parent)] if str(PACKAGE.parent) not in library_path() else []
    code = f"import sys; sys.path += {library_path() + path}; import {module} as m"
    return [sys.executable, "-P", "-c", f"{code}; m.main(*sys.argv[1:])"]


class WarmParent:
    def __init__(self, kit: Kit, private: list[Path]) -> None:
        """`private` paths stay unreadable even if they lie among Python's libraries."""
        self.orders, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        folder = tempfile.mkdtemp(prefix="bayeslab-")
        os.chmod(folder, 0o711)  # a child with another uid must reach its scratch folder
        prefixes = {sys.prefix, sys.base_prefix}
        readable = [*library_path(), *(f"{prefix}/lib" for prefix in prefixes), str(PACKAGE)]
        readable += [*_SYSTEM.split(), *_HARDWARE.split(), str(kit.root / "datasets")]
        secret = [
            root / name
            for root in (kit.root, installed_root())
            for name in ("assignment", "examples", "solution", "grader/checks", "grader/mistakes")
        ]
        # Another installation of this package holds a solution too.
        sites = [*site.getsitepackages(list(prefixes)), *library_path()]
        secret += [Path(entry, "bayeslab", "kit") for entry in sites]
        limits = kit.settings.limits
        setup = Setup(
            orders=theirs.fileno(),
            folder=folder,
            datasets=str(kit.root / "datasets"),
            warm_up="\n".join(part.warm_up for part in kit.parts.values()),
            readable=sorted({os.path.realpath(path) for path in readable}),
            secret=[os.path.realpath(path) for path in [*secret, *private] if os.path.exists(path)],
            memory_mb=limits.memory_mb,
            output_mb=limits.output_mb,
        )
        kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
        with theirs:
            self.process = subprocess.Popen(
                [*python_command("bayeslab.sandbox.parent"), msgspec.json.encode(setup)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                cwd=folder,
                env=_ENVIRONMENT | kept,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # it outlasts a kill just long enough to tidy up
            )
        self.door = Door(self.orders.fileno(), folder, limits.output_mb, confined=True)

    def close(self) -> None:
        self.process.communicate()
        self.orders.close()
