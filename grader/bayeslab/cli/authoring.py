"""The commands that make, edit, prove and release a kit."""

from argparse import Namespace
from collections import Counter
from pathlib import Path

from bayeslab.cli.common import (
    Commands,
    add_command,
    add_jobs_option,
    add_kit_options,
    open_kit,
    say,
)
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import PACKAGE, Kit, installed_root
from bayeslab.engine.storage import write_atomically, write_if_changed
from bayeslab.sandbox.workers import cores

RELEASES = ("student", "gradescope", "github", "github-record", "classroom50", "gitlab")


def add_commands(commands: Commands) -> None:
    sub = add_command(commands, "release", release, "build what is handed out or uploaded")
    sub.add_argument("target", choices=RELEASES)
    sub.add_argument("--out", type=Path, metavar="PATH", required=True)
    add_kit_options(sub)

    text = "prove the checks on the solution, the starter and every variant"
    sub = add_command(commands, "verify", verify, text)
    add_kit_options(sub)
    add_jobs_option(sub)

    text = "derive starter/ again from the solution and the handout"
    add_kit_options(add_command(commands, "starter", starter, text))

    text = "use your own labelled texts in place of the movie reviews"
    sub = add_command(commands, "corpus", corpus, text)
    sub.add_argument("source", type=Path, metavar="PATH", help="folder per label, table or lines")
    add_kit_options(sub)

    text = "copy the kit out for editing, with a fresh hidden seed"
    add_command(commands, "init", init, text).add_argument("folder", type=Path, metavar="DIR")


def release(options: Namespace) -> int:
    from bayeslab.authoring import audit, bundle, private, student

    kit, target = open_kit(options), options.target.replace("-", "_")
    out: Path = options.out.resolve()
    if hasattr(private, target):
        audit.require_private(out)
        files = getattr(private, target)(kit)
    else:
        files = getattr(student, target)(kit)
        audit.audit_folder(kit, out, files)
    if out.suffix.lower() == ".zip":
        archive = out
    elif target == "gradescope":
        archive = out / "autograder.zip"
    else:
        bundle.write_folder(files, out)
        say(f"Wrote {out}")
        if target != "student":
            return 0
        archive = out.with_name(f"{out.name}.zip")
    bundle.write_zip(files, archive)
    say(f"Wrote {archive}")
    return 0


def init(options: Namespace) -> int:
    from bayeslab.authoring.private import editable

    folder: Path = options.folder
    if folder.is_file() or (folder.exists() and any(p.name != ".git" for p in folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder")
    for name, data in editable(Kit.open(installed_root())).items():
        write_if_changed(folder / name, data)
    say(f"Wrote a kit to {folder}. It holds the solution: keep it private. Use it with --kit.")
    return 0


def corpus(options: Namespace) -> int:
    from bayeslab.authoring.own_corpus import read_corpus
    from bayeslab.corpora import OWN_CORPUS, pack

    path = _editable(options).root / "datasets" / OWN_CORPUS
    documents = read_corpus(options.source)
    write_atomically(path, pack(documents))
    counts = Counter(document.label for document in documents)
    say(f"Read {', '.join(f'{count} {label}' for label, count in counts.items())}.")
    say(f"{path} now stands in for the movie reviews: reword the handout's figures, and verify.")
    return 0


def _editable(options: Namespace) -> Kit:
    kit = open_kit(options, "all")
    if kit.root == PACKAGE / "kit":
        raise UsageError(
            "the installed kit is not for editing: run `bayeslab init DIR`, and use --kit"
        )
    return kit


def verify(options: Namespace) -> int:
    from bayeslab.authoring.verify import verify_part

    kit = open_kit(options)
    kits = [Kit.open(kit.root, part) for part in kit.parts]
    verified = [verify_part(one, options.jobs or cores(), say) for one in kits]
    return 0 if all(verified) else 1


def starter(options: Namespace) -> int:
    from bayeslab.authoring.starter import derived_files

    kit = _editable(options)
    for name, text in derived_files(kit).items():
        write_if_changed(kit.root / name, text.encode())
    say(f"{kit.root / 'starter'} is up to date.")
    return 0
