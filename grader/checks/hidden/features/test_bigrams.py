import pytest

from probes.features import made_up


@pytest.mark.weight(2)
def test_generated(student, rng):
    """Documents of other lengths give the right bigrams.

    A document of n tokens has n - 1 bigrams, and an empty one has none.
    """
    for length in (0, 1, 2, 5, 12):
        student.agrees("bigrams", made_up(rng, length))


def test_as_given(student, rng):
    """Other tokens are paired as they are.

    Keep repeats, case and punctuation, and leave the list unchanged.
    """
    a, b = made_up(rng, 2)
    with student.unchanged():
        student.agrees("bigrams", rng.sample([a, b, a.upper(), "!", f"NOT_{b}"], 5) * 2)
