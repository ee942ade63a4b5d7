import pytest

from probes.core import vocabulary, words


def examples_of(rng, names, count, size):
    return [{name: rng.randint(1, 4) for name in rng.sample(names, size)} for _ in range(count)]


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
    a, b = words(rng, 2)
    first = {a: 0.25, a.upper(): -1, f"WORD_{a}": 0, f"{a} {b}": 1e6, f" {a}": 1}
    student.agrees(
        vocabulary, [first, {}, {"好": 1, "": 2, "WORD_!": 1, f"BIGRAM_{b}": 0.0}, first]
    )


@pytest.mark.weight(2)
def test_large(student, rng):
    """A large vocabulary keeps every feature.

    Rare features count as much as common ones, in the last example as in the first.
    """
    names = [f"{word}{i}" for word in words(rng, 30) for i in range(40)]
    examples = [{name: 1, names[0]: 2} for name in names]
    student.agrees(vocabulary, examples)


@pytest.mark.weight(2)
def test_repeated_calls(student, rng):
    """Calls do not affect each other or their arguments.

    Build two vocabularies in a row, and look at the examples afterwards.
    """
    with student.unchanged():
        for _ in range(2):
            student.agrees(vocabulary, examples_of(rng, words(rng, 6), 3, 3))
