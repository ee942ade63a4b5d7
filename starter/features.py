"""Better features for Naive Bayes, and how to tell whether they help.

A token or a label can be any string. Round no result.
"""

import math
import statistics
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import chain, pairwise
from typing import Any

from bayeslab.corpora import load

NEGATIONS = {"not", "no", "never"}
CLAUSE_ENDS = {".", ",", "!", "?", ";", ":"}


@cache
def opinion_words() -> tuple[set[str], set[str]]:
    """Given: the positive and the negative words of Hu and Liu's opinion lexicon."""
    words = {entry.label: set(entry.text.split()) for entry in load("opinion_lexicon")}
    return words["pos"], words["neg"]


def naive_bayes_on(examples: Sequence[Mapping[str, float]]) -> Callable[..., list[str]]:
    """Given: a classifier for `cross_validate`, whose items are positions in `examples`.

    It is multinomial Naive Bayes with add-one smoothing, as the grader's is.

    >>> classify = naive_bayes_on([{"fun": 1}, {"dull": 2}, {"dull": 1, "film": 1}])
    >>> classify([0, 1], ["pos", "neg"], [2])
    ['neg']
    """
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.naive_bayes import MultinomialNB

    matrix = DictVectorizer(sort=False).fit_transform(examples)

    def classify(train: list[int], labels: list[str], test: list[int]) -> list[str]:
        rows = matrix[train]
        seen = rows.sum(axis=0).A1 > 0  # features that training never saw are dropped
        model = MultinomialNB().fit(rows[:, seen], labels)
        return [str(label) for label in model.predict(matrix[test][:, seen])]

    return classify


def mark_negation(tokens: list[str]) -> list[str]:
    """Put "NOT_" before each token between a negation and the end of its clause.

    A negation is a token that, in lower case, is in NEGATIONS or ends in "n't". Its scope
    runs up to the next token that is in CLAUSE_ENDS, or else to the end of the document.
    Negations and clause ends are never marked. A negation inside a scope neither ends it
    nor doubles the prefix. Tokens keep their case. Leave `tokens` unchanged.
    There can be over 2,000 tokens.

    >>> mark_negation(["Didn't", "like", "it", ",", "but", "fine"])
    ["Didn't", 'NOT_like', 'NOT_it', ',', 'but', 'fine']
    >>> mark_negation(["no", "plot", "and", "no", "Jokes"])
    ['no', 'NOT_plot', 'NOT_and', 'no', 'NOT_Jokes']
    """
    raise NotImplementedError("write mark_negation")


def top_words(documents: list[list[str]], k: int) -> list[str]:
    """The k words with the most occurrences in all the documents together, commonest first.

    Every token is a word, punctuation too, and case matters. Words with equal counts go in
    the order that `sorted` gives strings. k can be 0, or more than there are words.
    Leave `documents` unchanged. There can be over 1,000 documents, and over 10,000 tokens in one.

    >>> top_words([["the", "end", "the"], ["a", "plot"]], 2)
    ['the', 'a']
    """
    raise NotImplementedError("write top_words")


def rare_words(documents: list[list[str]], min_count: int) -> set[str]:
    """The words that occur fewer than `min_count` times in all the documents together.

    Count as `top_words` does. Leave `documents` unchanged.

    >>> rare_words([["the", "end", "the"], ["the", "plot", "plot"]], 2)
    {'end'}
    """
    raise NotImplementedError("write rare_words")


def drop_words(tokens: list[str], unwanted: set[str]) -> list[str]:
    """The tokens that are not in `unwanted`, in order and with their repeats.

    Case matters. Leave both arguments unchanged. There can be over 10,000 tokens.

    >>> drop_words(["The", "end", "of", "the", "end"], {"the", "of"})
    ['The', 'end', 'end']
    """
    raise NotImplementedError("write drop_words")


def stem_tokens(tokens: list[str]) -> list[str]:
    """Replace each token by its stem, in order and with repeats.

    Use NLTK's PorterStemmer with its default settings, which also lower-case the token.
    Leave `tokens` unchanged. There can be over 1,000 tokens.

    >>> stem_tokens(["Bored", "by", "boring", "movies", "!"])
    ['bore', 'by', 'bore', 'movi', '!']
    """
    raise NotImplementedError("write stem_tokens")


def bigrams(tokens: list[str]) -> list[str]:
    """Each pair of neighbouring tokens, joined by one space, in order and with repeats.

    Take the tokens as given, punctuation and case included. Add no start or end markers,
    so fewer than two tokens give an empty list. Leave `tokens` unchanged.
    There can be over 10,000 tokens.

    >>> bigrams(["not", "very", "good", "."])
    ['not very', 'very good', 'good .']
    """
    raise NotImplementedError("write bigrams")


def idf_weights(documents: list[list[str]]) -> dict[str, float]:
    """Map each word to ln(N / df), where df of the N documents hold the word.

    N counts every document, also an empty or a repeated one. Nothing is smoothed, so a word
    that is in all documents maps to 0. Case matters. Leave `documents` unchanged.
    There can be over 2,000 documents, and over 10,000 tokens in one.

    >>> idf = idf_weights([["the", "fun", "fun"], ["the"]])
    >>> idf["the"], round(idf["fun"], 4)
    (0.0, 0.6931)
    """
    raise NotImplementedError("write idf_weights")


def tf_idf(tokens: list[str], idf: dict[str, float]) -> dict[str, float]:
    """Map each word of the document to its count there times its weight in `idf`.

    Drop words that are not in `idf`, and keep those whose weight is 0. Case matters.
    Do not normalise. Leave both arguments unchanged. There can be over 10,000 tokens.

    >>> sorted(tf_idf(["fun", "new", "the", "fun"], {"the": 0.0, "fun": 1.5, "dull": 2.0}).items())
    [('fun', 3.0), ('the', 0.0)]
    """
    raise NotImplementedError("write tf_idf")


def lexicon_features(tokens: list[str], positive: set[str], negative: set[str]) -> dict[str, int]:
    """Count the positive tokens as "LEX_pos" and the negative ones as "LEX_neg".

    Both names are always there, even with a count of 0. Every occurrence counts, and a word
    that is in both sets counts in both. A token that starts with exactly "NOT_" is looked up
    without that prefix, and counts for the opposite side only. So with "NOT_", a word in both
    sets still counts once in both, and a word in neither still counts in neither. The sets are
    in lower case, so look each word up in lower case. Leave the arguments unchanged.
    There can be over 10,000 tokens.

    >>> features = lexicon_features(["Fun", "not", "NOT_dull", "dull"], {"fun"}, {"dull"})
    >>> features["LEX_pos"], features["LEX_neg"]
    (2, 1)
    """
    raise NotImplementedError("write lexicon_features")


def lexicon_vote(tokens: list[str], positive: set[str], negative: set[str]) -> str:
    """Return "pos" if `lexicon_features` finds more positive than negative tokens, else "neg".

    So a tie is "neg", and so is an empty document. Leave the arguments unchanged.

    >>> lexicon_vote(["fun", "fun", "but", "dull"], {"fun"}, {"dull"})
    'pos'
    """
    raise NotImplementedError("write lexicon_vote")


def cross_validate(
    classify: Callable[..., list[str]], items: list[Any], labels: list[str], k: int
) -> list[float]:
    """The accuracy, from 0 to 1, on each of k folds, starting with fold 0.

    items[i] has the label labels[i] and belongs to fold i % k: do not shuffle. For each fold,
    call classify(train_items, train_labels, test_items) once, with three lists by position.
    The test items are the fold's, the training items are all the others, and each list keeps
    the order of `items`. It returns a label for each test item. The calls can come in any order.

    Items can be anything, and can repeat. k is from 2 to len(items), so folds can differ in
    size. Leave the arguments unchanged. There can be over 1,000 items.

    >>> def always_pos(train_items, train_labels, test_items):
    ...     return ["pos"] * len(test_items)
    >>> cross_validate(always_pos, ["a", "b", "c", "d"], ["pos", "neg", "pos", "pos"], 2)
    [1.0, 0.5]
    """
    raise NotImplementedError("write cross_validate")


def mean_and_error(scores: list[float]) -> tuple[float, float]:
    """The mean of two or more scores, and its standard error.

    For n scores that is s / sqrt(n), where s is the sample standard deviation: the one that
    divides by n - 1. Scores can be negative. They can all be equal, and the error must then
    be below 1e-6. Do not round. Leave `scores` unchanged. There can be over 1,000 scores.

    >>> mean, error = mean_and_error([0.7, 0.9])
    >>> print(f"{mean:.2f} {error:.2f}")
    0.80 0.10
    """
    raise NotImplementedError("write mean_and_error")


def open_features(tokens: list[str]) -> dict[str, float]:
    """Describe one document by features of your own design, as {name: value}.

    A name is any string. A value is a number from 0 to 1,000,000, which the classifier takes
    as a count: it can be fractional. A document of n tokens can have up to 100 + 10 n features,
    and n can be 0. Different documents should get different features, and the same document
    always the same ones. Leave `tokens` unchanged.

    You may call your other functions and `opinion_words`. Do not read the corpus or its
    labels from here.

    >>> all(value >= 0 for value in open_features(["a", "fine", "film"]).values())
    True
    """
    raise NotImplementedError("write open_features")


# In about 100 words: which of Scherer's five affective states does sentiment analysis detect,
# and why? Rule out two others, and say what that means for "I wept for an hour. A masterpiece."
scherer_answer = r"""
"""
