import pytest

from hidden.awkward import awkward_words, with_repeats
from probes.core import clear_cases, corpus, counts, fitted, predictions, scores


def table_after_use(student, first, second, tests):
    model = fitted(student, *first, binary=True)
    model.count_table()
    model.fit(*second)
    plain = student.NaiveBayesClassifier()
    plain.fit(*first)
    model.predict(tests)
    table = model.count_table()
    return {label: {name: n for name, n in row.items() if n != 0} for label, row in table.items()}


def test_plain_table(student, rng):
    """The count table is right for other documents, labels and alphas.

    It holds raw counts, before smoothing, under the right label however many there are.
    """
    documents, labels, _ = corpus(rng, {"spam": 3, "ham": 6, "news": 2}, types=8)
    documents += [documents[0][:1] * 1100, [], with_repeats(rng, awkward_words(rng))]
    student.agrees(counts, documents, [*labels, "ham", "blank", "Spam " * 9], alpha=0.5)


@pytest.mark.weight(2)
def test_binary_table(student, rng):
    """The binary table counts documents.

    Clip inside each document, however short, and then add up over the class.
    """
    *first, tests = corpus(rng, {"pos": 2, "neg": 3}, types=4)
    documents, labels, _ = corpus(rng, {"yes": 7, "no": 3}, types=6)
    documents += [documents[0][:1] * 2, documents[0][:1] * 2, awkward_words(rng) * 2]
    second = documents, [*labels, "no", "no", "yes"]
    with student.unchanged():
        student.agrees(counts, *second, binary=True)
    student.agrees(table_after_use, first, second, tests)


@pytest.mark.weight(2)
def test_binary_scores(student, rng):
    """Binary scores and predictions are right for other documents.

    Clipping applies in training, log_scores and predict alike. Absent words do not count.
    """
    documents, labels, tests = corpus(rng, {"pos": 4, "neg": 4, "mixed": 4}, types=10)
    tests += [[word] * 9 + document for word in documents[0][:2] for document in documents[:6]]
    options = {"binary": True, "alpha": rng.uniform(0.2, 0.8)}
    student.agrees(scores, documents, labels, tests, **options)
    clear = clear_cases(student, documents, labels, tests, **options)
    student.agrees(predictions, documents, labels, clear, **options)
