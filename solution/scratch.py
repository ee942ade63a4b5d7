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
    return {label: ln(count / len(labels)) for label, count in Counter(labels).items()}


# Derive the maximum-likelihood estimate of the prior. Plain text or LaTeX, in a string.
prior_derivation = """
Write p_c for P(c). The training documents are independent, so the log likelihood of the data is
sum_c N_c ln p_c, plus terms for the words, which do not depend on the priors.
We maximise it subject to sum_c p_c = 1, with a Lagrange multiplier m:
    L = sum_c N_c ln p_c - m (sum_c p_c - 1).
Setting dL/dp_c = N_c / p_c - m to zero gives p_c = N_c / m.
These must sum to 1, so m = sum_c N_c = N, and p_c = N_c / N.
Every N_c is positive and ln is strictly concave, so the log likelihood is strictly concave, and
this stationary point is its only maximum under the constraint.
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
    vocabulary = sorted({word for tokens in documents for word in tokens})
    counts: dict[str, Counter[str]] = {label: Counter() for label in labels}
    for tokens, label in zip(documents, labels, strict=True):
        counts[label].update(tokens)
    table = {}
    for label, count in counts.items():
        total = count.total() + alpha * len(vocabulary)
        table[label] = {word: ln((count[word] + alpha) / total) for word in vocabulary}
    return table


def joint_log_scores(tokens: list[str], priors: Scores, likelihoods: Table) -> Scores:
    """Map each label to ln P(c) plus the sum of ln P(w|c) over the tokens of one document.

    `priors` and `likelihoods` already hold logs, and a likelihood can be -math.inf. A token
    counts as often as it appears. Drop any token that is not in the table exactly as given. The
    document can be empty, or over 10,000 tokens long. Leave the arguments unchanged.

    >>> priors, table = {"a": -1.0, "b": -0.5}, {"a": {"fun": -2.0}, "b": {"fun": -3.0}}
    >>> joint_log_scores(["fun", "new", "fun"], priors, table) == {"a": -5.0, "b": -6.5}
    True
    """
    scores = {}
    for label, prior in priors.items():
        row = likelihoods[label]
        scores[label] = prior + sum(row[word] for word in tokens if word in row)
    return scores


def best_label(scores: Scores) -> str:
    """Return the label with the highest score, of one or more. Leave `scores` unchanged.

    Of labels whose scores are exactly equal, take the one that sorted() puts first.
    Any score can be -math.inf, even all of them.

    >>> best_label({"neg": -7.0, "pos": -2.0}), best_label({"pos": -2.0, "neg": -2.0})
    ('pos', 'neg')
    """
    # Of several equal items, max returns the first.
    return max(sorted(scores), key=lambda label: scores[label])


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
    top = max(scores.values())
    # The largest term is exp(0) = 1, so the sum can neither vanish nor overflow.
    log_total = top + ln(sum(math.exp(score - top) for score in scores.values()))
    return {label: math.exp(score - log_total) for label, score in scores.items()}


def binary_log_likelihoods(
    documents: list[list[str]], labels: list[str], alpha: float = 1.0
) -> Table:
    """As log_likelihoods, with all its rules, but a word counts at most once in each document.

    >>> table = binary_log_likelihoods([["fun", "fun"], ["fun"], ["dull"]], ["pos", "pos", "neg"])
    >>> round(math.exp(table["pos"]["fun"]), 4)
    0.75
    """
    clipped = [sorted(set(tokens)) for tokens in documents]
    return log_likelihoods(clipped, labels, alpha)


def binary_log_scores(tokens: list[str], priors: Scores, likelihoods: Table) -> Scores:
    """As joint_log_scores, with all its rules, but a word counts at most once.

    >>> priors, table = {"a": -1.0, "b": -0.5}, {"a": {"fun": -2.0}, "b": {"fun": -3.0}}
    >>> binary_log_scores(["fun", "new", "fun"], priors, table) == {"a": -3.0, "b": -3.5}
    True
    """
    return joint_log_scores(sorted(set(tokens)), priors, likelihoods)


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
    words = sorted({word for tokens in documents for word in tokens})
    holding: dict[str, Counter[str]] = {label: Counter() for label in labels}
    for tokens, label in zip(documents, labels, strict=True):
        holding[label].update(set(tokens))
    presence = {}
    for label, size in Counter(labels).items():
        tosses = size + 2 * alpha  # alpha for each side of the coin
        presence[label] = {word: (holding[label][word] + alpha) / tosses for word in words}
    return presence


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
    present = set(tokens)
    scores = {}
    for label, prior in priors.items():
        factors = [p if word in present else 1 - p for word, p in presence[label].items()]
        scores[label] = prior + sum(map(math.log, factors))
    return scores


# Three classes and a vocabulary of 12 words. Each answer is a whole number of free parameters,
# those of the prior included. First: presence and absence, with no independence assumption.
parameters_full_joint = (3 - 1) + 3 * (2**12 - 1)

# Bernoulli Naive Bayes.
parameters_bernoulli = (3 - 1) + 3 * 12

# Multinomial Naive Bayes, with no parameter for a document's length.
parameters_multinomial = (3 - 1) + 3 * (12 - 1)

# Show that Naive Bayes is a linear classifier. Plain text or LaTeX, in a string.
linearity_proof = """
Let x_w be the count of the vocabulary word w. Grouping equal tokens gives
    score(c) = ln P(c) + sum_w x_w ln P(w|c).
The model chooses pos when score(pos) - score(neg) > 0, and that difference is b + sum_w v_w x_w,
    with b = ln P(pos) - ln P(neg) and v_w = ln P(w|pos) - ln P(w|neg).
Neither b nor v depends on the document, so the boundary b + v.x = 0 is a hyperplane.
For Bernoulli, let x_w be 1 if w is present and 0 if not, and let p_w and q_w be its probability
of presence in pos and in neg. The word adds to the difference of the scores
    x_w ln(p_w / q_w) + (1 - x_w) ln((1 - p_w) / (1 - q_w)).
Collecting the terms in x_w gives the same linear form, with
    v_w = ln(p_w / q_w) - ln((1 - p_w) / (1 - q_w)),
    b = ln P(pos) - ln P(neg) + sum_w ln((1 - p_w) / (1 - q_w)).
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
    pro, contra = likelihoods[positive], likelihoods[negative]
    weights = {word: pro[word] - contra[word] for word in pro}
    return weights, priors[positive] - priors[negative]


def telling_words(weights: dict[str, float], k: int) -> tuple[list[str], list[str]]:
    """Return two lists: the k words of highest weight, and the k words of lowest weight.

    Each list starts with its most extreme word. In both, words of exactly equal weight come
    in the order of sorted(). Signs play no part, so a word can be in both lists. `k` can be 0,
    or more than there are words: each list then holds them all. Leave `weights` unchanged.
    There can be over 1,000 words.

    >>> telling_words({"plot": 0.0, "fun": 2.0, "dull": -1.0, "bad": -1.0}, 2)
    (['fun', 'plot'], ['bad', 'dull'])
    """
    highest = sorted(weights, key=lambda word: (-weights[word], word))
    lowest = sorted(weights, key=lambda word: (weights[word], word))
    return highest[:k], lowest[:k]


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
    rng = Random(seed)
    samples = []
    for length in lengths:
        (label,) = rng.choices(list(priors), [math.exp(log) for log in priors.values()])
        row = likelihoods[label]
        tokens = rng.choices(list(row), [math.exp(log) for log in row.values()], k=length)
        samples.append((label, tokens))
    return samples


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
    rng = Random(seed)
    samples = []
    for _ in range(count):
        label = rng.choices(list(priors), [math.exp(log) for log in priors.values()])[0]
        words = list(likelihoods[label])
        chances = [math.exp(log) for log in likelihoods[label].values()]
        document = []
        while (word := rng.choices(words, chances)[0]) != stop:
            document.append(word)
        samples.append((label, document))
    return samples
