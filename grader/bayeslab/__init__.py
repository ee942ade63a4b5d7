"""A homework kit on Naive Bayes text classification, with its autograder."""

__version__ = "2.0.0"
