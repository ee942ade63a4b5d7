"""assignment.toml, and what the kit makes of it."""

import pytest

from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from support import ROOT, write

SETTINGS = (ROOT / "assignment/assignment.toml").read_text("utf-8")


def kit_with(folder, old="", new="", parts=None):
    assert old in SETTINGS
    write(folder, {"assignment/assignment.toml": SETTINGS.replace(old, new, 1)})
    return Kit.open(folder, parts)


def test_a_task_that_is_off_is_gone(tmp_path):
    kit = kit_with(tmp_path, "off = []", 'off = ["create_vocab", "classifier.hidden.any"]')
    assert "create_vocab" not in [*kit.tasks, *kit.parts["core"].tasks, *kit.names]
    assert kit.tasks["classifier"].builds_on == ["word_features", "features_to_ids"]
    assert kit.max_score == 85 and list(kit.off_tasks) == ["create_vocab"]


def test_a_day_alone_is_due_at_its_end(tmp_path):
    kit = kit_with(tmp_path, "# due = 2027-03-05T23:59:00", "due = 2027-03-05")
    assert kit.settings.course.due.isoformat() == "2027-03-05T23:59:59"


def test_a_part_goes_with_its_last_task(tmp_path):
    off = f"off = {list(Kit.open(ROOT).tasks)}"
    assert "core" not in kit_with(tmp_path, "off = []", off, "all").parts
    with pytest.raises(UsageError, match="no task of core is on"):
        Kit.open(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("off = []", 'off = ["create_vocabs"]', "`create_vocabs`"),
        ("off = []", 'off = ["create_vocab.test_ids"]', "TASK.hidden.NAME"),
        ("[limits]", "[late]\npercent_per_day = 10\n[limits]", "needs a deadline"),
        ("format = 2", "format = 1\nretired_key = 1", "bayeslab upgrade --kit"),
        ("format = 2", "", "bayeslab upgrade --kit"),
        ("format = 2", "format = 3", "a newer bayeslab"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, old, new, said):
    with pytest.raises(UsageError, match=said):
        kit_with(tmp_path, old, new)


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("# due =", "due =", True),
        ("Names attitudes.", "Says attitudes.", True),
        ("off = []", 'off = ["bigrams.hidden.any"]', False),
        ("points = 14", "points = 13", False),
    ],
)
def test_only_what_the_desk_cannot_apply_changes_the_checksum(tmp_path, old, new, same):
    before = kit_with(tmp_path, parts="features").checksum
    assert (kit_with(tmp_path, old, new, "features").checksum == before) == same
