"""A first function."""


def mean(numbers: list[float]) -> float:
    """Return the mean of one or more numbers, without rounding it.

    >>> mean([1, 2, 6])
    3.0
    """
    return sum(numbers) / len(numbers)
