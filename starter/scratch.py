"""Naive Bayes from scratch: scikit-learn is not allowed in this part.

A token or a label can be any string. Round no result.
"""

import html
import math
from collections import Counter
from random import Random

Scores = dict[str, float]  # a number for each label
Table = dict[str, dict[str, float]]  # table[label][word]; every label has the same words
Sample = tuple[str, list[str]]  # a label, and the tokens of a document


def ln(probability: float) -> float:
    """The natural log, but minus infinity at 0, where math.log raises an error.

    >>> ln(1), ln(0)
    (0.0, -inf)
    """
    return math.log(probability) if probability != 0 else -math.inf


def coloured_review(tokens: list[str], weights: dict[str, float]) -> str:
    """HTML that shows each token in blue for a positive weight, or in orange for a negative one.

    The colour is strongest from a weight of 1.5 on. Pointing at a token shows its weight.

    >>> "&lt;b&gt;" in coloured_review(["<b>"], {})
    True
    """
    spans = []
    for token in tokens:
        weight = weights.get(token, 0.0)
        colour = "86, 180, 233" if weight > 0 else "230, 159, 0"
        style = f"background: rgba({colour}, {min(abs(weight) / 1.5, 1):.2f})"
        title = f"{weight:+.2f}" if token in weights else "unknown"
        spans.append(f'<span style="{style}" title="{title}">{html.escape(token)}</span>')
    page = "background: white; color: black; padding: 1em; line-height: 1.7"
    # The classes stop Jupyter from reading the text between two dollar signs as maths.
    return f'<p class="tex2jax_ignore mathjax_ignore" style="{page}">{" ".join(spans)}</p>'


def log_priors(labels: list[str]) -> Scores:
    """Map each label to ln P(c), where P(c) is its share of `labels`, with no smoothing.

    There is one label per training document, and at least one document. Labels are any
    strings, of any number of kinds, in any order. Leave `labels` unchanged.
    There can be over 10,000 labels, of over 1,000 kinds.

    >>> priors = log_priors(["pos", "neg", "neg"])
    >>> round(math.exp(priors["pos"]), 4), round(math.exp(priors["neg"]), 4)
    (0.3333, 0.6667)
    """
    raise NotImplementedError("write log_priors")


# Derive the maximum-likelihood estimate of the prior. Plain text or LaTeX, in a string.
prior_derivation = r"""
"""


def log_likelihoods(documents: list[list[str]], labels: list[str], alpha: float = 1.0) -> Table:
    """Return table[label][word] = ln P(word | label), with add-alpha smoothing.

    documents[i] has the label labels[i]. Every label gets an entry for every word of the
    vocabulary, which is all the distinct tokens of all the documents, and for nothing else.
    Take tokens as given: do not lower-case or filter them. Every repeat counts, of a token or
    of a document. Documents can be empty, even all those of one class. The vocabulary has at least
    one word, and can have over 50,000, which is too many to search for in a list.

    `alpha` is any number from 0 up. With 0, a word that a class never saw gets -math.inf, and
    you may assume that every class has a token. Leave the arguments unchanged.
    There can be over 1,000 documents, and over 10,000 tokens in one.

    >>> table = log_likelihoods([["fun", "fun"], ["dull"]], ["pos", "neg"])
    >>> round(math.exp(table["pos"]["fun"]), 4), round(math.exp(table["pos"]["dull"]), 4)
    (0.75, 0.25)
    >>> log_likelihoods([["fun", "fun"], ["dull"]], ["pos", "neg"], alpha=0)["pos"]["dull"]
    -inf
    """
    raise NotImplementedError("write log_likelihoods")


def joint_log_scores(tokens: list[str], priors: Scores, likelihoods: Table) -> Scores:
    """Map each label to ln P(c) plus the sum of ln P(w|c) over the tokens of one document.

    `priors` and `likelihoods` already hold logs, and a likelihood can be -math.inf. A token
    counts as often as it appears. Drop any token that is not in the table exactly as given. The
    document can be empty, or over 10,000 tokens long. Leave the arguments unchanged.

    >>> priors, table = {"a": -1.0, "b": -0.5}, {"a": {"fun": -2.0}, "b": {"fun": -3.0}}
    >>> joint_log_scores(["fun", "new", "fun"], priors, table) == {"a": -5.0, "b": -6.5}
    True
    """
    raise NotImplementedError("write joint_log_scores")


def best_label(scores: Scores) -> str:
    """Return the label with the highest score, of one or more. Leave `scores` unchanged.

    Of labels whose scores are exactly equal, take the one that sorted() puts first.
    Any score can be -math.inf, even all of them.

    >>> best_label({"neg": -7.0, "pos": -2.0}), best_label({"pos": -2.0, "neg": -2.0})
    ('pos', 'neg')
    """
    raise NotImplementedError("write best_label")


def posteriors(scores: Scores) -> Scores:
    """Turn joint log scores into P(c|d) for each label: plain probabilities that sum to 1.

    There are one or more labels. Scores can be as low as -1e6, and as far apart. A score of
    -math.inf gets probability 0, and at least one score is finite. Do not round the result:
    even a probability of 1e-30 must be right to six significant digits. Leave `scores`
    unchanged. There can be over 1,000 labels.

    >>> result = posteriors({"neg": -5000.0, "pos": -5001.0})
    >>> round(result["neg"], 4), round(result["pos"], 4)
    (0.7311, 0.2689)
    """
    raise NotImplementedError("write posteriors")


def binary_log_likelihoods(
    documents: list[list[str]], labels: list[str], alpha: float = 1.0
) -> Table:
    """As log_likelihoods, with all its rules, but a word counts at most once in each document.

    >>> table = binary_log_likelihoods([["fun", "fun"], ["fun"], ["dull"]], ["pos", "pos", "neg"])
    >>> round(math.exp(table["pos"]["fun"]), 4)
    0.75
    """
    raise NotImplementedError("write binary_log_likelihoods")


def binary_log_scores(tokens: list[str], priors: Scores, likelihoods: Table) -> Scores:
    """As joint_log_scores, with all its rules, but a word counts at most once.

    >>> priors, table = {"a": -1.0, "b": -0.5}, {"a": {"fun": -2.0}, "b": {"fun": -3.0}}
    >>> binary_log_scores(["fun", "new", "fun"], priors, table) == {"a": -3.0, "b": -3.5}
    True
    """
    raise NotImplementedError("write binary_log_scores")


def bernoulli_presence(documents: list[list[str]], labels: list[str], alpha: float = 1.0) -> Table:
    """Return table[label][word] = the smoothed probability that a document holds the word.

    These are plain probabilities, not logs. As in log_likelihoods, every label gets every word
    of all the documents, and tokens are taken as given. Empty and repeated documents count like
    any other. `alpha` is any number above 0. Leave the arguments unchanged.
    There can be over 1,000 documents, and over 10,000 tokens in one.

    >>> table = bernoulli_presence([["fun", "fun"], [], ["dull"]], ["pos", "pos", "neg"])
    >>> float(table["pos"]["fun"]), float(table["pos"]["dull"])
    (0.5, 0.25)
    """
    raise NotImplementedError("write bernoulli_presence")


def bernoulli_log_scores(tokens: list[str], priors: Scores, presence: Table) -> Scores:
    """Map each label to ln P(c) + ln P(d|c) under the Bernoulli model.

    `priors` holds logs, and `presence` plain probabilities strictly between 0 and 1. Each word
    of the table, of which there can be thousands, counts once: as present or as absent. Drop any
    token that is not in the table exactly as given. The document can be empty. Leave the
    arguments unchanged.

    >>> scores = bernoulli_log_scores(["fun"], {"a": 0.0}, {"a": {"fun": 0.5, "dull": 0.2}})
    >>> round(math.exp(scores["a"]), 4)
    0.4
    """
    raise NotImplementedError("write bernoulli_log_scores")


# Three classes and a vocabulary of 12 words. Each answer is a whole number of free parameters,
# those of the prior included. First: presence and absence, with no independence assumption.
parameters_full_joint = None

# Bernoulli Naive Bayes.
parameters_bernoulli = None

# Multinomial Naive Bayes, with no parameter for a document's length.
parameters_multinomial = None

# Show that Naive Bayes is a linear classifier. Plain text or LaTeX, in a string.
linearity_proof = r"""
"""


def weights_and_bias(
    priors: Scores, likelihoods: Table, positive: str, negative: str
) -> tuple[dict[str, float], float]:
    """Return (weights, bias): the multinomial model's choice between two labels, as a sum.

    Every word of the table gets a weight, even if it is 0. For any document, the bias plus the
    weight of each known token must equal the joint log score of `positive` minus that of
    `negative`. The model holds finite logs, and may have other labels too, which play no part.
    Leave the arguments unchanged. The table can have over 1,000 words.

    >>> priors, table = {"a": -1.0, "b": -0.5}, {"a": {"fun": -2.0}, "b": {"fun": -3.0}}
    >>> weights, bias = weights_and_bias(priors, table, "a", "b")
    >>> float(bias + 2 * weights["fun"])  # "fun fun" scores -5.0 in a and -6.5 in b
    1.5
    """
    raise NotImplementedError("write weights_and_bias")


def telling_words(weights: dict[str, float], k: int) -> tuple[list[str], list[str]]:
    """Return two lists: the k words of highest weight, and the k words of lowest weight.

    Each list starts with its most extreme word. In both, words of exactly equal weight come
    in the order of sorted(). Signs play no part, so a word can be in both lists. `k` can be 0,
    or more than there are words: each list then holds them all. Leave `weights` unchanged.
    There can be over 1,000 words.

    >>> telling_words({"plot": 0.0, "fun": 2.0, "dull": -1.0, "bad": -1.0}, 2)
    (['fun', 'plot'], ['bad', 'dull'])
    """
    raise NotImplementedError("write telling_words")


def sample_by_length(
    priors: Scores, likelihoods: Table, lengths: list[int], seed: int
) -> list[Sample]:
    """Draw one (label, tokens) pair for each entry of `lengths`, in order, with that many tokens.

    Each document draws its own label from P(c), and then each token, independently, from P(w|c).
    The model holds logs, and a word at -math.inf is never drawn. A length can be 0. All
    randomness comes from `seed`, a whole number from 0 to 2**32 - 1: the same seed gives the
    same documents, and another seed gives new draws. Leave the arguments unchanged.
    A length can be over 1,000, and so can the number of words or of documents.

    >>> sample_by_length({"pos": 0.0}, {"pos": {"fun": 0.0}}, [2, 0], seed=1)
    [('pos', ['fun', 'fun']), ('pos', [])]
    """
    raise NotImplementedError("write sample_by_length")


def sample_until_stop(
    priors: Scores, likelihoods: Table, stop: str, count: int, seed: int
) -> list[Sample]:
    """Draw `count` (label, tokens) pairs, ending each document when the word `stop` is drawn.

    `stop` is a word of the table, with a probability above 0 in every class. It is not kept, so
    a document can be empty, and such a document is returned like any other. There is no limit
    on length. `count` can be 0. All other rules are those of sample_by_length.

    >>> sample_until_stop({"pos": 0.0}, {"pos": {".": 0.0}}, ".", 2, seed=1)
    [('pos', []), ('pos', [])]
    """
    raise NotImplementedError("write sample_until_stop")
