from scipy.sparse import coo_matrix
from sklearn.naive_bayes import MultinomialNB


def word_features(tokens):
    bag = dict.fromkeys(map("WORD_{}".format, tokens), 0)
    for label in map("WORD_{}".format, tokens):
        bag[label] += 1
    return bag


def create_vocab(examples):
    everything = sorted(set().union(*examples))
    return dict(zip(everything, range(len(everything))))


def features_to_ids(examples, feature_vocab):
    # three parallel lists, like the ledger in my grandmother's shop
    downs, acrosses, amounts = [], [], []
    for down, bag in enumerate(examples):
        known = bag.keys() & feature_vocab.keys()
        downs += [down] * len(known)
        acrosses += [feature_vocab[label] for label in known]
        amounts += [float(bag[label]) for label in known]
    size = len(examples), len(feature_vocab)
    return coo_matrix((amounts, (downs, acrosses)), shape=size).tocsr()


class NaiveBayesClassifier:
    def __init__(self, binary=False, alpha=1.0):
        self.ceiling = 1 if binary else float("inf")
        self.engine = MultinomialNB(alpha=alpha)

    def bags(self, documents):
        whole = map(word_features, documents)
        return [{label: min(n, self.ceiling) for label, n in bag.items()} for bag in whole]

    def fit(self, documents, labels):
        self.columns = create_vocab(bags := self.bags(documents))
        self.engine.fit(features_to_ids(bags, self.columns), labels)
        return self

    def log_scores(self, documents):
        grid = features_to_ids(self.bags(documents), self.columns)
        joint = grid @ self.engine.feature_log_prob_.T + self.engine.class_log_prior_
        return [dict(zip(self.engine.classes_.tolist(), line)) for line in joint.tolist()]

    def predict(self, documents):
        return [max(scores, key=scores.get) for scores in self.log_scores(documents)]

    def count_table(self):
        lines = (dict(zip(self.columns, line)) for line in self.engine.feature_count_.tolist())
        return dict(zip(self.engine.classes_.tolist(), lines))
