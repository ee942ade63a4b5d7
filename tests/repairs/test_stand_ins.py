"""The solution's function stands in for a broken helper, where no slip is found."""

import re
from functools import partial

import pytest

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.workers.pool import Workers
from support import (
    CLASSIFIER,
    CONFINED,
    IMPORTS,
    PRESENCE,
    ROOT,
    SOLUTION,
    TYPICAL,
    checks,
    edit,
    lost,
)


@pytest.fixture
def grade(grade):
    return partial(grade, find_slips=False)


def test_a_helpers_bug_costs_once(grade):
    result = grade(PRESENCE)
    assert lost(result) == {"word_features"}
    assert "stood in for your word_features" in result.notes[-1]


def test_a_stand_in_needs_no_hint_to_be_right(grade):
    hinted = "def word_features(tokens: List[str]) -> dict(str, int)"
    assert lost(grade(PRESENCE.replace("def word_features(tokens)", hinted))) == {"word_features"}


def test_a_stand_in_is_called_as_the_students_function_is(grade):
    source = PRESENCE.replace("def word_features(tokens)", "def word_features(tokens, loud=False)")
    source = source.replace("word_features(set(d) if self.binary else d)", "CALL")
    call = "word_features(loud=False, words=iter(set(d) if self.binary else d))"
    assert lost(grade(source.replace("tokens", "words").replace("CALL", call))) == {"word_features"}


CALL = "word_features(set(d) if self.binary else d)"
WRAPPED = "def timed(f): return lambda *a, **k: f(*a, **k)\n@timed\ndef word_features(words)"


@pytest.mark.parametrize(
    "edits",
    [
        [("defaultdict(int)", "__import__('collections').Counter()"), (CALL, f"+{CALL}")],
        [("(tokens):", "(tokens, loud):"), (CALL, f"{CALL[:-1]}, True)")],
        [("in tokens", "in words"), ("def word_features(tokens)", WRAPPED)],
        [
            (
                "class ",
                "import functools\nword_features = functools.partial(word_features)\nclass ",
            ),
            ("featurize(self, documents)", "featurize(self, documents, f=word_features)"),
            ("[word_features(", "[f("),
        ],
    ],
    ids=["a Counter", "an extra argument", "a decorator", "a partial"],
)
def test_a_stand_in_fits_the_students_style(grade, edits):
    source = PRESENCE
    for old, new in edits:
        assert old in source
        source = source.replace(old, new)
    assert lost(grade(source)) == {"word_features"}


def test_a_stand_in_gives_the_students_kind_of_matrix(grade):
    source = TYPICAL.replace("]] = value", "]] = 1").replace(
        "return matrix", "return matrix.tocsr()"
    )
    source = source.replace("self.vocab), labels", "self.vocab).sorted_indices(), labels")
    assert lost(grade(source)) == {"features_to_ids"}


def test_a_bug_in_the_kind_of_dictionary_is_paid_for_once_beside_another(grade):
    source = TYPICAL.replace("vocab = {}", "vocab = defaultdict(int, x=0)")
    source = source.replace("if name in feature_vocab:", "with suppress(KeyError):")
    source = f"from contextlib import suppress\n{source}"
    assert lost(grade(source)) == {"create_vocab", "classifier"}
    assert lost(grade(source.replace(", x=0", ""))) == {"classifier"}


def test_a_stand_in_follows_the_students_own_calls_but_only_backwards(grade):
    """The solution's create_vocab calls no other function."""
    source = PRESENCE.replace("return vocab", "return vocab if two() == 2 else {}")
    source += "\ndef two(): return word_features(['a', 'a'])['WORD_a']"
    assert lost(grade(source)) == {"word_features"}
    forwards = PRESENCE.replace("] = 1", "] += len(create_vocab([{'a': 1}]))")
    assert lost(grade(forwards.replace("return vocab", "return {}"))) == {
        "word_features",
        "create_vocab",
    }


def test_stand_ins_earn_nothing_in_their_own_tasks(grade):
    result = grade(f"{IMPORTS}\n{CLASSIFIER}")
    assert lost(result) == {"word_features", "create_vocab", "features_to_ids"}
    assert result.score == 55


def test_each_check_keeps_its_better_result(grade):
    """This wrapper makes up for its helper's bug, so it fails beside a right helper."""
    source = TYPICAL.replace("= len(vocab)", "= len(vocab) + 1").replace(
        "create_vocab(examples)\n", "{n: i - 1 for n, i in create_vocab(examples).items()}\n"
    )
    assert lost(grade(source)) == {"create_vocab"}


def test_memorising_the_public_checks_earns_no_hidden_points(grade):
    source = SOLUTION + (
        "\nclass NaiveBayesClassifier(NaiveBayesClassifier):\n"
        "    def fit(self, documents, labels):\n"
        "        if len(documents) > 5 or not {*sum(documents, [])} <= PUBLIC:\n"
        "            documents, labels = [['a'], ['b']], ['neg', 'pos']\n"
        "        return super().fit(documents, labels)\n"
    )
    public = [*ROOT.glob("grader/checks/public/core/*.py"), ROOT / "grader/checks/probes/core.py"]
    words = {word for path in public for word in re.findall(r"\w+", path.read_text("utf-8"))}
    result = grade(f"{source}PUBLIC = {words}")
    assert all(c.status == "passed" for t in result.tasks for c in t.checks if not c.hidden)
    assert result.score == 62  # the public points, and the hidden ones of the three helpers


def test_a_helper_that_passes_its_own_checks_is_paid_for_once(grade):
    source = TYPICAL.replace(
        "    return features", "    return features if type(tokens) is list else {}"
    )
    source = source.replace("set(d) if self.binary else d", "tuple(set(d) if self.binary else d)")
    result = grade(source)
    assert lost(result) == {"classifier"} and "for your word_features in" in result.notes[-1]


def test_a_call_with_the_students_own_option_goes_to_their_function(grade):
    source = TYPICAL.replace("def word_features(tokens):", "def word_features(tokens, once=False):")
    source = source.replace(
        "token] += 1", "token] += 2\n    if once: return dict.fromkeys(features, 1)"
    )
    source = source.replace(
        "word_features(set(d) if self.binary else d)", "word_features(d, self.binary)"
    )
    assert lost(grade(source)) == {"word_features"}


def test_a_stand_in_stops_answering_when_the_submissions_time_is_used_up(own_kit):
    settings = own_kit / "assignment/assignment.toml"
    edit(settings, "submission_seconds = 90", "submission_seconds = 2")
    edit(settings, "slow_check_seconds = 30", "slow_check_seconds = 1")
    hang = "    while tokens == ['slow']: pass\n"
    edit(own_kit / "solution/core.py", '    return {"WORD_"', hang + '    return {"WORD_"')
    source = """
def word_features(tokens): return {}
def create_vocab(examples):
    for _ in range(5):
        try: word_features(["slow"])
        except ValueError as error: last = error
    raise last
"""
    with Workers(Kit.open(own_kit), sandbox=CONFINED) as workers:
        submission = Submission("hw", {"hw.py": source.encode()})
        result = workers.grade(submission, ["word_features", "create_vocab"], find_slips=False)
    assert "used up its time" in checks(result, "create_vocab")[0].message
