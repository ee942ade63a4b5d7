from probes.numeric import require_number


def test_precision(student):
    """precision_when_spam_is_rare must be a number. A hidden check marks its value."""
    require_number(student, "precision_when_spam_is_rare")


def test_macro_f1(student):
    """macro_f1_of_flagging_nothing must be a number. A hidden check marks its value."""
    require_number(student, "macro_f1_of_flagging_nothing")
