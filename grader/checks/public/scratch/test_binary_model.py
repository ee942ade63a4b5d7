from probes.scratch import BINARY, EXAMPLE, PRIORS, TEST, logs

TINY = [["fun", "fun"], ["fun"], ["dull"]], ["pos", "pos", "neg"]


def test_training(student):
    """In training a word counts once per document, so a class's count can still be 2."""
    table = {"pos": logs(fun=3 / 4, dull=1 / 4), "neg": logs(fun=1 / 3, dull=2 / 3)}
    with student.unchanged():
        student.agrees("binary_log_likelihoods", *TINY, expected=table)
        student.agrees("binary_log_likelihoods", *EXAMPLE, expected=BINARY)
        documents = [["fun", "plot", "dull", "fun"]]
        table = {"pos": logs(fun=2 / 6, plot=2 / 6, dull=2 / 6)}
        student.agrees("binary_log_likelihoods", documents, ["pos"], expected=table)


def test_alpha(student):
    """Smoothing follows alpha."""
    table = {"pos": logs(fun=5 / 8, dull=3 / 8), "neg": logs(fun=3 / 7, dull=4 / 7)}
    student.agrees("binary_log_likelihoods", *TINY, 3.0, expected=table)


def test_scoring(student):
    """In scoring a repeated word counts once, and an absent word not at all."""
    for tokens in (["fun"], ["fun", "fun"]):
        scores = logs(pos=2 / 15, neg=1 / 9)
        student.agrees("binary_log_scores", tokens, PRIORS, BINARY, expected=scores)
    with student.unchanged():
        scores = logs(pos=2 / 75, neg=1 / 18)
        student.agrees("binary_log_scores", TEST, PRIORS, BINARY, expected=scores)


def test_examples(student):
    """The docstrings' examples give what they show."""
    student.examples("binary_log_likelihoods")
    student.examples("binary_log_scores")
