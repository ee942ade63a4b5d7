"""Models and data that the log-likelihood, its gradient and training have in common."""

from hidden.awkward import MANY
from probes.logistic import labels, matrix, random_data, random_model, vector


def ordinary_cases(rng):
    """Weights, bias, features and labels."""
    for height, width in ((1, 1), (1, 3), (4, 4), (5, 1), (30, 7)):
        yield *random_model(rng, width), *random_data(rng, height, width)


def odd_data(rng):
    """Features and labels: one class only, repeated and empty rows, and many rows or columns."""
    features, _ = random_data(rng, 4, 2)
    yield features, labels(0, 0, 0, 0)
    yield features, labels(1, 1, 1, 1)
    row = features[0]
    yield matrix(row, [0, 0], row, row, [0, 0], [3, 0]), labels(1, 1, 1, 0, 1, 0)
    yield matrix(*[row] * MANY, *features * 30), labels(*[1] * MANY, *[0] * 120)
    yield matrix([1] * 299 + [2], [0] * 299 + [1]), labels(1, 0)


def odd_cases(rng):
    for features, classes in odd_data(rng):
        width = len(features[0])
        yield *random_model(rng, width, 1 / width), features, classes
    yield vector(0, 0), 0.0, *random_data(rng, 5, 2)


def extreme_cases(rng):
    """Large scores: from the weights, from the bias, and from the features."""
    for scale in (12, 60, 3000):
        yield *random_model(rng, 3, scale), *random_data(rng, 24, 3)
    for size in (7, 12, 40, 800, 9000):
        for label, sign in ((0, 1), (1, -1), (0, -1), (1, 1)):
            yield vector(0), sign * size * rng.uniform(1, 1.1), matrix([100]), labels(label)
        yield vector(1), 0.0, matrix([size], [2 * size]), labels(0, 0)
