"""Inputs that the multinomial, binary and Bernoulli models have in common."""

from math import inf

from hidden.awkward import MANY, halves, long_documents, lookalikes, with_repeats
from probes.common import words
from probes.scratch import model


def odd_corpora(rng):
    """Documents and labels: lookalikes as tokens and as labels, then empty and equal documents."""
    a, b, c = words(rng, 3)
    for strings in lookalikes(rng):
        yield [with_repeats(rng, strings), [a, b, strings[0]]], ["x", "y"]
        yield [[a] * number + [b, c] for number in range(len(strings))], strings
    twice = [a, b, a]
    yield [twice, [], [c, b], twice, [], twice], ["x", "y", "z", "x", "z", "z"]


def large_corpora(rng):
    """Documents and labels: a long document, then many documents."""
    a, b, c = words(rng, 3)
    for tokens in long_documents(rng):
        yield [tokens, [a, b]], ["x", "y"]
    yield [[a, b]] * MANY + [[c, a], [b, c]], ["x"] * (MANY + 1) + ["y"]


def odd_documents(rng):
    """Tokens, and known words that some of the tokens only resemble."""
    for strings in lookalikes(rng):
        for known in halves(strings):
            yield with_repeats(rng, strings), [*known, "absent"]


def extreme_models(rng):
    """Tokens, priors and likelihoods, with logs of 0, minus infinity and nearly that."""
    known = words(rng, 4)
    priors, table = model(rng, 3, known)
    for log in (-inf, -rng.uniform(800, 900), 0.0):
        extreme = {c: table[c] | {word: log} for c, word in zip(table, known, strict=False)}
        for tokens in ([known[0], known[3], known[3]], known):
            yield tokens, priors, extreme
