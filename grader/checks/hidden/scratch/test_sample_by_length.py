from itertools import product

import pytest

from hidden.awkward import MANY
from hidden.scratch.sampling import check_every_word_is_drawn, independence
from probes.common import words
from probes.scratch import DRAWS, WELL_SEEDED, logs, model, seeding, shares

SAMPLER = "sample_by_length"


def lengths_drawn(student, *arguments):
    return [len(tokens) for _, tokens in student.sample_by_length(*arguments)]


def draw(student, priors, table, count, seed):
    return student.sample_by_length(priors, table, [4] * count, seed)


def test_lengths_and_seed(student, rng):
    """Other lengths and seeds are obeyed.

    Seed one generator at the start of the call, and use no other source of randomness.
    """
    lengths = [*rng.sample(range(1, 30), 8), 0, 1, 1, MANY]
    arguments, seed = (*model(rng, 3, words(rng, 5)), lengths), rng.randrange(10**6)
    with student.unchanged():
        student.agrees(lengths_drawn, *arguments, seed, expected=lengths)
        student.agrees(seeding, SAMPLER, arguments, seed, expected=WELL_SEEDED)
    student.agrees(SAMPLER, *arguments[:2], [], seed, expected=[])
    student.agrees(independence, draw, seed)


@pytest.mark.weight(2)
def test_distribution(student, rng):
    """Documents come up as often as another model says.

    Draw a label for each document, then each token on its own. The model holds logs.
    """
    labels, known = words(rng, 3), words(rng, 3)
    priors = dict(zip(labels, rng.sample([0.7, 0.2, 0.1], 3), strict=True))
    table = {c: dict(zip(rng.sample(known, 3), [0.75, 0.25, 0], strict=True)) for c in labels}
    wanted = {
        f"{c}: {first} {second}": priors[c] * table[c][first] * table[c][second]
        for c, first, second in product(labels, known, known)
    }
    as_logs = logs(**priors), {c: logs(**table[c]) for c in sorted(table)}
    arguments = *as_logs, [2] * DRAWS, rng.randrange(10**6)
    student.agrees(shares, SAMPLER, arguments, wanted, expected=wanted)


def test_every_word(student, rng):
    """Every label and word can come up, however odd or rare.

    Draw from the whole table as it is, and return its strings unchanged.
    """
    check_every_word_is_drawn(student, rng, draw)
