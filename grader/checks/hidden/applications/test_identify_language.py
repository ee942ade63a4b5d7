from collections import Counter

from bayeslab.corpora import load
from hidden.applications.near_ties import clear_guesses, is_clear
from hidden.awkward import LONG, awkward_words
from probes.common import words


def clear_snippets(student, samples, snippets, n):
    known = [Counter(student.char_ngrams(text, n)) for text in samples.values()]
    bags = (Counter(student.char_ngrams(text, n)) for text in snippets)
    return [is_clear(known, list(samples), bag) for bag in bags]


def compare(student, samples, snippets, n):
    clear = student.reference(clear_snippets, samples, snippets, n)
    with student.unchanged():
        student.agrees(clear_guesses, clear, "identify_language", samples, snippets, n)


def test_invented_languages(student, rng):
    """Snippets of invented languages get the labels that the model gives them.

    Train on one bag per language. In samples and snippets alike, count every repeat.
    """
    names = words(rng, 4)
    snippets = [" ".join(words(rng, 2, "aeikst")) for _ in range(30)]
    for n in (1, 3, 3, 6):
        samples = {name: " ".join(words(rng, rng.randint(6, 30), "aeikst")) for name in names}
        compare(student, samples, snippets + [text[:9] for text in samples.values()], n)


def test_real_languages(student, rng):
    """Snippets of real languages get the labels that the model gives them.

    The answer must come from the samples that are passed in, whatever they are called.
    """
    texts = [document.text for document in load("udhr_languages") if document.split == "train"]
    chosen = rng.sample(texts, 5)
    samples = {name: text[:300] for name, text in zip(words(rng, 5), chosen, strict=True)}
    snippets = [text[rng.randrange(300, 3000) :][:12] for text in chosen * 6]
    compare(student, samples, snippets, 2)


def test_odd_texts(student, rng):
    """Odd names, odd characters and long texts are handled.

    Leave all preparing of a text to char_ngrams. Every snippet gets a guess, even an empty one.
    """
    names = awkward_words(rng)
    samples = {name: f"{number} " * 9 for number, name in enumerate(names)}
    compare(student, samples, [str(number) for number in range(len(names))], 3)
    samples = {"digits": "1 22 3", "marks": "?! ¿ ...", "accents": "ÉÉ è ñ", "plain": "ee n ss"}
    compare(student, samples, ["22", "?!", "éé", "EE", "Ñ", "", " ", "zzz", "22", "ß é"], 1)
    # What tells these apart comes at the very end.
    start = "ab " * (LONG // 3)
    compare(student, {"x": start + "ccc", "y": start + "ddd"}, ["d", "c", start + "d"], 2)
