"""The commands for a whole class."""

import statistics
from argparse import Namespace
from contextlib import ExitStack, suppress
from pathlib import Path

from bayeslab.cli.common import Commands, add_command, add_grading_options, open_kit, say
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.kit import Kit
from bayeslab.workers.pool import Workers, cores
lazy from bayeslab.classroom import run
lazy from bayeslab.classroom.folder import GradedFolder
lazy from bayeslab.desk.server import serve
lazy from bayeslab.desk.workspace import Workspace
lazy from bayeslab.migrations import graded_folder
lazy from bayeslab.workers.cluster import Cluster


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
        if not out.exists():
            out.mkdir(parents=True)  # the sandbox hides only what is there when it starts
            running.callback(_remove_if_empty, out)
        pool = _pool(kit, options)
        running.enter_context(pool)  # the workers start up while the download is read

        request = run.Request(
            export=options.export,
            out=out,
            gradebook=options.gradebook,
            column=options.column,
            overwrite=options.overwrite,
            compare_with=options.compare_with or (),
            change_homework=options.change_homework,
        )
        if kept := graded_folder.for_grading(kit, request):
            say(kept)
        overview, graded_now, faults = run.grade_class(kit, request, pool)
    say(f"{len(overview.rows)} students: {graded_now} graded now, the rest unchanged.")
    say(overview.as_text())
    say(f"Open {out / 'index.html'}, or mark in the browser: bayeslab review {out}")
    if faults:  # usually they are all one, such as a check file that does not parse
        raise GraderError(statistics.mode(faults))
    return 0


def _pool(kit: Kit, options: Namespace) -> Workers | Cluster:
    sandbox = not options.no_sandbox
    if options.scheduler:
        return Cluster(kit, options.scheduler, sandbox=sandbox)
    given = [options.export, options.out, options.gradebook, *(options.compare_with or ())]
    private = [path for path in given if path]
    return Workers(kit, options.jobs or cores(), sandbox=sandbox, private=private)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def review(options: Namespace) -> int:
    graded_folder.for_the_desk(GradedFolder(options.folder))
    workspace = Workspace(options.folder, options.kit)
    serve(workspace, options.host, options.port, open_browser=not options.no_browser, say=say)
    return 0
