from probes.scratch import ODD_TOKENS, corpus, model, words


def test_training(student, rng):
    """The binary table is right for other documents and alphas.

    Clip inside each document, however short, and then add up over the class.
    """
    with student.unchanged():
        student.agrees("binary_log_likelihoods", *corpus(rng, [7, 3], types=4))
    documents, labels = corpus(rng, [2, 5, 3], types=6)
    documents, labels = [*documents, ODD_TOKENS * 2, [], documents[0]], labels + labels[:1] * 3
    for alpha in (rng.uniform(0.1, 0.8), 0.0):
        student.agrees("binary_log_likelihoods", documents, labels, alpha)


def test_scoring(student, rng):
    """Binary scores are right under other models.

    Repeats need not be neighbours. Unknown and absent words count for nothing.
    """
    known = words(rng, 4) + ODD_TOKENS
    with student.unchanged():
        for tokens in ([], known[:1] * 3, [*known[2:], "new", *rng.choices(known[2:], k=9)]):
            student.agrees("binary_log_scores", tokens, *model(rng, 3, known))
