"""Probes and inputs for the logistic part."""

from random import Random

from bayeslab.checks import Array  # a list here, and a NumPy array in the student's code

ERROR = 1e-6  # the absolute error that the docstrings allow, from log_sigmoid on


def vector(*values: float) -> Array:
    return Array(map(float, values))


def matrix(*rows: list[float]) -> Array:
    return Array([float(value) for value in row] for row in rows)


def labels(*values: int) -> Array:
    return Array(values)


def random_model(rng: Random, width: int, scale: float = 1.0) -> tuple[Array, float]:
    """Weights, and a bias that is not close to 0."""
    weights = vector(*(rng.uniform(-scale, scale) for _ in range(width)))
    return weights, rng.choice((-1, 1)) * rng.uniform(0.3, 1)


def random_data(rng: Random, height: int, width: int) -> tuple[Array, Array]:
    """Real features, and labels of which about a third are 1."""
    rows = ([rng.uniform(-1, 2) for _ in range(width)] for _ in range(height))
    classes = [int(row % 3 == 0) for row in range(height)]
    return matrix(*rows), labels(*rng.sample(classes, height))
