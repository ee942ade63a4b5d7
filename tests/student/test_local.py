"""Code that runs in the student's own process: it is timed fairly, and it can be stopped."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from dataclasses import replace

import pytest

from bayeslab.engine.checking.runner import Budget, Runner
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.reading.reader import read_submission
from bayeslab.engine.reading.starter import Starter
from bayeslab.engine.running import wire
from bayeslab.engine.running.local import ThisProcess
from bayeslab.engine.running.protocol import Call, Stopped, Target
from bayeslab.engine.running.runtime import Runtime
from bayeslab.engine.settings import Limits

STUBBORN = """
def inner():
    while True:
        try:
            while True:
                try:
                    while True: pass
                except:
                    pass
        except BaseException:
            continue
        finally:
            x = 1
"""
RUNAWAYS = {
    "bare excepts": "while True:\n        try: inner()\n        except: pass",
    "a sleep": "while True:\n        try: time.sleep(99)\n        except: pass",
    "short sleeps": "while True: time.sleep(0.01)",
    "a regular expression": "re.match('(a+)+b', 'a' * 99)",
    "a thread": "t = threading.Thread(target=inner); t.start(); t.join()",
    "a pool": "with ThreadPoolExecutor(2) as p: list(p.map(lambda _: inner(), range(5)))",
}
IMPORTS = "import re, threading, time\nfrom concurrent.futures import ThreadPoolExecutor\n"


def call(body, top="", *, seconds=0.2):
    source = f"{IMPORTS}{STUBBORN}\n{top}\ndef f():\n    {body}\n"
    code = read_submission(Submission("", {"hw.py": source.encode()}), Starter(["f"]))
    budget = Budget(Limits(check_seconds=seconds, statement_seconds=seconds))
    with closing(Runner(replace(code, extent="whole").program, ThisProcess(), budget)) as runner:
        reply = runner.ask("f", Runtime.call, Call(Target("f"), [], {}))
    return wire.decode(reply.value), runner.log


def running_frames():
    tops = sys._current_frames().values()
    return [top for top in tops if top.f_code.co_filename == "hw.py"]


@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_ends(name):
    handler, tracer = signal.getsignal(signal.SIGINT), sys.gettrace()
    with pytest.raises(Stopped, match=r"f was stopped at hw\.py, line \d+ after 0\.2 s"):
        call(RUNAWAYS[name])
    assert not running_frames()
    assert (signal.getsignal(signal.SIGINT), sys.gettrace()) == (handler, tracer)


def test_a_runaway_ends_outside_the_main_thread():
    def work():
        with pytest.raises(Stopped):
            call(RUNAWAYS["bare excepts"])
        ended.append(True)

    ended = []
    (thread := threading.Thread(target=work)).start()
    thread.join(60)
    assert ended


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
def test_a_runaway_process_ends():
    start = "import multiprocessing as m; m.get_context('fork').Process(target=inner).start()"
    with pytest.raises(Stopped):
        call(f"{start}; inner()")
    assert not multiprocessing.active_children()


def test_a_statement_that_hangs_is_the_only_one_lost():
    value, history = call("return AFTER", "inner()\nAFTER = 7")
    assert value == 7 and list(history.stopped) == ["hw.py, line 17"]


def test_a_stopped_function_can_tidy_up(tmp_path):
    with pytest.raises(Stopped):
        tidy = f"open({str(tmp_path / 'tidied')!r}, 'w').close()"
        call(f"try:\n        n = 0\n        while True: time.time()\n    finally: {tidy}")
    assert (tmp_path / "tidied").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs sched_setaffinity")
def test_waiting_for_a_core_is_not_counted():
    """The code gets a ninth of a core, so it runs for several times its limit."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    rivals = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(8)]
    try:
        start = time.monotonic()
        work = "end = time.thread_time() + 0.15\n    while time.thread_time() < end: pass"
        assert call(f"{work}\n    return 1", seconds=0.4)[0] == 1
        assert time.monotonic() - start > 0.4
    finally:
        os.sched_setaffinity(0, cores)
        for rival in rivals:
            rival.kill()
            rival.wait()
