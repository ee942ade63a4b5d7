"""What goes into `Kit.fingerprints`: all that can change a verdict, and no points or wording."""

import ast
import hashlib
import json
import re
import sys
import sysconfig
from collections.abc import Iterable
from pathlib import Path

from bayeslab.engine.errors import UsageError
from bayeslab.engine.settings import read_toml
from bayeslab.engine.text import without_docstrings

PACKAGE = Path(__file__).resolve().parents[1]


def digest(*values: object) -> str:
    """A short hash of bytes, and of values whose `repr` says all there is to them."""
    total = hashlib.sha256()
    for value in values:
        data = value if isinstance(value, bytes) else ascii(value).encode()
        total.update(hashlib.sha256(data).digest())
    return total.hexdigest()[:32]


def contents(base: Path, paths: Iterable[Path]) -> dict[str, bytes]:
    """The files' bytes, by their names within `base`. Litter such as .DS_Store is left out."""
    found = {}
    for path in sorted(paths):
        parts = path.relative_to(base).parts
        if path.is_file() and not any(part.startswith((".", "__pycache__")) for part in parts):
            found["/".join(parts)] = path.read_bytes()
    return found


def of_files(files: dict[str, bytes]) -> str:
    return digest(*(each for item in sorted(files.items()) for each in item))


def of_grader() -> str:
    code = (path for path in PACKAGE.rglob("*.py") if PACKAGE / "kit" not in path.parents)
    return of_files(contents(PACKAGE, code))


def library_path() -> list[str]:
    """Where Python and its packages lie. Not PYTHONPATH, which may name a student's folder."""
    names = ("site-packages", "dist-packages", "lib-dynload")
    installed = (entry for entry in sys.path if Path(entry).name in names)
    return list(dict.fromkeys([sysconfig.get_path("stdlib"), *installed]))


def of_libraries() -> str:
    """Python's version, and what is installed.

    An installer lists a package's files, with their hashes, in a RECORD. A module that was copied
    into site-packages by hand has none, so its own code is read.
    """
    hashes = [sys.version]
    for folder in (Path(entry) for entry in library_path() if entry.endswith("-packages")):
        records = contents(folder, folder.glob("*.dist-info/RECORD"))
        listed = {top for record in records.values() for top in re.findall(rb"(?m)^[^/,]+", record)}
        others = [
            path for path in folder.glob("*") if bytes(path.relative_to(folder)) not in listed
        ]
        by_hand = [*others, *(module for path in others for module in path.rglob("*.py"))]
        hashes.append(of_files(records | contents(folder, by_hand)))
    return digest(hashes)


def of_checks(files: dict[str, bytes], part: str) -> str:
    """`files` is all of grader/checks. Another part's check file counts only if it is imported."""
    check_files = {
        name for name in files if re.fullmatch(r"(public|hidden)/\w+/test_\w+\.py", name)
    }
    left_out = {name for name in check_files if name.split("/")[1] != part}
    while True:
        text = b"".join(data for name, data in files.items() if name not in left_out)
        mentioned = {word.decode() for word in re.findall(rb"test_\w+", text)}
        if not (imported := {name for name in left_out if Path(name).stem in mentioned}):
            break
        left_out -= imported
    counted = {name: data for name, data in files.items() if name not in left_out}
    return of_files(counted | {name: of_code(files[name]) for name in check_files - left_out})


def of_code(source: bytes, model_answers: Iterable[str] = ()) -> bytes:
    """Without comments, weights, model answers, and the prose of docstrings. Examples are code."""
    import doctest  # late: every command imports this file, and doctest is slow to import

    try:
        tree = ast.parse(source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                text = ast.get_docstring(node)
                examples = doctest.DocTestParser().get_examples(text or "")
                code = repr([(example.source, example.want) for example in examples])
                node.body[: text is not None] = [ast.Expr(ast.Constant(code))]
            if isinstance(node, ast.FunctionDef):
                node.decorator_list = [d for d in node.decorator_list if not _is_weight(d)]
        kept = (node for node in tree.body if _assigned_name(node) not in model_answers)
        return digest(*map(ast.dump, kept)).encode()
    except (SyntaxError, ValueError):  # grading will say what is wrong with it
        return source


def of_catalogue(path: Path) -> str:
    """Without what a student is told of each wrong variant."""
    try:
        catalogue = read_toml(path)
        for wrong in catalogue.get("wrong", []):
            wrong |= {key: type(wrong[key]) for key in ("title", "lesson", "reread")}
        return digest(catalogue)
    except (OSError, UsageError, TypeError, KeyError):  # grading then knows no mistakes
        return ""


def of_starter(notebook: Path) -> str:
    """The code that students were given, by which their own is told apart. A text cell counts if
    it shows a definition, since one that a student had typed there would be graded.
    """
    cells = json.loads(notebook.read_bytes())["cells"] if notebook.is_file() else []
    texts = ((cell["cell_type"], "".join(cell["source"])) for cell in cells)
    code = (
        t for kind, t in texts if kind == "code" or re.search(r"(?m)^\s*(def|class) \w+\b *[(:]", t)
    )
    return digest(*map(without_docstrings, code))


def _is_weight(decorator: ast.expr) -> bool:
    return ast.unparse(decorator).startswith("pytest.mark.weight(")


def _assigned_name(node: ast.stmt) -> str:
    match node:
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return name
    return ""
