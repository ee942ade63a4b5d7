from itertools import product

from hidden.awkward import MANY, halves, long_documents, lookalikes, with_repeats
from probes.common import words


def lexicon(rng):
    """A positive word, a negative one, one that is both and one that is neither, and the sets."""
    good, bad, both, neither, *others = words(rng, 6)
    return (good, bad, both, neither), ({good, both, others[0]}, {bad, both, others[1]})


def forms(word):
    """The word itself, negated, in capitals, and in forms that only look negated."""
    negated = [f"NOT_{word}", f"NOT_{word.upper()}", f"NOT_{word.title()}"]
    near = [f"not_{word}", f"Not_{word}", f"NOT{word}", f"NOT_T{word}", f"NOT_NOT_{word}"]
    near += [
        f"xNOT_{word}",
        f"NOT_x_{word}",
        f"NOT_{word}_x",
        f"{word}NOT_",
        f"_{word}",
        f"{word}!",
    ]
    return [word, word.title(), word.upper(), *negated, *near]


def test_counts(student, rng):
    """Counts are right with another lexicon.

    Use the sets that are passed in. Repeats count, and both names are always there.
    """
    (good, bad, both, neither), sets = lexicon(rng)
    with student.unchanged():
        for choice in ([good], [bad], [neither], [good, bad, both, neither, "not"]):
            student.agrees("lexicon_features", with_repeats(rng, choice * 2), *sets)
        for other_sets in (sets, sets[::-1], (set(), sets[1]), (sets[0], set())):
            student.agrees("lexicon_features", [good, good, "not", bad, good], *other_sets)
    tokens = long_documents(rng)[-1]
    student.agrees("lexicon_features", tokens, set(tokens[-MANY:]), {tokens[-1]})


def test_lookup(student, rng):
    """Each token is looked up whole, in lower case.

    Change nothing but its case, and look in each of the two sets.
    """
    for tokens in lookalikes(rng):
        for listed in halves([token.lower() for token in tokens]):
            student.agrees("lexicon_features", with_repeats(rng, tokens), set(listed), {listed[0]})


def test_negated_words(student, rng):
    """Other negated words change sides.

    Only the exact prefix NOT_ negates. Take it off once, before you lower-case the word.
    """
    kinds, sets = lexicon(rng)
    with student.unchanged():
        for word in kinds:
            for token in forms(word):
                student.agrees("lexicon_features", [token, token, kinds[0]], *sets)


def test_votes(student, rng):
    """Other documents get the right vote.

    The vote follows the counts of lexicon_features, and a tie is negative.
    """
    (good, bad, both, neither), sets = lexicon(rng)
    with student.unchanged():
        for size, lead in product((2, MANY), (-2, -1, 0, 1, 2)):
            student.agrees("lexicon_vote", [bad] * size + [neither] + [good] * (size + lead), *sets)
        for token in [*forms(good), *forms(bad), *forms(both)[:4]]:
            student.agrees("lexicon_vote", [token], *sets)
            student.agrees("lexicon_vote", [token, good], *sets)
