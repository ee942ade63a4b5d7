"""What a child may touch on Linux: Landlock or another uid for files, seccomp for the rest."""

import ctypes
import errno
import fcntl
import os
import resource
import signal
import socket
import termios
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

SPARE_UIDS = range(60600, 61100)  # between those of people and those of services

_ALLOWED = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents64
    readlink readlinkat getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate fsync fdatasync
    mmap munmap mremap mprotect madvise msync brk mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend sigaltstack
    restart_syscall alarm setitimer getitimer pause nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid gettid getppid getuid geteuid getgid getegid getgroups exit exit_group
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname
"""
_CLONE_THREAD = 0x10000
_F_SETFL, _F_DUPFD_CLOEXEC = 4, 1030
_PR_SET_PDEATHSIG = 1


class Confinement:
    """Prepared once in the fork server, and applied in each child."""

    def __init__(self, readable: list[Path], secret: list[Path]) -> None:
        self.listable = [path for path in readable if path.is_dir()]
        self.readable = [found for path in readable for found in _without(path, secret)]
        self.filter: Any = None
        self.landlock: Any = None
        self.problem = ""
        try:
            self.filter = _syscall_filter()
        except (ImportError, OSError, RuntimeError) as error:
            self.problem = f"seccomp is not available ({error}): install libseccomp"
        with suppress(Exception):  # no such kernel, architecture or package
            import py_landlock

            py_landlock.get_abi_version()
            self.landlock = py_landlock
        if not self.landlock and os.geteuid() != 0:
            self.problem = "this kernel has no Landlock, and only root can switch to another user"

    def apply(self, scratch: Path) -> None:
        if self.problem:
            raise OSError(self.problem)
        os.umask(0o077)
        if self.landlock:
            rules, access = self.landlock.Landlock(strict=False), self.landlock.AccessFs
            rules.add_path_rule(*self.listable, access=access.READ_DIR)
            rules.add_path_rule(*self.readable, access=access.READ_FILE)
            rules.add_path_rule(os.devnull, access=access.READ_FILE | access.WRITE_FILE)
            rules.add_path_rule(scratch, access=access.REFER)  # to move a file between folders
            rules.allow_read_write(scratch).apply()
        else:
            uid = spare_uid(os.getpid())
            os.chown(scratch, uid, uid)
            os.setgroups([])
            os.setgid(uid)
            os.setuid(uid)
        die_with_parent()  # a change of uid undoes it
        self.filter.load()


def spare_uid(pid: int) -> int:
    return SPARE_UIDS[pid % len(SPARE_UIDS)]


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)


def set_limits(memory_mb: int, output_mb: int) -> None:
    """Memory counts from what the libraries already hold."""
    held = int(Path("/proc/self/statm").read_bytes().split()[0]) * resource.getpagesize()
    with suppress(OSError):  # where memory runs out first, the kernel should end this process
        Path("/proc/self/oom_score_adj").write_bytes(b"1000")
    for kind, limit in (
        (resource.RLIMIT_AS, held + memory_mb * 2**20),
        (resource.RLIMIT_FSIZE, output_mb * 2**20),
        (resource.RLIMIT_NOFILE, 256),
        (resource.RLIMIT_CORE, 0),
    ):
        with suppress(ValueError):  # the limit in force is lower already
            resource.setrlimit(kind, (limit, limit))


def _without(path: Path, secret: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so allow all that lies beside the way to each secret."""
    if path in secret or not path.exists():
        return
    if not any(path in hidden.parents for hidden in secret):
        yield path
        return
    for child in path.iterdir():
        if not child.is_symlink():
            yield from _without(child, secret)


def _syscall_filter() -> Any:
    """Refuse every call that is not listed: root has many that Landlock does not cover."""
    import pyseccomp as seccomp  # fails without the system's libseccomp

    def masked(position: int, mask: int, value: int) -> Any:
        return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value)

    def equal(position: int, value: int) -> Any:
        return masked(position, 0xFFFFFFFF, value)

    rules: list[tuple[Any, ...]] = [(name,) for name in _ALLOWED.split()]
    rules += [
        ("clone", masked(0, _CLONE_THREAD, _CLONE_THREAD)),
        ("prlimit64", equal(0, 0), seccomp.Arg(2, seccomp.EQ, 0)),
        ("socketpair", equal(0, socket.AF_UNIX), masked(1, 0xF, socket.SOCK_STREAM)),  # asyncio
    ]
    # Not locks, which other children can see, nor F_SETOWN, which signals.
    rules += [("fcntl", equal(1, command)) for command in (*range(_F_SETFL + 1), _F_DUPFD_CLOEXEC)]
    rules += [("ioctl", equal(1, command)) for command in (termios.FIOCLEX, termios.FIONBIO)]
    # Early Landlock lets a file that is opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.append((name, masked(flags, os.O_TRUNC, 0)))
        rules += [(name, masked(flags, os.O_ACCMODE, mode)) for mode in (os.O_WRONLY, os.O_RDWR)]
    syscalls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    syscalls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # the C library then uses clone
    # shutil.copy2 goes on if files have no extended attributes, and SQLite if it hears that its
    # lock was granted. The kernel does neither.
    syscalls.add_rule(seccomp.ERRNO(errno.ENOTSUP), "listxattr")
    syscalls.add_rule(seccomp.ERRNO(0), "flock")
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        syscalls.add_rule(seccomp.ERRNO(0), "fcntl", equal(1, command))
    for rule in rules:
        with suppress(OSError):  # a call that this libseccomp does not know stays refused
            syscalls.add_rule(seccomp.ALLOW, *rule)
    return syscalls
