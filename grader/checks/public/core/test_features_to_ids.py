def test_values(student):
    """A feature's value goes in its example's row and its id's column."""
    student.agrees("features_to_ids", [{"a": 3}], {"a": 0})
    student.agrees("features_to_ids", [{"a": 3, "b": 5}, {"b": 2}], {"a": 0, "b": 1})


def test_shape(student):
    """There is a row per example and a column per vocabulary entry, used or not."""
    student.agrees("features_to_ids", [{"a": 1}], {"a": 0, "b": 1})
    student.agrees("features_to_ids", [{"b": 1}, {}, {"b": 1}, {}], {"a": 0, "b": 1, "c": 2})


def test_ids_from_vocabulary(student):
    """Columns come from the vocabulary's ids, not from any order of the names."""
    student.agrees("features_to_ids", [{"a": 4, "b": 7}], {"a": 1, "b": 0})
    student.agrees("features_to_ids", [{"c": 2, "a": 4}], {"b": 2, "c": 0, "a": 1})


def test_unknown_features(student):
    """A feature outside the vocabulary is dropped, and both arguments are left unchanged."""
    student.agrees("features_to_ids", [{"new": 9}], {"a": 0, "b": 1})
    student.agrees(
        "features_to_ids", [{"a": 2, "new": 9, "c": 4}, {"b": 3}], {"a": 0, "b": 1, "c": 2}
    )
    with student.unchanged():
        student.agrees("features_to_ids", [{"a": 2, "new": 1}], {"a": 0})


def test_any_value(student):
    """Fractional, negative and large values are kept as they are."""
    for value in (0.5, -2, 300, 70000):
        student.agrees("features_to_ids", [{"a": value}], {"a": 0})


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("features_to_ids")
