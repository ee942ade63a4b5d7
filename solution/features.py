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
    marked = []
    in_scope = False
    for token in tokens:
        word = token.lower()
        if word in NEGATIONS or word.endswith("n't"):
            in_scope = True
        elif token in CLAUSE_ENDS:
            in_scope = False
        elif in_scope:
            token = "NOT_" + token
        marked.append(token)
    return marked


def top_words(documents: list[list[str]], k: int) -> list[str]:
    """The k words with the most occurrences in all the documents together, commonest first.

    Every token is a word, punctuation too, and case matters. Words with equal counts go in
    the order that `sorted` gives strings. k can be 0, or more than there are words.
    Leave `documents` unchanged. There can be over 1,000 documents, and over 10,000 tokens in one.

    >>> top_words([["the", "end", "the"], ["a", "plot"]], 2)
    ['the', 'a']
    """
    counts = _occurrences(documents)
    return sorted(counts, key=lambda word: (-counts[word], word))[:k]


def rare_words(documents: list[list[str]], min_count: int) -> set[str]:
    """The words that occur fewer than `min_count` times in all the documents together.

    Count as `top_words` does. Leave `documents` unchanged.

    >>> rare_words([["the", "end", "the"], ["the", "plot", "plot"]], 2)
    {'end'}
    """
    return {word for word, count in _occurrences(documents).items() if count < min_count}


def _occurrences(documents: list[list[str]]) -> Counter[str]:
    return Counter(chain.from_iterable(documents))


def drop_words(tokens: list[str], unwanted: set[str]) -> list[str]:
    """The tokens that are not in `unwanted`, in order and with their repeats.

    Case matters. Leave both arguments unchanged. There can be over 10,000 tokens.

    >>> drop_words(["The", "end", "of", "the", "end"], {"the", "of"})
    ['The', 'end', 'end']
    """
    return [token for token in tokens if token not in unwanted]


def stem_tokens(tokens: list[str]) -> list[str]:
    """Replace each token by its stem, in order and with repeats.

    Use NLTK's PorterStemmer with its default settings, which also lower-case the token.
    Leave `tokens` unchanged. There can be over 1,000 tokens.

    >>> stem_tokens(["Bored", "by", "boring", "movies", "!"])
    ['bore', 'by', 'bore', 'movi', '!']
    """
    from nltk.stem import PorterStemmer  # slow to import, and only this function needs it

    stemmer = PorterStemmer()
    return [stemmer.stem(token) for token in tokens]


def bigrams(tokens: list[str]) -> list[str]:
    """Each pair of neighbouring tokens, joined by one space, in order and with repeats.

    Take the tokens as given, punctuation and case included. Add no start or end markers,
    so fewer than two tokens give an empty list. Leave `tokens` unchanged.
    There can be over 10,000 tokens.

    >>> bigrams(["not", "very", "good", "."])
    ['not very', 'very good', 'good .']
    """
    return [f"{first} {second}" for first, second in pairwise(tokens)]


def idf_weights(documents: list[list[str]]) -> dict[str, float]:
    """Map each word to ln(N / df), where df of the N documents hold the word.

    N counts every document, also an empty or a repeated one. Nothing is smoothed, so a word
    that is in all documents maps to 0. Case matters. Leave `documents` unchanged.
    There can be over 2,000 documents, and over 10,000 tokens in one.

    >>> idf = idf_weights([["the", "fun", "fun"], ["the"]])
    >>> idf["the"], round(idf["fun"], 4)
    (0.0, 0.6931)
    """
    holding = Counter(word for tokens in documents for word in dict.fromkeys(tokens))
    return {word: math.log(len(documents) / df) for word, df in holding.items()}


def tf_idf(tokens: list[str], idf: dict[str, float]) -> dict[str, float]:
    """Map each word of the document to its count there times its weight in `idf`.

    Drop words that are not in `idf`, and keep those whose weight is 0. Case matters.
    Do not normalise. Leave both arguments unchanged. There can be over 10,000 tokens.

    >>> sorted(tf_idf(["fun", "new", "the", "fun"], {"the": 0.0, "fun": 1.5, "dull": 2.0}).items())
    [('fun', 3.0), ('the', 0.0)]
    """
    return {word: count * idf[word] for word, count in Counter(tokens).items() if word in idf}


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
    good = bad = 0
    for token in tokens:
        word = token.removeprefix("NOT_").lower()
        praises, blames = word in positive, word in negative
        if token.startswith("NOT_"):
            praises, blames = blames, praises
        good += praises
        bad += blames
    return {"LEX_pos": good, "LEX_neg": bad}


def lexicon_vote(tokens: list[str], positive: set[str], negative: set[str]) -> str:
    """Return "pos" if `lexicon_features` finds more positive than negative tokens, else "neg".

    So a tie is "neg", and so is an empty document. Leave the arguments unchanged.

    >>> lexicon_vote(["fun", "fun", "but", "dull"], {"fun"}, {"dull"})
    'pos'
    """
    counts = lexicon_features(tokens, positive, negative)
    return "pos" if counts["LEX_pos"] > counts["LEX_neg"] else "neg"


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
    accuracies = []
    for fold in range(k):
        train = [i for i in range(len(items)) if i % k != fold]
        test = [i for i in range(len(items)) if i % k == fold]
        train_items, train_labels = [items[i] for i in train], [labels[i] for i in train]
        guesses = classify(train_items, train_labels, [items[i] for i in test])
        right = sum(guess == labels[i] for guess, i in zip(guesses, test, strict=True))
        accuracies.append(right / len(test))
    return accuracies


def mean_and_error(scores: list[float]) -> tuple[float, float]:
    """The mean of two or more scores, and its standard error.

    For n scores that is s / sqrt(n), where s is the sample standard deviation: the one that
    divides by n - 1. Scores can be negative. They can all be equal, and the error must then
    be below 1e-6. Do not round. Leave `scores` unchanged. There can be over 1,000 scores.

    >>> mean, error = mean_and_error([0.7, 0.9])
    >>> print(f"{mean:.2f} {error:.2f}")
    0.80 0.10
    """
    return statistics.fmean(scores), statistics.stdev(scores) / math.sqrt(len(scores))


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
    opinions = _all_opinion_words()
    weights = _sentence_weights(tokens)
    # A bigram has the weight of its first token.
    found = list(zip(bigrams(tokens), weights[:-1], strict=True))
    for token, marked, weight in zip(tokens, mark_negation(tokens), weights, strict=True):
        if token in opinions:  # it counts three times, and is marked if it is negated
            found.append((marked, 3 * weight))
        else:
            found.append((token, weight))
    # Presence, not counts: a feature that occurs several times keeps its highest weight.
    features: dict[str, float] = {}
    for name, weight in found:
        if weight > features.get(name, 0):
            features[name] = weight
    # Every document counts as 1,500 tokens in training, however long it is.
    total = sum(features.values())
    return {name: 1500 * weight / total for name, weight in features.items()}


def _sentence_weights(tokens: list[str]) -> list[float]:
    """For each token, how far its sentence seems to judge the film rather than retell the plot."""
    cues = _judging_words()
    ends = [end for end, token in enumerate(tokens, 1) if token in (".", "!", "?")]
    weights = []
    for start, end in pairwise([0, *ends, len(tokens)]):
        if sentence := tokens[start:end]:
            # The 3 keeps a sentence of one or two tokens from seeming very dense.
            density = sum(token in cues for token in sentence) / (len(sentence) + 3)
            lateness = (end / len(tokens)) ** 4  # the verdict tends to come last
            weights += [(1 + 10 * density) * (1 + 4 * lateness)] * len(sentence)
    return weights


@cache
def _judging_words() -> set[str]:
    """Opinion words, and the words with which a reviewer speaks for themselves about the film."""
    speaking = {"i", "me", "my", "you", "is", "it's", "too", "very", "really", "so", "most", "even"}
    film = {"film", "movie", "acting", "script", "director", "performance"}
    return _all_opinion_words() | speaking | film


@cache
def _all_opinion_words() -> set[str]:
    return set.union(*opinion_words())


# In about 100 words: which of Scherer's five affective states does sentiment analysis detect,
# and why? Rule out two others, and say what that means for "I wept for an hour. A masterpiece."
scherer_answer = """Sentiment analysis detects attitudes: lasting evaluations that a holder has of
a target, here a reviewer's of a film. An emotion also has a cause, but is a brief episode, whereas
the reviewer will still like the film next week. A mood lasts longer, but is about nothing in
particular, so it has no target to be for or against. "I wept for an hour" reports an emotion,
sadness, and "a masterpiece" an attitude. The label follows the attitude, so it is positive. A
lexicon that lists words for unpleasant emotions as negative confuses the two, and so marks down
good tragedies and horror films."""
