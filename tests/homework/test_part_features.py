"""The features part: the handout's figures, independent oracles, and the open task's scoring."""

import math
import re
import runpy
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import sem
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.naive_bayes import MultinomialNB

from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.corpora import tokenize
from bayeslab.engine.checking.attempt import Failure
from bayeslab.engine.kit import Kit
from bayeslab.engine.running.wire import Opaque
from support import ROOT

CHAPTER = read_chapter(Kit.open(ROOT, "features"), "features")
PROSE = " ".join(CHAPTER.split())
solution = SimpleNamespace(**runpy.run_path(str(ROOT / "solution/features.py")))

pytestmark = pytest.mark.filterwarnings("ignore:Unknown pytest.mark.slow")
few = settings(max_examples=25)
words = st.sampled_from(["a", "b", "C", "not", "Isn't", "know", ".", "!"])
documents = st.lists(st.lists(words, min_size=2, max_size=8), min_size=1, max_size=5)


@pytest.fixture(scope="module")
def scoring():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "grader/checks")
        path = ROOT / "grader/checks/hidden/features/test_open_features.py"
        return SimpleNamespace(**runpy.run_path(str(path)))


def table(heading):
    """The rows of the chapter's table whose heading starts so."""
    lines = CHAPTER[CHAPTER.index(f"\n| {heading}") + 1 :].split("\n\n")[0].splitlines()
    return [[cell.strip(" `") for cell in line.split("|")[1:-1]] for line in lines[2:]]


def test_negation_example():
    ((before, after),) = table("Before")
    assert solution.mark_negation(before.split()) == after.split()


def test_stem_examples():
    section = PROSE[PROSE.index("## Stems") : PROSE.index("## Bigrams")]
    examples = re.findall(r"(.*?)becomes? `(\w+)`", section)
    assert len(examples) == 3
    for text, stem in examples:
        assert set(solution.stem_tokens(re.findall(r'"(\w+)"', text))) == {stem}
    assert solution.stem_tokens(["NOT_good"]) == ["not_good"]


def test_tf_idf_example():
    texts = re.findall(r'"(.*?)"', re.search(r"Take the documents (.*?)\. In", PROSE)[1])
    corpus = [text.split() for text in texts]
    idf = solution.idf_weights(corpus)
    rows = []
    for word, value in solution.tf_idf(corpus[0], idf).items():
        counts = corpus[0].count(word), sum(word in tokens for tokens in corpus)
        rows.append([word, *map(str, counts), f"{idf[word]:.3f}", f"{value:.3f}"])
    assert table("Word | count") == rows


def test_lexicon_sizes():
    positive, negative = solution.opinion_words()
    sizes = f"{len(positive):,} positive and {len(negative):,} negative words"
    assert f"{sizes}, of which {len(positive & negative)} are on both" in PROSE


def test_fold_example():
    size, k = map(int, re.search(r"With (\d+) documents and (\d+) folds", PROSE).groups())
    rows = []

    def classify(train, labels, test):
        rows.append([str(len(rows)), ", ".join(test), ", ".join(train)])
        return test

    solution.cross_validate(classify, list(map(str, range(size))), ["x"] * size, k)
    assert table("Fold") == rows


def test_marking_repairs_only_the_first_pair():
    listed = re.search(r"sentences = \[(.*?)\]", CHAPTER, re.S)[1]
    sentences = [tokenize(text) for text in re.findall(r'"(.*)"', listed)]
    lexicon = solution.opinion_words()
    assert {solution.lexicon_vote(tokens, *lexicon) for tokens in sentences} == {"pos"}
    votes = [solution.lexicon_vote(solution.mark_negation(s), *lexicon) for s in sentences]
    assert votes == ["pos", "neg", "pos", "pos", "pos", "pos"]


def test_the_handout_states_the_steps_that_the_checks_ask_for(scoring):
    reviews, _ = scoring.reviews()
    base = scoring.word_count_score()
    best = scoring.number_right([scoring.as_row(solution.open_features(r)) for r in reviews])
    steps = [scoring.needed(base, best, share) for share in scoring.SHARES]
    expected = [f"Right, of {len(reviews):,}", *(f"{n:,}" for n in [base, *steps, best])]
    assert table("| Word counts") == [expected]


def test_following_the_hints_does_not_reach_the_last_steps(scoring):
    opinions = set.union(*solution.opinion_words())

    def first_try(tokens):
        features = dict.fromkeys(tokens + solution.bigrams(tokens), 1)
        features |= dict.fromkeys(opinions.intersection(tokens), 3)
        return features | {word: 2 * features[word] for word in tokens[3 * len(tokens) // 4 :]}

    right = scoring.number_right([scoring.as_row(first_try(r)) for r in scoring.reviews()[0]])
    ((_, _, *steps, _),) = table("| Word counts")
    assert 2 <= sum(right >= int(step.replace(",", "")) for step in steps) <= 3


@few
@given(st.lists(words, max_size=12))
def test_negation_looks_back_to_the_clause_start(tokens):
    expected = []
    for i, token in enumerate(tokens):
        clause = re.split(r"[.!]", " ".join(tokens[:i]))[-1]
        marked = re.search(r"not|n't", clause) and token not in ("not", "Isn't", ".", "!")
        expected.append(f"NOT_{token}" if marked else token)
    assert solution.mark_negation(tokens) == expected


@few
@given(documents)
def test_counts_and_weights_agree_with_scikit_learn(corpus):
    counter = CountVectorizer(analyzer=list)
    counts = counter.fit_transform(corpus).toarray()
    names, totals = counter.get_feature_names_out(), counts.sum(axis=0)
    assert solution.top_words(corpus, 3) == list(names[np.argsort(-totals, kind="stable")[:3]])
    assert solution.rare_words(corpus, 3) == set(names[totals < 3])
    weights = TfidfVectorizer(analyzer=list, smooth_idf=False).fit(corpus).idf_ - 1
    values = solution.tf_idf(corpus[0], solution.idf_weights(corpus))
    assert [values.get(name, 0) for name in names] == pytest.approx(counts[0] * weights)
    pairs = CountVectorizer(ngram_range=(2, 2), token_pattern=r"\S+", lowercase=False)
    assert solution.bigrams(corpus[0]) == pairs.build_analyzer()(" ".join(corpus[0]))


def test_cross_validation_agrees_with_scikit_learn():
    rng = Random(1)
    matrix = [[rng.randint(1, 9) for _ in range(6)] for _ in range(43)]
    labels = rng.choices("xyz", k=43)
    classify = solution.naive_bayes_on([dict(zip("abcdef", row, strict=True)) for row in matrix])
    scores = solution.cross_validate(classify, list(range(43)), labels, 4)
    folds = PredefinedSplit(np.arange(43) % 4)
    expected = cross_val_score(MultinomialNB(), matrix, labels, cv=folds)
    assert scores == pytest.approx(expected)
    assert solution.mean_and_error(scores) == pytest.approx((expected.mean(), sem(expected)))


def test_the_grader_classifies_as_the_given_helper_does(scoring):
    rng = Random(2)
    examples = [
        {str(rng.randrange(150)): rng.choice([0, 1, rng.uniform(0, 5)]) for _ in range(i % 9)}
        for i in range(160)
    ]
    labels = rng.choices("xyz", [4, 3, 2], k=160)
    guesses = scoring.cross_validated_guesses(list(map(scoring.as_row, examples)), labels)
    classify = solution.naive_bayes_on(examples)

    # With the grader's guesses as the truth, the helper must be right every time.
    def with_true_labels(train, _, test):
        return classify(train, [labels[i] for i in train], test)

    assert solution.cross_validate(with_true_labels, list(range(160)), guesses, 5) == [1] * 5


@pytest.mark.parametrize("features", [{}, {"a": 0}, {"a": 5e-324}])
def test_without_evidence_the_prior_decides(scoring, features):
    rows, labels = [scoring.as_row(features)] * 5, ["x", "y", "y", "y", "y"]
    assert scoring.cross_validated_guesses(rows, labels) == ["y"] * 5


@pytest.mark.parametrize(
    "rubbish",
    [
        None,
        ["good"],
        Opaque("generator object"),
        {("a", "b"): 1},
        *({"a": value} for value in (-1, math.nan, math.inf, 10**30, "1", None, [1])),
        dict.fromkeys(map(str, range(101)), 1),
    ],
)
def test_rubbish_fails_with_a_reason(scoring, rubbish):
    with pytest.raises(Failure) as caught:
        scoring.usable_features(SimpleNamespace(open_features=lambda tokens: rubbish), [])
    assert caught.value.headline.startswith("open_features([]) ")


def test_steps_never_pass_the_solution(scoring):
    assert [scoring.needed(10, best, 3 / 4) for best in (7, 10, 11, 18)] == [7, 10, 11, 16]


@pytest.mark.parametrize(("right", "flagged"), [(1420, False), (1456, False), (1472, True)])
def test_a_score_is_ranked_and_flagged_if_implausible(scoring, right, flagged):
    answers, ranks, flags = [1420, 1290], [], []
    student = SimpleNamespace(
        shared={"outcome": right},
        reference=lambda *probe: answers.pop(),
        rank=lambda name, value: ranks.append(value),
        note=print,
        flag=flags.append,
    )
    scoring.test_first_step(student, Random(0))
    assert (ranks, bool(flags)) == ([right / 16], flagged)
