"""True labels and guesses for the four metrics."""

from hidden.awkward import LONG, lookalikes
from probes.common import words


def odd_outcomes(rng):
    """Truth, guesses and labels. Each label is guessed right, and is taken for every other one."""
    for labels in lookalikes(rng):
        pairs = [(true, guess) for true in labels for guess in labels]
        pairs += [(label, label) for number, label in enumerate(labels) for _ in range(number)]
        rng.shuffle(pairs)
        yield [true for true, _ in pairs], [guess for _, guess in pairs], labels


def lopsided(rng):
    """Truth, guesses and labels. One cell of the matrix is in the thousands, and comes first."""
    a, b = labels = words(rng, 2)
    return [a] * LONG + [a, b, b], [b] * LONG + [a, a, b], labels
