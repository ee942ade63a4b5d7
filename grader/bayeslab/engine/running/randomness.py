"""Making every random draw repeat, so that the same file gets the same verdicts everywhere."""

import os
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any

_entropy = random.Random(0)
_seed = random.Random.seed


def restart(*, uses_numpy: bool) -> None:
    """Before each check, so that its draws do not depend on the checks before it."""
    random.seed(0)
    if uses_numpy or "numpy" in sys.modules:  # a function may import it only when it is called
        with suppress(ImportError):
            import_module("numpy.random").seed(0)
    _entropy.seed(1)  # last, since importing NumPy draws from it


@contextmanager
def without_entropy() -> Iterator[None]:
    """`random.Random()`, `np.random.default_rng()` and `secrets` seed themselves from these."""
    module: Any = random
    before = os.urandom, module._urandom, module.Random.seed, module.seed
    os.urandom = module._urandom = _entropy.randbytes
    module.Random.seed = _repeatable_seed
    module.seed = module._inst.seed  # which was still bound to the old method
    try:
        yield
    finally:
        os.urandom, module._urandom, module.Random.seed, module.seed = before


def _repeatable_seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
    _seed(generator, _entropy.getrandbits(64) if a is None else a, version)


State = tuple[Any, Any]  # of the global generators of `random` and of NumPy


def swap_state(state: State | None) -> State:
    """Returns the state that they had. A check must not disturb a student's own experiments."""
    numpy = sys.modules.get("numpy.random")
    before = random.getstate(), numpy and numpy.get_state(legacy=False)
    if state:
        random.setstate(state[0])
        if numpy and state[1]:
            numpy.set_state(state[1])
    return before
