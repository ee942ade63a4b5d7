"""Naive Bayes text classification with scikit-learn."""

from collections import Counter
from typing import Self

from scipy.sparse import lil_matrix
from sklearn.naive_bayes import MultinomialNB


def word_features(tokens: list[str]) -> dict[str, int]:
    """Count each token under the feature name "WORD_" + token.

    Take the tokens as given: do not lower-case, strip or filter them. There can be
    over 10,000. Each call starts from nothing and leaves `tokens` unchanged.

    >>> sorted(word_features(["win", "cash", "win"]).items())
    [('WORD_cash', 1), ('WORD_win', 2)]
    >>> word_features([]) == {}
    True
    """
    return {"WORD_" + token: count for token, count in Counter(tokens).items()}


def create_vocab(examples: list[dict[str, float]]) -> dict[str, int]:
    """Give each of the M distinct feature names in `examples` its own id from 0 to M - 1.

    Any order will do. A name can be any string, not only a "WORD_" one, and gets an
    id whatever its value, even 0. An example can be empty, and there are from one to
    over 1,000. There can be over 50,000 names, which is too many to search for in a list.
    Each call starts a new vocabulary and leaves `examples` unchanged.

    >>> vocab = create_vocab([{"WORD_win": 2, "WORD_cash": 1}, {"WORD_win": 1}])
    >>> sorted(vocab), sorted(vocab.values())
    (['WORD_cash', 'WORD_win'], [0, 1])
    """
    vocab: dict[str, int] = {}
    for example in examples:
        for name in example:
            if name not in vocab:
                vocab[name] = len(vocab)
    return vocab


def features_to_ids(examples: list[dict[str, float]], feature_vocab: dict[str, int]) -> lil_matrix:
    """Put the examples in a sparse matrix of shape (len(examples), len(feature_vocab)).

    Row i is examples[i], and a feature's value goes in column feature_vocab[name].
    Values can be large, tiny, fractional or negative: keep them, to float32 precision
    at least. Drop features that are not in the vocabulary, so a row can be all zeros.
    Any SciPy sparse format will do, but a dense array will not.
    There can be 1,500 examples and over 50,000 names, which is too many cells to set one by
    one: go through each example's own features. Neither argument is empty. Leave both unchanged.

    >>> features_to_ids([{"b": 2, "new": 7}, {"a": 0.5}], {"a": 0, "b": 1}).toarray().tolist()
    [[0.0, 2.0], [0.5, 0.0]]
    """
    matrix = lil_matrix((len(examples), len(feature_vocab)))
    for row, example in enumerate(examples):
        known = [name for name in example if name in feature_vocab]
        columns = [feature_vocab[name] for name in known]
        # A row at a time: each assignment to a sparse matrix has a large fixed cost.
        matrix[row, columns] = [example[name] for name in known]
    return matrix


class NaiveBayesClassifier:
    """Multinomial Naive Bayes on lists of tokens.

    Wrap scikit-learn's MultinomialNB, using the three functions above. Two classifiers
    share nothing, and no method changes its arguments. A document can be empty, or over
    10,000 tokens long. A list of documents is never empty, and can be a whole corpus.

    >>> model = NaiveBayesClassifier().fit([["fun"], ["dull", "dull"]], ["pos", "neg"])
    >>> list(model.predict([["dull", "film"]])) == ["neg"]
    True
    """

    def __init__(self, binary: bool = False, alpha: float = 1.0) -> None:
        """Remember the settings.

        `alpha` is added to every count in smoothing, and can be any positive number.
        With `binary`, each count is clipped to 1 inside each document, both in training
        and in prediction.
        """
        self.binary = binary
        self.alpha = alpha

    def fit(self, documents: list[list[str]], labels: list[str]) -> Self:
        """Learn the vocabulary, priors and likelihoods from these documents, and return self.

        Labels can be any strings, of two or more kinds, in any order and proportion.
        Tokens are taken as given, and there is at least one.
        Every document counts towards the prior, also an empty or a repeated one.
        A second fit forgets the first.
        """
        examples = self._examples(documents)
        self.vocab = create_vocab(examples)
        self.model = MultinomialNB(alpha=self.alpha)
        self.model.fit(features_to_ids(examples, self.vocab), labels)
        self.classes: list[str] = self.model.classes_.tolist()
        return self

    def predict(self, documents: list[list[str]]) -> list[str]:
        """Return the label with the highest log score for each document, in order.

        A list or a NumPy array will do. A tie can go either way.
        Predicting never changes the model.
        """
        return [max(scores, key=scores.__getitem__) for scores in self.log_scores(documents)]

    def log_scores(self, documents: list[list[str]]) -> list[dict[str, float]]:
        """For each document, map every label c to ln P(c) + the sum of ln P(w|c) over its words.

        These are natural logs of joint probabilities: do not normalise or round them.
        Words that training never saw are dropped. Scoring never changes the model.
        """
        # The training vocabulary, so that each column means what it meant in fit.
        matrix = features_to_ids(self._examples(documents), self.vocab)
        rows = self.model.predict_joint_log_proba(matrix).tolist()
        return [dict(zip(self.classes, row, strict=True)) for row in rows]

    def count_table(self) -> dict[str, dict[str, float]]:
        """Map each label to {feature name: its training count in that class}, before smoothing.

        Names keep their "WORD_" prefix. Zero counts can be listed or left out. With `binary`,
        a count is the number of the class's documents that hold the word, so it can exceed 1.
        """
        table = {}
        for label, counts in zip(self.classes, self.model.feature_count_.tolist(), strict=True):
            table[label] = {name: counts[column] for name, column in self.vocab.items()}
        return table

    def _examples(self, documents: list[list[str]]) -> list[dict[str, float]]:
        """Training and prediction both come through here, so they clip alike."""
        examples = [word_features(tokens) for tokens in documents]
        if self.binary:
            return [dict.fromkeys(example, 1) for example in examples]
        return [dict(example) for example in examples]
