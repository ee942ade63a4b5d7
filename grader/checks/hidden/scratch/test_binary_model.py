from hidden.awkward import long_documents
from hidden.scratch.inputs import extreme_models, large_corpora, odd_corpora, odd_documents
from probes.common import words
from probes.scratch import corpus, model


def test_training(student, rng):
    """The binary table is right for other documents and alphas.

    Clip inside each document, however short, and then add up over the class.
    """
    student.agrees("binary_log_likelihoods", *corpus(rng, [7, 3], types=4))
    documents, labels = corpus(rng, [2, 5, 3], types=6)
    for alpha in (rng.uniform(0.1, 0.8), rng.randint(2, 30), 0.0, 1e-30):
        student.agrees("binary_log_likelihoods", documents, labels, alpha)


def test_odd_corpora(student, rng):
    """Training keeps all the rules of log_likelihoods.

    Tokens and labels are any strings. Documents can be empty, repeated, long or many.
    """
    with student.unchanged():
        for documents, labels in [*odd_corpora(rng), *large_corpora(rng)]:
            student.agrees("binary_log_likelihoods", documents, labels)


def test_scoring(student, rng):
    """Binary scores are right under other models.

    Repeats need not be neighbours. Unknown and absent words count for nothing.
    """
    known = words(rng, 9)
    for tokens in ([], known[:1] * 3, [*known[2:], "new", *rng.choices(known[2:], k=9)]):
        student.agrees("binary_log_scores", tokens, *model(rng, 3, known))


def test_odd_documents(student, rng):
    """Scoring keeps all the rules of joint_log_scores.

    Tokens are compared exactly, a document can be long, and a likelihood can be zero.
    """
    with student.unchanged():
        for tokens, known in odd_documents(rng):
            student.agrees("binary_log_scores", tokens, *model(rng, 2, known))
        for tokens, priors, table in extreme_models(rng):
            student.agrees("binary_log_scores", tokens, priors, table)
    for tokens in long_documents(rng):
        student.agrees("binary_log_scores", tokens, *model(rng, 2, list(dict.fromkeys(tokens))))
