def test_names(student):
    """Each token becomes a feature whose name starts with WORD_."""
    student.agrees("word_features", ["win"], expected={"WORD_win": 1})
    student.agrees("word_features", ["win", "cash"], expected={"WORD_win": 1, "WORD_cash": 1})


def test_repeats(student):
    """A word counts as often as it appears."""
    student.agrees("word_features", ["win", "win"], expected={"WORD_win": 2})
    student.agrees("word_features", ["a", "b", "a"], expected={"WORD_a": 2, "WORD_b": 1})
    student.agrees(
        "word_features", ["in", "win", "in", "in"], expected={"WORD_in": 3, "WORD_win": 1}
    )
    tokens = ["in", "for", "a", "penny", ",", "in", "for", "a", "pound"]
    bag = {"WORD_in": 2, "WORD_for": 2, "WORD_a": 2, "WORD_penny": 1, "WORD_,": 1, "WORD_pound": 1}
    student.agrees("word_features", tokens, expected=bag)


def test_tokens_as_given(student):
    """Tokens are taken as given, whatever their case or characters."""
    for tokens in (["Win", "win"], ["!"], ["the"], ["10"], ["café"], ["don't"], [" a"], ["a b"]):
        student.agrees("word_features", tokens, expected={f"WORD_{token}": 1 for token in tokens})


def test_empty(student):
    """An empty document has no features."""
    student.agrees("word_features", ["win"], expected={"WORD_win": 1})
    student.agrees("word_features", [], expected={})


def test_no_side_effects(student):
    """Each call starts afresh and leaves its list unchanged."""
    with student.unchanged():
        student.agrees("word_features", ["b", "a"], expected={"WORD_a": 1, "WORD_b": 1})
        student.agrees("word_features", ["b", "a"], expected={"WORD_a": 1, "WORD_b": 1})


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("word_features")
