"""The commands for a whole class."""

from argparse import Namespace
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bayeslab.classroom import STAFF_ONLY
from bayeslab.cli.common import Commands, add_command, add_grading_options, open_kit, say
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.sandbox.workers import Workers, cores

if TYPE_CHECKING:
    from bayeslab.classroom.run import Grader


def add_commands(commands: Commands) -> None:
    text = "grade an LMS download, or a folder with an entry per student"
    sub = add_command(commands, "grade-class", grade_class, text)
    sub.add_argument("export", type=Path, metavar="EXPORT")
    sub.add_argument("--out", type=Path, metavar="DIR", required=True)
    sub.add_argument("--gradebook", type=Path, metavar="FILE", help="the LMS's export, to fill in")
    sub.add_argument("--column", metavar="NAME", help="the gradebook column, if there are several")
    sub.add_argument("--overwrite", action="store_true", help="replace grades that others entered")
    text = "an earlier term's graded folder, in which to look for similar work too"
    sub.add_argument("--compare-with", type=Path, metavar="DIR", action="append", help=text)
    text = "regrade DIR although it holds other parts, or another kit's homework"
    sub.add_argument("--change-homework", action="store_true", help=text)
    sub.add_argument("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")
    add_grading_options(sub)

    text = "open the marking desk on a folder that grade-class wrote"
    sub = add_command(commands, "review", review, text)
    sub.add_argument("folder", type=Path, metavar="DIR")
    text = "the kit, if it is no longer where it was when the class was graded"
    sub.add_argument("--kit", type=Path, metavar="DIR", help=text)
    sub.add_argument("--host", default="127.0.0.1", help="default: this computer only")
    sub.add_argument("--port", type=int, default=0, metavar="N", help="default: any that is free")
    sub.add_argument("--no-browser", action="store_true", help="only print the address")


def grade_class(options: Namespace) -> int:
    kit, out = open_kit(options), options.out
    if (options.column or options.overwrite) and not options.gradebook:
        raise UsageError("--column and --overwrite need --gradebook")
    with ExitStack() as running:
        start = partial(_start_grader, kit, options, running)
        started = None
        if not out.exists() and not options.scheduler:
            # A first run surely grades, so the workers can start up while the download is read.
            out.mkdir(parents=True)  # the sandbox hides only what is there when it starts
            running.callback(_remove_if_empty, out)
            started = start(options.jobs or cores())

        from bayeslab.classroom import run

        request = run.Request(
            export=options.export,
            out=out,
            gradebook=options.gradebook,
            column=options.column,
            overwrite=options.overwrite,
            compare_with=options.compare_with or (),
            change_homework=options.change_homework,
        )
        overview, graded_now, faults = run.grade_class(kit, request, lambda n: started or start(n))
    say(f"{len(overview.rows)} students: {graded_now} graded now, the rest unchanged.")
    say(overview.as_text())
    say(f"Open {out / 'index.html'}, or mark in the browser: bayeslab review {out}")
    return 3 if faults else 0


def _start_grader(kit: Kit, options: Namespace, running: ExitStack, submissions: int) -> "Grader":
    sandbox = not options.no_sandbox
    if options.scheduler:
        from bayeslab.classroom.cluster import Cluster

        return running.enter_context(Cluster(kit, options.scheduler, sandbox=sandbox))
    jobs = min(options.jobs or cores(), submissions)
    given = [options.export, options.out, options.gradebook, *(options.compare_with or ())]
    private = [path for path in given if path]
    memory = options.out / STAFF_ONLY / "runs"
    workers = Workers(kit, jobs, sandbox=sandbox, private=private, memory=memory)
    return running.enter_context(workers)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def review(options: Namespace) -> int:
    from bayeslab.desk.server import serve
    from bayeslab.desk.workspace import Workspace

    workspace = Workspace(options.folder, options.kit)
    serve(workspace, options.host, options.port, open_browser=not options.no_browser, say=say)
    return 0
