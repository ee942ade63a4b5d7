"""The handout's four documents, and all 16 rows of their count table."""

import pytest

from probes.core import FOUR_DOCUMENTS, FOUR_LABELS, counts, predictions, scores

TABLE = {  # pos, neg, binary pos, binary neg
    "and": (2, 0, 1, 0),
    "boxing": (0, 1, 0, 1),
    "film": (1, 0, 1, 0),
    "great": (3, 1, 2, 1),
    "it": (0, 1, 0, 1),
    "no": (0, 1, 0, 1),
    "or": (0, 1, 0, 1),
    "part": (0, 1, 0, 1),
    "pathetic": (0, 1, 0, 1),
    "plot": (1, 1, 1, 1),
    "satire": (1, 0, 1, 0),
    "scenes": (1, 2, 1, 2),
    "the": (0, 2, 0, 1),
    "twists": (1, 1, 1, 1),
    "was": (0, 2, 0, 1),
    "worst": (0, 1, 0, 1),
}
TINY = [["fun", "fun"], ["fun"], ["dull"], ["dull"]], ["pos", "pos", "neg", "neg"]


def column(index):
    return {f"WORD_{word}": row[index] for word, row in TABLE.items() if row[index]}


def test_plain_table(student):
    """count_table gives each word's count in each class."""
    student.agrees(counts, *TINY, expected={"pos": {"WORD_fun": 3}, "neg": {"WORD_dull": 2}})
    student.agrees(
        counts, FOUR_DOCUMENTS, FOUR_LABELS, expected={"pos": column(0), "neg": column(1)}
    )


@pytest.mark.weight(2)
def test_binary_table(student):
    """With binary=True a word counts once per document, so a class's count can still be 2."""
    table = {"pos": {"WORD_fun": 2}, "neg": {"WORD_dull": 2}}
    student.agrees(counts, *TINY, binary=True, expected=table)
    table = {"pos": column(2), "neg": column(3)}
    student.agrees(counts, FOUR_DOCUMENTS, FOUR_LABELS, binary=True, expected=table)


@pytest.mark.weight(2)
def test_binary_prediction(student):
    """With binary=True, repeating a word in a new document changes nothing."""
    with student.unchanged():
        student.agrees(scores, *TINY, [["fun"], ["fun", "fun"]], binary=True)
        student.agrees(
            scores, FOUR_DOCUMENTS, FOUR_LABELS, [["great", "no", "it", "no"]], binary=True
        )
        test = ["great", "film", *["the"] * 5]
        student.agrees(
            predictions, FOUR_DOCUMENTS, FOUR_LABELS, [test], binary=True, expected=["pos"]
        )
