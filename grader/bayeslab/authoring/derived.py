"""The kit's starter/ folder, which follows from the solution, the chapters and the settings."""

import re
from collections.abc import Iterator

from bayeslab.authoring import figures
from bayeslab.authoring.bundle import Files
from bayeslab.authoring.starter import starter_files
from bayeslab.engine.kit import Kit
from bayeslab.own_files import OwnFiles


def derived_files(kit: Kit) -> Files:
    """By their names within starter/."""
    files = starter_files(kit)
    for part in kit.parts:
        if measured := figures.stored_text(kit, part):
            files[figures.stored_name(part)] = measured
    return {name: text.encode() for name, text in files.items()}


def write_derived(kit: Kit) -> None:
    """What was derived for a part that no longer exists is deleted."""
    own = OwnFiles(kit.root / "starter")
    parts = Kit.open(kit.root, "all").parts
    # The files of `core` are core.py, core.ipynb, and hidden ones such as .core-figures.
    gone = [
        name for name in own.ledger() if re.split(r"[.-]\w+$", name)[0].lstrip(".") not in parts
    ]
    advice = (
        "it was edited by hand, but is derived. Make that edit in solution/ or assignment/, "
        "then delete the file and run `bayeslab starter`"
    )
    own.write(derived_files(kit), advice, remove=gone)


def stale_files(kit: Kit) -> Iterator[str]:
    for name, data in derived_files(kit).items():
        path = kit.root / "starter" / name
        if not path.is_file() or path.read_bytes().replace(b"\r\n", b"\n") != data:
            yield f"starter/{name}"
