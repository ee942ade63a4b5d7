"""Copies of the whole kit, secrets included: for editing, and for grading out of sight."""

import re
import secrets
from importlib import metadata

from msgspec import toml
from msgspec.structs import replace

from bayeslab import __version__
from bayeslab.authoring.bundle import Files, from_templates, matching
from bayeslab.engine.kit import PACKAGE, Kit, installed_root

_KIT = "assignment/* solution/* starter/* datasets/* grader/checks/**/* grader/mistakes/*"
_SETTINGS = "assignment/assignment.toml"


def editable(kit: Kit) -> Files:
    files = matching(kit.root, _KIT.split())
    seed = b"seed = %d" % (10**14 + secrets.randbelow(9 * 10**14))
    version = b'\\g<0>\nversion = "%s"' % __version__.encode()
    files[_SETTINGS] = re.sub(rb"(?m)^format = \d+", version, files[_SETTINGS])
    files[_SETTINGS] = re.sub(rb"(?m)^seed *= *[-+\w]+", seed, files[_SETTINGS])
    return files


def gradescope(kit: Kit) -> Files:
    return _with_grader(kit) | from_templates("gradescope", kit)


def github_record(kit: Kit) -> Files:
    return _with_grader(kit) | from_templates("github-record", kit)


def _with_grader(kit: Kit) -> Files:
    """The kit and this package under kit/, laid out as in the repository."""
    files = matching(kit.root, _KIT.split())
    files[_SETTINGS] = toml.encode(replace(kit.settings, parts=list(kit.parts)))
    package = matching(PACKAGE, ["**/*"], "grader/bayeslab/")
    files |= {name: data for name, data in package.items() if "/bayeslab/kit/" not in name}
    files |= matching(installed_root(), ["constraints.txt"])
    needed = (line for line in metadata.requires("bayeslab") or [] if "extra ==" not in line)
    files["requirements.txt"] = "\n".join(["-c constraints.txt", *needed, ""]).encode()
    return {f"kit/{name}": data for name, data in files.items()}
