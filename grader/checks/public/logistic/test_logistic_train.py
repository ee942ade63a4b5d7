from probes.logistic import ERROR, labels, matrix, vector

EXAMPLE = matrix([4, 0], [0, 2]), labels(1, 0)
UNBALANCED = matrix([1], [2], [0]), labels(1, 1, 0)


def agrees(student, *args, **expected):
    student.agrees("logistic_train", *args, absolute=ERROR, **expected)


def test_first_step(student):
    """Training starts at zeros, and a step is the rate times the gradient."""
    agrees(student, *EXAMPLE, 0.0, 0.5, 0, expected=(vector(0, 0), 0.0))
    agrees(student, *EXAMPLE, 0.0, 0.5, 1, expected=([0.5, -0.25], 0.0))
    agrees(student, matrix([2]), labels(1), 0.0, 0.5, 1, expected=([0.5], 0.25))


def test_more_steps(student):
    """Each step takes a new gradient, at the weights and bias that the last one left."""
    for steps in (2, 3):
        agrees(student, *UNBALANCED, 0.0, 0.5, steps)


def test_penalty(student):
    """The penalty pulls the weights towards 0, but not the bias."""
    agrees(student, matrix([0]), labels(1), 1.0, 0.5, 2)
    for steps in (1, 2, 20):
        agrees(student, *UNBALANCED, 0.4, 0.5, steps)


def test_no_side_effects(student):
    """Each call starts afresh and leaves its arguments unchanged."""
    with student.unchanged():
        for _ in range(2):
            agrees(student, *EXAMPLE, 0.0, 1.0, 1, expected=([1.0, -0.5], 0.0))


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("logistic_train")
