from math import inf

S, H = "spam", "ham"


def test_lowest(student):
    """It is the lowest score that meets the target, even if a higher one falls short."""
    student.agrees("spam_threshold", [3.0, 2.0, 1.0], [S, S, H], 0.9, expected=2.0)
    student.agrees("spam_threshold", [-1.0, -2.0], [S, H], 0.5, expected=-2.0)
    student.agrees("spam_threshold", [2.0, 1.0], [S, H], 1.0, expected=2.0)
    student.agrees("spam_threshold", [9.0, 6.0, 4.0, 1.0, -2.0], [S, H, S, S, H], 0.7, expected=1.0)


def test_any_order(student):
    """Scores come in any order, and the lists are left as they were."""
    with student.unchanged():
        student.agrees("spam_threshold", [3.0, 1.0, 2.0], [S, H, S], 0.9, expected=2.0)
        student.agrees("spam_threshold", [2.0, 3.0, 1.0], [S, S, S], 0.9, expected=1.0)


def test_equal_scores(student):
    """Messages with the same score are flagged together."""
    student.agrees("spam_threshold", [2.0, 1.0, 1.0, 1.0], [S, S, H, S], 0.9, expected=2.0)


def test_none_will_do(student):
    """If no score is precise enough, the threshold is infinite."""
    student.agrees("spam_threshold", [], [], 0.5, expected=inf)
    student.agrees("spam_threshold", [2.0, 1.0], [H, S], 0.9, expected=inf)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("spam_threshold")
