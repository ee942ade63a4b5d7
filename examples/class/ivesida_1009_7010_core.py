from collections import defaultdict

from scipy import sparse
from sklearn.naive_bayes import MultinomialNB


def word_features(tokens):
    features = defaultdict(int)
    for token in tokens:
        features["WORD_" + token] += 1
    return features


def create_vocab(examples):
    vocab = {}
    for example in examples
        for name in example:
            if name not in vocab:
                vocab[name] = len(vocab)
    return vocab


def features_to_ids(examples, feature_vocab):
    matrix = sparse.lil_matrix((len(examples), len(feature_vocab)))
    for i, example in enumerate(examples):
        for name, value in example.items():
            matrix[i, feature_vocab[name]] = value
    return matrix
