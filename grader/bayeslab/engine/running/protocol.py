"""The messages between the checks and the place where student code runs.

A request is a pickle, since the trusted side makes it. What comes back is only ever decoded as
one of the structs here, around data in the wire format.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from msgspec import Struct

from bayeslab.engine.result import Status

SHELL = "__ipython__"  # the global name through which magics and shell lines reach `Shell`

Namespace = dict[str, Any]  # a module's global names
Refusal = Literal["process", "shell", "network", "read", "write", "other"]


class Use(NamedTuple):
    """One mention of a global name: `np.log(x)` has the path ("np", "log"), and is called."""

    path: tuple[str, ...]
    called: bool

    @property
    def name(self) -> str:
        return self.path[0]


class Step(NamedTuple):
    """A top-level statement."""

    where: str  # "hw.py, line 3"
    code: bytes  # marshalled
    binds: set[str]
    is_needed: bool  # whether graded code names it, so that it is in the quick reading
    is_experiment: bool
    needs_import: bool  # it is the `else` of a main block, and is left out if the file is run


@dataclass
class Program:
    """One reading of a submission, ready to run. Files go by their paths in the submission."""

    steps: dict[str, list[Step]]
    scripts: list[str]  # the files to run. The others wait to be imported
    notebooks: set[str]  # the files that have `get_ipython`
    homes: dict[str, str]  # the file of each graded name
    import_names: dict[str, str]  # where `import helpers` leads if Python finds no helpers.py
    borrowed: list[tuple[str, str]]  # a file, and a graded name that it takes from its home
    protected: dict[str, dict[str, set[Use]]]  # by file: the names that data must not replace
    sources: dict[str, str]  # by origin, for tracebacks
    files: dict[str, bytes]  # what the code may open


class Target(NamedTuple):
    """A graded name, or an attribute of an object that stayed in the student's process."""

    name: str  # empty for the object itself
    owner: int | None = None  # objects are numbered from 0 within a check


class TrustedFunction(NamedTuple):
    """As an argument: a function of the check's, which student code reaches by a Callback."""

    name: str
    is_iterator: bool = False  # then it gives a list with the next item, or an empty one


class RandomGenerator(NamedTuple):
    """As an argument: the copy that first came under this number is used, so that it advances."""

    number: int
    generator: object


class Call(NamedTuple):
    target: Target
    args: list[object]
    kwargs: dict[str, object]
    keep_result: bool = False  # it makes an object of a graded class, even if that is a dictionary
    watch_arguments: bool = False
    watch_code: bool = False
    typed: str | None = None  # for `input()` to read. If it is given, all that is printed is kept


class Tracing(NamedTuple):
    """How a call is watched in the search for a slip."""

    long_functions: frozenset[str] = frozenset()  # known to run many lines, and so not watched
    in_detail: bool = False  # whether to learn which lines run
    is_known_to_end: bool = False  # then a function that runs many lines is long, and no hang


class Raised(Struct):
    kind: str
    text: str
    origin: str = ""  # the student's own line, if the traceback has one
    line: int = 0
    source: str = ""
    errno: int = 0  # of an OSError that led to it


class LinesRun(Struct):
    """What a traced call did, for the search for a slip."""

    long_functions: set[str] = set()
    lines: set[tuple[str, int]] = set()  # by origin and number
    value_types: dict[str, str] = {}  # of variables: {"fit labels": "list"}
    attributes: list[str] = []  # of an object that lacked the attribute asked of it


class Reply(Struct, tag=True):
    value: bytes = b"\xc0"  # in the wire format; this is None
    type_name: str = ""  # of the value before it was copied
    raised: Raised | None = None
    printed: str = ""  # only its end, for a message
    console: bytes = b""  # if `typed` was given: all that was printed, and what is left to read
    changed: str = ""  # when watched: the arguments afterwards, if the call changed them
    used: list[str] = []  # when watched: the packages and classes whose code ran
    lines_run: LinesRun | None = None  # when traced


class Callback(Struct, tag=True):
    """Student code calls a function on the trusted side, and waits for the result."""

    name: str
    arguments: bytes


class Running(Struct, tag=True):
    """A top-level statement starts, or goes on after an import."""

    where: str


class Skipped(Struct, tag=True):
    """A top-level statement failed."""

    where: str
    raised: Raised


class Refused(Struct, tag=True, frozen=True):
    """Student code tried what the grader does not allow, whether or not it caught the error."""

    kind: Refusal
    detail: str
    where: str


class DataRead(Struct, tag=True, frozen=True):
    """Student code read one of the kit's corpora."""

    name: str
    where: str


Message = Callback | Running | Skipped | Refused | DataRead  # all that can come before a Reply
Send = Callable[[Message], bytes]


class Stopped(Exception):
    """Student code broke a limit or its process, which cannot be used again."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class Requester(Protocol):
    """The side that waits for a reply, and answers what student code asks of it meanwhile."""

    deadline: float  # on the process's own clock, `spent`. It can move while the request runs

    def receive(self, message: Message) -> bytes: ...


class Process(Protocol):
    """Where student code runs: `sandbox.child.Child`, or `local.Local` on a student's machine."""

    def spent(self) -> float:
        """The seconds that it has spent so far."""

    def request(self, data: bytes, requester: Requester) -> Reply:
        """Raise Stopped if the deadline passes before the reply."""

    def pause(self) -> None:
        """Let nothing of it run until the next request."""

    def close(self) -> None: ...
