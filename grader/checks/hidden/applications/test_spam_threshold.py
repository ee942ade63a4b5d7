import pytest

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


@pytest.mark.weight(2)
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
