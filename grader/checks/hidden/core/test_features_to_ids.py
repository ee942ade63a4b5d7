from functools import cache

import pytest

from hidden.awkward import HUGE, MAGNITUDES, awkward_words, numbered_words
from probes.common import words


def case(rng, rows, columns, unknown=0, values=(1, 2, 3, 4)):
    """Examples, and a vocabulary whose ids follow no order of the names."""
    names = words(rng, columns + unknown)
    vocab = dict(zip(names, rng.sample(range(columns), columns), strict=False))
    size = min(len(names), 5)
    examples = [{name: rng.choice(values) for name in rng.sample(names, size)} for _ in range(rows)]
    return examples, vocab


@cache
def huge_vocabulary():
    return {name: column for column, name in enumerate(numbered_words(HUGE))}


@pytest.mark.weight(3)
def test_generated(student, rng):
    """Every value is in its place in other matrices.

    Try a matrix that is not square, with ids in no special order and an empty last example.
    """
    for rows, columns in ((1, 3), (4, 2), (3, 9), (20, 40)):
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
    examples.append({known.upper(): 5, f"WORD_{known}": 6, f"{known} ": 7, known[:3]: 8})
    student.agrees("features_to_ids", examples, vocab)
    student.agrees("features_to_ids", [{"0": 1}], vocab)


@pytest.mark.weight(2)
def test_any_value(student, rng):
    """Any name has its column, and values that are not small whole numbers are kept.

    A feature such as a log length is fractional, and may be negative, tiny or large.
    """
    values = [1, 0, rng.random(), -rng.uniform(1, 9), rng.randint(70_000, 90_000), 2**40]
    values += [rng.uniform(-9, 9) * size for size in MAGNITUDES]
    vocab = {name: column for column, name in enumerate(awkward_words(rng))}
    examples = [dict(zip(vocab, [1], strict=False)), dict(zip(vocab, values, strict=False))]
    examples.append({name: column + 1 for name, column in vocab.items()})
    examples.append(dict(zip(vocab, [2, -2], strict=False)))  # not empty, though its sum is 0
    with student.unchanged():
        student.agrees("features_to_ids", examples, vocab)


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


@pytest.mark.slow
def test_large(student, rng):
    """A matrix of a whole corpus's size is filled in time.

    If smaller ones pass, look for a loop over the vocabulary for each example, or for a limit on
    the number of rows or columns.
    """
    # As large as the training matrix of the reviews, so that code which is too slow pays here.
    names = numbered_words(HUGE)
    examples = [dict.fromkeys(names[::170], 2), *[{}] * 1400, {names[-1]: rng.randint(3, 9)}]
    student.agrees("features_to_ids", examples, huge_vocabulary())
