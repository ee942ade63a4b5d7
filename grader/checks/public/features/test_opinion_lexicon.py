LEXICON = {"fun", "wild"}, {"dull", "tired", "wild"}


def counts(student, text, good, bad):
    expected = {"LEX_pos": good, "LEX_neg": bad}
    student.agrees("lexicon_features", text.split(), *LEXICON, expected=expected)


def votes(student, text, label):
    student.agrees("lexicon_vote", text.split(), *LEXICON, expected=label)


def test_counts(student):
    """Every occurrence of a listed word counts."""
    counts(student, "fun but dull", 1, 1)
    counts(student, "fun fun dull", 2, 1)


def test_lookup(student):
    """Case is ignored, and a word in both lists counts in both."""
    counts(student, "wild", 1, 1)
    counts(student, "Fun DULL", 1, 1)


def test_negated_words(student):
    """A word marked NOT_ counts for the opposite side only, and an unlisted one for neither."""
    counts(student, "NOT_fun dull fun", 1, 2)
    counts(student, "NOT_Dull dull fun", 2, 1)
    counts(student, "NOT_Tired dull", 1, 1)
    counts(student, "NOT_film fun dull", 1, 1)
    counts(student, "NOT_wild", 1, 1)


def test_zero_counts(student):
    """Both names are there even if nothing matches, and the arguments are left unchanged."""
    with student.unchanged():
        counts(student, "", 0, 0)
        counts(student, "a funny Film", 0, 0)


def test_vote(student):
    """The side with more tokens wins, even by one, and a tie is negative."""
    votes(student, "fun", "pos")
    votes(student, "dull", "neg")
    votes(student, "NOT_dull", "pos")
    votes(student, "", "neg")
    votes(student, "fun dull", "neg")
    votes(student, "fun dull fun", "pos")


def test_examples(student):
    """The docstrings' examples give what they show."""
    student.examples("lexicon_features")
    student.examples("lexicon_vote")
