from probes.core import vocabulary


def numbered(*names):
    return {"names": sorted(names), "ids": list(range(len(names)))}


def test_numbering(student):
    """Each feature name gets its own id, counting from 0 and on across examples."""
    student.agrees(vocabulary, [{"WORD_a": 1}], expected=numbered("WORD_a"))
    student.agrees(vocabulary, [{"WORD_a": 5, "WORD_b": 3}], expected=numbered("WORD_a", "WORD_b"))
    examples = [{"WORD_a": 1}, {"WORD_b": 1}]
    student.agrees(vocabulary, examples, expected=numbered("WORD_a", "WORD_b"))


def test_repeated_feature(student):
    """A feature that appears in several examples gets one id."""
    student.agrees(vocabulary, [{"WORD_a": 1}, {"WORD_a": 2}], expected=numbered("WORD_a"))
    examples = [{"WORD_a": 1, "WORD_b": 1}, {"WORD_a": 1, "WORD_c": 4}]
    student.agrees(vocabulary, examples, expected=numbered("WORD_a", "WORD_b", "WORD_c"))


def test_any_feature(student):
    """Any name gets an id, whatever its spelling or value."""
    student.agrees(vocabulary, [{"length": 0.5}], expected=numbered("length"))
    student.agrees(vocabulary, [{"WORD_a": 0}], expected=numbered("WORD_a"))
    student.agrees(vocabulary, [{"WORD_A": 1, "WORD_a": 1}], expected=numbered("WORD_A", "WORD_a"))


def test_empty_example(student):
    """An empty example adds nothing."""
    student.agrees(vocabulary, [{}, {"WORD_a": 1}], expected=numbered("WORD_a"))
    student.agrees(vocabulary, [{}], expected=numbered())


def test_no_side_effects(student):
    """Each call starts a new vocabulary and leaves the examples unchanged."""
    with student.unchanged():
        student.agrees(
            vocabulary, [{"WORD_x": 2}, {"WORD_y": 3}], expected=numbered("WORD_x", "WORD_y")
        )
        student.agrees(vocabulary, [{"WORD_z": 2}], expected=numbered("WORD_z"))


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("create_vocab")
