import pytest

from hidden.awkward import halves, long_documents, lookalikes, with_repeats


@pytest.mark.weight(3)
def test_generated(student, rng):
    """Other documents get the right vectors.

    Try an unsorted vocabulary with absent words, unknown tokens, and a count in the thousands.
    """
    for size in (3, 8, 200):
        words = [f"w{number}" for number in rng.sample(range(1000), size + 2)]
        tokens = rng.choices(words[1:], k=2 * size) + words[-1:] + words[1:2] * 2 * size
        student.agrees("count_vector", tokens, words[:size])
    tokens = long_documents(rng)[-1]
    student.agrees("count_vector", tokens, list(dict.fromkeys(tokens)))


@pytest.mark.weight(2)
def test_odd_tokens(student, rng):
    """Tokens are taken as given, and calls do not affect each other.

    Capitals and punctuation matter. Use two vocabularies in a row, and look at the lists after.
    """
    with student.unchanged():
        for strings in lookalikes(rng):
            for half in halves(strings):
                student.agrees("count_vector", with_repeats(rng, strings), half)
            student.agrees("count_vector", strings[:1], strings)
            student.agrees("count_vector", strings[:1], strings[::-1])
