from math import log

from probes.common import agrees_unrounded


def test_idf(student):
    """A word in one of two documents weighs ln 2, and a word in both weighs 0."""
    student.agrees("idf_weights", [["a"], ["b"]], expected={"a": log(2), "b": log(2)})
    student.agrees("idf_weights", [["a", "A"], ["a"]], expected={"a": 0.0, "A": log(2)})


def test_documents_are_counted(student):
    """df and N count documents, empty ones included."""
    student.agrees("idf_weights", [["a", "a"], ["b"]], expected={"a": log(2), "b": log(2)})
    agrees_unrounded(student, "idf_weights", [["a"], ["a"], []], expected={"a": log(3 / 2)})


def test_product(student):
    """A word's count is multiplied by its weight."""
    student.agrees("tf_idf", ["a"], {"a": 1.5}, expected={"a": 1.5})
    student.agrees("tf_idf", ["a", "b", "a"], {"a": 1.5, "b": 2.0}, expected={"a": 3.0, "b": 2.0})
    agrees_unrounded(student, "tf_idf", ["a", "a"], {"a": log(3)}, expected={"a": 2 * log(3)})


def test_which_words(student):
    """The result has the document's known words, also those that weigh 0. No argument changes."""
    student.agrees("tf_idf", [], {"a": 1.5}, expected={})
    student.agrees("tf_idf", ["a"], {"a": 0.0}, expected={"a": 0.0})
    student.agrees("tf_idf", ["a", "A"], {"a": 1.5}, expected={"a": 1.5})
    with student.unchanged():
        student.agrees("idf_weights", [["a", "a"], []], expected={"a": log(2)})
        student.agrees("tf_idf", ["a", "a", "b"], {"a": 1.5}, expected={"a": 3.0})


def test_examples(student):
    """The docstrings' examples give what they show."""
    student.examples("idf_weights")
    student.examples("tf_idf")
