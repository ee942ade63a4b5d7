from functools import cache

import pytest

from bayeslab.corpora import movie_reviews
from probes.core import NEAR_TIE, fitted

split = cache(movie_reviews)


def verdicts(student):
    """The label of each test review, or None for a near-tie."""
    model = fitted(student, *split("train"))
    documents, _ = split("test")
    ranked = (sorted(row.values()) for row in model.log_scores(documents))
    labels = zip(model.predict(documents), ranked, strict=True)
    return [label if row[-1] - row[-2] > NEAR_TIE else None for label, row in labels]


def predictions(student, reference):
    labels = fitted(student, *split("train")).predict(split("test")[0])
    return [label if clear else None for label, clear in zip(labels, reference, strict=True)]


@pytest.mark.slow
def test_full_run(student):
    """Trained on the training reviews, it labels each test review as the reference does."""
    reference = student.reference(verdicts)
    if got := student.agrees(predictions, reference, expected=reference):
        truth = split("test")[1]
        right = sum(label == true for label, true in zip(got, truth, strict=True))
        student.note(f"accuracy {right / len(truth):.1%}: {right} of {len(truth)} test reviews")
