"""Which edits of a kit change which part's fingerprint."""

from functools import partial

import pytest

from bayeslab.engine.kit import Kit
from support import edit, write

CORE_CHECK = "grader/checks/hidden/core/test_word_features.py"
BPE_CHECK = "grader/checks/hidden/bpe/test_merge_pair.py"


def changed_parts(root, change):
    before = Kit.open(root, "core,bpe").fingerprints
    change()
    return {
        part for part, now in Kit.open(root, "core,bpe").fingerprints.items() if now != before[part]
    }


@pytest.mark.parametrize(
    ("name", "text", "parts"),
    [
        ("grader/checks/.DS_Store", "", set()),
        ("grader/checks/__pycache__/a.pyc", "", set()),
        ("grader/checks/hidden/test_cases.json", "[]", {"core", "bpe"}),
        ("grader/checks/probes/common.py", "X = 1", {"core", "bpe"}),
        ("datasets/stop.txt", "the", {"core", "bpe"}),
        (BPE_CHECK, "X = 1", {"bpe"}),
        (BPE_CHECK, "def (", {"bpe"}),
        ("solution/core.py", "X = 1", {"core"}),
        ("solution/scratch.py", "X = 1", set()),
    ],
)
def test_a_new_file(own_kit, name, text, parts):
    assert changed_parts(own_kit, lambda: write(own_kit, {name: text})) == parts


def test_another_parts_check_counts_once_it_is_imported(own_kit):
    edit(own_kit / CORE_CHECK, "\ndef test_", "\nimport hidden.bpe.test_merge_pair\ndef test_")
    assert changed_parts(own_kit, lambda: write(own_kit, {BPE_CHECK: "X = 1"})) == {"core", "bpe"}


def test_an_example_in_a_docstring_is_code(own_kit):
    path = own_kit / "solution/core.py"
    assert changed_parts(own_kit, lambda: edit(path, '"win"', '"lose"')) == {"core"}


@pytest.mark.parametrize("name", ["p-1.dist-info/RECORD", "by_hand/deep/module.py"])
def test_a_library_counts_when_it_is_installed_and_when_it_changes(own_kit, monkeypatch, name):
    monkeypatch.syspath_prepend(site := own_kit.parent / "site-packages")
    for text in ("one", "two"):
        assert changed_parts(own_kit, partial(write, site, {name: text})) == {"core", "bpe"}
    assert not changed_parts(own_kit, partial(write, site, {"by_hand/__pycache__/m.pyc": ""}))
