from helpers import *
from sklearn.naive_bayes import MultinomialNB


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
        return list(self.nb.predict(features_to_ids([word_features(d) for d in documents], self.vocab)))

    def log_scores(self, documents):
        matrix = features_to_ids([word_features(d) for d in documents], self.vocab)
        return [dict(zip(self.nb.classes_, row)) for row in self.nb.predict_joint_log_proba(matrix)]

    def count_table(self):
        rows = zip(self.nb.classes_, self.nb.feature_count_)
        return {label: {name: row[i] for name, i in self.vocab.items()} for label, row in rows}
