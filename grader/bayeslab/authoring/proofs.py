"""The trials that have gone as they must, remembered so that `verify` does not repeat them."""

from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs

from bayeslab.authoring.trials import digest
from bayeslab.engine.kit import Kit
from bayeslab.engine.storage import write_if_changed


class Outcome(msgspec.Struct):
    problems: list[str] = []
    passed: list[str] = []  # the ids of checks
    failed: list[str] = []


def read_proofs(kit: Kit) -> dict[str, Outcome]:
    try:
        return msgspec.json.decode(_path(kit).read_bytes(), type=dict[str, Outcome])
    except (OSError, msgspec.DecodeError):
        return {}


def write_proofs(kit: Kit, outcomes: dict[str, Outcome]) -> None:
    """A problem is not kept: it is looked for again, in case the machine caused it."""
    proofs = {key: outcome for key, outcome in outcomes.items() if not outcome.problems}
    with suppress(OSError):  # the next run then proves them again
        _path(kit).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_if_changed(_path(kit), msgspec.json.encode(proofs))


def _path(kit: Kit) -> Path:
    return platformdirs.user_cache_path("bayeslab") / f"{digest(kit.root, *kit.parts)}.proofs"
