"""The trusted end of one child process: talks to it, and holds it to its limits."""

import errno
import os
import select
import signal
import socket
import struct
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil
from msgspec.structs import replace

from bayeslab.engine.errors import GraderError
from bayeslab.engine.running.protocol import (
    Message,
    Raised,
    Refused,
    Reply,
    Requester,
    Skipped,
    Stopped,
)
from bayeslab.engine.running.wire import MAX_BYTES
from bayeslab.engine.sandbox.fork_server import ForkRequest, Hello, ServerAddress, remove_tree

MAX_THREADS = 128
TICK = 0.05
_BUSY_FACTOR = 60  # past this many times its budget in wall time, the machine is to blame
_SHARED_FOLDERS = ("/tmp", "/var/tmp", "/dev/shm", "/run/lock")
_LENGTH = struct.Struct("!I")
_MESSAGES = msgspec.msgpack.Decoder(Reply | Message)


class Child:
    """A Process. It is charged for computing and sleeping, but not for waiting for a core."""

    def __init__(
        self, address: ServerAddress, connection: socket.socket, scratch: str, hello: Hello
    ) -> None:
        self.address = address
        self.socket = connection
        self.scratch = scratch
        self.process = psutil.Process(hello.pid)
        self.uid = hello.uid
        self.clock = (~hello.pid << 3) | 2  # Linux's id for the CPU clock of a process
        self.cpu = 0.0
        self.other = 0.0  # seconds asleep, and those that we spent on its callbacks
        self.unread = bytearray()
        self.paused = False

    @classmethod
    def fork(cls, address: ServerAddress) -> "Child":
        connection, theirs = socket.socketpair()
        try:
            scratch = tempfile.mkdtemp(dir=address.folder)
            with theirs, socket.socket(fileno=os.dup(address.socket)) as server:
                request = msgspec.json.encode(ForkRequest(scratch, address.confined))
                socket.send_fds(server, [request], [theirs.fileno()])
            (size,) = _LENGTH.unpack(connection.recv(_LENGTH.size, socket.MSG_WAITALL))
            hello = msgspec.msgpack.decode(connection.recv(size, socket.MSG_WAITALL), type=Hello)
            if hello.problem:
                raise GraderError(hello.problem)
            connection.setblocking(False)
            return cls(address, connection, scratch, hello)
        except (OSError, struct.error, psutil.Error) as error:
            raise GraderError(f"no process could be started for student code ({error})") from None

    def spent(self) -> float:
        with suppress(OSError):  # it has ended, as the next read will show
            self.cpu = time.clock_gettime(self.clock)
        return self.cpu + self.other

    def request(self, data: bytes, requester: Requester) -> Reply:
        """At the other end, `fork_server_main._be_child` hands it to `Runtime.serve`."""
        if self.paused:
            self._signal(signal.SIGCONT)
            self.paused = False
        self.requester = requester
        self.ticks, self.spent_before = 0, self.spent()
        self.next_tick = time.monotonic() + TICK
        try:
            while True:
                self._send(_LENGTH.pack(len(data)) + data)
                message: Reply | Message = _MESSAGES.decode(self._receive())
                if isinstance(message, Reply | Skipped) and message.raised:
                    message.raised.text = self._with_relative_paths(message.raised.text)
                    self._find_outside_cause(message.raised)
                if isinstance(message, Reply):
                    message.printed = self._with_relative_paths(message.printed)
                    return message
                if isinstance(message, Refused):
                    message = replace(message, detail=self._with_relative_paths(message.detail))
                start = time.thread_time()
                data = requester.receive(message)
                self.other += time.thread_time() - start  # or it could keep us busy for free
                if self.spent() > requester.deadline:
                    raise Stopped("timeout", "was stopped")
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise Stopped("error", "wrote to a file descriptor that is not its own") from None
        except (ConnectionError, EOFError):
            raise Stopped(
                "error", "ended its process: an exit, a crash or no memory left"
            ) from None

    def _with_relative_paths(self, text: str) -> str:
        """The scratch folder has a random name, and the same file must give the same result."""
        return text.replace(self.scratch, ".").replace(self.address.folder, "..")

    def _find_outside_cause(self, raised: Raised) -> None:
        """An exception may be the doing of a full disk, or of confinement."""
        # Student code can raise any error that it likes, so the disk itself is asked.
        is_said = raised.errno in (errno.ENOSPC, errno.EDQUOT)
        room = os.statvfs(self.address.folder)
        needed = (self.address.output_mb if is_said else 1) * 2**20
        if room.f_bavail * room.f_frsize < needed or (room.f_files and not room.f_favail):
            raise GraderError(f"the disk that holds {Path(self.address.folder).parent} is full")
        if self.address.confined and raised.errno in (errno.EPERM, errno.EACCES):
            where = f"{raised.origin}, line {raised.line}"
            self.requester.receive(Refused("other", raised.text, where))

    def _send(self, data: bytes) -> None:
        rest = memoryview(data)
        while rest:
            try:
                rest = rest[self.socket.send(rest) :]
            except BlockingIOError:
                self._wait(select.POLLOUT)

    def _receive(self) -> bytearray:
        """One message, which comes after its length."""
        self._read_until(_LENGTH.size)
        end = _LENGTH.size + _LENGTH.unpack_from(self.unread)[0]
        if end > MAX_BYTES + 2**20:
            raise msgspec.DecodeError
        self._read_until(end)
        message, self.unread = self.unread[_LENGTH.size : end], self.unread[end:]
        return message

    def _read_until(self, size: int) -> None:
        while len(self.unread) < size:
            self._wait(select.POLLIN)
            if not (piece := self.socket.recv(2**16)):
                raise EOFError
            self.unread += piece

    def _wait(self, event: int) -> None:
        poll = select.poll()
        poll.register(self.socket, event)
        while (left := self.requester.deadline - self.spent()) >= 0:
            if (now := time.monotonic()) >= self.next_tick:
                self.next_tick = now + TICK
                self._inspect()
            seconds = min(self.next_tick - now, left + 0.001)
            if poll.poll(seconds * 1000):
                return
            # Poll again, since a child that has just replied is asleep through no fault of its own.
            if not self._runnable() and not poll.poll(0):
                self.other += seconds
        raise Stopped("timeout", "was stopped")

    def _runnable(self) -> bool:
        threads: list[Path] = []
        with suppress(OSError):  # the process, like any of its threads, can end at any moment
            threads += Path(f"/proc/{self.process.pid}/task").iterdir()
        for thread in threads:
            with suppress(OSError):
                if (thread / "stat").read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D"):
                    return True
        return False

    def _inspect(self) -> None:
        self.ticks += 1
        if self.ticks * TICK > (self.requester.deadline - self.spent_before + 1) * _BUSY_FACTOR:
            raise GraderError("the machine is too busy to run student code")
        with suppress(psutil.Error, AttributeError, ValueError):  # not every kernel counts I/O
            if self.process.num_threads() > MAX_THREADS:
                raise Stopped("error", f"started more than {MAX_THREADS} threads")
            counters = self.process.io_counters()
            if max(counters.write_chars, counters.write_bytes) > self.address.output_mb * 2**20:
                raise Stopped("error", f"wrote more than {self.address.output_mb} MB")

    def pause(self) -> None:
        if not self.paused:
            self._signal(signal.SIGSTOP)
            self.paused = True
            self._sweep()

    def close(self) -> None:
        self._signal(signal.SIGKILL)
        self.socket.close()
        self._sweep()
        remove_tree(self.scratch)

    def _signal(self, number: int) -> None:
        with suppress(psutil.NoSuchProcess):
            self.process.send_signal(number)

    def _sweep(self) -> None:
        """Without Landlock a child can write where anyone can: let no other child find that."""
        if self.uid == os.getuid():
            return
        while self._runnable():  # the signal takes a moment
            time.sleep(0.001)
        for path in (path for folder in _SHARED_FOLDERS for path in Path(folder).glob("*")):
            with suppress(OSError):
                if path.lstat().st_uid == self.uid:
                    remove_tree(path) if path.is_dir() else path.unlink()
