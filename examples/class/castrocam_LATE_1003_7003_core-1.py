from collections import defaultdict

from scipy import sparse
from sklearn.naive_bayes import MultinomialNB


def word_features(tokens):
    features = defaultdict(int)
    for token in tokens:
        features["WORD_" + token] = 1
    return features


def create_vocab(examples):
    vocab = {}
    for example in examples:
        for name in example:
            if name not in vocab:
                vocab[name] = len(vocab)
    return vocab


def features_to_ids(examples, feature_vocab):
    matrix = sparse.lil_matrix((len(examples), len(feature_vocab)))
    for i, example in enumerate(examples):
        for name, value in example.items():
            if name in feature_vocab:
                matrix[i, feature_vocab[name]] = value
    return matrix


class NaiveBayesClassifier:
    def __init__(self, binary=False, alpha=1.0):
        self.binary = binary
        self.alpha = alpha

    def featurize(self, documents):
        return [word_features(set(d) if self.binary else d) for d in documents]

    def fit(self, documents, labels):
        examples = self.featurize(documents)
        self.vocab = create_vocab(examples)
        self.nb = MultinomialNB(alpha=self.alpha)
        self.nb.fit(features_to_ids(examples, self.vocab), labels)
        return self

    def predict(self, documents):
        return list(self.nb.predict(features_to_ids(self.featurize(documents), self.vocab)))

    def log_scores(self, documents):
        matrix = features_to_ids(self.featurize(documents), self.vocab)
        return [dict(zip(self.nb.classes_, row)) for row in self.nb.predict_joint_log_proba(matrix)]

    def count_table(self):
        rows = zip(self.nb.classes_, self.nb.feature_count_)
        return {label: {name: row[i] for name, i in self.vocab.items()} for label, row in rows}
