import pytest

from hidden.awkward import MANY, lookalikes
from probes.common import words

ENDINGS = ["", "s", "ed", "ing", "ly", "ies", "ness", "ational", "fully", "ement"]


@pytest.mark.weight(2)
def test_generated(student, rng):
    """Other words get their Porter stems.

    Leave all the rules to NLTK's PorterStemmer, and pass it no options.
    """
    tokens = [word + ending for word in words(rng, 3) for ending in ENDINGS]
    student.agrees("stem_tokens", [*tokens, "skies", "generously", "agreed", "was", "this"])


def test_every_token(student, rng):
    """Every token goes through the stemmer, whatever it looks like.

    Repeats, capitals, digits and punctuation are no exception. The result is a new list, as long
    as the one that was given.
    """
    with student.unchanged():
        for tokens in lookalikes(rng):
            student.agrees("stem_tokens", [*tokens, *(f"{token}acts" for token in tokens)] * 2)
        student.agrees("stem_tokens", ["actor's", "IS", "Ads", "ties"])
    student.agrees("stem_tokens", ["a"] * MANY + ["films"])
