"""The fork server itself: imports the libraries once, then forks a child for each request.

It never sees a solution, a hidden check, an expected value or a submission: each child gets
its work over a socket of its own.
"""

import gc
import os
import pdb
import select
import signal
import socket
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import msgspec

from bayeslab.engine.running import randomness
from bayeslab.engine.running.protocol import Message
from bayeslab.engine.running.runtime import Runtime
from bayeslab.engine.sandbox.confine import Confinement, die_with_parent, set_limits
from bayeslab.engine.sandbox.fork_server import ForkRequest, Hello, ServerSetup, remove_tree
from bayeslab.engine.sandbox.refusals import Watcher


def main(argument: str) -> None:
    setup = msgspec.json.decode(argument, type=ServerSetup)
    try:
        gc.disable()
        _warm_up(setup.warm_up)
        confinement = Confinement([*map(Path, setup.readable)], [*map(Path, setup.secret)])
        gc.freeze()  # or each child's collector would touch, and so copy, all these pages
        _fork_on_request(setup, confinement)
    finally:
        _tidy_up(Path(setup.folder))
    os._exit(0)  # unloading the libraries in order would only keep the grader waiting


def _warm_up(code: str) -> None:
    try:
        exec(code, {})
    except Exception as error:  # no grade depends on it
        failed = "bayeslab: `warm_up` in assignment.toml failed, which slows grading"
        print(f"{failed}: {error!r}", file=sys.stderr, flush=True)


def _tidy_up(folder: Path) -> None:
    import psutil

    children = psutil.Process().children()
    for child in children:
        with suppress(psutil.Error):
            child.kill()
    psutil.wait_procs(children, timeout=5)
    # Renamed first, since a worker that has not noticed yet may still be making folders in it.
    remove_tree(folder.rename(f"{folder}-done"))


def _fork_on_request(setup: ServerSetup, confinement: Confinement) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    requests = socket.socket(fileno=setup.socket)
    # Standard input closes when the grader ends, however it ends.
    while sys.stdin not in select.select([sys.stdin, requests], [], [])[0]:
        message, descriptors, _, _ = socket.recv_fds(requests, 4096, 1)
        if not descriptors:
            return
        with suppress(BlockingIOError):  # out of processes: the grader hears nothing, and says so
            if os.fork() == 0:
                try:
                    requests.close()
                    request = msgspec.json.decode(message, type=ForkRequest)
                    _be_child(setup, confinement, request, Connection(descriptors[0]))
                finally:
                    os._exit(0)
        os.close(descriptors[0])


def _be_child(
    setup: ServerSetup, confinement: Confinement, request: ForkRequest, connection: Connection
) -> None:
    def send(message: object) -> None:
        connection.send_bytes(msgspec.msgpack.encode(message))

    def send_and_wait(message: Message) -> bytes:
        send(message)
        return connection.recv_bytes()

    runtime = Runtime(send_and_wait, Path(request.scratch))
    try:
        die_with_parent()
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        sys.stdout = sys.stderr = runtime.output
        sys.argv, sys.dont_write_bytecode = [""], True
        pdb.set_trace = lambda **_: None  # so a forgotten breakpoint() costs nothing
        os.chdir(request.scratch)
        os.environ.update(HOME=request.scratch, TMPDIR=request.scratch)
        set_limits(setup.memory_mb, setup.output_mb)
        if request.confined:
            confinement.apply(Path(request.scratch))
        Watcher(runtime, setup.datasets, confined=request.confined).install()
    except Exception as error:
        send(Hello(os.getpid(), os.getuid(), str(error)))
        return

    gc.set_threshold(50_000)  # a corpus makes many objects and few cycles
    gc.enable()
    send(Hello(os.getpid(), os.getuid()))
    with randomness.without_entropy():
        while True:
            send(runtime.serve(connection.recv_bytes()))
