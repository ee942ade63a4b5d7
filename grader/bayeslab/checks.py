"""All that a kit's checks, probes and conftest.py import from the grader."""

from pathlib import Path
from typing import TYPE_CHECKING

from bayeslab.engine.checking.attempt import Failure
from bayeslab.engine.checking.difference import TOLERANCE, difference, show
from bayeslab.engine.checking.fixture import StudentFixture as Student
from bayeslab.engine.checking.question_checks import require_number
from bayeslab.engine.running.wire import Array, Opaque, Series, Sparse, Table

if TYPE_CHECKING:
    import pytest

__all__ = [
    "TOLERANCE",
    "Array",
    "Failure",
    "Opaque",
    "Series",
    "Sparse",
    "Student",
    "Table",
    "difference",
    "require_number",
    "show",
    "take_over",
]


def take_over(config: "pytest.Config", here: Path) -> None:
    """For the conftest.py in the folder `here`: make pytest grade a submission."""
    from bayeslab import pytest_run

    pytest_run.take_over(config, here)
