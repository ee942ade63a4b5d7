from hidden.awkward import MANY
from hidden.logistic.inputs import odd_data
from probes.logistic import ERROR, labels, matrix, random_data


def compare(student, features, classes, l2, rate, steps):
    with student.unchanged():
        student.agrees("logistic_train", features, classes, l2, rate, steps, absolute=ERROR)


def test_no_penalty(student, rng):
    """Ascent without a penalty is right on other data.

    Take exactly the steps asked for, and move the weights and the bias by the same gradient.
    """
    for height, width, steps in ((2, 3, 0), (4, 4, 1), (3, 6, 2), (20, 3, 9)):
        compare(student, *random_data(rng, height, width), 0.0, rng.uniform(0.2, 0.5), steps)


def test_penalty(student, rng):
    """Ascent with a penalty is right on unbalanced data.

    The penalty's slope is scaled by the rate, not by the number of documents. The bias has none.
    """
    features, classes = random_data(rng, 15, 4)
    for steps in (2, 40):
        compare(student, features, classes, rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.5), steps)
    compare(student, features, classes, 0.0005, 0.5, 40)


def test_repeated_calls(student, rng):
    """Calls do not affect each other, and odd data are no exception.

    The labels can all be alike, and every row counts. Use the features just as they are.
    """
    for features, classes in odd_data(rng):
        compare(student, features, classes, 0.1, 0.03, 4)


def test_any_steps(student, rng):
    """Steps can be many, tiny or far too large.

    Never stop early, and never shorten a step, even one that overshoots.
    """
    # Nearer to 1, the bias ends so close to 0 that right float32 code loses its digits.
    features, classes = matrix([1, 0], [0, rng.uniform(1.5, 2)], [2, 0]), labels(1, 0, 1)
    compare(student, features, classes, 0.0, 0.01, MANY)
    compare(student, features, classes, 0.0, 5.0, 100)
    compare(student, features, classes, 0.1, 0.0001, 30)
    compare(student, features, classes, 3.0, 1.0, 4)
    compare(student, matrix([900], [-300]), labels(1, 0), 0.0, 1.0, 2)
    compare(student, matrix([rng.uniform(2e-8, 4e-8)], [0]), labels(1, 0), 0.0, 1e8, 1)
