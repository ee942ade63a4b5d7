from probes.numeric import answer


def test_sharpest_bend(student):
    """The lowest value of the second derivative.

    Write the second derivative in terms of the sigmoid, which can be anything between 0 and 1.
    """
    student.agrees(answer, "logistic_sharpest_bend")
