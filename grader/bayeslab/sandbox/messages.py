"""What the grader and the fork server say to each other."""

from typing import NamedTuple

from msgspec import Struct


class ServerSetup(Struct):
    """The fork server's one argument."""

    socket: int  # the descriptor on which requests arrive
    folder: str  # holds the children's scratch folders
    datasets: str
    warm_up: str  # Python code
    readable: list[str]
    secret: list[str]
    memory_mb: int
    output_mb: int


class ServerAddress(NamedTuple):
    """All that a process needs to get children from the fork server."""

    socket: int
    folder: str
    output_mb: int
    confined: bool


class ForkRequest(Struct):
    scratch: str
    confined: bool


class Hello(Struct):
    """A child's first message, sent before any student code runs."""

    pid: int
    uid: int
    problem: str = ""
