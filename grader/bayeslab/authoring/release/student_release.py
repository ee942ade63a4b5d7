"""All that a student gets, and the bundles that run the same public checks on a platform."""

import ast
import re
import tomllib
from importlib.util import find_spec
from pathlib import Path

import jinja2
from msgspec import toml
from msgspec.structs import replace

from bayeslab.authoring.corpus.own_corpus import OWN_CREDIT
from bayeslab.authoring.handout.audit import audit
from bayeslab.authoring.handout.chapter_text import course_line
from bayeslab.authoring.handout.markers import refuse_marks
from bayeslab.authoring.handout.page import handout
from bayeslab.authoring.handout.starter import notebook, starter_files
from bayeslab.authoring.homework import Files, matching
from bayeslab.authoring.python_names import parse
from bayeslab.authoring.release import requirements
from bayeslab.corpora import OWN_CORPUS, file_of
from bayeslab.engine.checking.answer_key import RELEASED_FOLDER
from bayeslab.engine.errors import UsageError
from bayeslab.engine.fingerprint import PACKAGE
from bayeslab.engine.kit import Kit
from bayeslab.engine.questions import without_answers
from bayeslab.engine.reading.entries import KIT_FOLDERS, KIT_MARKER, is_clutter
from bayeslab.engine.text import decode
from bayeslab.workers.pool import Workers

# What runs the public checks, on any system. The rest of the package stays with the instructor.
_MODULES = ["__init__", "checks", "experiments", "notebook/*", "plugin", "pytest_*", "engine/*"]
_MODULES += [f"engine/{step}/*" for step in ("reading", "running", "checking", "feedback")]
_CONFINING_MODULES = ["engine/sandbox/*", "workers/*"]
_TEMPLATES = Path(__file__).parent / "templates"
_MARKER = b"This folder came with the homework. Nothing in it is graded, so do not work here.\n"


def homework(kit: Kit) -> Files:
    files = without_answer_key(kit, with_plots=True)
    with Workers(kit) as workers:
        return files | answer_key(workers)


def without_answer_key(kit: Kit, *, with_plots: bool = False) -> Files:
    files = starter_files(kit)
    files["handout.html"] = handout(kit, with_plots=with_plots).encode()
    return _with_checks(kit, files | from_templates("student", kit), _MODULES)


def classroom50(kit: Kit) -> Files:
    """Anyone can download this bundle, so it holds no more than a student's release."""
    files = from_templates("student", kit) | from_templates("classroom50", kit)
    del files["README.md"], files[".gitignore"]
    files = _with_checks(kit, files, _MODULES + _CONFINING_MODULES)
    with Workers(kit) as workers:
        return files | answer_key(workers)


def answer_key(workers: Workers) -> Files:
    """What the solution and the known mistakes give on the public checks."""
    files = workers.public_key()
    return {f"checks/{RELEASED_FOLDER}/{name}": data for name, data in files.items()}


def _with_checks(kit: Kit, files: Files, modules: list[str]) -> Files:
    """Add the public checks with all that they need, and refuse if a secret is among it all."""
    checks = public_checks(kit)
    files = files | checks | data_files(kit) | {"checks/assignment.toml": _public_settings(kit)}
    for part in kit.parts:
        files[f"checks/untouched/{part}.json"] = notebook(kit, part).encode()
    audit(kit, {name: text for name, text in files.items() if not name.endswith(".gz")})
    code = b"".join(text for name, text in files.items() if name.endswith((".py", ".json")))
    _require_modules(code)
    mentioned = _package_files(["corpora"] if b"corpora" in code else [])
    engine_needs = files["requirements.txt"].decode().splitlines()
    files["requirements.txt"] = requirements.with_homework(engine_needs, kit, checks | mentioned)
    markers = {f"{folder}/{KIT_MARKER}": _MARKER for folder in KIT_FOLDERS}
    return files | mentioned | _package_files(modules) | markers


def _require_modules(code: bytes) -> None:
    for name in re.findall(
        r"(?:from bayeslab import |(?:from|import) bayeslab\.)([a-z]\w*)", decode(code)
    ):
        if not find_spec(f"bayeslab.{name}"):
            raise UsageError(
                f"the homework imports bayeslab.{name}, and there is no such module. "
                "If an older bayeslab made this kit, run `bayeslab upgrade`"
            )


def _package_files(modules: list[str]) -> Files:
    return matching(PACKAGE, [f"{name}.py" for name in modules], "bayeslab/")


def public_checks(kit: Kit) -> Files:
    if not (kit.checks / "conftest.py").is_file():
        raise UsageError(
            "grader/checks/conftest.py is missing, so a student's `pytest` could not run. "
            "Copy it from a kit made by `bayeslab init`"
        )
    patterns = ["probes/**/*", *(f"public/{part}/**/*" for part in kit.parts)]
    files = matching(kit.checks, patterns, "checks/") | matching(kit.checks, ["conftest.py"])
    for part in kit.settings.part.keys() - kit.parts.keys():
        files.pop(f"checks/probes/{part}.py", None)
    for part in kit.parts:
        for task in kit.settings.part[part].tasks:
            name = f"checks/public/{part}/test_{task}.py"
            if task in kit.off_tasks:
                files.pop(name, None)
            elif name in files:
                files[name] = _without_off_checks(kit, task, name, files[name])
    for name, data in files.items():
        if name.endswith(".py"):
            refuse_marks(f"grader/{name}, ", decode(data))
    return files


def _without_off_checks(kit: Kit, task: str, name: str, source: bytes) -> bytes:
    lines = source.splitlines(keepends=True)
    for node in reversed(parse(kit.root, f"grader/{name}").body):
        if not isinstance(node, ast.FunctionDef) or not node.name.startswith("test_"):
            continue
        if f"{task}.public.{node.name.removeprefix('test_')}" in kit.settings.off:
            first = (node.decorator_list[0] if node.decorator_list else node).lineno
            del lines[first - 1 : node.end_lineno]
    return b"".join(lines)


def data_files(kit: Kit) -> Files:
    folder = kit.root / "datasets"
    files: Files = {}
    for entry in (entry for part in kit.parts.values() for entry in part.corpora):
        packed = file_of(entry, folder)
        paths = [packed] if packed.is_file() else kit.plain_data(entry)
        if not paths:
            raise UsageError(f"`corpora` in assignment.toml names {entry}, which {folder} lacks")
        files |= {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    for name, data in files.items():
        if name.endswith((".py", ".ipynb", ".md")):
            refuse_marks(f"datasets/{name}, ", decode(data))
    if credits := _credits(kit, files):
        files["README.md"] = credits.encode()
    return {f"datasets/{name}": data for name, data in files.items() if not is_clutter(name)}


def _credits(kit: Kit, shipped: Files) -> str:
    """datasets/README.md, without the table's rows on corpora that stay behind."""
    folder = kit.root / "datasets"
    text = (folder / "README.md").read_text("utf-8-sig") if (folder / "README.md").exists() else ""
    for path in folder.glob("*.jsonl.gz"):
        if path.name not in shipped:
            text = re.sub(rf"(?m)^\| `{re.escape(path.name.split('.')[0])}` \|.*\n", "", text)
    if OWN_CORPUS in shipped and (folder / OWN_CREDIT).exists():
        about = tomllib.loads((folder / OWN_CREDIT).read_text("utf-8-sig"))
        text += f"\n`own` is the course's corpus, {about.get('name')}. {about.get('credit', '')}\n"
    return text


def _public_settings(kit: Kit) -> bytes:
    """Without the seed, the rubrics, the answers, and the parts and tasks that are off."""
    parts = {
        name: replace(
            part,
            warm_up="",
            tasks={
                task_id: replace(
                    without_answers(task), rubric="Marked by a person." if task.rubric else ""
                )
                for task_id, task in part.tasks.items()
            },
        )
        for name, part in kit.parts.items()
    }
    # One case of a parametrized check, "task.public.name[2]", cannot be cut out of its file.
    cases = [name for name in kit.settings.off if ".public." in name and name.endswith("]")]
    off = [name for name in cases if name.partition(".")[0] in kit.tasks]
    return toml.encode(replace(kit.settings, seed=0, parts=list(parts), part=parts, off=off))


def from_templates(target: str, kit: Kit) -> Files:
    """A file that ends in .jinja is rendered, and `dot.` in a path stands for a leading dot."""
    files = {}
    for name, data in matching(_TEMPLATES / target, ["**/*"]).items():
        data = data.replace(b"\r\n", b"\n")  # as a checkout on Windows may have them
        if name.endswith(".jinja"):
            template = jinja2.Template(data.decode(), trim_blocks=True, keep_trailing_newline=True)
            data = template.render(kit=kit, course=course_line(kit)).encode()
        files[name.removesuffix(".jinja").replace("dot.", ".")] = data
    return files
