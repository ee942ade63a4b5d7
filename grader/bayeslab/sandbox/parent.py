"""The warm parent: imports the libraries once, then forks a child for each request.

It never sees a solution, a hidden check, an expected value or a submission: each child gets
its work over a socket of its own.
"""

import gc
import importlib.util
import os
import random
import select
import shutil
import signal
import socket
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

import msgspec

from bayeslab import corpora
from bayeslab.engine.running.protocol import Callback, Hello, Order, Setup
from bayeslab.engine.running.runtime import Runtime
from bayeslab.sandbox.confine import Confinement, die_with_parent, set_limits


def main(argument: str) -> None:
    setup = msgspec.json.decode(argument, type=Setup)
    try:
        gc.disable()
        corpora.folder = Path(setup.datasets)
        _postpone("scipy.stats")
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
    shutil.rmtree(folder.rename(f"{folder}-done"), ignore_errors=True)


def _postpone(name: str) -> None:
    """Let a package load when it is first used, not when it is imported.

    scikit-learn spends half of its import on one that Naive Bayes never needs. The standard
    LazyLoader does not help, since a second `import` statement already sets it off.
    """
    spec = importlib.util.find_spec(name)
    assert spec and spec.loader
    loader, module = spec.loader, importlib.util.module_from_spec(spec)
    path = vars(module).pop("__path__")  # so that importing a part of it loads it all first

    def load(attribute: str) -> object:
        del vars(module)["__getattr__"]
        module.__path__ = path
        loader.exec_module(module)
        return getattr(module, attribute)

    vars(module)["__getattr__"] = load
    sys.modules[name] = module


def _fork_on_request(setup: Setup, confinement: Confinement) -> None:
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    orders = socket.socket(fileno=setup.orders)
    # Standard input closes when the grader ends, however it ends.
    while sys.stdin not in select.select([sys.stdin, orders], [], [])[0]:
        message, descriptors, _, _ = socket.recv_fds(orders, 4096, 1)
        if not descriptors:
            return
        with suppress(BlockingIOError):  # out of processes: the grader hears nothing, and says so
            if os.fork() == 0:
                try:
                    orders.close()
                    order = msgspec.json.decode(message, type=Order)
                    _be_child(setup, confinement, order, Connection(descriptors[0]))
                finally:
                    os._exit(0)
        os.close(descriptors[0])


def _be_child(setup: Setup, confinement: Confinement, order: Order, line: Connection) -> None:
    def send(message: object) -> None:
        line.send_bytes(msgspec.msgpack.encode(message))

    def call_back(callback: Callback) -> bytes:
        send(callback)
        return line.recv_bytes()

    runtime = Runtime(call_back)
    try:
        die_with_parent()
        nowhere = os.open(os.devnull, os.O_RDWR)
        for stream in range(3):
            os.dup2(nowhere, stream)
        sys.stdout = sys.stderr = runtime.output
        sys.argv = [""]
        os.chdir(order.scratch)
        os.environ.update(HOME=order.scratch, TMPDIR=order.scratch)
        set_limits(setup.memory_mb, setup.output_mb)
        if order.confined:
            confinement.apply(Path(order.scratch))
    except Exception as error:
        send(Hello(os.getpid(), os.getuid(), str(error)))
        return
    random.seed(0)  # the same file always gets the same grade
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(0)
    gc.set_threshold(50_000)  # a corpus makes many objects and few cycles
    gc.enable()
    send(Hello(os.getpid(), os.getuid()))
    while True:
        send(runtime.serve(line.recv_bytes()))
