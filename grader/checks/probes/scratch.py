"""Probes and inputs for the scratch part."""

from collections import Counter
from math import inf, log, sqrt
from random import Random
from typing import Any

from bayeslab.checks import Student
from probes.common import words

Documents = list[list[str]]
Scores = dict[str, float]
Table = dict[str, dict[str, float]]
Model = tuple[Scores, Table]

DRAWS = 2000
OTHER = "any other document"


def logs(**probabilities: float) -> Scores:
    return {name: log(p) if p else -inf for name, p in probabilities.items()}


# The handout's three documents, what is learnt from them, and its test document.
EXAMPLE = [["fun", "fun", "plot"], ["dull", "plot"], ["dull"] * 3], ["pos", "neg", "neg"]
PRIORS = logs(pos=1 / 3, neg=2 / 3)
MULTINOMIAL = {
    "pos": logs(dull=1 / 6, fun=3 / 6, plot=2 / 6),
    "neg": logs(dull=5 / 8, fun=1 / 8, plot=2 / 8),
}
BINARY = {
    "pos": logs(dull=1 / 5, fun=2 / 5, plot=2 / 5),
    "neg": logs(dull=3 / 6, fun=1 / 6, plot=2 / 6),
}
BERNOULLI = {
    "pos": {"dull": 1 / 3, "fun": 2 / 3, "plot": 2 / 3},
    "neg": {"dull": 3 / 4, "fun": 1 / 4, "plot": 2 / 4},
}
TEST = ["fun", "dull", "fun", "popcorn"]

# Models to sample from, whose probabilities are far from even.
LOPSIDED = (
    logs(pos=0.8, neg=0.2),
    {"pos": logs(fun=0.9, dull=0.1), "neg": logs(dull=1.0, fun=0.0)},
)
STOPPING = (
    logs(pos=0.8, neg=0.2),
    {"pos": logs(fun=0.7, dull=0.0, END=0.3), "neg": logs(END=0.8, dull=0.2, fun=0.0)},
)


def margin(probability: float) -> float:
    """How far a share of DRAWS documents may stray from its probability.

    By Bernstein's inequality, a right sampler strays further with a chance below 2 exp(-21).
    """
    if probability == 0:
        return 0
    return sqrt(2 * 21 * probability * (1 - probability) / DRAWS) + 2 * 21 / (3 * DRAWS)


def shares(student: Student, sampler: str, arguments: tuple[Any, ...], wanted: Scores) -> Any:
    """How often each document of `wanted`, written as "label: tokens", comes up.

    A share within its margin is given as the wanted one, and any other in words, so that the
    result depends on the sampler's distribution and not on its generator.
    """
    samples = getattr(student, sampler)(*arguments)
    if len(samples) != DRAWS:
        return f"{len(samples)} documents instead of {DRAWS}"
    seen = Counter(name if name in wanted else OTHER for name in map(_written, samples))
    verdicts: dict[str, float | str] = {}
    for name in [*wanted, *sorted(seen.keys() - wanted.keys())]:
        share, probability = seen[name] / DRAWS, wanted.get(name, 0)
        if abs(share - probability) <= margin(probability):
            verdicts[name] = probability
        else:
            verdicts[name] = "too common" if share > probability else "too rare"
    return verdicts


def _written(sample: Any) -> str:
    label, tokens = sample
    if not isinstance(label, str) or not isinstance(tokens, list | tuple):
        raise TypeError("not a label and a list of tokens")
    return " ".join([f"{label}:", *tokens])


def seeding(student: Student, sampler: str, arguments: tuple[Any, ...], seed: int) -> Any:
    first, other, again = (getattr(student, sampler)(*arguments, s) for s in (seed, seed + 1, seed))
    return {"the same seed repeats": first == again, "another seed differs": first != other}


WELL_SEEDED = {"the same seed repeats": True, "another seed differs": True}


def corpus(rng: Random, sizes: list[int], types: int = 12) -> tuple[Documents, list[str]]:
    """Shuffled documents and their labels. Each class has repeats, and a word of its own."""
    known = words(rng, types + len(sizes))
    pairs = []
    for label, size in zip(words(rng, len(sizes)), sizes, strict=True):
        pairs.append(([known.pop()] * rng.randint(2, 4) + known[:1], label))
        pairs += [(rng.choices(known[:types], k=rng.randint(1, 9)), label) for _ in range(size - 1)]
    rng.shuffle(pairs)
    return [tokens for tokens, _ in pairs], [label for _, label in pairs]


def distribution(rng: Random, names: list[str]) -> Scores:
    """Random log probabilities, in a random order."""
    weights = {name: rng.uniform(0.05, 1) for name in rng.sample(names, len(names))}
    total = sum(weights.values())
    return {name: log(weight / total) for name, weight in weights.items()}


def model(rng: Random, classes: int, vocabulary: list[str]) -> Model:
    """Random log priors and log likelihoods. No two dictionaries need share an order."""
    labels = words(rng, classes)
    return distribution(rng, labels), {label: distribution(rng, vocabulary) for label in labels}
