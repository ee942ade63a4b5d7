import pytest

from hidden.awkward import MANY, just_above

# Floats hold these exactly, so every way of comparing a precision with them agrees.
TARGETS = (0.5, 0.625, 0.75, 0.875, 1.0)


def mailbox(rng, levels):
    """Shuffled scores and labels. `levels` spells each score's messages, from the highest down."""
    scores = sorted(rng.sample(range(-200, 200), len(levels)), reverse=True)
    pairs = [
        (score / 8, "spam" if letter == "s" else "ham")
        for score, level in zip(scores, levels, strict=True)
        for letter in level
    ]
    rng.shuffle(pairs)
    return [score for score, _ in pairs], [label for _, label in pairs]


@pytest.mark.weight(2)
def test_other_mail(student, rng):
    """The threshold is right for other mail and other targets.

    Precision can recover below a score that falls short, and meeting the target exactly is enough.
    """
    scores, truth = mailbox(rng, ["s", "s", "h", "s", "h", *rng.choices("sh", k=20), *"h" * 20])
    with student.unchanged():
        for target in TARGETS:
            student.agrees("spam_threshold", scores, truth, target)
        student.agrees("spam_threshold", *mailbox(rng, "shssh"), 0.75)
    for target in (0.001, 0.75 + 2e-7):
        student.agrees("spam_threshold", *mailbox(rng, "shssh"), target)
    student.agrees("spam_threshold", *mailbox(rng, ["s", "s" * MANY, "h"]), 1.0)


def test_equal_scores(student, rng):
    """Repeated scores are handled.

    A threshold flags all messages with its score, never just some of them.
    """
    for _ in range(3):
        scores, truth = mailbox(rng, ["ss", "ssssh", "shhh", "sshhhhhh"])
        for target in TARGETS:
            student.agrees("spam_threshold", scores, truth, target)


def test_none_will_do(student, rng):
    """A target that is out of reach gives math.inf, and only such a target.

    If a ham message has the highest score, a lower threshold may still do.
    """
    scores, truth = mailbox(rng, "hsssh")
    student.agrees("spam_threshold", scores, truth, 0.875)
    student.agrees("spam_threshold", scores, truth, 0.75)
    student.agrees("spam_threshold", *mailbox(rng, "hh"), 0.5)
    student.agrees("spam_threshold", *mailbox(rng, "ss"), 1.5)


def test_any_score(student, rng):
    """The threshold is one of the scores, exactly, whatever their size.

    A score can be 0, huge or far below 0, and two scores can differ by a hair.
    """
    score = rng.uniform(-9, 9)
    pairs = [(0.0, -1.0), (1.0, 0.0), (1e300, -1e300), (-1e300, -2e300), (2e-9, 1e-9)]
    for spam, ham in [*pairs, *((higher, score) for higher in just_above(score))]:
        student.agrees("spam_threshold", [ham, spam], ["ham", "spam"], 1.0, tolerance=0)
    student.agrees("spam_threshold", [score], ["spam"], 1.0, tolerance=0)
