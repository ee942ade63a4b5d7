"""The command line: its arguments and exit statuses. The work is imported late, for speed."""

import argparse
import io
import os
import sys
from pathlib import Path

from bayeslab.errors import GraderError, UsageError

RELEASES = ("student", "gradescope", "github", "github-record", "classroom50", "gitlab")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bayeslab",
        description="A homework kit on Naive Bayes text classification, with its autograder.",
        epilog="Exit status: 0 done, whatever the score; 1 under --fail-under or a failed verify; "
        "2 wrong use; 3 the grader broke.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, text: str, *, kit: bool = True) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=text, description=text)
        if kit:
            sub.add_argument("--kit", type=Path, metavar="DIR", help="a kit made by `init`")
            sub.add_argument("--parts", help="comma-separated parts, or all")
        return sub

    def grading(sub: argparse.ArgumentParser) -> None:
        sub.add_argument("--jobs", type=_positive, metavar="N", help="default: all cores")
        sub.add_argument("--no-sandbox", action="store_true", help="run student code unconfined")

    sub = command("grade", "grade each PATH as one submission")
    sub.add_argument("paths", nargs="+", type=Path, metavar="PATH", help=".py, .ipynb, folder, zip")
    sub.add_argument("--json", action="store_true", help="print one result per line")
    sub.add_argument("--gradescope", type=Path, metavar="FILE", help="also write a results.json")
    sub.add_argument("--out", type=Path, metavar="DIR", help="also write results and pages here")
    sub.add_argument("--fail-under", type=float, metavar="N", help="exit 1 on a score below N")
    sub.add_argument("--instructor", action="store_true", help="show hidden inputs and flags")
    grading(sub)

    sub = command("grade-class", "grade an LMS download, or a folder with an entry per student")
    sub.add_argument("export", type=Path, metavar="EXPORT")
    sub.add_argument("--out", type=Path, metavar="DIR", required=True)
    sub.add_argument("--gradebook", type=Path, metavar="CSV", help="the LMS's export, to fill in")
    sub.add_argument("--column", metavar="NAME", help="the gradebook column, if there are several")
    sub.add_argument("--overwrite", action="store_true", help="replace grades that others entered")
    sub.add_argument("--scheduler", metavar="ADDRESS", help="grade on this Dask cluster")
    grading(sub)

    sub = command("release", "build what is handed out or uploaded")
    sub.add_argument("target", choices=RELEASES)
    sub.add_argument("--out", type=Path, metavar="PATH", required=True)

    sub = command("verify", "prove the checks on the solution, the starter and every variant")
    sub.add_argument("--jobs", type=_positive, metavar="N", help="default: all cores")

    command("starter", "derive starter/ again from the solution and the handout")

    sub = command("corpus", "use your own labelled texts in place of the movie reviews")
    sub.add_argument("source", type=Path, metavar="PATH", help="folder per label, table or lines")

    sub = command("init", "copy the kit out for editing, with a fresh hidden seed", kit=False)
    sub.add_argument("folder", type=Path, metavar="DIR")
    return parser


def main() -> int:
    options = _parser().parse_args()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # names in any script, on any terminal
    from bayeslab import commands
    from bayeslab.reports.terminal import inert

    try:
        status: int = getattr(commands, options.command.replace("-", "_"))(options)
        return status
    except UsageError as error:
        status, message = 2, str(error)
    except (FileExistsError, IsADirectoryError, NotADirectoryError) as error:
        in_the_way = "a folder" if isinstance(error, IsADirectoryError) else "a file"
        status, message = (
            2,
            f"cannot write {error.filename2 or error.filename}: {in_the_way} is in the way",
        )
    except BrokenPipeError:  # the reader has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 141
    except (GraderError, OSError) as error:
        status, message = 3, str(error)
    except KeyboardInterrupt:
        status, message = 130, "interrupted"
    except Exception:
        import traceback

        status, message = 3, f"the grader broke:\n{traceback.format_exc()}"
    print(inert(f"bayeslab: {message}"), file=sys.stderr)
    return status
