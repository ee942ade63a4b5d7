"""Bringing a kit up to today's engine and, when asked, up to today's homework.

Each step can be run again, so an interrupted upgrade is finished by the same command. A file is
copied to upgrade/before/ before it is changed.
"""

from collections.abc import Callable
from pathlib import Path

from bayeslab.authoring import homework
from bayeslab.authoring.homework import SETTINGS
from bayeslab.authoring.merging.newer_homework import merge_homework, unsettled_clashes
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import UNFINISHED_MERGE, Kit
from bayeslab.engine.settings import read_settings, read_toml
from bayeslab.engine.storage import write_if_changed
from bayeslab.migrations import kit_1, kit_2


def upgrade(root: Path, say: Callable[[str], None], *, newer_homework: bool) -> list[str]:
    """Returns what is left for a person to do."""
    if not (root / SETTINGS).is_file():
        raise UsageError(f"{root} is not a kit: it has no {SETTINGS}")
    if read_toml(root / SETTINGS).get("format", 1) == 1:
        kit_1.migrate(root, say)
    kit_2.migrate(root, say)
    if newer_homework:
        merge_homework(root, say)
    elif (root / UNFINISHED_MERGE).exists():
        raise UsageError(f"{root} is half upgraded: run the command again with --homework")
    read_settings(root / SETTINGS)  # refuses a newer format
    write_if_changed(root / SETTINGS, homework.with_version((root / SETTINGS).read_bytes()))
    left = [*kit_1.unmigrated(root), *unsettled_clashes(root)]
    try:
        kit_1.derive_starter(Kit.open(root, "all"), say)
    except UsageError as error:
        left.append(f"The starter could not be derived: {error}")
    return left
