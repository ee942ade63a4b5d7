def answer(student, name):
    return student.value(name)


def test_largest_shift(student):
    """logistic_largest_shift is right.

    In which direction does a change move the score most? Does the bias play any part in that?
    """
    student.agrees(answer, "logistic_largest_shift")


def test_distance_to_flip(student):
    """logistic_distance_to_flip is right.

    Work out the whole score first, and then how far the best change of length 1 moves it.
    """
    student.agrees(answer, "logistic_distance_to_flip")
