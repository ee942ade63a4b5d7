"""Making every random draw in this process repeat, so that the same file gets the same grade."""

import os
import random
import sys
from typing import Any

_entropy = random.Random(0)


def replace_entropy() -> None:
    """`random.Random()`, `np.random.default_rng()` and `secrets` seed themselves from these."""
    seed = random.Random.seed

    def repeatable_seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed(generator, _entropy.getrandbits(64) if a is None else a, version)

    os.urandom = random._urandom = _entropy.randbytes  # type: ignore[attr-defined]
    random.Random.seed = repeatable_seed  # type: ignore[method-assign, assignment]
    random.seed = random._inst.seed  # which is still bound to the old method
    restart()


def restart() -> None:
    """Before each check, so that its draws do not depend on the checks before it."""
    _entropy.seed(1)
    random.seed(0)
    if numpy := sys.modules.get("numpy"):
        numpy.random.seed(0)
