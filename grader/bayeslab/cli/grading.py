"""The command that grades single submissions."""

import os
import sys
from argparse import Namespace
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import msgspec

from bayeslab.cli.common import (
    Commands,
    add_command,
    add_grading_options,
    open_kit,
)
from bayeslab.engine.errors import UsageError
from bayeslab.engine.feedback import terminal
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import read_path, require_readable
from bayeslab.engine.result import Result
from bayeslab.engine.storage import file_name, numbered, write_if_changed
from bayeslab.engine.text import inert
from bayeslab.workers.pool import Workers, cores
lazy from bayeslab.reports.gradescope import gradescope
lazy from bayeslab.reports.pages import feedback


def add_commands(commands: Commands) -> None:
    sub = add_command(commands, "grade", grade, "grade each PATH as one submission")
    sub.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=".py, .ipynb, folder, zip")
    sub.add_argument("--json", action="store_true", help="print one result per line")
    sub.add_argument("--gradescope", type=Path, metavar="FILE", help="also write a results.json")
    sub.add_argument("--out", type=Path, metavar="DIR", help="also write results and pages here")
    sub.add_argument("--fail-under", type=float, metavar="N", help="exit 1 on a score below N")
    sub.add_argument("--instructor", action="store_true", help="show hidden inputs and flags")
    add_grading_options(sub)


def grade(options: Namespace) -> int:
    kit = open_kit(options)
    for path in options.paths:
        require_readable(path)
    if options.out and options.out.is_file():
        raise UsageError(f"{options.out} is a file, not a folder")
    if options.gradescope and len(options.paths) > 1:
        raise UsageError("--gradescope holds one result: put the submission's files in one folder")
    jobs = min(options.jobs or cores(), len(options.paths))
    private = [*options.paths, *filter(None, [options.out])]
    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    status, names = 0, Counter[str]()
    with Workers(kit, jobs, sandbox=not options.no_sandbox, private=private) as workers:
        threads = ThreadPoolExecutor(jobs)
        results = threads.map(lambda path: workers.grade(read_path(path)), options.paths)
        for number, full in enumerate(results):
            result = full if options.instructor else full.for_student()
            if options.json:
                sys.stdout.buffer.write(msgspec.json.encode(result) + b"\n")
            else:
                if number:
                    print()
                print(terminal.render(result, colour=colour))
            sys.stdout.flush()
            if options.out:
                _save(kit, result, options.out, numbered(file_name(result.submission), names))
            if options.gradescope:
                _save_for_gradescope(full.for_student(), options.gradescope)
            if full.fault:
                print(inert(f"bayeslab: {full.fault}"), file=sys.stderr)
                status = 3
            elif options.fail_under is not None and (full.score or 0) < options.fail_under:
                status = max(status, 1)
    return status


def _save(kit: Kit, result: Result, out: Path, name: str) -> None:
    write_if_changed(out / f"{name}.json", msgspec.json.encode(result))
    write_if_changed(out / f"{name}.html", feedback(result, kit).encode())


def _save_for_gradescope(result: Result, path: Path) -> None:
    write_if_changed(path, msgspec.json.encode(gradescope(result)))
