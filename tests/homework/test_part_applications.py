"""The applications chapter's figures, and its solution against scikit-learn."""

import io
import math
import re
import runpy
from contextlib import redirect_stdout
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import federalist
from bayeslab.authoring.handout.chapter_text import read_chapter
from bayeslab.corpora import load
from bayeslab.engine.kit import Kit
from support import ROOT

CHAPTER = read_chapter(Kit.open(ROOT, "applications"), "applications")
PROSE = " ".join(CHAPTER.split())
CELLS = re.findall(r"```python\n(.*?)```", CHAPTER, re.S)
ours = SimpleNamespace(**runpy.run_path(str(ROOT / "solution/applications.py")))
few = settings(max_examples=15)


def row(title):
    """The other cells of the table row that starts with `title`."""
    line = next(line for line in CHAPTER.splitlines() if line.startswith(f"| {title} |"))
    return [cell.strip() for cell in line.split("|")[2:-1]]


def run(names, marker, old="", new=""):
    """Run the cell that holds `marker`, drawing nothing, and return what it prints."""
    (cell,) = (cell for cell in CELLS if marker in cell)
    assert old in cell
    with redirect_stdout(io.StringIO()) as printed:
        exec(cell.replace(old, new), names)
    return printed.getvalue()


@pytest.fixture(scope="module")
def notebook():
    """The names that are defined after the first cell."""
    names = vars(ours) | {"plt": MagicMock()}
    names["plt"].subplots.return_value = MagicMock(), MagicMock()
    names["printed"] = run(names, "spam_filter =", "import matplotlib.pyplot as plt")
    return names


def test_the_small_filter():
    caught, missed, flagged, passed = map(int, row("**truly spam**") + row("**truly ham**"))
    truth = ["spam"] * (caught + missed) + ["ham"] * (flagged + passed)
    guesses = ["spam"] * caught + ["ham"] * missed + ["spam"] * flagged + ["ham"] * passed
    p, r = ours.precision(truth, guesses, "spam"), ours.recall(truth, guesses, "spam")
    ham = ours.f_measure(ours.precision(truth, guesses, "ham"), ours.recall(truth, guesses, "ham"))
    for claim in (
        f"accuracy is {(caught + passed) / len(truth):.2f}",
        f"flags nothing would get {truth.count('ham') / len(truth):.2f}",
        f"column, {caught}/{caught + flagged} = {p:.2f}",
        f"row, {caught}/{caught + missed} = {r:.2f}",
        f"F1 = {ours.f_measure(p, r):.3f} on spam, and F2 = {ours.f_measure(p, r, 2):.3f}",
        f"F1 = {ham:.3f} above, so the macro-F1 is {ours.macro_f1(truth, guesses):.3f}",
    ):
        assert claim in PROSE


def test_the_rare_spam_answers():
    pattern = r"1 message in (\d+) is spam. A filter flags (\d+)% of the spam and (\d+)% of the ham"
    rarity, caught, flagged = map(int, re.search(pattern, PROSE).groups())
    truth = ["spam"] * 100 + ["ham"] * 100 * (rarity - 1)
    guesses = ["spam"] * caught + ["ham"] * (100 - caught)
    guesses += (["spam"] * flagged + ["ham"] * (100 - flagged)) * (rarity - 1)
    assert ours.precision_when_spam_is_rare == pytest.approx(ours.precision(truth, guesses, "spam"))
    lazy = ours.macro_f1(truth, ["ham"] * len(truth))
    assert ours.macro_f1_of_flagging_nothing == pytest.approx(lazy)


def test_the_threshold_table():
    scores, truth = [*map(int, row("Threshold"))], row("The message with that score")
    for threshold, p, r in zip(scores, row("Precision"), row("Recall"), strict=True):
        guesses = ["spam" if score >= threshold else "ham" for score in scores]
        assert ours.precision(truth, guesses, "spam") == float(Fraction(p))
        assert ours.recall(truth, guesses, "spam") == float(Fraction(r))
    assert f"precision of 0.75 it is {ours.spam_threshold(scores, truth, 0.75)} here" in PROSE


def test_sizes_and_trigrams():
    *first, last = (f"`{ngram}`" for ngram in ours.char_ngrams("Il va", 3))
    for claim in (
        f'"Il va" has the trigrams {", ".join(first)} and {last}',
        f"The {len(load('masc_spam'))} messages",
        f"in {len({document.label for document in load('udhr_languages')})} languages",
        f"We cut {len(load('state_union'))} of their speeches",
        f"lists {len(set(ours.FUNCTION_WORDS))} of them",
        f"published {federalist.PAPERS} essays",
    ):
        assert claim in PROSE


def test_the_spam_figures(notebook):
    p, r = re.findall(r"(?:precision|recall) +([\d.]+)", notebook["printed"])
    assert f"You should see precision {p} and recall {r}." in PROSE
    assert re.search("most like ham:.* WORD_enron ", notebook["printed"])  # the model answer's case


def test_the_language_figures(notebook):
    printed = run(notebook, "mix_ups =", "(1, 2, 3)", "(3,)")
    _, ten, twenty, fifty, _ = re.findall(r"\d+%", printed)
    assert f"{ten}, {twenty} and {fifty} at 10, 20 and 50 characters" in PROSE


def test_the_genre_figures(notebook):
    leaky, honest = re.findall(r"0\.\d+", run(notebook, "leaky ="))
    assert f"lifts the macro-F1 from {honest} to {leaky}." in PROSE


def test_the_authorship_figures(notebook):
    printed = run(notebook, "f1_by_length =", "50, 100, 250, 500, 1000, 2000", "50, 2000")
    short, long = re.findall(r"0\.\d+", printed)
    assert f"from about {short} at 50 words to about {long} at 2,000" in PROSE


def test_the_federalist_cell(notebook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "is not here, so this is skipped" in run(notebook, "book =")
    papers = [(1, "HAMILTON", "upon taxes"), (10, "MADISON", "whilst voters")]
    papers.append((49, "HAMILTON OR MADISON", "whilst taxes, taxes"))
    book = "".join(f"FEDERALIST No. {n}\n{byline}\n{text}\n" for n, byline, text in papers)
    Path("federalist.txt").write_text(book)
    verdicts = ["all words: 0 of 1 to Madison", "function words: 1 of 1 to Madison"]
    assert run(notebook, "book =").splitlines() == verdicts


@few
@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 2), min_size=1), st.floats(0.1, 5))
def test_metrics_agree_with_sklearn(pairs, beta):
    truth, guesses = map(list, zip(*pairs, strict=True))
    labels = list("cadb")
    table = metrics.confusion_matrix(truth, guesses, labels=labels)
    assert ours.confusion_matrix(truth, guesses, labels) == table.tolist()
    options = {"labels": labels, "beta": beta, "zero_division": 0}
    theirs = metrics.precision_recall_fscore_support(truth, guesses, average=None, **options)
    for label, *expected, _ in zip(labels, *theirs, strict=True):
        p, r = ours.precision(truth, guesses, label), ours.recall(truth, guesses, label)
        assert [p, r, ours.f_measure(p, r, beta)] == pytest.approx(expected)
    macro = metrics.f1_score(truth, guesses, average="macro", zero_division=0)
    assert ours.macro_f1(truth, guesses) == pytest.approx(macro)


@few
@given(st.lists(st.tuples(st.integers(-4, 4), st.booleans())), st.sampled_from([0.5, 0.75, 1]))
def test_threshold_agrees_with_sklearn(pairs, target):
    scores, is_spam = zip((0, True), *pairs, strict=True)
    precisions, _, thresholds = metrics.precision_recall_curve(is_spam, scores)
    expected = min(thresholds[precisions[:-1] >= target], default=math.inf)
    truth = ["spam" if spam else "ham" for spam in is_spam]
    assert ours.spam_threshold(list(scores), truth, target) == expected


def test_languages_agree_with_sklearn():
    texts = {d.label: " ".join(d.text.split()) for d in load("udhr_languages") if d.split == "dev"}
    snippets = [" ".join(d.text.split()[20:22]) for d in load("udhr_languages")]
    counter = CountVectorizer(analyzer="char", ngram_range=(3, 3))
    model = make_pipeline(counter, MultinomialNB())
    model.fit([f" {text} " for text in texts.values()], list(texts))
    expected = model.predict([f" {text} " for text in snippets]).tolist()
    assert ours.identify_language(texts, snippets, 3) == expected


def test_function_words_and_groups_agree_with_sklearn():
    texts, labels = zip(*((d.text[:2000], d.label) for d in load("state_union")), strict=True)
    bags = [ours.function_word_counts(text, ours.FUNCTION_WORDS) for text in texts]
    counter = CountVectorizer(token_pattern="[a-z]+", vocabulary=sorted(ours.FUNCTION_WORDS))
    matrix = counter.transform(texts)
    assert (DictVectorizer().fit_transform(bags) != matrix).nnz == 0
    groups = [number % 4 for number in range(len(texts))]
    theirs = cross_val_predict(
        MultinomialNB(), matrix, labels, groups=groups, cv=LeaveOneGroupOut()
    )
    assert ours.guess_by_group(bags, list(labels), groups) == theirs.tolist()
