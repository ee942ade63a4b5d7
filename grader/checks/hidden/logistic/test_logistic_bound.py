from probes.numeric import answer


def test_largest_shift(student):
    """The most that a score can move.

    In which direction does a change move the score most? Does the bias play any part in that?
    """
    student.agrees(answer, "logistic_largest_shift")


def test_distance_to_flip(student):
    """The shortest change that brings the score to 0.

    Work out the whole score first, and then how far the best change of length 1 moves it.
    """
    student.agrees(answer, "logistic_distance_to_flip")
