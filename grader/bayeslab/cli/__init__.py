"""The command line: its commands, and the exit status for each way in which one can end."""

import argparse
import io
import os
import sys
lazy import traceback

from bayeslab import __version__
from bayeslab.cli import authoring, classroom, grading
from bayeslab.engine.errors import GraderError, UsageError
from bayeslab.engine.text import inert


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bayeslab",
        description="A homework kit on Naive Bayes text classification, with its autograder.",
        epilog="Exit status: 0 done, whatever the score; 1 under --fail-under or a failed verify; "
        "2 wrong use; 3 the grader broke.",
    )
    parser.add_argument("--version", action="version", version=f"bayeslab {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for module in (grading, classroom, authoring):
        module.add_commands(commands)
    return parser


def main() -> int:
    options = _parser().parse_args()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # names in any script, on any terminal
    try:
        status: int = options.run(options)
        return status
    except UsageError as error:
        status, message = 2, str(error)
    except (FileExistsError, IsADirectoryError, NotADirectoryError) as error:
        in_the_way = "a folder" if isinstance(error, IsADirectoryError) else "a file"
        path = error.filename2 or error.filename
        status, message = 2, f"cannot write {path}: {in_the_way} is in the way"
    except BrokenPipeError:  # the reader has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 141
    except (GraderError, OSError) as error:
        status, message = 3, str(error)
    except KeyboardInterrupt:
        status, message = 130, "interrupted"
    except Exception:
        status, message = 3, f"the grader broke:\n{traceback.format_exc()}"
    print(inert(f"bayeslab: {message}"), file=sys.stderr)
    return status
