"""The commands for a whole class."""

from argparse import Namespace
from contextlib import AbstractContextManager
from pathlib import Path

from bayeslab.cli.common import Commands, add_command, add_grading_options, open_kit, say
from bayeslab.engine.errors import UsageError
from bayeslab.sandbox.workers import Workers, cores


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


def grade_class(options: Namespace) -> int:
    from bayeslab.classroom import run
    from bayeslab.classroom.cluster import Cluster

    kit, out, sandbox = open_kit(options), options.out, not options.no_sandbox
    if (options.column or options.overwrite) and not options.gradebook:
        raise UsageError("--column and --overwrite need --gradebook")
    request = run.Request(
        export=options.export,
        out=out,
        gradebook=options.gradebook,
        column=options.column,
        overwrite=options.overwrite,
        compare_with=options.compare_with or (),
        change_homework=options.change_homework,
    )

    def start(submissions: int) -> AbstractContextManager[run.Grader]:
        if options.scheduler:
            return Cluster(kit, options.scheduler, sandbox=sandbox)
        jobs = min(options.jobs or cores(), submissions)
        private = [options.export, out, *request.compare_with, *filter(None, [options.gradebook])]
        return Workers(kit, jobs, sandbox=sandbox, private=private)

    overview, graded_now, faults = run.grade_class(kit, request, start)
    say(f"{len(overview.rows)} students: {graded_now} graded now, the rest unchanged.")
    say(overview.as_text())
    say(f"Open {out / 'index.html'}")
    return 3 if faults else 0
