import pytest

from probes.features import made_up

ENDINGS = ["", "s", "ed", "ing", "ly", "ies", "ness", "ational", "fully", "ement"]


@pytest.mark.weight(2)
def test_generated(student, rng):
    """Other words get their Porter stems.

    Leave all the rules to NLTK's PorterStemmer, and pass it no options.
    """
    tokens = [word + ending for word in made_up(rng, 3) for ending in ENDINGS]
    student.agrees("stem_tokens", [*tokens, "skies", "generously"])


def test_every_token(student, rng):
    """Repeats, capitals and punctuation each give a stem.

    The result is a new list, as long as the one that was given.
    """
    a, b = made_up(rng, 2)
    with student.unchanged():
        student.agrees("stem_tokens", [f"{a}ers", "?", f"{b.title()}ers", "10", f"{a}ers", "isn't"])
