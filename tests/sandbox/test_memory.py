"""A regrade runs only what has changed, and gives the bytes of a fresh run."""

import re
import shutil
from random import Random

import msgspec
import pytest

from bayeslab.engine.checking import fingerprints
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.sandbox.workers import Workers
from support import CONFINED, CREATE_VOCAB, WORD_FEATURES, edit, notebook, write

RIGHT = f"from collections import defaultdict\n{WORD_FEATURES}\n{CREATE_VOCAB}\n"
CLASS = {
    "right": RIGHT,
    "slip": RIGHT.replace("] += 1", "] = 1"),
    "later slip": RIGHT.replace("= len(vocab)", "= len(vocab) + 1"),
    "no slip": RIGHT.replace("return vocab", "return dict(zip(sorted(vocab)[:2], range(9)))"),
    "keeps state": "vocab = {}\n" + RIGHT.replace("    vocab = {}\n", ""),
    "keeps state, and is loaded once": "vocab = dict(zip('', ''))\n"
    + RIGHT.replace("    vocab = {}\n", ""),
    "keeps state in a file": RIGHT.replace(
        "    vocab = {}",
        "    open('f', 'a').write('.'); open('f').read()[1]; vocab = {}",
    ),
    "fails on loading": "from math import lg\n" + RIGHT.replace("return vocab", "return lg"),
    "calls its broken helper": RIGHT.replace('"WORD_" + token', "token[::-1] * 2").replace(
        "return vocab", "return vocab if word_features(['a']) == {'WORD_a': 1} else {}"
    ),
    "refused once": RIGHT.replace(
        "    vocab = {}", "    vocab = examples == [{}] and open('/x', 'w') or {}"
    ),
}
SETTINGS = "assignment/assignment.toml"
PUBLIC = "grader/checks/public/core/test_create_vocab.py"
OFF = ["features_to_ids", "classifier", "worked_example", "binary_counts", "movie_reviews"]


def turn_off(root, *names):
    text = re.sub(r"(?m)^off *=.*\n", "", (root / SETTINGS).read_text("utf-8"))
    (root / SETTINGS).write_text(f"off = {[*OFF, *names]}\n{text}", "utf-8")


def add_check(root):
    with (root / PUBLIC).open("a") as file:
        name = f"test_{(root / PUBLIC).stat().st_size}"
        file.write(f"\n\ndef {name}(student):\n    student.agrees('create_vocab', [{{'q': 1}}])\n")


EDITS = {
    "points": lambda root: edit(root / SETTINGS, "points = 1", "points = 11"),
    "wording": lambda root: edit(root / PUBLIC, '    """', '    """Now: '),
    "a check off": lambda root: turn_off(root, "create_vocab.public.empty_example"),
    "the first check off": lambda root: turn_off(root, "create_vocab.public.numbering"),
    "a hidden check off": lambda root: turn_off(root, "create_vocab.hidden.generated"),
    "a task off": lambda root: turn_off(root, "word_features"),
    "all on again": turn_off,
    "a new check": add_check,
    "the solution": lambda root: edit(
        root / "solution/core.py", '"WORD_" + token:', '"WORD_" + token + "":'
    ),
}


@pytest.fixture
def root(own_kit):
    """Two small tasks, and no libraries to import."""
    turn_off(own_kit)
    edit(own_kit / SETTINGS, "import scipy.sparse,", "if False: import scipy.sparse,")
    edit(own_kit / SETTINGS, "for _ in range(8)", "for _ in range(0)")
    (own_kit / "grader/mistakes/core.toml").write_text("")
    return own_kit


def graded(root, memory, students=CLASS):
    with Workers(Kit.open(root), sandbox=CONFINED, memory=memory) as workers:
        work = (Submission(name, {f"{name}.py": code.encode()}) for name, code in students.items())
        return [msgspec.json.encode(workers.grade(submission)) for submission in work]


def remembered(memory):
    return {path.name: path.read_bytes() for path in memory.iterdir()}


def test_any_edits_and_reruns_give_the_bytes_of_a_fresh_run(root, tmp_path):
    graded(root, tmp_path / "memory")
    for name in Random(1).sample(sorted(EDITS), len(EDITS)):
        EDITS[name](root)
        assert graded(root, tmp_path / "memory") == graded(root, None), name


def test_what_has_not_changed_is_not_run(root, tmp_path):
    """Every run of student code leaves an entry, so a memory that is unchanged shows none."""
    memory = tmp_path / "memory"
    students = {name: CLASS[name] for name in ("right", "slip", "later slip", "no slip")}
    first = graded(root, memory, students)
    before = remembered(memory)
    for name in ("points", "wording", "a check off"):
        EDITS[name](root)
    assert graded(root, memory, students) != first and remembered(memory) == before
    graded(root, memory, {"a classmate with the same code": RIGHT})
    assert remembered(memory) == before
    add_check(root)
    graded(root, memory, students)
    assert remembered(memory) != before


def test_a_search_is_made_again_without_the_check_that_rejected_its_edits(root, tmp_path):
    """With its slip mended, this code still fails on a vocabulary of more than 9,999."""
    capped = CLASS["later slip"].replace("return vocab", "return dict([*vocab.items()][:9999])")
    memory, students = tmp_path / "memory", {"capped": capped}
    assert b"Look at" not in graded(root, memory, students)[0]
    turn_off(root, "create_vocab.hidden.large")
    (again,) = graded(root, memory, students)
    assert b"Look at" in again and [again] == graded(root, None, students)


def test_notebooks_with_the_same_code_share_a_run_and_keep_their_own_names(root, tmp_path):
    crashing = RIGHT.replace("return vocab", "return vocab[None]")
    with Workers(Kit.open(root), sandbox=CONFINED, memory=tmp_path / "memory") as workers:
        for name in ("ana", "ben"):
            saved = notebook(crashing, metadata={"saved by": name}).encode()
            result = msgspec.json.encode(workers.grade(Submission("", {f"{name}.ipynb": saved})))
    assert len(remembered(tmp_path / "memory")) == 1
    assert b"ben.ipynb, cell 1, line" in result and b"ana." not in result


@pytest.mark.parametrize("name", ["cases.json", "test_cases.json"])
def test_a_data_file_beside_the_checks_counts_and_litter_does_not(root, name):
    def hashes():
        return {Kit.open(root).fingerprint, fingerprints.of_kit(Kit.open(root))}

    before = hashes()
    write(root / "grader/checks", {".DS_Store": "", "__pycache__/a.pyc": "", ".pytest_cache/v": ""})
    assert hashes() == before
    write(root / "grader/checks/hidden", {name: "[]"})
    assert not hashes() & before


def test_a_damaged_memory_is_only_forgotten(root, tmp_path):
    first = graded(root, memory := tmp_path / "memory", {"right": RIGHT})
    shutil.copy(__file__, next(memory.iterdir()))
    assert graded(root, memory, {"right": RIGHT}) == first
