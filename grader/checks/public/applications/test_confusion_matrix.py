from probes.applications import GUESSES, TRUTH, by_hand


def test_rows_and_columns(student):
    """A row is a true label, a column is a guess, and a cell counts documents."""
    with by_hand(student):
        student.agrees("confusion_matrix", ["a"], ["b"], ["a", "b"], expected=[[0, 1], [0, 0]])
        table = [[77, 3], [8, 12]]
        student.agrees("confusion_matrix", TRUTH, GUESSES, ["ham", "spam"], expected=table)


def test_labels(student):
    """Rows and columns follow `labels`, even those that no document has."""
    with by_hand(student):
        student.agrees("confusion_matrix", [], [], ["a", "b"], expected=[[0, 0], [0, 0]])
        table = [[0, 0, 0], [0, 0, 0], [1, 0, 1]]
        student.agrees("confusion_matrix", ["a", "a"], ["a", "c"], ["c", "b", "a"], expected=table)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("confusion_matrix")
