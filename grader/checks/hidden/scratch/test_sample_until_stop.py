from math import prod

from hidden.scratch.sampling import STOP, check_every_word_is_drawn, independence
from probes.common import words
from probes.scratch import DRAWS, OTHER, WELL_SEEDED, logs, model, seeding, shares

SAMPLER = "sample_until_stop"


def long_documents(student, priors, table, stop, first_seed):
    """One document at a time, since long ones are slow to draw and the first of them will do."""
    samples = []
    for seed in range(first_seed, first_seed + 45):
        samples += student.sample_until_stop(priors, table, stop, 1, seed)
        if any(len(tokens) > 1000 for _, tokens in samples):
            break
    return {
        "words": sorted({word for _, tokens in samples for word in tokens}),
        "a document has over 1,000 tokens": any(len(tokens) > 1000 for _, tokens in samples),
    }


def draw(student, priors, table, count, seed):
    return student.sample_until_stop(priors, table, STOP, count, seed)


def test_length_and_seed(student, rng):
    """Documents can be long, and other seeds are obeyed.

    Only the stop word ends a document, however long, and is not kept. Seed once per call.
    """
    stop, word = known = words(rng, 2)
    seed = rng.randrange(10**6)
    # A document passes 1,000 tokens with probability 0.37, so all 45 fall short once in 10**8.
    slow = {"x": 0.0}, {"x": logs(**{word: 0.999, stop: 0.001})}
    expected = {"words": [word], "a document has over 1,000 tokens": True}
    student.agrees(long_documents, *slow, stop, seed, expected=expected)
    arguments = *model(rng, 3, [*known, "."]), stop, 60
    with student.unchanged():
        student.agrees(seeding, SAMPLER, arguments, seed, expected=WELL_SEEDED)
    student.agrees(independence, draw, seed)


def test_distribution(student, rng):
    """Documents come up as often as another model says.

    The first draw can be the stop word. Each class has its own chance of stopping.
    """
    labels, (stop, *known) = words(rng, 3), words(rng, 3)
    priors = dict(zip(labels, [0.1, 0.65, 0.25], strict=True))
    table, wanted = {}, {}
    for label, ends in zip(labels, [0.5, 0.35, 0.9], strict=True):
        usual, rare = rng.sample(known, 2)
        row = {usual: 0.9 * (1 - ends), stop: ends, rare: 0.1 * (1 - ends)}
        table[label] = logs(**row)
        for tokens in ([], [usual], [rare], [usual, usual]):
            chance = prod(row[word] for word in [*tokens, stop])
            wanted[" ".join([f"{label}:", *tokens])] = priors[label] * chance
    wanted[OTHER] = 1 - sum(wanted.values())
    arguments = logs(**priors), table, stop, DRAWS, rng.randrange(10**6)
    student.agrees(shares, SAMPLER, arguments, wanted, expected=wanted)


def test_every_word(student, rng):
    """Every label and word can come up, however odd or rare.

    Draw from the whole table as it is, and return its strings unchanged.
    """
    check_every_word_is_drawn(student, rng, draw)
