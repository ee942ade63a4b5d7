"""One slip costs one task, and its line is shown."""

from functools import partial
from textwrap import dedent, indent

import msgspec
import pytest

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.workers.pool import Workers
from support import CLASSIFIER, CONFINED, IMPORTS, ROOT, TYPICAL, checks, edit, lost, notebook

FLAT_PRIOR = TYPICAL.replace("alpha=self.alpha)", "alpha=self.alpha, fit_prior=False)")
WRONG_METHOD = TYPICAL.replace("predict_joint_log_proba", "predict_log_proba")


def line_of(source, text):
    return source[: source.index(text)].count("\n") + 1


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("class NaiveBayesClassifier", "class NaiveBayesClasifier", "a misspelt name"),
        ("def log_scores", "def log_score", "a misspelt name"),
        (
            "def fit(self, documents, labels):",
            "def fit(self, documents, labels)",
            "a missing colon",
        ),
        ("self.vocab), labels)", "self.vocab), labels", "a missing bracket"),
        ("def featurize(self, ", "def featurize(", "a missing self"),
        ("return [word_features", "[word_features", "a missing return"),
        ("MultinomialNB(alpha=self.alpha)", "MultinomialNB(alpha=self.binary)", "a wrong variable"),
        ("alpha=self.alpha)", "alpha=self.alpha, fit_prior=False)", None),
        ("predict_joint_log_proba", "predict_log_proba", "a wrong function"),
    ],
)
def test_in_a_method(grade, old, new, kind):
    result = grade(TYPICAL.replace(old, new))
    (slip,) = result.slips
    assert lost(result) == {"classifier"} and slip.tasks[:2] == ["classifier", "worked_example"]
    assert (slip.file, slip.line) == ("hw.py", line_of(TYPICAL, old)) and kind in (None, slip.kind)


@pytest.mark.parametrize("name", ["featurize", "log_scores"])
@pytest.mark.parametrize(
    "move",
    [partial(indent, prefix="    "), dedent, str.lstrip],
    ids=["too far in", "out of the class", "only its first line out"],
)
def test_a_method_out_of_place(grade, name, move):
    (method,) = [text for text in CLASSIFIER.split("\n\n") if f"def {name}(" in text]
    result = grade(TYPICAL.replace(method, move(method)))
    assert lost(result) == {"classifier"} and result.slips[0].line == line_of(TYPICAL, method)


def test_in_an_import_of_a_notebook(grade):
    rest = TYPICAL.replace(IMPORTS, "").replace(CLASSIFIER, "")
    result = grade({"hw.ipynb": notebook(IMPORTS.rpartition("\n")[0], rest, CLASSIFIER)})
    assert lost(result) == {"classifier"}
    assert (result.slips[0].file, result.slips[0].line) == ("hw.ipynb, cell 3", 12)


def test_in_a_constant_and_in_a_loop_that_never_ends(grade):
    helper = (
        "STEP = 0\ndef upto(n):\n    i = 0\n    while i < n:\n        yield i\n        i += STEP\n"
    )
    source = helper + TYPICAL.replace(
        "for d in documents]", "for d in map(documents.__getitem__, list(upto(len(documents))))]"
    )
    result = grade(
        source.replace("yield i", "if i: yield i").replace("    i = 0", "    i = 0; yield 0")
    )
    assert lost(result) == {"classifier"} and result.slips[0].edit == "- STEP = 0\n+ STEP = 1"


def test_the_first_task_keeps_its_score_and_the_next_slip_is_found(grade):
    source = WRONG_METHOD.replace("row[i] for", "row[0] for")
    result, unrepaired = grade(source), grade(source, find_slips=False)
    assert lost(result) == {"classifier", "binary_counts"}
    assert result.tasks[3].score == unrepaired.tasks[3].score < 15
    assert [slip.line for slip in result.slips] == [52, 56]


def test_the_student_gets_the_line_and_never_the_edit(grade):
    """This code prints the names that it is compiled with, which the edit changes."""
    telling = "raise KeyError(self.log_scores.__code__.co_names)\n        rows = zip"
    result = grade(WRONG_METHOD.replace("rows = zip", telling))
    assert "predict_joint_log_proba" in result.slips[0].edit
    seen = msgspec.json.encode(result.for_student()).decode()
    assert "predict_joint" not in seen and "Look at hw.py, line 52" in seen
    assert msgspec.to_builtins(result.for_student().slips[0]).keys() == {"file", "line", "tasks"}


def test_a_slip_that_only_hidden_checks_see_is_told_with_them(grade):
    result = grade(
        TYPICAL.replace("in tokens:", "in tokens[:500] + tokens[501:]:"), tasks=["word_features"]
    )
    told = [check for check in checks(result, "word_features") if "Look at" in check.message]
    assert result.slips and [check.hidden for check in told] == [True]


def test_an_edit_is_as_confined_as_the_submission(grade, small_kit):
    """One edit away from returning the solution's own function."""
    path = str(small_kit / "solution/core.py")
    source = f"""
def word_features(tokens):
    names = {{}}
    if False:
        exec(open({path!r}).read(), names)
    return names["word_features"](tokens)
"""
    result = grade(source, tasks=["word_features"])
    assert not result.slips and not result.flags and result.score == 0


def test_what_is_not_written_earns_nothing(grade):
    starter = (ROOT / "starter/core.py").read_text("utf-8")
    assert grade(starter).score == 0 and not grade(starter).slips
    without_table = WRONG_METHOD[: WRONG_METHOD.index("    def count_table")]
    right_without_table = TYPICAL[: TYPICAL.index("    def count_table")]
    assert grade(without_table).tasks[5].score == grade(right_without_table).tasks[5].score < 10


def test_the_same_file_gets_the_same_result(grade):
    source = WRONG_METHOD.replace("set(d) if self.binary else d", "d[:3] + d[4:]")
    assert grade(source) == grade(source)


def test_a_known_mistake_costs_one_task_even_without_a_search(grade):
    result = grade(FLAT_PRIOR, find_slips=False)
    assert lost(result) == {"classifier"} and not result.slips
    also_wrong = grade(FLAT_PRIOR.replace("row[i] for", "row[i] + 1 for"), find_slips=False)
    assert lost(also_wrong) == {"classifier", "binary_counts"}


def test_a_bare_number_has_no_slip(small_kit):
    kit = Kit.open(small_kit, "bpe")
    nearly = kit.solution("bpe").replace("bpe_text_length = 40", "bpe_text_length = 41")
    with Workers(kit, sandbox=CONFINED) as workers:
        result = workers.grade(Submission("hw", {"hw.py": nearly.encode()}), ["bpe_sizes"])
    assert lost(result) and not result.slips


def test_a_known_crash_in_a_helper_forgives_no_stub_that_calls_it(grade):
    stub = "class NaiveBayesClassifier:\n    def __init__(self, **options): pass\n"
    stub += "    def fit(self, documents, labels): [word_features(d) for d in documents]"
    result = grade(TYPICAL.replace(CLASSIFIER, stub).replace("defaultdict(int)", "{}"))
    assert result.mistakes and not any(task.score for task in result.tasks[3:])


def test_a_search_never_uses_up_the_time_of_later_tasks(own_kit):
    edit(
        own_kit / "assignment/assignment.toml", "submission_seconds = 90", "submission_seconds = 3"
    )
    source = "import time\nP = time.sleep(0.3) or 'WORD_'\n" + TYPICAL.replace(
        '"WORD_" + token', "P * 2 + token[::-1]"
    )
    with Workers(Kit.open(own_kit), sandbox=CONFINED) as workers:
        result = workers.grade(
            Submission("hw", {"hw.py": source.encode()}), ["word_features", "create_vocab"]
        )
    assert lost(result) == {"word_features"}
    assert "The search for the bug in word_features ran out of time" in result.flags[0]


def test_a_slip_does_not_hide_the_reading_of_a_corpus(grade):
    peek = "        __import__('bayeslab.corpora').corpora.load('masc_spam')\n        return self"
    source = TYPICAL.replace("        return self", peek).replace("] += 1", "] += one")
    result = grade(f"ones = 1\n{source}", tasks=["word_features", "classifier"])
    assert result.slips and any("reads masc_spam" in flag for flag in result.flags)


def test_code_that_wrecks_the_searchs_process_is_still_graded(grade):
    """Each edit is loaded into the same process, where this makes the second loading fail."""
    source = """
import linecache
def word_features(tokens):
    features = {"WORD_" + token: 1 for token in tokens}
    if tokens == ["a", "b", "a"]:
        linecache.cache = ()
    return features
"""
    assert lost(grade(source, tasks=["word_features"])) == {"word_features"}
