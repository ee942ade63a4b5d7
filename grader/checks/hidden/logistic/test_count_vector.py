import pytest


@pytest.mark.weight(3)
def test_generated(student, rng):
    """Other documents get the right vectors.

    Try an unsorted vocabulary with absent words, unknown tokens, and a count in the hundreds.
    """
    for size in (3, 8, 200):
        words = [f"w{number}" for number in rng.sample(range(1000), size + 2)]
        tokens = rng.choices(words[1:], k=2 * size) + words[-1:] + words[1:2] * 2 * size
        student.agrees("count_vector", tokens, words[:size])


@pytest.mark.weight(2)
def test_odd_tokens(student, rng):
    """Tokens are taken as given, and calls do not affect each other.

    Capitals and punctuation matter. Use two vocabularies in a row, and look at the lists after.
    """
    words = ["Good", "good", "GOOD", "good.", "!", "n't", "好", "a b", "a", "10"]
    tokens = words + rng.choices(words, k=40)
    with student.unchanged():
        for _ in range(2):
            student.agrees("count_vector", tokens, rng.sample(words, 9))
