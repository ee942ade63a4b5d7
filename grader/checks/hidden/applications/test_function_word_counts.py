from bayeslab.corpora import load
from probes.applications import made_up_words, nonzero


def test_other_words(student, rng):
    """Any list of words can be counted.

    Use the list that is passed in. Match whole words, in any case, and count every repeat.
    """
    words = made_up_words(rng, 6)
    forms = [form for word in words[1:] for form in (word, word.upper(), word + "s", "x" + word)]
    text = " ".join(forms + rng.choices(forms, k=20))
    with student.unchanged():
        student.agrees(nonzero, "function_word_counts", text, words[:4])


def test_separators(student, rng):
    """Words are found between all kinds of separator.

    Digits, apostrophes, hyphens, underscores and accented letters all end a word.
    """
    words = made_up_words(rng, 3)
    gaps = [", ", "\n", "--", "'", "’", "_", "7", "é", "/", " (", ".", "—"]
    text = "".join(rng.choice(words) + gap for gap in gaps)
    student.agrees(nonzero, "function_word_counts", text, words)


def test_speeches(student, rng):
    """Passages of real speeches are counted right.

    Return counts, not rates, under the bare words.
    """
    words = ["the", "a", "of", "we", "i", "it", "s", "our", "to", "upon"]
    for speech in rng.sample(load("state_union"), 2):
        text = speech.text[rng.randrange(3000) :][:800]
        student.agrees(nonzero, "function_word_counts", text, words)
