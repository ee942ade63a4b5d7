"""Releases that hold the whole kit, secrets included, for grading out of the students' sight."""

from msgspec import toml
from msgspec.structs import replace

from bayeslab.authoring import requirements
from bayeslab.authoring.bundle import Files, matching
from bayeslab.authoring.homework import SETTINGS, read_homework
from bayeslab.engine.kit import PACKAGE, Kit, installed_root


def whole_kit(kit: Kit) -> Files:
    """The kit and this package under kit/, laid out as in the repository."""
    files = read_homework(kit.root) | matching(kit.root, ["starter/*"])
    files[SETTINGS] = toml.encode(replace(kit.settings, parts=list(kit.parts)))
    needed = ["-c constraints.txt", *requirements.own_requirements()]
    needed += map(requirements.installable_name, requirements.allowed(kit))
    files["requirements.txt"] = requirements.with_homework(needed, kit, files)
    package = matching(PACKAGE, ["**/*"], "grader/bayeslab/")
    # The homeworks that `init` and `upgrade` start from are no part of this kit.
    others = ("grader/bayeslab/kit/", "grader/bayeslab/authoring/homeworks/")
    files |= {name: data for name, data in package.items() if not name.startswith(others)}
    files |= matching(installed_root(), ["constraints.txt"])
    return {f"kit/{name}": data for name, data in files.items()}
