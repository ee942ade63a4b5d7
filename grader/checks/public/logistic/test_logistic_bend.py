from probes.numeric import require_number


def test_sharpest_bend(student):
    """logistic_sharpest_bend is a number. A hidden check marks its value."""
    require_number(student, "logistic_sharpest_bend")
