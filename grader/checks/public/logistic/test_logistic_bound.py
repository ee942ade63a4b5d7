from probes.numeric import require_number


def test_largest_shift(student):
    """logistic_largest_shift must be a number. A hidden check marks its value."""
    require_number(student, "logistic_largest_shift")


def test_distance_to_flip(student):
    """logistic_distance_to_flip must be a number. A hidden check marks its value."""
    require_number(student, "logistic_distance_to_flip")
