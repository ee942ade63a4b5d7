from string import digits, punctuation

from bayeslab.corpora import load
from hidden.awkward import LONG, SPACES
from probes.applications import nonzero
from probes.common import words


def test_other_words(student, rng):
    """Any list of words can be counted.

    Use the list that is passed in. Match whole words, in any case, and count every repeat.
    """
    known = words(rng, 6)
    forms = [form for word in known[1:] for form in (word, word.upper(), word + "s", "x" + word)]
    text = " ".join(forms + rng.choices(forms, k=20))
    with student.unchanged():
        for listed in (known[:4], known[3:], []):
            student.agrees(nonzero, "function_word_counts", text, listed)
    text = "a " * LONG + known[0] * 9
    student.agrees(nonzero, "function_word_counts", text, ["a", known[0], known[0] * 9])


def test_separators(student, rng):
    """Words are found between all kinds of separator.

    Digits, apostrophes, hyphens, underscores and accented letters all end a word.
    """
    known = words(rng, 3)
    for gaps in (punctuation, digits, SPACES, "’—éßÉ好\u0301"):
        text = "".join(rng.choice(known) + gap for gap in gaps) + known[0]
        student.agrees(nonzero, "function_word_counts", text, known)


def test_speeches(student, rng):
    """Passages of real speeches are counted right.

    Return counts, not rates, under the bare words.
    """
    known = ["the", "a", "of", "we", "i", "it", "s", "our", "to", "upon"]
    for speech in rng.sample(load("state_union"), 2):
        text = speech.text[rng.randrange(3000) :][:800]
        student.agrees(nonzero, "function_word_counts", text, known)
