"""One check: a pytest function that can be run again for each submission."""

import inspect
import random
from dataclasses import dataclass
from functools import cached_property

import pytest

from bayeslab.engine.checking.attempt import Attempt, Failure
from bayeslab.engine.checking.fixture import StudentFixture
from bayeslab.engine.errors import GraderError

_STUDENT = pytest.StashKey[StudentFixture]()
_SEED = pytest.StashKey[str]()


@dataclass(eq=False)
class Check:
    item: pytest.Function
    id: str
    part: str
    task: str
    hidden: bool
    title: str  # the docstring's first paragraph
    hint: str  # the rest of it, which is all that a hidden failure shows
    slow: bool
    weight: float
    seed: str
    points: int = 0
    expected: bytes = b""  # what the solution gives, once `solution.record_expected` has run

    @cached_property
    def plain_parameters(self) -> set[str] | None:
        """Its parameters, if it uses nothing of pytest's but our own fixtures and marks."""
        item, ours = self.item, {"student", "rng"}
        parameters = set(inspect.signature(item.function).parameters)
        marks = {mark.name for mark in item.iter_markers()} - {"weight", "slow"}
        fixtures = (set(item.fixturenames) - {"request"} | parameters) - ours
        redefined = ours & vars(item.module or object).keys()
        return None if marks or fixtures or redefined or item.cls else parameters

    def run(self, student: StudentFixture) -> Attempt:
        attempt = student.attempt
        try:
            self._call_function(student)
        except Failure as failure:
            attempt.fail(failure)
        except (AssertionError, pytest.fail.Exception, pytest.skip.Exception) as error:
            reason = str(error).partition("\nassert ")[0][:1500]
            attempt.fail(Failure("failed", reason, ["assertion", reason.split()[:5]]))
        except GraderError:
            raise
        except Exception as error:
            if not isinstance(cause := student.misshapen(error), Failure):
                raise
            attempt.fail(cause)
        return attempt

    def _call_function(self, student: StudentFixture) -> None:
        item = self.item
        # For most checks, pytest's set-up would take longer than they do.
        if parameters := self.plain_parameters:
            ours = {"student": student, "rng": random.Random(self.seed)}
            item.function(**{name: ours[name] for name in parameters})
            return
        item.stash[_STUDENT], item.stash[_SEED] = student, self.seed
        item._initrequest()  # forgets the fixtures of the run before
        try:
            item.ihook.pytest_runtest_setup(item=item)
            item.runtest()
        finally:
            item.ihook.pytest_runtest_teardown(item=item, nextitem=None)


class Fixtures:
    """A pytest plugin with all that check files may ask for."""

    def pytest_configure(self, config: pytest.Config) -> None:
        config.addinivalue_line("markers", "weight(n): the check's share of its file's points")
        config.addinivalue_line("markers", "slow: the check gets the longer time limit")

    @pytest.fixture
    def student(self, request: pytest.FixtureRequest) -> StudentFixture:
        return request.node.stash[_STUDENT]  # type: ignore[no-any-return]

    @pytest.fixture
    def rng(self, request: pytest.FixtureRequest) -> random.Random:
        """Seeded by the check's name, and in a hidden check also by the hidden seed."""
        return random.Random(request.node.stash[_SEED])
