from collections import Counter

from hidden.applications.near_ties import NEAR_TIE, lead
from probes.applications import made_up_words


def is_clear(bags, labels, groups):
    """Whether every model has two classes or more, and no guess is a near-tie."""
    for bag, group in zip(bags, groups, strict=True):
        rest = [k for k, other in enumerate(groups) if other != group]
        known, answers = [bags[k] for k in rest], [labels[k] for k in rest]
        if len(set(answers)) < 2 or lead(known, answers, bag) < NEAR_TIE:
            return False
    return True


def collection(rng, groups):
    """Bags with labels dealt by chance, so that a guess shows just what was trained on."""
    words, genres = made_up_words(rng, 15), made_up_words(rng, 3)
    while True:
        bags = [dict(Counter(rng.choices(words, k=8))) for _ in groups]
        labels = rng.choices(genres, k=len(groups))
        if is_clear(bags, labels, groups):
            return bags, labels, groups


def test_groups_in_a_row(student, rng):
    """Each guess comes from a model of all other groups.

    Train a new model for each group, on every bag outside it and on none inside it.
    """
    student.agrees("guess_by_group", *collection(rng, sorted([0, 1, 2, 3] * 6)))


def test_scattered_groups(student, rng):
    """Groups can be scattered, uneven and numbered in any way.

    Put each guess where its bag is. A group can have just one bag.
    """
    numbers = rng.sample(range(5, 90), 3)
    groups = [numbers[0], *[numbers[1]] * 9, *[numbers[2]] * 14]
    rng.shuffle(groups)
    with student.unchanged():
        student.agrees("guess_by_group", *collection(rng, groups))
