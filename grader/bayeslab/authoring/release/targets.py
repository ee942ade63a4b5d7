"""Building the release for a target, and writing it where it harms and gives away nothing."""

import io
import zipfile
from pathlib import Path

from msgspec import toml
from msgspec.structs import replace

from bayeslab.authoring.handout.audit import audit
from bayeslab.authoring.homework import SETTINGS, Files, matching, read_homework
from bayeslab.authoring.release import requirements, student_release
from bayeslab.authoring.release.student_release import from_templates
from bayeslab.engine.errors import UsageError
from bayeslab.engine.fingerprint import PACKAGE
from bayeslab.engine.kit import Kit, installed_root, is_release
from bayeslab.engine.reading.entries import is_clutter
from bayeslab.engine.reading.files import MAX_FILES, MAX_MEGABYTES, read_path
from bayeslab.own_files import OwnFiles

_ADVICE = "bayeslab did not write it, or it has been changed since. Move it, or use another --out"


def release(kit: Kit, target: str, out: Path) -> list[Path]:
    """Returns the folder and the zip that it wrote."""
    if target in ("gradescope", "github-record"):
        _require_private(out)
        files = whole_kit(kit) | from_templates(target, kit)
    else:
        files = _public_files(kit, target)
        _audit_folder(kit, out, files)
    if out.suffix.lower() == ".zip":
        folder, archive = None, out
    elif target == "gradescope":
        folder, archive = None, out / "autograder.zip"
    elif target == "student":
        folder, archive = out, out.with_name(f"{out.name}.zip")
    else:
        folder, archive = out, None
    write(files, folder, archive)
    return [path for path in (folder, archive) if path]


def _public_files(kit: Kit, target: str) -> Files:
    if target == "classroom50":
        return student_release.classroom50(kit)
    if target == "student":
        return student_release.homework(kit)
    return student_release.homework(kit) | from_templates(target, kit)


def _require_private(out: Path) -> None:
    for folder in [out, *out.parents]:
        if is_release(folder):
            raise UsageError(
                f"{folder} is for students, and this holds the solution: use another --out"
            )


def _audit_folder(kit: Kit, folder: Path, replaced: Files) -> None:
    """What lies there already would go out with the release, such as another target's zip."""
    others: Files = {}
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        if name in replaced or is_clutter(name) or not path.is_file():
            continue
        if len(others) == MAX_FILES or path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise UsageError(f"{path} is too much to search for answers: use another --out")
        others[str(path)] = b"\n".join(read_path(path.resolve()).files.values())  # zips unpacked
    if others:
        audit(kit, others)


def write(files: Files, folder: Path | None, archive: Path | None) -> None:
    """Replace an earlier release, but never a file that a person made or changed."""
    if folder:
        OwnFiles(folder).check(files, _ADVICE)  # so that a refusal leaves the zip as it was too
    if archive:
        OwnFiles(archive.parent).write({archive.name: _zipped(files)}, _ADVICE)
    if folder:
        own = OwnFiles(folder)
        own.write(files, _ADVICE, remove=own.ledger())


def _zipped(files: Files) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in sorted(files.items()):
            member = zipfile.ZipInfo(name)
            mode = 0o100755 if data.startswith(b"#!") else 0o100644
            member.external_attr = mode << 16
            level = 0 if name.endswith(".gz") else 6
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, level)
    return packed.getvalue()


def whole_kit(kit: Kit) -> Files:
    """The kit and this package under kit/, laid out as in the repository."""
    files = read_homework(kit.root) | matching(kit.root, ["starter/*"])
    files[SETTINGS] = toml.encode(replace(kit.settings, parts=list(kit.parts)))
    needed = ["-c constraints.txt", *requirements.own_requirements()]
    needed += map(requirements.installable_name, requirements.allowed(kit))
    files["requirements.txt"] = requirements.with_homework(needed, kit, files)
    package = matching(PACKAGE, ["**/*"], "grader/bayeslab/")
    # The homeworks that `init` and `upgrade` start from are no part of this kit.
    others = (
        "grader/bayeslab/kit/",
        "grader/bayeslab/authoring/homeworks/",
        "grader/bayeslab/migrations/kit-1.tar.xz",
    )
    files |= {name: data for name, data in package.items() if not name.startswith(others)}
    files |= matching(installed_root(), ["constraints.txt"])
    return {f"kit/{name}": data for name, data in files.items()}
