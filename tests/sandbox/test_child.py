"""One child process, which can end at any moment."""

import os
import pickle
import signal
import sys
from types import SimpleNamespace

import psutil
import pytest

from bayeslab.engine.kit import Kit
from bayeslab.engine.running.protocol import Stopped
from bayeslab.engine.sandbox.child import Child
from bayeslab.engine.sandbox.fork_server import ForkServer
from support import confined, wait_for

pytestmark = confined


def test_it_may_vanish_just_as_the_grader_looks_at_it(small_kit):
    """The child is ended at the first look into its /proc folder, then at the second, and so on."""
    doomed = {}

    def before_a_look(event, arguments):
        if doomed and arguments and str(arguments[0]).startswith(f"/proc/{doomed['pid']}/"):
            doomed["looks"] -= 1
            if not doomed["looks"]:
                pid = doomed.pop("pid")
                doomed.clear()
                os.kill(pid, signal.SIGKILL)
                wait_for(lambda: not psutil.pid_exists(pid))

    class Sleep:
        def __reduce__(self):
            return exec, ("import time; time.sleep(99)",)

    sys.addaudithook(before_a_look)
    parent = ForkServer.start(Kit.open(small_kit), [])
    try:
        for looks in range(1, 13):
            child = Child.fork(parent.address)
            doomed.update(pid=child.process.pid, looks=looks)
            with pytest.raises(Stopped, match="ended its process"):
                child.request(pickle.dumps(Sleep()), SimpleNamespace(deadline=30))
            child.close()
    finally:
        doomed.clear()
        parent.close()
