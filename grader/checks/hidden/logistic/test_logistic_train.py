from probes.logistic import labels, matrix, random_data

NAME = "logistic_train"


def test_no_penalty(student, rng):
    """Ascent without a penalty is right on other data.

    Take exactly the steps asked for, and move the weights and the bias by the same gradient.
    """
    for height, width, steps in ((4, 4, 1), (3, 6, 2), (20, 3, 9)):
        student.agrees(NAME, *random_data(rng, height, width), 0.0, rng.uniform(0.2, 0.5), steps)


def test_penalty(student, rng):
    """Ascent with a penalty is right on unbalanced data.

    The penalty's slope is scaled by the rate, not by the number of documents. The bias has none.
    """
    for steps in (2, 40):
        l2, rate = rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.5)
        student.agrees(NAME, *random_data(rng, 15, 4), l2, rate, steps)


def test_repeated_calls(student, rng):
    """Calls do not affect each other, and tiny steps and equal labels are no exception.

    Never stop early. Train twice on data of one shape, and look at the arguments afterwards.
    """
    features, classes = random_data(rng, 6, 3)
    with student.unchanged():
        student.agrees(NAME, features, classes, 0.1, 0.0001, 30)
        student.agrees(NAME, features, labels(*[0] * 6), 0.1, 0.3, 5)
    student.agrees(NAME, matrix([rng.uniform(2e-8, 4e-8)], [0]), labels(1, 0), 0.0, 1e8, 1)
