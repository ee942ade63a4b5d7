import pytest

from probes.common import agrees_unrounded
from probes.features import accuracies, calls_to_classify, folds


@pytest.mark.weight(2)
def test_folds(student):
    """classify gets the other folds' items, their labels, and then the fold's own items."""
    expected = calls_to_classify((["b"], ["y"], ["a"]), (["a"], ["x"], ["b"]))
    student.agrees(folds, ["a", "b"], ["x", "y"], 2, expected=expected)
    expected = calls_to_classify(
        (["b", "d"], ["x", "y"], ["a", "c"]),
        (["a", "c"], ["x", "y"], ["b", "d"]),
    )
    student.agrees(folds, ["a", "b", "c", "d"], ["x", "x", "y", "y"], 2, expected=expected)


def test_training_order(student):
    """The training items keep their order, and a repeated item is an item of its own."""
    expected = calls_to_classify(
        (["b", "c"], ["x", "y"], ["a", "b"]),
        (["a", "c", "b"], ["x", "y", "y"], ["b"]),
        (["a", "b", "b"], ["x", "x", "y"], ["c"]),
    )
    student.agrees(folds, ["a", "b", "c", "b"], ["x", "x", "y", "y"], 3, expected=expected)


def test_accuracies(student):
    """Each fold's accuracy is the share of its items that classify gets right."""
    student.agrees(accuracies, ["x", "y"], ["x", "x"], 2, expected=[1.0, 0.0])
    student.agrees(accuracies, ["x", "y", "y", "y"], ["x", "y", "x", "y"], 2, expected=[0.5, 1.0])
    items, labels = ["x", "y", "y", "x", "y", "x"], ["x"] * 6
    agrees_unrounded(student, accuracies, items, labels, 2, expected=[1 / 3, 2 / 3])


def test_uneven_folds(student):
    """Folds can differ in size, and the arguments are left unchanged."""
    with student.unchanged():
        student.agrees(accuracies, ["x", "x", "y"], ["x", "x", "x"], 2, expected=[0.5, 1.0])


@pytest.mark.weight(2)
def test_mean_and_error(student):
    """The standard error is the sample standard deviation over the root of n."""
    student.agrees("mean_and_error", [1.0, 3.0], expected=(2.0, 1.0))
    student.agrees("mean_and_error", [0.0, 0.0, 0.0, 1.0], expected=(0.25, 0.25))
    agrees_unrounded(student, "mean_and_error", [0.0, 0.0, 1.0], expected=(1 / 3, 1 / 3))


def test_examples(student):
    """The docstrings' examples give what they show."""
    student.examples("cross_validate")
    student.examples("mean_and_error")
