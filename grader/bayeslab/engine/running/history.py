"""What running a student's code has shown and cost, beside the results of its calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from bayeslab.engine.running.protocol import DataRead, Refused, Runner
from bayeslab.engine.settings import Limits

MAX_NOTICES = 20  # of each kind


@dataclass
class History:
    skipped: dict[str, str] = field(default_factory=dict)  # statements that failed, and why
    stopped: dict[str, str] = field(default_factory=dict)  # those that hung or ended the process
    hung: dict[str, int] = field(default_factory=dict)  # functions, and whether once or twice
    returned: dict[str, str] = field(default_factory=dict)  # the type that each function first gave
    notices: list[Refused | DataRead] = field(default_factory=list)

    def add(self, later: "History") -> None:
        self.skipped |= later.skipped
        self.stopped |= later.stopped
        self.hung |= later.hung  # which was counted on from ours
        self.returned = later.returned | self.returned
        for notice in later.notices:
            self.note(notice)

    def note(self, notice: Refused | DataRead) -> None:
        alike = [other for other in self.notices if type(other) is type(notice)]
        if notice not in alike and len(alike) < MAX_NOTICES:
            self.notices.append(notice)

    @property
    def refusals(self) -> list[Refused]:
        return [notice for notice in self.notices if isinstance(notice, Refused)]

    @property
    def data_reads(self) -> list[DataRead]:
        return [notice for notice in self.notices if isinstance(notice, DataRead)]


@dataclass
class Account:
    """What one submission may spend, and what it has done, over all versions of its code."""

    launch: Callable[[], Runner]
    limits: Limits
    seconds_allowed: float = float("inf")
    seconds_spent: float = 0
    history: History = field(default_factory=History)
    running: Runner | None = None  # the one that is not paused

    @property
    def seconds_left(self) -> float:
        return self.seconds_allowed - self.seconds_spent

    @contextmanager
    def off_the_record(self) -> Iterator["Account"]:
        """For trying an edit: its time counts, but what it does is not the student's doing."""
        trial = replace(self, history=History(stopped=dict(self.history.stopped)))
        try:
            yield trial
        finally:
            self.seconds_spent, self.running = trial.seconds_spent, trial.running
