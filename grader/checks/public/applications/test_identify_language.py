def test_labels(student):
    """Each snippet gets the language whose sample has its n-grams."""
    samples = {"German": "ich auch nicht", "English": "the other thing"}
    answer = ["German", "English", "German"]
    with student.unchanged():
        student.agrees("identify_language", samples, ["Licht", "mother", "ach"], 2, expected=answer)


def test_n(student):
    """Only n-grams of the given length count."""
    samples = {"x": "abbb", "y": "baaa"}
    student.agrees("identify_language", samples, ["aab", "bba"], 1, expected=["y", "x"])
    student.agrees("identify_language", samples, ["aab", "bba"], 2, expected=["x", "y"])


def test_repeats(student):
    """An n-gram counts as often as a sample or a snippet has it."""
    samples = {"x": "aaab", "y": "abbb"}
    student.agrees("identify_language", samples, ["a", "b"], 1, expected=["x", "y"])
    samples = {"x": "abc", "y": "def"}
    student.agrees("identify_language", samples, ["aaade", "abddd"], 1, expected=["x", "y"])


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("identify_language")
