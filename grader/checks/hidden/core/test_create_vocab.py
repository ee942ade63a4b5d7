from functools import cache
from itertools import cycle

import pytest

from hidden.awkward import HUGE, MANY, lookalikes, numbered_words
from probes.common import words
from probes.core import vocabulary


def examples_of(rng, names, count, size):
    return [{name: rng.randint(1, 4) for name in rng.sample(names, size)} for _ in range(count)]


@cache
def numbered_examples(count, size):
    """So many examples of so many features each, none of them shared."""
    names = numbered_words(count * size)
    return [dict.fromkeys(names[start::count], 1) for start in range(count)]


def extent(student, examples):
    """A summary, which is quicker to keep and to compare than a huge vocabulary."""
    vocab = student.create_vocab(examples)
    ids = sorted(vocab.values())
    return {
        "names": len(vocab),
        "all names are there": all(vocab.keys() >= example.keys() for example in examples),
        "ids run from 0 without a gap": ids == list(range(len(ids))),
    }


@pytest.mark.weight(3)
def test_generated(student, rng):
    """The ids run from 0 to M - 1 on other examples.

    Trace examples that share some of their features, with a new feature after a shared one.
    """
    for count, size in ((1, 1), (2, 2), (3, 3), (9, 4)):
        names = [f"WORD_{word}" for word in words(rng, 2 * size)]
        student.agrees(vocabulary, examples_of(rng, names, count, size))


@pytest.mark.weight(2)
def test_any_feature(student, rng):
    """Features that are not words get ids too.

    A name can be any string and its value any number. An example can be empty.
    """
    with student.unchanged():
        for names in lookalikes(rng):
            first = dict(zip(names, cycle([0, -1, 0.25, 1e-30, 1e30])))
            student.agrees(vocabulary, [first, {}, first, {"last": 0.0}])


@pytest.mark.weight(2)
def test_large(student):
    """A large vocabulary keeps every feature.

    If smaller ones pass, look for a limit on the number of names or examples, or for a search
    through a list, which is too slow for so many.
    """
    for count, size in ((2, 2), (MANY, 1), (2, HUGE // 2)):
        student.agrees(extent, numbered_examples(count, size))


@pytest.mark.weight(2)
def test_repeated_calls(student, rng):
    """Calls do not affect each other or their arguments.

    Build two vocabularies in a row, and look at the examples afterwards.
    """
    with student.unchanged():
        for _ in range(2):
            student.agrees(vocabulary, examples_of(rng, words(rng, 6), 3, 3))
