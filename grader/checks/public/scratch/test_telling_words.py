WEIGHTS = {"plot": 0.5, "dull": -3.0, "fun": 2.0}


def test_extremes(student):
    """Each list has up to k words, with the most extreme first and ties in sorted order."""
    with student.unchanged():
        student.agrees("telling_words", WEIGHTS, 1, expected=(["fun"], ["dull"]))
        student.agrees("telling_words", WEIGHTS, 2, expected=(["fun", "plot"], ["dull", "plot"]))
        student.agrees("telling_words", WEIGHTS, 0, expected=([], []))
        student.agrees("telling_words", {"fun": 2.0}, 5, expected=(["fun"], ["fun"]))
    weights = {"b": 1.0, "c": 1.0, "a": 1.0}
    student.agrees("telling_words", weights, 2, expected=(["a", "b"], ["a", "b"]))


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("telling_words")
