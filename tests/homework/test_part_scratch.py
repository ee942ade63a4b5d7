"""The scratch part: its chapter's figures, and its solution against scikit-learn and SciPy."""

import math
import re
import runpy
from fractions import Fraction
from html.parser import HTMLParser
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import softmax
from scipy.stats import binom
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB

from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.corpora import movie_reviews
from bayeslab.engine.kit import Kit
from support import ROOT

CHAPTER = read_chapter(Kit.open(ROOT, "scratch"), "scratch")
nb = SimpleNamespace(**runpy.run_path(str(ROOT / "solution/scratch.py")))
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "grader/checks")
    probes = SimpleNamespace(**runpy.run_path(str(ROOT / "grader/checks/probes/scratch.py")))

MODELS = {
    "Multinomial": (nb.log_likelihoods, nb.joint_log_scores),
    "Binary": (nb.binary_log_likelihoods, nb.binary_log_scores),
    "Bernoulli": (nb.bernoulli_presence, nb.bernoulli_log_scores),
}
few = settings(max_examples=15)
token_lists = st.lists(st.sampled_from(["a", "A", "b", "!", "c d"]), max_size=6)
corpora = st.lists(st.tuples(token_lists, st.sampled_from("xyz")), max_size=6).map(
    lambda pairs: ([["a"], ["b"], *(d for d, _ in pairs)], ["x", "y", *(c for _, c in pairs)])
)


def stated(sentence):
    """The figures that the chapter has where `sentence` has {}."""
    pattern = re.escape(sentence).replace(r"\{\}", r"(-?\d+(?:[,./]\d+)?)")
    match = re.search(pattern, " ".join(CHAPTER.split()))
    assert match, f"the chapter does not say: {sentence}"
    return [float(Fraction(figure.replace(",", ""))) for figure in match.groups()]


def table_under(header):
    """The head and the rows of the chapter's table that starts with `header`."""
    lines = CHAPTER[CHAPTER.index(f"| {header} |") :].partition("\n\n")[0].splitlines()
    head, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines)
    return head, rows


@pytest.fixture(scope="module")
def paper():
    _, rows = table_under("Class | Training document")
    test = re.search(r'For "([^"]+)", we drop', CHAPTER)[1].split()
    documents, labels = [text.split() for _, text in rows], [label for label, _ in rows]
    assert ((documents, labels), test) == (probes.EXAMPLE, probes.TEST)
    tables = {name: train(documents, labels) for name, (train, _) in MODELS.items()}
    priors = nb.log_priors(labels)
    scores = {name: score(test, priors, tables[name]) for name, (_, score) in MODELS.items()}
    return SimpleNamespace(priors=priors, tables=tables, scores=scores)


@pytest.fixture(scope="module")
def reviews():
    train, (dev, truth) = movie_reviews("train"), movie_reviews("dev")
    priors, table = nb.log_priors(train[1]), nb.log_likelihoods(*train)
    scores = [nb.joint_log_scores(tokens, priors, table) for tokens in dev]
    hits = [nb.best_label(row) == label for row, label in zip(scores, truth, strict=True)]
    return SimpleNamespace(
        train=train, dev=dev, truth=truth, priors=priors, table=table, scores=scores, hits=hits
    )


@pytest.mark.parametrize("name", MODELS)
def test_paper_tables(paper, name):
    (_, *words), rows = table_under(name)
    undo = float if name == "Bernoulli" else math.exp
    written = {
        (row[0], word): float(Fraction(cell))
        for row in rows
        for word, cell in zip(words, row[1:], strict=True)
    }
    computed = {(c, w): undo(v) for c, row in paper.tables[name].items() for w, v in row.items()}
    assert written == pytest.approx(computed)


def test_paper_scores(paper):
    def plain(scores):
        return pytest.approx([math.exp(scores["pos"]), math.exp(scores["neg"])])

    assert stated("P(pos) = {} and P(neg) = {}.") == plain(paper.priors)
    scores, table = paper.scores["Multinomial"], paper.tables["Multinomial"]
    head, rows = table_under("Class | prior")
    for label, *fractions, score in rows:
        logs = [paper.priors[label], *(table[label][word] for word in head[2:-2]), scores[label]]
        assert [math.log(Fraction(cell)) for cell in fractions] == pytest.approx(logs)
        assert float(score) == round(scores[label], 4)
    assert stated("P(pos | d) = {}.") == [round(nb.posteriors(scores)["pos"], 4)]
    assert stated("are {} for pos and {} for neg, so") == plain(paper.scores["Binary"])
    assert stated("are {} for pos and {} for neg.") == plain(paper.scores["Bernoulli"])
    assert [nb.best_label(scores), nb.best_label(paper.scores["Binary"])] == ["pos", "neg"]


def test_underflow_figures(reviews):
    assert stated("They have {} distinct words") == [len(reviews.table["pos"])]
    assert stated("smaller than $10^{{}}$") == [round(math.log10(math.ulp(0)))]
    label = reviews.truth[0]
    logs = [reviews.priors[label], *(reviews.table[label].get(w, 0) for w in reviews.dev[0])]
    alive = np.count_nonzero(np.cumprod(np.exp(logs))[1:])
    assert stated("only the first {} tokens") == [alive]


def test_unsmoothed_figures(reviews):
    table = nb.log_likelihoods(*reviews.train, 0)
    best = [max(nb.joint_log_scores(d, reviews.priors, table).values()) for d in reviews.dev]
    assert stated("smoothing, {} of the {} dev reviews") == [best.count(-math.inf), len(best)]


def test_overconfidence_figures(reviews):
    level, *figures = stated("over {}% sure of {} reviews, and gets {} of them")
    pairs = zip(reviews.scores, reviews.hits, strict=True)
    sure = [hit for scores, hit in pairs if max(nb.posteriors(scores).values()) > level / 100]
    assert figures == [len(sure), sum(sure)]


def test_accuracy_figures(reviews):
    """scikit-learn stands in for the binary and Bernoulli functions, which agree with it below."""
    vectorizer = CountVectorizer(analyzer=set)
    train, dev = vectorizer.fit_transform(reviews.train[0]), vectorizer.transform(reviews.dev)
    models = [model.fit(train, reviews.train[1]) for model in (MultinomialNB(), BernoulliNB())]
    right = [sum(reviews.hits), *(sum(model.predict(dev) == reviews.truth) for model in models)]
    assert stated("You should see {}, {} and {}.") == right
    errors = {round(math.sqrt(n * (1 - n / len(reviews.dev)))) for n in right}
    assert set(stated("standard error is about {} of them")) == errors


def test_sampling_margin():
    draws, chances = probes.DRAWS, np.linspace(0.0005, 0.9995, 500)
    margins = np.array([probes.margin(p) for p in chances])
    below = binom.cdf(np.floor(draws * (chances - margins)), draws, chances)
    above = binom.sf(np.floor(draws * (chances + margins)), draws, chances)
    assert stated("up to {} short documents") == [draws]
    assert "less than once in a million comparisons" in CHAPTER
    assert max(below + above) < 1e-6


def test_mean_length_until_stop():
    q = 0.2
    samples = nb.sample_until_stop({"x": 0}, {"x": probes.logs(a=1 - q, z=q)}, "z", 4000, 0)
    assert "$(1 - q)/q$ other tokens on average" in CHAPTER
    assert np.mean([len(tokens) for _, tokens in samples]) == pytest.approx((1 - q) / q, abs=0.4)


def test_parameter_counts():
    classes, size = map(int, stated("There are {} classes and a vocabulary of {} words."))
    documents = len(list(product([False, True], repeat=size)))

    def free(*outcomes):
        return sum(outcomes) - len(outcomes)

    assert nb.parameters_full_joint == free(classes * documents)
    assert nb.parameters_bernoulli == free(classes, *[2] * (classes * size))
    assert nb.parameters_multinomial == free(classes, *[size] * classes)


@pytest.mark.parametrize("name", MODELS)
@few
@given(corpus=corpora, tokens=token_lists, alpha=st.floats(0.01, 10))
def test_agrees_with_scikit_learn(name, corpus, tokens, alpha):
    vectorizer = CountVectorizer(analyzer=list, binary=name != "Multinomial")
    oracle = (BernoulliNB if name == "Bernoulli" else MultinomialNB)(alpha=alpha)
    oracle.fit(vectorizer.fit_transform(corpus[0]), corpus[1])
    (expected,) = oracle.predict_joint_log_proba(vectorizer.transform([tokens]))
    train, score = MODELS[name]
    scores = score(tokens, nb.log_priors(corpus[1]), train(*corpus, alpha))
    assert scores == pytest.approx(dict(zip(oracle.classes_, expected, strict=True)))


@few
@given(st.lists(st.floats(-30, 0), min_size=1, max_size=5), st.floats(-1e6, 0))
def test_posteriors_agree_with_softmax(gaps, shift):
    scores = [-math.inf, *(gap + shift for gap in gaps)]
    assert list(nb.posteriors(dict(enumerate(scores))).values()) == pytest.approx(softmax(scores))


@few
@given(corpora, token_lists)
def test_weights_give_the_log_odds(corpus, tokens):
    model = nb.log_priors(corpus[1]), nb.log_likelihoods(*corpus)
    weights, bias = nb.weights_and_bias(*model, "y", "x")
    scores = nb.joint_log_scores(tokens, *model)
    tally = bias + sum(weights.get(token, 0) for token in tokens)
    assert tally == pytest.approx(scores["y"] - scores["x"])


def test_coloured_review_escapes_its_text():
    tokens = ["<script>alert(1)</script>", "&nbsp", '"><img src=x>', "$5"]
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.append(tag)
    parser.handle_data = texts.append
    parser.feed(nb.coloured_review(tokens, {tokens[0]: 9.0, tokens[2]: -0.5}))
    assert tags == ["p"] + ["span"] * len(tokens)
    assert "".join(texts) == " ".join(tokens)
