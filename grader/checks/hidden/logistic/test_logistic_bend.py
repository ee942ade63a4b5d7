def test_sharpest_bend(student):
    """logistic_sharpest_bend is right.

    Write the second derivative in terms of the sigmoid, which can be anything between 0 and 1.
    """
    student.agrees(lambda student: student.value("logistic_sharpest_bend"))
