"""What earlier runs of `verify` found, kept in the user's cache folder so as not to repeat them."""

import shutil
from contextlib import suppress
from pathlib import Path

import msgspec

from bayeslab.engine.checking import fingerprints
from bayeslab.engine.checking.answer_key import cache_folder
from bayeslab.engine.hashing import digest
from bayeslab.engine.kit import Kit
from bayeslab.engine.storage import write_if_changed


class Outcome(msgspec.Struct):
    problems: list[str]
    has_full_marks: bool = False
    has_timeout: bool = False


def read_proofs(kit: Kit) -> dict[str, Outcome]:
    """By the key of each trial."""
    try:
        return msgspec.json.decode((_folder(kit) / "proofs").read_bytes(), type=dict[str, Outcome])
    except (OSError, msgspec.DecodeError):
        return {}


def write_proofs(kit: Kit, outcomes: dict[str, Outcome]) -> None:
    """A problem is looked for again next time. So is a timeout, which the machine may cause."""
    if any(outcome.problems and outcome.has_timeout for outcome in outcomes.values()):
        shutil.rmtree(runs_folder(kit), ignore_errors=True)
    proofs = {key: outcome for key, outcome in outcomes.items() if not outcome.problems}
    with suppress(OSError):  # the next run then proves them again
        write_if_changed(_folder(kit) / "proofs", msgspec.json.encode(proofs))


def runs_folder(kit: Kit) -> Path:
    """For what each variant did in each check, so that an edited check is the only one to run."""
    current = _folder(kit) / f"runs-{fingerprints.of_kit(kit)}"
    for outdated in set(_folder(kit).glob("runs-*")) - {current}:
        shutil.rmtree(outdated, ignore_errors=True)
    return current


def _folder(kit: Kit) -> Path:
    folder = cache_folder() / f"verify-{digest(kit.root, *kit.parts)}"
    with suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(exist_ok=True)
    return folder
