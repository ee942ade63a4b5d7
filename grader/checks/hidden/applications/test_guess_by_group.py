from collections import Counter

from hidden.applications.near_ties import clear_guesses, is_clear
from hidden.awkward import MANY, awkward_words
from probes.common import words


def clear_bags(student, bags, labels, groups):
    """A probe, so that the answer key keeps the result and no submission waits for it."""
    clear = []
    for bag, group in zip(bags, groups, strict=True):
        rest = [k for k, other in enumerate(groups) if other != group]
        clear.append(is_clear([bags[k] for k in rest], [labels[k] for k in rest], bag))
    return clear


def compare(student, bags, labels, groups):
    clear = student.reference(clear_bags, bags, labels, groups)
    with student.unchanged():
        student.agrees(clear_guesses, clear, "guess_by_group", bags, labels, groups)


def by_chance(rng, count):
    """Bags with labels dealt by chance, so that a guess shows just what was trained on."""
    known, genres = words(rng, 15), words(rng, 3)
    bags = [dict(Counter(rng.choices(known, k=8))) for _ in range(count)]
    return bags, rng.choices(genres, k=count)


def test_groups_in_a_row(student, rng):
    """Each guess comes from a model of all other groups.

    Train a new model for each group, on every bag outside it and on none inside it.
    """
    for count, size in ((4, 6), (12, 3)):
        compare(student, *by_chance(rng, count * size), sorted([*range(count)] * size))


def test_scattered_groups(student, rng):
    """Groups can be scattered, uneven and numbered in any way.

    Put each guess where its bag is. A group can have just one bag, and any number, even below 0.
    """
    number = rng.randint(5, 90)
    groups = [0, *[-number] * 9, *[number] * 14, *[10**12 + number] * 6, *[-1] * 4]
    compare(student, *by_chance(rng, len(groups)), rng.sample(groups, len(groups)))


def test_odd_bags(student, rng):
    """Odd labels are kept, and so are empty bags, equal bags and large counts.

    Choose bags by their position, and pass them on as they are. A model may have only one class.
    """
    labels = awkward_words(rng)
    bags = [{label: 9} for label in labels]
    compare(student, bags * 2, labels * 2, [0] * len(bags) + [1] * len(bags))
    a, b = {"a": 1}, {"b": 1}
    bags = [a, a, a, b, {}, {}, {"a": MANY, "b": 900}, a, b, {}, {"b": MANY, "a": 900}, {"new": 1}]
    compare(student, bags, list("xyyxyyxxyxyx"), [0] * 7 + [1] * 5)
    compare(student, [a, a, b], ["x", "x", "y"], [0, 0, 1])
