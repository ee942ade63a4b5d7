from probes.numeric import require_number


def test_full_joint(student):
    """parameters_full_joint must be a number. A hidden check marks its value."""
    require_number(student, "parameters_full_joint")


def test_bernoulli(student):
    """parameters_bernoulli must be a number. A hidden check marks its value."""
    require_number(student, "parameters_bernoulli")


def test_multinomial(student):
    """parameters_multinomial must be a number. A hidden check marks its value."""
    require_number(student, "parameters_multinomial")
