"""What all commands share: their usual options, the kit, and printing."""

import argparse
from collections.abc import Callable
from pathlib import Path

from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.engine.text import inert

type Commands = argparse._SubParsersAction[argparse.ArgumentParser]
Command = Callable[[argparse.Namespace], int]  # returns the exit status


def add_command(commands: Commands, name: str, run: Command, text: str) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=text, description=text)
    parser.set_defaults(run=run)
    return parser


def add_kit_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kit", type=Path, metavar="DIR", help="a kit made by `init`")
    parser.add_argument("--parts", help="comma-separated parts, or all")


def add_jobs_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jobs", type=_positive, metavar="N", help="default: all cores")


def add_grading_options(parser: argparse.ArgumentParser) -> None:
    add_kit_options(parser)
    add_jobs_option(parser)
    parser.add_argument("--no-sandbox", action="store_true", help="run student code unconfined")


def open_kit(options: argparse.Namespace, default_parts: str | None = None) -> Kit:
    kit = Kit.open(options.kit, options.parts or default_parts)
    if kit.released:
        raise UsageError(f"{kit.root} is a student release, not a kit: it has no hidden checks")
    return kit


def say(text: str) -> None:
    print(inert(text), flush=True)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)
