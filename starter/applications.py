"""Naive Bayes at work: spam, languages, genres and authors, and how to measure it.

A label can be any string.
"""

import math
import re
from collections import Counter
from typing import Any

# Words that hold a sentence together, and say little about its subject.
FUNCTION_WORDS = re.findall(
    r"\w+",
    """a all also an and any are as at be been but by can do down even every for from had has have
    her his if in into is it its may more must my no not now of on one only or our shall should so
    some such than that the their then there this to up upon was were what when which while whilst
    who will with would your""",
)


def train_on_bags(bags: list[dict[str, int]], labels: list[str]) -> Any:
    """Given: multinomial Naive Bayes with add-one smoothing, trained on bags of features.

    A bag maps a feature's name to its count. The model's predict takes a list of bags,
    drops the features that training never saw, and returns an array of labels.

    >>> model = train_on_bags([{"win": 2}, {"lunch": 1}], ["spam", "ham"])
    >>> model.predict([{"win": 1, "now": 1}]).tolist()
    ['spam']
    """
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    return make_pipeline(DictVectorizer(), MultinomialNB()).fit(bags, labels)


def passages(text: str, length: int) -> list[str]:
    """Given: cut a text into passages of `length` tokens, and drop what is left over.

    >>> passages("to be or not to be", 4)
    ['to be or not']
    """
    tokens = text.split()
    return [" ".join(tokens[end - length : end]) for end in range(length, len(tokens) + 1, length)]


def confusion_matrix(truth: list[str], guesses: list[str], labels: list[str]) -> list[list[int]]:
    """Count in cell [i][j] the documents that are labels[i] and were guessed as labels[j].

    truth[k] and guesses[k] belong to one document, and both lists can be empty. Rows and
    columns follow `labels` in the order given. It holds every label of both lists once,
    and may hold others, which get zeros. Leave the arguments unchanged.
    There can be over 10,000 documents.

    >>> confusion_matrix(["spam", "spam", "ham"], ["spam", "ham", "ham"], ["spam", "ham"])
    [[1, 1], [0, 1]]
    """
    raise NotImplementedError("write confusion_matrix")


def precision(truth: list[str], guesses: list[str], label: str) -> float:
    """Of the documents guessed as `label`, the share that truly have it, from 0 to 1.

    There can be any number of classes. If no document was guessed as `label`, return 0.0.
    Do not round or pad: if all are right, it is exactly 1. Leave the arguments unchanged.
    There can be over 10,000 documents.

    >>> precision(["spam", "spam", "ham"], ["spam", "ham", "ham"], "ham")
    0.5
    """
    raise NotImplementedError("write precision")


def recall(truth: list[str], guesses: list[str], label: str) -> float:
    """Of the documents that truly have `label`, the share guessed as it, from 0 to 1.

    There can be any number of classes. If no document has `label`, return 0.0.
    Do not round or pad: if all are found, it is exactly 1. Leave the arguments unchanged.
    There can be over 10,000 documents.

    >>> recall(["spam", "spam", "ham"], ["spam", "ham", "ham"], "ham")
    1.0
    """
    raise NotImplementedError("write recall")


def f_measure(p: float, r: float, beta: float = 1.0) -> float:
    """Combine precision `p` and recall `r` into F-beta, which is F1 by default.

    `beta` is any positive number. If `p` or `r` is 0, or both, return 0.0. Do not round.

    >>> f_measure(0.25, 1.0), f_measure(0.25, 1.0, 2.0)
    (0.4, 0.625)
    """
    raise NotImplementedError("write f_measure")


def macro_f1(truth: list[str], guesses: list[str]) -> float:
    """The plain mean of the classes' F1, so that each class counts alike, whatever its size.

    The classes are the labels that appear in `truth`, in `guesses`, or in both. A class
    whose F1 is 0 counts too. The lists are never empty. Do not round, and leave the
    arguments unchanged. There can be over 10,000 documents.

    >>> round(macro_f1(["ham", "ham", "spam"], ["ham", "ham", "ham"]), 3)
    0.4
    """
    raise NotImplementedError("write macro_f1")


def spam_features(text: str) -> dict[str, int]:
    """Count a message's words, and four marks of its style.

    Split the text into tokens at any whitespace, and strip nothing from them.

        "WORD_" + the token in lower case   1 for each token
        "SHOUT"     1 for each token of 3 or more characters for which isupper() is true
        "MONEY"     1 for each token with a $, £ or € anywhere in it
        "LINK"      1 for each token that starts with http://, https:// or www. in any case
        "EXCLAIM"   1 for each ! in the text

    A token counts under every rule that fits it. Zero counts can be listed or left out.
    A message can have over 10,000 tokens.

    >>> sorted((name, n) for name, n in spam_features("WIN $5!!").items() if n)
    [('EXCLAIM', 2), ('MONEY', 1), ('SHOUT', 1), ('WORD_$5!!', 1), ('WORD_win', 1)]
    """
    raise NotImplementedError("write spam_features")


def spam_threshold(scores: list[float], truth: list[str], min_precision: float) -> float:
    """The lowest of `scores` that, as a threshold, gives at least `min_precision` on "spam".

    Message k has scores[k], and truth[k] is "spam" or "ham". A message is flagged as spam
    if its score is greater than or equal to the threshold. Scores come in any order, and
    can repeat or be negative. `min_precision` is above 0. If no score will do, or there
    are none, return math.inf, which flags nothing. Leave the arguments unchanged.
    There can be over 1,000 messages.

    >>> spam_threshold([4.0, -1.0, 2.5], ["spam", "ham", "spam"], 1.0)
    2.5
    """
    raise NotImplementedError("write spam_threshold")


def char_ngrams(text: str, n: int) -> list[str]:
    """Every run of `n` characters of the prepared text, from left to right, with repeats.

    To prepare the text, lower-case it, split it at any whitespace, join the words with
    one "_", and add one "_" at each end, whatever `n` is. So a text without words becomes
    "__". Keep accents, digits and punctuation. Runs overlap, and cross from word to word.
    `n` is at least 1. If the prepared text is shorter than `n`, the list is empty.
    The text can have over 10,000 characters.

    >>> char_ngrams("Il  va", 3)
    ['_il', 'il_', 'l_v', '_va', 'va_']
    """
    raise NotImplementedError("write char_ngrams")


def identify_language(samples: dict[str, str], snippets: list[str], n: int) -> list[str]:
    """Guess the language of each snippet, in order, from its character n-grams.

    `samples` maps each of two or more languages to one text. Call train_on_bags with one
    bag per language: the counts of that text's char_ngrams, of length `n` only. Count a
    snippet in the same way. There is at least one snippet. A tie can go either way.
    Leave the arguments unchanged. A text can have over 10,000 characters.

    >>> samples = {"English": "the other thing", "German": "ich auch nicht"}
    >>> list(identify_language(samples, ["Licht", "mother"], 2)) == ["German", "English"]
    True
    """
    raise NotImplementedError("write identify_language")


def guess_by_group(bags: list[dict[str, int]], labels: list[str], groups: list[int]) -> list[str]:
    """Guess each bag's label with a model that has seen nothing of that bag's group.

    Bag k has labels[k] and is in groups[k]. For each group, call train_on_bags on the bags
    of all other groups, and predict the bags of this one. Return the guesses in the order
    of `bags`. There are two or more groups, with any numbers, and a group's bags need not
    be adjacent. A tie can go either way. Leave the arguments unchanged.

    >>> bags = [{"ha": 2}, {"ha": 1}, {"said": 1}, {"said": 3}]
    >>> guesses = guess_by_group(bags, ["joke", "joke", "news", "news"], [7, 2, 7, 2])
    >>> list(guesses) == ["joke", "joke", "news", "news"]
    True
    """
    raise NotImplementedError("write guess_by_group")


def function_word_counts(text: str, function_words: list[str]) -> dict[str, int]:
    """Count how often each of `function_words` is a word of the text, and ignore other words.

    Lower-case the text. A word is then an unbroken run of the letters a to z, and every
    other character separates words: "it's" is "it" and "s". `function_words` holds distinct
    lower-case words, and is left unchanged. The keys are the bare words, with no prefix.
    Zero counts can be listed or left out. The text can have over 10,000 words.

    >>> sorted(function_word_counts("Upon the theme--the END.", ["the", "upon"]).items())
    [('the', 2), ('upon', 1)]
    """
    raise NotImplementedError("write function_word_counts")


# The filter's precision on spam, where 1 message in 20 is spam.
precision_when_spam_is_rare = None

# In that same mail, the macro-averaged F1 of a filter that calls every message ham.
macro_f1_of_flagging_nothing = None

# In three to five sentences: why might the spam filter do worse on your own mail?
why_spam_scores_mislead = r"""
"""

# In three to five sentences: why function words for authorship, and what can still go wrong?
why_function_words_tell = r"""
"""
