from probes.applications import nonzero


def gives(student, text, words, counts):
    with student.unchanged():
        student.agrees(nonzero, "function_word_counts", text, words, expected=counts)


def test_counts(student):
    """The listed words are counted, and no others."""
    gives(student, "", ["the"], {})
    gives(student, "the end of the day", ["upon", "the"], {"the": 2})
    gives(student, "the end", ["end"], {"end": 1})


def test_whole_words(student):
    """Capitals make no difference, and a word inside a longer one does not count."""
    gives(student, "on upon one", ["on"], {"on": 1})
    gives(student, "The THE the", ["the"], {"the": 3})


def test_separators(student):
    """Everything but the letters a to z separates words."""
    gives(student, "so, so.", ["so"], {"so": 2})
    gives(student, "it's so--so", ["it", "so"], {"it": 1, "so": 2})
    gives(student, "_so_ so2", ["so"], {"so": 2})


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("function_word_counts")
