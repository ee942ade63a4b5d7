import pytest

from probes.features import made_up


@pytest.fixture
def words(rng):
    """Three positive words, three negative ones, one that is both and two that are neither."""
    return made_up(rng, 9)


@pytest.fixture
def lexicon(words):
    return {*words[:3], words[6]}, {*words[3:7]}


def test_counts(student, words, lexicon, rng):
    """Counts are right with another lexicon.

    Use the sets that are passed in. Repeats count, and both names are always there.
    """
    with student.unchanged():
        for choice in (words[:3], words[3:6], words[7:], words[:6]):
            student.agrees("lexicon_features", rng.choices(choice, k=rng.randint(4, 9)), *lexicon)


def test_lookup(student, words, lexicon, rng):
    """Capitals and words in both lists are counted right.

    Look each word up in lower case, and in each of the two sets.
    """
    tokens = [words[0].title(), words[3].upper(), words[6], *rng.choices(words, k=6)]
    student.agrees("lexicon_features", tokens, *lexicon)


def test_negated_words(student, words, lexicon, rng):
    """Other negated words change sides.

    Only the exact prefix NOT_ negates. Take it off before you lower-case the word.
    """
    odd = words[4].upper(), f"{words[0]}_{words[7]}"
    for word in (words[0], words[3], words[6], words[7], f"T{words[1]}", *odd):
        tokens = [f"NOT_{word}"] * rng.randint(1, 3) + ["not", words[2], f"not_{words[5]}"]
        student.agrees("lexicon_features", tokens, *lexicon)


def test_votes(student, words, lexicon, rng):
    """Other documents get the right vote.

    The vote follows the counts of lexicon_features, and a tie is negative.
    """
    for lead in rng.sample([-2, -1, 0, 0, 1, 2], 6):
        size = rng.randint(2, 4)
        praise = rng.choices([*words[:3], f"NOT_{words[3]}"], k=size + lead)
        with student.unchanged():
            student.agrees("lexicon_vote", praise + rng.choices(words[3:6], k=size), *lexicon)
