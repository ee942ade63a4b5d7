"""What came of running one check once."""

from dataclasses import dataclass, field, replace
from typing import Any

from bayeslab.engine.checking.failure import Failure
from bayeslab.engine.running import wire
from bayeslab.engine.text import printable


@dataclass
class Attempt:
    failures: list[Failure] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    leaderboard: dict[str, float] = field(default_factory=dict)
    stand_ins: list[str] = field(default_factory=list)  # the reference's functions that were called
    packed_symptoms: list[bytes] = field(default_factory=list)  # a wrong result can be large

    def fail(self, failure: Failure) -> None:
        self.packed_symptoms.append(wire.encode(failure.symptom))
        self.failures.append(replace(failure, symptom=[]))

    def succeed(self) -> None:
        self.packed_symptoms.append(wire.encode(None))

    def symptoms(self) -> list[Any]:
        """For each comparison, None or what went wrong."""
        return [wire.decode(symptom) for symptom in self.packed_symptoms]

    @property
    def smallest_failure(self) -> Failure | None:
        return min(self.failures, key=lambda failure: failure.input_size, default=None)

    @property
    def message(self) -> str:
        failure = self.smallest_failure
        return "\n".join([*([failure.message] if failure else []), *map(printable, self.notes)])
