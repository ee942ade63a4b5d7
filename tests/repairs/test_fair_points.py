"""What one bug can cost, and that better work never scores less."""

import json
import os
from itertools import combinations
from random import Random

import pytest

from bayeslab.engine.checking.catalogue import Variant, read_catalogue, source_of
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.reports.gradescope import gradescope
from other_homework import grading
from support import ROOT, SOLUTION, TYPICAL, UNCONFINED, bayeslab, edit, lost, write

TYPO = TYPICAL.replace('"WORD_"', '"WORD"')
SWAPPED = SOLUTION.replace("zip(self.classes, row,", "zip(row, self.classes,")


def test_a_typo_costs_half_its_task_and_the_rows_add_up(grade):
    result = grade(TYPO)
    assert (result.score, result.tasks[0].score) == (93, 8)
    assert sum(row["score"] for row in gradescope(result.for_student())["tests"]) == 93


@pytest.mark.parametrize(("line", "score"), [("", 85), ("one_bug_costs_at_most = 0 ", 99)])
def test_the_share_is_a_setting_and_a_bug_always_costs_something(own_kit, tmp_path, line, score):
    edit(own_kit / "assignment/assignment.toml", "one_bug_costs_at_most = 0.5", line)
    work = write(tmp_path / "work", {"hw.py": TYPO})
    said = bayeslab("grade", work, "--kit", own_kit, "--json", *UNCONFINED).stdout
    assert json.loads(said)["score"] == score


@pytest.mark.parametrize("body", ["return None", "print(tokens)", "return {}", "return tokens"])
def test_a_constant_gets_nothing_back(grade, body):
    result = grade(f"{SOLUTION}\ndef word_features(tokens):\n    {body}")
    assert lost(result) == {"word_features"} and not result.tasks[0].restored


def test_a_forgotten_return_is_a_slip(grade):
    assert grade(TYPICAL.replace("    return features\n", "    print(features)\n")).score == 93


def test_a_line_of_the_starter_is_never_the_slip(own_kit):
    edit(own_kit / "assignment/assignment.toml", 'parts = ["core"]', 'parts = ["logistic"]')
    source = (ROOT / "solution/logistic.py").read_text("utf-8")
    start = source.index("    z = np.asarray(z)")
    end = source.index("\n\n\n", start)
    with grading(own_kit) as grade:
        result = grade(f"{source[:start]}    return 1 / (1 + np.exp(-z)){source[end:]}")
    assert lost(result) == {"sigmoid"} and not result.slips


@pytest.mark.parametrize("delay", ["__import__('time').sleep(0.1)", "[0 for _ in range(400_000)]"])
def test_slow_code_is_repaired_alike(grade, delay):
    slow = SWAPPED.replace("self.binary = binary", f"self.binary = binary; {delay}")
    assert grade(slow).score == grade(SWAPPED).score == 93


def test_a_bug_in_a_helper_does_not_hide_one_in_its_caller(grade):
    source = SOLUTION.replace("    return matrix", "    return matrix.tocoo()").replace(
        "proba(matrix)", "proba(matrix[: len(documents)])"
    )
    worse = source.replace("len(feature_vocab)))", "len(feature_vocab)), dtype=int)")
    assert lost(grade(source)) == {"classifier"}
    assert grade(worse).score < grade(source).score


@pytest.mark.parametrize(
    ("old", "new", "mended"),
    [
        ("] += 1", "] =+ 1", "] += 1"),
        ("= len(vocab)", "= len(vocab) + len(name)", "] = len(vocab)"),
    ],
)
def test_an_edit_reads_as_a_person_would_write_it(grade, old, new, mended):
    assert grade(TYPICAL.replace(old, new)).slips[0].edit.endswith(mended)


SLIPS = [
    ("vocab[name] = len(vocab)", "vocab[name] = len(example)"),
    ("enumerate(examples)", "enumerate(examples, 1)"),
    ("self.alpha = alpha", "self.alfa = alpha"),
    ("self.vocab), labels)", "vocab), labels)"),
    ("zip(self.classes, row,", "zip(row, self.classes,"),
    ("in self.log_scores(documents)", "in self.log_score(documents)"),
    ("counts[column] for", "counts[name] for"),
]
# Where each body begins.
BODIES = ['return {"WORD_" + token', "vocab: dict[str, int] = {}", "matrix = lil_matrix("]
BODIES += ["return [max(scores", "# The training vocabulary", "table = {}"]


def pairs_of_faults(kit):
    """Each fault is a variant of the solution, and each pair can be had together."""
    faults = {w.id: w for w in read_catalogue(kit, "core").wrong if not w.skips_work}
    faults |= {new: Variant(edits=[(old, new)]) for old, new in SLIPS}
    for start in BODIES:
        indent = SOLUTION[: SOLUTION.index(start)].rpartition("\n")[2]
        faults[f"a stub before {start}"] = Variant(
            edits=[(start, f"return unwritten()\n{indent}{start}")],
            code="def unwritten(): raise NotImplementedError",
        )
    in_class = SOLUTION.index("class Naive")
    for names in combinations(faults, 2):
        one, other = map(faults.get, names)
        both = Variant(edits=[*one.edits, *other.edits], code=f"{one.code}\n{other.code}")
        if not any(SOLUTION.find(old) > in_class for old, _ in both.edits):
            continue  # two faults in plain functions seldom meet
        try:
            yield names, [source_of(v, "", kit, "core").decode() for v in (both, one, other)]
        except UsageError:  # both change the same text
            continue


@pytest.mark.parametrize("seed", range(2))
def test_mending_one_of_two_faults_never_lowers_the_total(grade, small_kit, seed):
    """For a longer search, set BAYESLAB_PAIRS."""
    pairs = list(pairs_of_faults(Kit.open(small_kit)))
    lowered = []
    for names, sources in Random(seed).sample(pairs, int(os.environ.get("BAYESLAB_PAIRS", 4))):
        both, *mended = map(grade, sources)
        # One fault can keep the other from ever running. The work then behaves as if it had one.
        is_masked = any(both.failed_checks == one.failed_checks for one in mended)
        if not is_masked and both.score > min(one.score for one in mended):
            lowered.append((names, both.score, [one.score for one in mended]))
    assert not lowered
