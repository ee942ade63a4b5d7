from probes.numeric import require_number


def test_sharpest_bend(student):
    """logistic_sharpest_bend must be a number. A hidden check marks its value."""
    require_number(student, "logistic_sharpest_bend")
