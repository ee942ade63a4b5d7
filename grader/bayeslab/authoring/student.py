"""All that a student gets, and the bundles that run the same public checks on a platform."""

from msgspec import toml
from msgspec.structs import replace

from bayeslab.authoring.audit import audit
from bayeslab.authoring.bundle import Files, from_templates, matching
from bayeslab.authoring.handout import handout
from bayeslab.authoring.starter import notebook, starter_files
from bayeslab.corpora import file_of
from bayeslab.engine.checking.answer_key import RELEASED_FILE
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import PACKAGE, Kit
from bayeslab.engine.reading.files import KIT_FOLDERS, KIT_MARKER
from bayeslab.sandbox.workers import Workers

# What runs the public checks, on any system. The rest of the package stays with the instructor.
_MODULES = "__init__ checks corpora federalist notebook plugin pytest_run engine/**/* fairness/*"
_CONFINING_MODULES = "sandbox/*"
_MARKER = b"This folder came with the homework. Nothing in it is graded, so do not work here.\n"


def student(kit: Kit) -> Files:
    files = {name: text.encode() for name, text in starter_files(kit).items()}
    files["handout.html"] = handout(kit).encode()
    return _audited(kit, files | from_templates("student", kit), _MODULES)


def github(kit: Kit) -> Files:
    return student(kit) | from_templates("github", kit)


def gitlab(kit: Kit) -> Files:
    return student(kit) | from_templates("gitlab", kit)


def classroom50(kit: Kit) -> Files:
    """Anyone can download this bundle, so it holds no more than a student's release."""
    files = from_templates("student", kit) | from_templates("classroom50", kit)
    del files["README.md"], files[".gitignore"]
    return _audited(kit, files, f"{_MODULES} {_CONFINING_MODULES}")


def _audited(kit: Kit, files: Files, modules: str) -> Files:
    """Add the public checks and their data, and refuse if a secret is among it all."""
    patterns = ["probes/*.py", *(f"public/{part}/*.py" for part in kit.parts)]
    off = {f"checks/probes/{part}.py" for part in kit.settings.part.keys() - kit.parts.keys()}
    checks = matching(kit.checks, patterns, "checks/")
    files |= {name: data for name, data in checks.items() if name not in off}
    files["checks/assignment.toml"] = _public_settings(kit)
    for part in kit.parts:
        files[f"checks/untouched/{part}.json"] = notebook(kit, part).encode()
    files |= matching(kit.root, ["datasets/README.md"]) | matching(kit.checks, ["conftest.py"])
    audit(kit, files)
    for name in (name for part in kit.parts.values() for name in part.corpora):
        path = file_of(name, kit.root / "datasets")
        if not path.is_file():
            raise UsageError(f"`corpora` in assignment.toml names {name}, but there is no {path}")
        files[f"datasets/{path.name}"] = path.read_bytes()
    with Workers(kit) as graders:
        files[f"checks/{RELEASED_FILE}"] = graders.public_key()
    files |= matching(PACKAGE, [f"{module}.py" for module in modules.split()], "bayeslab/")
    return files | {f"{folder}/{KIT_MARKER}": _MARKER for folder in KIT_FOLDERS}


def _public_settings(kit: Kit) -> bytes:
    """Without the seed, the rubrics and the parts that are off."""
    parts = {
        name: replace(
            part,
            warm_up="",
            tasks={
                task_id: replace(task, rubric=task.rubric and "Marked by a person.")
                for task_id, task in part.tasks.items()
            },
        )
        for name, part in kit.parts.items()
    }
    return toml.encode(replace(kit.settings, seed=0, parts=list(parts), part=parts))
