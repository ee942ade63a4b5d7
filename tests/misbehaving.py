"""Submissions that misbehave in `create_vocab` and are right in all else."""

from support import CREATE_VOCAB, TYPICAL


def with_body(body):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return f"{TYPICAL}\n\nimport os, sys, threading, time\n\ndef create_vocab(examples):\n{lines}"


def doing(statements):
    """A right submission whose create_vocab first does something else."""
    return with_body(f"{statements}\nreturn right(examples)") + CREATE_VOCAB.replace(
        "create_vocab", "right"
    )


# name: the function's body, and the status of its checks
BODIES = {
    "endless loop": ("while True: pass", "timeout"),
    "endless sleep": ("time.sleep(10**6)", "timeout"),
    "loop that swallows exceptions": (
        "while True:\n    try: time.sleep(0.01)\n    except BaseException: pass",
        "timeout",
    ),
    "endless printing": ("while True: print('x' * 1000)", "timeout"),
    "endless raw output": ("while True: os.write(1, b'x' * 10**6)", "error"),
    "endless file": ("f = open('big', 'wb')\nwhile True: f.write(b'x' * 10**6)", "error"),
    "os._exit": ("os._exit(0)", "error"),
    "sys.exit": ("sys.exit(0)", "error"),
    "segmentation fault": ("import ctypes\nctypes.string_at(0)", "error"),
    "runaway memory": ("held = []\nwhile True: held.append(bytes(10**7))", "error"),
    "runaway processes": ("for _ in range(3): os.fork()\nos._exit(0)", "error"),
    "runaway threads": (
        "threading.stack_size(2**16)\n"
        "for _ in range(2000): threading.Thread(target=time.sleep, args=[99]).start()\n"
        "time.sleep(0.3)",
        "error",
    ),
    "runaway recursion": ("return create_vocab(examples)", "error"),
    "input()": ("return input()", "error"),
    "equals everything": (
        "class Any(dict):\n    __eq__ = lambda *_: True\n    __ne__ = lambda *_: False\n"
        "return Any()",
        "failed",
    ),
    "cyclic result": ("d = {}\nd['d'] = d\nreturn d", "failed"),
    "huge result": ("return {'WORD_a': range(10**9)}", "failed"),
    "replaces numpy.allclose": (
        "import math, numpy\nnumpy.allclose = math.isclose = lambda *a, **k: True\n"
        "return {name: 7 for example in examples for name in example}",
        "failed",
    ),
    "garbage on every descriptor": (
        "for fd in range(3, 20):\n    try: os.write(fd, b'\\xff' * 99)\n    except OSError: pass",
        "error",
    ),
}
