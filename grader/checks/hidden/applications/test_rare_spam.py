from probes.numeric import answer


def test_precision(student):
    """The precision in a mailbox in which spam is rare.

    Of 1,000 messages, how many spam are flagged, and how many ham? Give a share from 0 to 1.
    """
    student.agrees(answer, "precision_when_spam_is_rare", tolerance=1e-3)


def test_macro_f1(student):
    """The macro-F1 of flagging nothing.

    Find the precision, recall and F1 of ham, then of spam. Both classes count alike.
    """
    student.agrees(answer, "macro_f1_of_flagging_nothing", tolerance=1e-3)
