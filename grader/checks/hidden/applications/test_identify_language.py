from collections import Counter

from bayeslab.corpora import load
from hidden.applications.near_ties import NEAR_TIE, lead
from probes.applications import made_up_words


def ngram_bags(student, texts, n):
    return [dict(Counter(student.char_ngrams(text, n))) for text in texts]


def compare(student, samples, snippets, n):
    """Near-ties are left out, since those may fall either way."""
    bags = student.reference(ngram_bags, [*samples.values(), *snippets], n)
    known, tests = bags[: len(samples)], bags[len(samples) :]
    leads = (lead(known, list(samples), bag) for bag in tests)
    clear = [text for text, gap in zip(snippets, leads, strict=True) if gap > NEAR_TIE]
    with student.unchanged():
        student.agrees("identify_language", samples, clear, n)


def test_invented_languages(student, rng):
    """Snippets of invented languages get the labels that the model gives them.

    Train on one bag per language. In samples and snippets alike, count every repeat.
    """
    samples = {name: " ".join(made_up_words(rng, 12, "aeikst")) for name in made_up_words(rng, 4)}
    snippets = [" ".join(made_up_words(rng, 2, "aeikst")) for _ in range(30)]
    for n in (1, 3):
        compare(student, samples, snippets, n)


def test_real_languages(student, rng):
    """Snippets of real languages get the labels that the model gives them.

    The answer must come from the samples that are passed in, whatever they are called.
    """
    texts = [document.text for document in load("udhr_languages") if document.split == "train"]
    chosen = rng.sample(texts, 5)
    samples = {name: text[:300] for name, text in zip(made_up_words(rng, 5), chosen, strict=True)}
    snippets = [text[rng.randrange(300, 3000) :][:12] for text in chosen * 6]
    compare(student, samples, snippets, 2)
