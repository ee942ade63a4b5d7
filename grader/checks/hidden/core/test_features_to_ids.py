import pytest

from probes.core import words


def case(rng, rows, columns, unknown=0, values=(1, 2, 3, 4)):
    """Examples, and a vocabulary whose ids follow no order of the names."""
    names = words(rng, columns + unknown)
    vocab = dict(zip(names, rng.sample(range(columns), columns), strict=False))
    size = min(len(names), 5)
    examples = [{name: rng.choice(values) for name in rng.sample(names, size)} for _ in range(rows)]
    return examples, vocab


@pytest.mark.weight(3)
def test_generated(student, rng):
    """Every value is in its place in other matrices.

    Try a matrix that is not square, with ids in no special order and an empty last example.
    """
    for rows, columns in ((1, 3), (4, 2), (3, 9), (40, 300)):
        student.agrees("features_to_ids", *case(rng, rows, columns))
    examples, vocab = case(rng, 2, 7)
    student.agrees("features_to_ids", [{}, *examples, examples[0], {}], vocab)


@pytest.mark.weight(2)
def test_unknown_features(student, rng):
    """Unknown features vanish without a trace.

    Put an unknown feature before, between and after known ones, and alone in an example.
    """
    examples, vocab = case(rng, 8, 4, unknown=4)
    known = next(iter(vocab))
    student.agrees("features_to_ids", [*examples, {known.upper(): 5, f"WORD_{known}": 6}], vocab)
    student.agrees("features_to_ids", [{"0": 1}], vocab)


@pytest.mark.weight(2)
def test_any_value(student, rng):
    """Values that are not small whole numbers are kept.

    A feature such as a log length is fractional, and may be negative, tiny or large.
    """
    values = [rng.uniform(0.1, 0.9), -rng.uniform(1, 9), 1.23e-12, rng.randint(70_000, 90_000), 0]
    examples, vocab = case(rng, 4, 6, values=values)
    student.agrees(
        "features_to_ids",
        [dict.fromkeys(vocab, 1), *examples, dict(zip(vocab, values, strict=False))],
        vocab,
    )


@pytest.mark.weight(2)
def test_repeated_calls(student, rng):
    """Calls do not affect each other or their arguments.

    Use two vocabularies of one size in a row, and look at both arguments afterwards.
    """
    examples, vocab = case(rng, 3, 4, unknown=2)
    shifted = {name: (column + 1) % 4 for name, column in vocab.items()}
    with student.unchanged():
        student.agrees("features_to_ids", examples, vocab)
        student.agrees("features_to_ids", examples, shifted)
