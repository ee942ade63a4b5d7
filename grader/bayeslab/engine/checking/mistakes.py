"""Naming a mistake: a submission that behaves just as a known wrong variant does has made it."""

from typing import Any

from msgspec import Struct

from bayeslab.engine.checking.attempt import Attempt
from bayeslab.engine.checking.difference import TOLERANCE, difference
from bayeslab.engine.result import Mistake

_RESIDUE = 1e-9  # two spellings of one bug leave different rounding errors around 0


class Signature(Struct, array_like=True):
    """How one form of a known mistake behaves in the public checks of its task."""

    mistake: Mistake
    form: int  # 0 is the variant itself, and the others are its `also` forms
    symptoms: list[Any]  # for each check


def key_entry(task: str) -> str:
    """Where the answer key has a task's signatures."""
    return f"{task} mistakes"


def behaves_like(symptoms: list[Any], attempts: list[Attempt]) -> bool:
    pairs = zip(symptoms, attempts, strict=True)
    return not any(difference(known, a.symptoms(), TOLERANCE, _RESIDUE) for known, a in pairs)
