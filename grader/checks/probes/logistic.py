"""Probes and inputs for the logistic part."""

from random import Random
from typing import Any

from bayeslab.checks import (
    Array,  # a list here, and a NumPy array in the student's code
    Student,
)


def vector(*values: float) -> Array:
    return Array(map(float, values))


def matrix(*rows: list[float]) -> Array:
    return Array([float(value) for value in row] for row in rows)


def labels(*values: int) -> Array:
    return Array(values)


def magnified(student: Student, z: float, power: int) -> Any:
    """The sigmoid of z times 10 ** power, since numbers near 0 would all compare as equal."""
    (value,) = student.sigmoid(vector(z))
    return {f"the sigmoid, times 1e{power}": value * 10.0**power}


def random_model(rng: Random, width: int, scale: float = 1.0) -> tuple[Array, float]:
    """Weights, and a bias that is not close to 0."""
    weights = vector(*(rng.uniform(-scale, scale) for _ in range(width)))
    return weights, rng.choice((-1, 1)) * rng.uniform(0.3, 1)


def random_data(rng: Random, height: int, width: int) -> tuple[Array, Array]:
    """Real features, and labels of which about a third are 1."""
    rows = ([rng.uniform(-1, 2) for _ in range(width)] for _ in range(height))
    classes = [int(row % 3 == 0) for row in range(height)]
    return matrix(*rows), labels(*rng.sample(classes, height))
