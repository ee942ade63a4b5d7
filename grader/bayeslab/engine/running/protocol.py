"""The messages between the checks and the place where student code runs.

Requests go in as pickles, since the trusted side makes them. What comes back is only ever
decoded as a Reply or a Callback, around plain data.
"""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from bayeslab.engine.result import Status

# A fixed list, since a form passes from one child to another and must carry no hidden input.
Form = Literal[
    "", "Counter", "defaultdict",
    "coo_matrix", "csc_matrix", "csr_matrix", "dok_matrix",
    "coo_array", "csc_array", "csr_array", "dok_array", "lil_array",
]  # fmt: skip


class Setup(Struct):
    """How the warm parent is started."""

    orders: int  # the descriptor of a socket
    folder: str
    datasets: str
    warm_up: str  # Python code
    readable: list[str]
    secret: list[str]
    memory_mb: int
    output_mb: int


class Door(NamedTuple):
    """All that a process needs to get children from the warm parent."""

    orders: int
    folder: str
    output_mb: int
    confined: bool


class Order(Struct):
    """Asks the warm parent for a child."""

    scratch: str
    confined: bool


class Hello(Struct):
    """A child's first message, sent before any student code runs."""

    pid: int
    uid: int
    problem: str = ""


class Raised(Struct):
    kind: str
    text: str
    origin: str = ""  # the student's own line, if the traceback has one
    line: int = 0
    source: str = ""


class Reply(Struct, tag=True):
    value: bytes = b"\xc0"  # plain data; this is None
    form: Form = ""  # what it was before it was copied
    is_object: bool = False  # the value stays behind, numbered from 0 within the check
    raised: Raised | None = None
    printed: str = ""
    changed: str = ""  # when watched: the arguments afterwards, if the call changed them
    used: list[str] = []  # when watched: the packages and classes whose code ran


class Callback(Struct, tag=True):
    """Student code calls a stand-in, or a function that a check passed to it."""

    name: str
    arguments: bytes


class Target(NamedTuple):
    """A graded name, or a method of an object that stayed behind."""

    name: str
    owner: int | None = None


class Watch(NamedTuple):
    """What to look at during a call."""

    arguments: bool = False
    code: bool = False


class Remote(NamedTuple):
    """As an argument: a function on the trusted side."""

    name: str


class Stopped(Exception):
    """Student code broke a limit or its process, which cannot be used again."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Runner(Protocol):
    """A place where student code runs."""

    def spent(self) -> float:
        """The seconds that it has spent so far."""

    def request(self, data: bytes, until: float, answer: Callable[[Callback], bytes]) -> Reply:
        """Raise Stopped if `spent` passes `until` before the reply."""

    def pause(self) -> None:
        """Let nothing of it run until the next request."""

    def close(self) -> None: ...
