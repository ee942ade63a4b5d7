"""Logistic regression on count vectors, trained by gradient ascent."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]  # one dimension
Matrix = NDArray[np.float64]  # a row per document, at least one, and a column per feature
Labels = NDArray[np.int64]  # 0 or 1 for each document


def count_vector(tokens: list[str], vocabulary: list[str]) -> Vector:
    """Return a vector whose entry j is how often vocabulary[j] occurs among the tokens.

    The vocabulary lists distinct words, in no special order. Only whole tokens match, as
    given: do not lower-case or filter them. Tokens outside the vocabulary are dropped.
    Either list can be empty. Each call returns a new vector and leaves both lists unchanged.
    There can be over 10,000 tokens, and over 1,000 words.

    >>> tokens = "in for a penny , in for a pound".split()
    >>> count_vector(tokens, ["penny", "the", "in"]).tolist() == [1, 0, 2]
    True
    >>> first, second = count_vector(["a"], ["a"]), count_vector([], ["a"])
    >>> first.tolist() == [1] and second.tolist() == [0]
    True
    """
    counts = Counter(tokens)
    return np.array([counts.get(word, 0) for word in vocabulary], dtype=float)


@np.errstate(over="raise")  # keep this line: it turns an overflow into an error
def sigmoid(z: Vector) -> Vector:
    """Return 1 / (1 + e^-z) for each entry of z, and leave z unchanged.

    No finite entry may cause an overflow or give NaN. Tiny results matter: down to z = -700
    they must be right to six significant digits, so do not clip or round. Below that, 0 will do.
    z can have over 1,000 entries.

    >>> sigmoid(np.array([-1000.0, 0.0, 2.0, 1000.0])).round(4).tolist()
    [0.0, 0.5, 0.8808, 1.0]
    """
    z = np.asarray(z)
    small: Vector = np.exp(-np.abs(z))  # at most 1, whatever the sign of z
    return np.where(z >= 0, 1 / (1 + small), small / (1 + small))


@np.errstate(over="raise")  # keep this line too
def log_sigmoid(z: Vector) -> Vector:
    """Return the natural log of the sigmoid for each entry of z, and leave z unchanged.

    For every finite entry the result must be finite and right to six decimal places, with
    no overflow, even where the sigmoid itself is too small for a float.
    z can have over 1,000 entries.

    >>> log_sigmoid(np.array([-1000.0, 0.0, 2.0])).round(4).tolist()
    [-1000.0, -0.6931, -0.1269]
    """
    logs: Vector = np.minimum(z, 0) - np.log1p(np.exp(-np.abs(z)))
    return logs


def logistic_predict(weights: Vector, bias: float, features: Matrix) -> Labels:
    """Label each row x of `features` 1 if its score w . x + b is above 0, and otherwise 0.

    A score of exactly 0 gives 0, and no other is nearer to 0 than 1e-14. Here and below,
    features can be any real numbers, not only counts. Leave the arguments unchanged.
    There can be over 1,000 rows.

    >>> rows = np.array([[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]])
    >>> logistic_predict(np.array([2.0, -1.0]), -1.0, rows).tolist()
    [1, 0, 0]
    """
    return (features @ weights + bias > 0).astype(np.int64)


def logistic_log_likelihood(
    weights: Vector, bias: float, features: Matrix, labels: Labels
) -> float:
    """Return the mean, over the documents, of ln P(the document's label | its features).

    This is one number, never above 0, with no penalty in it. It must be finite and right even
    when a score is in the thousands, on the right or the wrong side. Here and below, an error
    of 1e-6 does not matter. Leave the arguments unchanged.

    >>> rows, labels = np.array([[0.0], [2.0]]), np.array([0, 1])
    >>> round(logistic_log_likelihood(np.array([1.0]), 0.0, rows, labels), 4)
    -0.41
    """
    scores = features @ weights + bias
    each = labels * log_sigmoid(scores) + (1 - labels) * log_sigmoid(-scores)
    return float(np.mean(each))


def logistic_gradient(
    weights: Vector, bias: float, features: Matrix, labels: Labels
) -> tuple[Vector, float]:
    """Return the gradient of logistic_log_likelihood: (a slope per weight, the bias's slope).

    It points uphill, is a mean over the documents, and has no penalty in it. It must be
    right even when a score is in the thousands. Leave the arguments unchanged.

    >>> rows, labels = np.array([[4.0, 0.0], [0.0, 2.0]]), np.array([1, 0])
    >>> slopes, bias_slope = logistic_gradient(np.zeros(2), 0.0, rows, labels)
    >>> slopes.tolist(), float(bias_slope)
    ([1.0, -0.5], 0.0)
    """
    errors = labels - sigmoid(features @ weights + bias)
    return features.T @ errors / len(labels), float(np.mean(errors))


def logistic_train(
    features: Matrix, labels: Labels, l2: float, rate: float, steps: int
) -> tuple[Vector, float]:
    """Climb the mean log-likelihood minus (l2 / 2) * ||w||^2, and return (weights, bias).

    Start with all weights and the bias at 0. Take exactly `steps` steps, which can be none.
    Each step works out the gradient of that objective once, on all documents, and then moves
    the weights and the bias together by `rate` times it. The bias is not penalised, and `l2`
    can be 0. The labels can all be alike. Each call starts afresh, uses the features as they
    are, and leaves the arguments unchanged. There can be over 1,000 steps.

    >>> rows, labels = np.array([[4.0, 0.0], [0.0, 2.0]]), np.array([1, 0])
    >>> weights, bias = logistic_train(rows, labels, 0.1, 0.5, 1)
    >>> weights.tolist(), float(bias)
    ([0.5, -0.25], 0.0)
    """
    weights: Vector = np.zeros(features.shape[1])
    bias = 0.0
    for _ in range(steps):
        slopes, bias_slope = logistic_gradient(weights, bias, features, labels)
        weights = weights + rate * (slopes - l2 * weights)
        bias = bias + rate * bias_slope
    return weights, bias


# A number: the most that the score can move.
logistic_largest_shift = 3.5

# A number: the length of the shortest change that brings the score to 0.
logistic_distance_to_flip = 2.0

# A number: the lowest value of the log-sigmoid's second derivative.
logistic_sharpest_bend = -0.25

# A short proof that the log-likelihood is concave, and what follows. Plain text will do.
logistic_concavity = """
Write s for the sigmoid and f(z) = ln s(z). Then f'(z) = 1 - s(z), and f''(z) = -s(z) (1 - s(z)).
Since 0 < s(z) < 1, the second derivative is negative everywhere, so f is concave.

Let p stand for all the parameters (w, b). A document adds the term f(g(p)), where g(p) is w.x + b
if its label is 1 and -(w.x + b) if it is 0. Either way g is linear in p. So for any p and q and
any t from 0 to 1,
    f(g(t p + (1 - t) q)) = f(t g(p) + (1 - t) g(q)) >= t f(g(p)) + (1 - t) f(g(q)),
which says that the term is concave in p. Adding these inequalities over the documents and dividing
by their number keeps the direction, so the mean log-likelihood is concave.

Hence every local maximum is a global one: if a higher point existed, the chord to it would rise
at once, and the function lies on or above that chord. Gradient ascent with a small enough rate
cannot be trapped on a lower peak, wherever it starts.
"""
