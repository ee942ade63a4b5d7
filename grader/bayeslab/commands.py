"""One function per command. Each imports only what it needs, and returns the exit status."""

import os
import sys
from argparse import Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from pathlib import Path

import msgspec

from bayeslab.errors import UsageError
from bayeslab.grading.pool import Graders, cores
from bayeslab.kit import PACKAGE, Kit, installed_root, is_release
from bayeslab.reports import terminal
from bayeslab.result import Result
from bayeslab.storage import file_name, numbered, write_atomically, write_if_changed
from bayeslab.submission.files import read_path, require_readable


def say(text: str) -> None:
    print(terminal.inert(text), flush=True)


def _kit(options: Namespace, default_parts: str | None = None) -> Kit:
    kit = Kit.open(options.kit, options.parts or default_parts)
    if is_release(kit.root):
        raise UsageError(f"{kit.root} is a student release, not a kit: it has no hidden checks")
    return kit


def grade(options: Namespace) -> int:
    kit = _kit(options)
    for path in options.paths:
        require_readable(path)
    if options.out and options.out.is_file():
        raise UsageError(f"{options.out} is a file, not a folder")
    jobs = min(options.jobs or cores(), len(options.paths))
    private = [*options.paths, *filter(None, [options.out])]
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    status, names = 0, Counter[str]()
    with Graders(kit, jobs, sandbox=not options.no_sandbox, private=private) as graders:
        threads = ThreadPoolExecutor(jobs)
        results = threads.map(lambda path: graders.grade(read_path(path)), options.paths)
        for number, full in enumerate(results):
            result = full if options.instructor else full.for_student()
            if options.json:
                sys.stdout.buffer.write(msgspec.json.encode(result) + b"\n")
            else:
                print("\n" * bool(number) + terminal.render(result, colour=colour))
            sys.stdout.flush()
            if options.out:
                _save(kit, result, options.out, numbered(file_name(result.submission), names))
            if options.gradescope:
                from bayeslab.reports.platforms import gradescope

                write_if_changed(
                    options.gradescope, msgspec.json.encode(gradescope(full.for_student()))
                )
            if full.fault:
                print(terminal.inert(f"bayeslab: {full.fault}"), file=sys.stderr)
                status = 3
            elif options.fail_under is not None and (full.score or 0) < options.fail_under:
                status = max(status, 1)
    return status


def _save(kit: Kit, result: Result, out: Path, name: str) -> None:
    from bayeslab.reports.pages import feedback

    write_if_changed(out / f"{name}.json", msgspec.json.encode(result))
    write_if_changed(out / f"{name}.html", feedback(result, kit).encode())


def grade_class(options: Namespace) -> int:
    from bayeslab.classroom.cluster import Cluster
    from bayeslab.classroom.run import ClassRun, Grader

    kit, out, sandbox = _kit(options), options.out, not options.no_sandbox
    if (options.column or options.overwrite) and not options.gradebook:
        raise UsageError("--column and --overwrite need --gradebook")

    def start(submissions: int) -> AbstractContextManager[Grader]:
        if options.scheduler:
            return Cluster(kit, options.scheduler, sandbox=sandbox)
        jobs = min(options.jobs or cores(), submissions)
        private = [options.export, out, *filter(None, [options.gradebook])]
        return Graders(kit, jobs, sandbox=sandbox, private=private)

    run = ClassRun(kit, options.export, out, options.gradebook, options.column)
    run.grade(start)
    overview = run.report(options.overwrite)
    say(f"{len(overview.rows)} students: {run.graded} graded now, the rest unchanged.")
    say(overview.as_text())
    say(f"Open {out / 'index.html'}")
    return 3 if run.faults else 0


def release(options: Namespace) -> int:
    from bayeslab.release import audit, bundle, private, student

    kit, target = _kit(options), options.target.replace("-", "_")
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
    from bayeslab.release.private import editable

    folder: Path = options.folder
    if folder.is_file() or (folder.exists() and any(p.name != ".git" for p in folder.iterdir())):
        raise UsageError(f"{folder} is not an empty folder")
    for name, data in editable(Kit.open(installed_root())).items():
        write_if_changed(folder / name, data)
    say(f"Wrote a kit to {folder}. It holds the solution: keep it private. Use it with --kit.")
    return 0


def corpus(options: Namespace) -> int:
    from bayeslab.corpora import OWN_CORPUS, pack
    from bayeslab.own_corpus import read_corpus

    path = _editable(options).root / "datasets" / OWN_CORPUS
    documents = read_corpus(options.source)
    write_atomically(path, pack(documents))
    counts = Counter(document.label for document in documents)
    say(f"Read {', '.join(f'{count} {label}' for label, count in counts.items())}.")
    say(f"{path} now stands in for the movie reviews: reword the handout's figures, and verify.")
    return 0


def _editable(options: Namespace) -> Kit:
    kit = _kit(options, "all")
    if kit.root == PACKAGE / "kit":
        raise UsageError(
            "the installed kit is not for editing: run `bayeslab init DIR`, and use --kit"
        )
    return kit


def verify(options: Namespace) -> int:
    from bayeslab.verify import verify_part

    kit = _kit(options)
    kits = [Kit.open(kit.root, part) for part in kit.parts]
    verified = [verify_part(one, options.jobs or cores(), say) for one in kits]
    return 0 if all(verified) else 1


def starter(options: Namespace) -> int:
    from bayeslab.release.starter import derived_files

    kit = _editable(options)
    for name, text in derived_files(kit).items():
        write_if_changed(kit.root / name, text.encode())
    say(f"{kit.root / 'starter'} is up to date.")
    return 0
