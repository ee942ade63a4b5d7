"""A homework kit on Naive Bayes text classification, with its autograder."""
