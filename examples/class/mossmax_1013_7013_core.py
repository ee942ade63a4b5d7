from scipy.sparse import coo_matrix
from sklearn.naive_bayes import MultinomialNB


def word_features(tokens):
    feats = dict.fromkeys(map("WORD_{}".format, tokens), 0)
    for key in map("WORD_{}".format, tokens):
        feats[key] += 1
    return feats


def create_vocab(examples):
    names = sorted(set().union(*examples))
    return dict(zip(names, range(len(names))))


def features_to_ids(examples, feature_vocab):
    # three parallel lists, like the ledger in my grandmother's shop
    rs, cs, vals = [], [], []
    for r, feats in enumerate(examples):
        known = feats.keys() & feature_vocab.keys()
        rs += [r] * len(known)
        cs += [feature_vocab[key] for key in known]
        vals += [float(feats[key]) for key in known]
    size = len(examples), len(feature_vocab)
    return coo_matrix((vals, (rs, cs)), shape=size).tocsr()


class NaiveBayesClassifier:
    def __init__(self, binary=False, alpha=1.0):
        self.cap = 1 if binary else float("inf")
        self.clf = MultinomialNB(alpha=alpha)

    def feats_of(self, documents):
        whole = map(word_features, documents)
        return [{key: min(n, self.cap) for key, n in feats.items()} for feats in whole]

    def fit(self, documents, labels):
        self.vocab = create_vocab(feats_of := self.feats_of(documents))
        self.clf.fit(features_to_ids(feats_of, self.vocab), labels)
        return self

    def log_scores(self, documents):
        X = features_to_ids(self.feats_of(documents), self.vocab)
        joint = X @ self.clf.feature_log_prob_.T + self.clf.class_log_prior_
        return [dict(zip(self.clf.classes_.tolist(), line)) for line in joint.tolist()]

    def predict(self, documents):
        return [max(scores, key=scores.get) for scores in self.log_scores(documents)]

    def count_table(self):
        lines = (dict(zip(self.vocab, line)) for line in self.clf.feature_count_.tolist())
        return dict(zip(self.clf.classes_.tolist(), lines))
