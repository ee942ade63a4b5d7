"""Refusing to hand out an answer, a hidden check, a variant's code or the hidden seed."""

import ast
import html
import re
from collections.abc import Iterator
from pathlib import Path

from bayeslab.authoring.bundle import Files
from bayeslab.authoring.python_names import parse
from bayeslab.authoring.stubs import answer_lines, telling_lines
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit, is_release
from bayeslab.engine.reading.entries import is_clutter
from bayeslab.engine.reading.files import MAX_FILES, MAX_MEGABYTES, read_path
from bayeslab.engine.text import decode
from bayeslab.fairness.catalogue import read_catalogue


def audit(kit: Kit, files: Files) -> None:
    secrets = list(_secrets(kit))
    for name, data in files.items():
        text = html.unescape(data.decode(errors="replace")).replace('\\"', '"')
        for what, lines in secrets:
            if lines and all(line in text for line in lines):
                raise UsageError(f"{name} would give away {what}: {max(lines, key=len)}")


def audit_folder(kit: Kit, folder: Path, replaced: Files) -> None:
    """What lies there already would go out with the release, such as another target's zip."""
    names = ((path, path.relative_to(folder).as_posix()) for path in folder.rglob("*"))
    others = (path for path, name in names if name not in replaced and not is_clutter(name))
    there: Files = {}
    for number, path in enumerate(filter(Path.is_file, others)):
        if number == MAX_FILES or path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise UsageError(f"{path} is too much to search for answers: use another --out")
        there[str(path)] = b"\n".join(read_path(path.resolve()).files.values())  # zips unpacked
    if there:  # working out the secrets again takes time
        audit(kit, there)


def require_private(out: Path) -> None:
    if folder := next(filter(is_release, [out, *out.parents]), None):
        raise UsageError(
            f"{folder} is for students, and this holds the solution: use another --out"
        )


def _secrets(kit: Kit) -> Iterator[tuple[str, set[str]]]:
    """Each secret, with the lines that together make it."""
    if kit.settings.seed > 99_999:  # a shorter number could stand anywhere by chance
        yield "the hidden seed", {str(kit.settings.seed)}
    for part in kit.parts:
        for line in answer_lines(kit, part):
            yield f"an answer in solution/{part}.py", {line}
        catalogue = read_catalogue(kit, part)
        for variant in [*catalogue.wrong, *catalogue.right]:
            for edit in [variant, *getattr(variant, "also", [])]:
                lines = {line.strip() for line in edit.code.splitlines()}
                if any(not re.match(r"import |from |$", line) for line in lines):
                    yield f"the variant {variant.id}", lines
    for task in kit.tasks:
        path = kit.check_file(task, hidden=True)
        source = decode(path.read_bytes()) if path.exists() else ""
        for node in parse(kit.root, path.relative_to(kit.root).as_posix()).body if source else []:
            if isinstance(node, ast.FunctionDef) and node.name.startswith("test_"):
                yield f"the hidden check {node.name} of {task}", telling_lines(node, source)
