"""A bug in a class is paid for once, and work that is left out earns nothing."""

import re

import pytest

from bayeslab.engine.feedback.advice import advise
from other_homework import grading, make_kit
from support import SOLUTION, TYPICAL, lost

STUB = 'raise NotImplementedError("write it")'


def with_bodies(source, **bodies):
    for method, body in bodies.items():
        pattern = rf"(?m)^(    def {method}\(.*\n)(?:        .*\n?|\n(?=        ))+"
        source, found = re.subn(pattern, lambda m, body=body: f"{m[1]}        {body}\n", source)
        assert found == 1
    return source


NORMALISED = (
    "import numpy; rows = self.nb.predict_proba(features_to_ids(self.featurize(documents), "
    "self.vocab)); return [dict(zip(self.nb.classes_, numpy.log(r + 1e-7))) for r in rows]"
)
BY_OWN_LABELS = "return [max(self.classes, key=row.get) for row in self.log_scores(documents)]"
WORST_BELOW_ZERO = "return [max([(0, None), *((s, c) for c, s in row.items())])[1] for row in self.log_scores(documents)]"  # noqa: E501


@pytest.mark.parametrize("style", [TYPICAL, SOLUTION], ids=["own predict", "predict on log_scores"])
@pytest.mark.parametrize(
    "bodies",
    [{"log_scores": STUB}, {"predict": STUB}, {"predict": WORST_BELOW_ZERO}],
    ids=["log_scores is a stub", "predict is a stub", "predict has a bug"],
)
def test_one_method_costs_one_task(grade, style, bodies):
    result = grade(with_bodies(style, **bodies), find_slips=False)
    assert lost(result) == {"classifier"} and not result.tasks[3].restored
    assert result.tasks[3].suspects == [f"NaiveBayesClassifier.{name}" for name in bodies]


def test_the_report_has_one_problem_and_names_the_method(grade):
    result = grade(with_bodies(TYPICAL, log_scores=NORMALISED), find_slips=False)
    (advice,) = advise(result)
    assert lost(result) == {"classifier"}
    assert "With the reference's log_scores, this task passes" in advice.check.message


def test_a_bug_in_training_shows_in_two_methods(grade):
    source = TYPICAL.replace("alpha=self.alpha)", "alpha=self.alpha * (1 + len(set(labels))))")
    result = grade(source, find_slips=False)
    assert lost(result) == {"classifier"} and len(result.tasks[3].suspects) == 2


@pytest.mark.parametrize("other", [STUB, NORMALISED])
def test_a_slip_is_found_beside_a_broken_method(grade, other):
    result = grade(
        with_bodies(TYPICAL, log_scores=other).replace("self.vocab), labels", "vocab), labels")
    )
    assert lost(result) == {"classifier"} and not result.tasks[3].restored
    assert "self.vocab" in result.slips[0].edit


def test_a_slip_is_found_beside_another_bug_in_training(grade):
    source = TYPICAL.replace("self.vocab), labels", "vocab), labels").replace(
        "alpha=self.alpha", ""
    )
    result = grade(source)
    assert lost(result) == {"classifier"} and not result.tasks[3].restored
    assert "mends one of this task's faults" in result.tasks[3].checks[0].message


@pytest.mark.parametrize(
    ("style", "bodies"),
    [
        (TYPICAL, {"predict": STUB, "log_scores": STUB}),
        (TYPICAL, {"predict": "return ['neg'] * len(documents)", "log_scores": "return []"}),
        (SOLUTION, {"log_scores": STUB, "count_table": STUB}),
        (SOLUTION, {"log_scores": STUB, "count_table": STUB, "predict": BY_OWN_LABELS}),
        (SOLUTION, {"fit": "MultinomialNB().fit([[1], [2]], [0, 1]); return self"}),
    ],
    ids=[
        "two stubs",
        "two constants",
        "no method shows the training",
        "only its labels",
        "no training",
    ],
)
def test_a_class_that_would_be_mostly_the_twins_earns_nothing_by_it(grade, style, bodies):
    result = grade(with_bodies(style, **bodies), find_slips=style is TYPICAL)
    assert not any(check.stand_ins for task in result.tasks for check in task.checks)
    assert [
        task.score for task in result.tasks if task.id in ("worked_example", "movie_reviews")
    ] == [0, 0]


def test_the_methods_that_are_missing_are_named(grade):
    source = with_bodies(TYPICAL, predict=STUB, log_scores="pass").split("    def count_table")[0]
    result = grade(source, find_slips=False)
    assert (
        "Not written yet in NaiveBayesClassifier: predict, log_scores, count_table." in result.notes
    )
    assert 45 < result.score < 50


def test_another_model_gets_no_cap_and_no_forgiveness(grade):
    source = SOLUTION.replace("= MultinomialNB(", "= BernoulliNB(").replace(
        "if self.binary:", "if False:"
    )
    result = grade(f"from sklearn.naive_bayes import BernoulliNB\n{source}")
    assert [mistake.id for mistake in result.mistakes] == ["other_model"] and not result.slips
    assert lost(result) >= {"classifier", "worked_example", "binary_counts"}
    assert not any(task.restored for task in result.tasks)


NGRAMS = '''import math
from collections import Counter

class Bigrams:
    """A language model."""

    def fit(self, words):
        """Count, and return self."""
        self.pairs, self.firsts = Counter(zip(words, words[1:])), Counter(words[:-1])
        self.size = len(set(words))
        return self

    def count(self, first, second):
        """How often the pair was seen."""
        return self.pairs[first, second]

    def probability(self, first, second):
        """With add-one smoothing."""
        return (self.count(first, second) + 1) / (self.firsts[first] + self.size)

    def log_probability(self, words):
        """Of all but the first."""
        return sum(math.log(self.probability(a, b)) for a, b in zip(words, words[1:]))


def perplexity(model, words):
    """Per pair."""
    return math.exp(-model.log_probability(words) / (len(words) - 1))
'''


@pytest.fixture(scope="module")
def grade_ngrams(tmp_path_factory):
    calls = {
        "counts": "[model.count(a, b) for a, b in zip(text, text[2:])]",
        "smoothing": "[model.probability(a, b) for a, b in zip(text, text[2:])]",
        "sentences": "model.log_probability(text[::-1])",
        "perplexity": "student.perplexity(model, text[::2])",
    }
    checks = {
        f"{side}/{task}": f"""
def probe(student, text):
    model = student.Bigrams().fit(text)
    return {call}
def test_it(student, rng):
    student.agrees(probe, rng.choices("abcd", k=30))
"""
        for task, call in calls.items()
        for side in ("public", "hidden")
    }
    tasks = dict.fromkeys(calls, 'names = ["Bigrams"]')
    tasks["sentences"] += '\nmethods = ["log_probability"]'
    tasks["perplexity"] = 'builds_on = ["counts", "smoothing", "sentences"]'
    with grading(make_kit(tmp_path_factory.mktemp("ngrams"), NGRAMS, tasks, checks)) as grade:
        yield grade


@pytest.mark.parametrize(
    ("bodies", "tasks"),
    [
        ({}, set()),
        (
            {"probability": "return max(self.count(first, second), 1) / len(self.pairs)"},
            {"smoothing"},
        ),
        ({"probability": STUB}, {"smoothing"}),
        ({"probability": STUB, "log_probability": STUB}, {"smoothing", "sentences"}),
        ({"count": STUB}, {"counts"}),
        ({"count": "return 0"}, {"counts"}),
        ({"fit": "return self"}, {"counts", "smoothing", "sentences"}),
    ],
)
def test_a_class_of_another_subject(grade_ngrams, bodies, tasks):
    assert lost(grade_ngrams(with_bodies(NGRAMS, **bodies))) == tasks


def test_a_function_is_graded_without_the_class_that_it_takes(grade_ngrams):
    result = grade_ngrams("import math\n" + NGRAMS[NGRAMS.index("def perplexity") :])
    assert lost(result) == {"counts", "smoothing", "sentences"}
