"""Runs the kit's own check files directly on a student's definitions, as other graders would.

It stands in for the parts of bayeslab that the check files import, so the other graders pay for
none of our code, and load the reviews and the expected values in the fastest way, from pickles.
"""

import copy
import doctest
import importlib.util
import inspect
import os
import pickle
import random
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

DATA = Path(os.environ["BENCHMARK_DATA"])
NOT_GIVEN: Any = object()
_hung: list[bool] = []


@cache
def stored(name: str) -> Any:
    return pickle.loads((DATA / f"{name}.pickle").read_bytes())


def same(expected: Any, got: Any) -> bool:
    import numpy

    if isinstance(expected, dict):
        return got == expected or (
            set(got) == set(expected) and all(same(v, got[k]) for k, v in expected.items())
        )
    if isinstance(expected, list):
        return len(got) == len(expected) and all(map(same, expected, got, strict=True))
    if hasattr(expected, "toarray"):
        return got.shape == expected.shape and numpy.allclose(expected.toarray(), got.toarray())
    if got == expected:
        return True
    return isinstance(expected, float) and numpy.allclose(expected, got)


class Student:
    def __init__(self, names: dict[str, Any], check: str, compare: bool = True) -> None:
        self.names, self.compare = names, compare
        self.answers = iter(stored("checks")[check]["answers"])
        self.watched = False

    def __getattr__(self, name: str) -> Any:
        return self.names[name]

    def reference(self, *args: Any, **kwargs: Any) -> Any:
        return next(self.answers)

    def agrees(self, probe: Any, *args: Any, expected: Any = NOT_GIVEN, **kwargs: Any) -> Any:
        kwargs = {
            key: value for key, value in kwargs.items() if key not in ("absolute", "tolerance")
        }
        expected = self.reference() if expected is NOT_GIVEN else expected
        before = copy.deepcopy(args) if self.watched else args
        got = self.names[probe](*args) if isinstance(probe, str) else probe(self, *args, **kwargs)
        assert not self.compare or (same(expected, got) and before == args)
        return got

    def examples(self, name: str) -> None:
        scope = dict(self.names)
        for example in doctest.DocTestParser().get_examples(stored("docstrings")[name]):
            if example.want:
                got = eval(example.source, scope)
                assert not self.compare or got == eval(example.want)
            else:
                exec(example.source, scope)

    @contextmanager
    def unchanged(self) -> Iterator[None]:
        self.watched = self.compare
        yield
        self.watched = False

    @contextmanager
    def watching(self) -> Iterator[set[str]]:
        yield {"MultinomialNB"} & self.names.keys()

    def note(self, text: str) -> None:
        pass


def generator(check: str) -> random.Random:
    return random.Random(stored("checks")[check]["seed"])


def install(*, without_pytest: bool) -> None:
    def unmarked(function: Callable[..., Any]) -> Callable[..., Any]:
        return function

    modules: dict[str, Any] = sys.modules
    modules["bayeslab.checks"] = SimpleNamespace(
        Student=Student, Array=list, difference=lambda expected, got: not same(expected, got)
    )
    modules["bayeslab.corpora"] = SimpleNamespace(
        movie_reviews=lambda split="all": stored("reviews")[split], tokenize=str.split
    )
    if without_pytest:
        marks = SimpleNamespace(slow=unmarked, weight=lambda weight: unmarked)
        modules["pytest"] = SimpleNamespace(mark=marks, fixture=unmarked)
    sys.path.append(str(DATA / "kit/grader/checks"))


@cache
def _module(task: str, side: str) -> Any:
    install(without_pytest=True)
    path = DATA / f"kit/grader/checks/{side}/core/test_{task}.py"
    specification: Any = importlib.util.spec_from_file_location(f"{side}_{task}", path)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def run(check: str, names: dict[str, Any], compare: bool = True) -> None:
    task, side, name = check.split(".")
    module = _module(task, side)
    fixtures = {"student": Student(names, check, compare), "rng": generator(check)}

    def call(function: Callable[..., Any]) -> Any:
        wanted = inspect.signature(function).parameters
        return function(
            *(fixtures[n] if n in fixtures else call(getattr(module, n)) for n in wanted)
        )

    with _time_limit(30 if name == "full_run" else 4):
        call(getattr(module, f"test_{name}"))


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """As ours: a quarter of a second after one hang, and a sixteenth after two.

    Neither peer has a limit for each check.
    """

    def stop(*_: object) -> None:
        _hung.append(True)
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, (seconds, 4 / 16, 4 / 64)[min(len(_hung), 2)])
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def limit_cells() -> None:
    """The same limit as ours on a notebook's own cells."""
    from IPython.core.getipython import get_ipython

    shell: Any = get_ipython()
    stack = ExitStack()
    shell.events.register("pre_run_cell", lambda _: stack.enter_context(_time_limit(8)))
    shell.events.register("post_run_cell", lambda _: stack.close())
