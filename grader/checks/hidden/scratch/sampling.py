"""What both samplers must do. `draw(student, priors, table, count, seed)` calls one of them.

A right sampler fails one of these comparisons with a chance below one in a hundred million.
"""

from itertools import pairwise
from math import log

from hidden.awkward import MANY, lookalikes, numbered_words
from probes.scratch import logs

STOP = "END"  # an ordinary word to sample_by_length
ROW = logs(a=0.4, b=0.4, END=0.2)
COINS = logs(x=0.5, y=0.5), {"x": ROW, "y": ROW}


def independence(student, draw, seed):
    def labels(seed, count=80):
        return [label for label, _ in draw(student, *COINS, count, seed)]

    def tokens(seed):
        return [list(tokens) for _, tokens in draw(student, {"x": 0.0}, {"x": ROW}, 30, seed)]

    first = labels(seed)
    # A seed that is cut down by % 256, % 1000 or the like is the same at these distances.
    others = [seed + 1, seed + 2**16 * 5**6, seed + 2**31]
    return {
        "labels are not in runs": sum(a != b for a, b in pairwise(first)) > 10,
        "other seeds give other labels": all(labels(other) != first for other in others),
        "other seeds give other tokens": all(tokens(other) != tokens(seed) for other in others),
        "the next seed does not reuse documents": tokens(seed + 1)[:-1] != tokens(seed)[1:],
        "a lone document can get any label": len({labels(seed + i, 1)[0] for i in range(35)}) > 1,
    }


def rare_draws(student, draw, seed):
    """Half of the probability is spread thinly, where a threshold or a top few would lose it."""
    rare = numbered_words(MANY)
    thin = dict.fromkeys(rare, log(0.5 / MANY))
    late = set(rare[MANY // 2 :])
    samples = draw(student, {"x": 0.0}, {"x": logs(a=0.3, END=0.2) | thin}, 30, seed)
    priors = logs(x=0.5) | thin
    labelled = draw(student, priors, {label: logs(END=1) for label in priors}, 80, seed)
    return {
        "rare words are drawn": any(late.intersection(tokens) for _, tokens in samples),
        "rare labels are drawn": any(label in late for label, _ in labelled),
    }


def words_drawn(student, draw, strings, seed):
    """With the strings as labels and as words, all equally likely."""
    priors = dict.fromkeys(strings, log(1 / len(strings)))
    row = dict.fromkeys(strings, log(0.8 / len(strings))) | logs(END=0.2)
    samples = draw(student, priors, dict.fromkeys(strings, row), 25 * len(strings), seed)
    return {
        "labels": {label for label, _ in samples},
        "words": {word for _, tokens in samples for word in tokens} - {STOP},
    }


def check_every_word_is_drawn(student, rng, draw):
    seed = rng.randrange(10**6)
    for strings in [*lookalikes(rng), ["end", "ENDS", "EN", "."]]:
        expected = {"labels": set(strings), "words": set(strings)}
        student.agrees(words_drawn, draw, strings, seed, expected=expected)
    student.agrees(rare_draws, draw, seed)
