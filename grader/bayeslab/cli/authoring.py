"""The commands that make, edit, prove and release a kit.

Each imports its own modules when it runs, so that the other commands start quickly.
"""

import sys
from argparse import Namespace
from collections import Counter
from difflib import get_close_matches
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
from bayeslab.engine.fingerprint import PACKAGE
from bayeslab.engine.kit import Kit, default_root, installed_root
from bayeslab.workers.pool import cores
lazy from bayeslab.authoring.corpus.labelled_texts import read_texts
lazy from bayeslab.authoring.corpus.own_corpus import make_corpus, write_corpus
lazy from bayeslab.authoring.handout import figures
lazy from bayeslab.authoring.handout.starter import write_starter
lazy from bayeslab.authoring.handout.stubs import given_instead
lazy from bayeslab.authoring.merging.newer_homework import unsettled_clashes
lazy from bayeslab.authoring.new_kit import write_blank, write_copy
lazy from bayeslab.authoring.release import targets
lazy from bayeslab.authoring.verify.part import verify_part
lazy from bayeslab.migrations.kit import upgrade as upgrade_kit

RELEASES = ("student", "gradescope", "github", "github-record", "classroom50", "gitlab")
_SPLITS = ("train", "dev", "test")


def add_commands(commands: Commands) -> None:
    sub = add_command(commands, "release", release, "build what is handed out or uploaded")
    sub.add_argument("target", choices=RELEASES)
    sub.add_argument("--out", type=Path, metavar="PATH", required=True)
    add_kit_options(sub)

    text = "prove the checks on the solution, the starter and every variant, and try the release"
    sub = add_command(commands, "verify", verify, text)
    sub.add_argument(
        "--task", metavar="ID", action="append", help="prove only this task, which is quicker"
    )
    add_kit_options(sub)
    add_jobs_option(sub)

    text = "derive starter/ again from the solution and the handout"
    add_kit_options(add_command(commands, "starter", starter, text))

    text = "use your own labelled texts in place of the movie reviews"
    sub = add_command(commands, "corpus", corpus, text)
    text = "a folder per label, a table, or lines; or a folder with train, dev and test"
    sub.add_argument("source", type=Path, nargs="?", metavar="PATH", help=text)
    for split in _SPLITS:
        sub.add_argument(f"--{split}", type=Path, metavar="PATH", help=f"your own {split} split")
    sub.add_argument("--name", help="what the handout calls the corpus")
    sub.add_argument("--credit", help="who made it, and on what terms")
    sub.add_argument("--one-in", type=int, default=1, metavar="N", help="keep one text in N")
    add_kit_options(sub)

    sub = add_command(commands, "init", init, "make a kit for editing, with a fresh hidden seed")
    sub.add_argument("folder", type=Path, metavar="DIR")
    sub.add_argument("--blank", action="store_true", help="one tiny part, for another subject")

    sub = add_command(commands, "upgrade", upgrade, "make an older kit work with this version")
    sub.add_argument("--kit", type=Path, metavar="DIR", help="a kit made by `init`")
    text = "also merge in the newer homework. This changes the checks, so do it between terms"
    sub.add_argument("--homework", action="store_true", help=text)


def release(options: Namespace) -> int:
    for path in targets.release(open_kit(options), options.target, options.out.resolve()):
        say(f"Wrote {path}")
    return 0


def init(options: Namespace) -> int:
    write = write_blank if options.blank else write_copy
    write(options.folder)
    say(f"Wrote a kit to {options.folder}. It holds the solution: keep it private.")
    say(f"Use it with --kit {options.folder}")
    return 0


def upgrade(options: Namespace) -> int:
    root = (options.kit or default_root()).resolve()
    if root == installed_root():
        raise UsageError("this kit came with bayeslab, and is up to date: name yours with --kit")
    left = upgrade_kit(root, say, newer_homework=options.homework)
    for problem in left:
        say(f"To do: {problem}")
    if left:
        say("When that is done, run `bayeslab starter` and `bayeslab verify`.")
        return 1
    say(f"{root} is up to date. To prove it, run `bayeslab verify`.")
    return 0


def corpus(options: Namespace) -> int:
    kit = _editable(options)
    if not any("movie_reviews" in part.corpora for part in kit.settings.part.values()):
        raise UsageError("this kit has no corpus to replace: name your files in a part's `corpora`")
    if bool(options.source) == bool(options.train) or options.one_in < 1:
        raise UsageError("give either a PATH or --train, and for --one-in a number of 1 or more")
    paths = {"train": options.source or options.train, "dev": options.dev, "test": options.test}
    texts = []
    for split in filter(paths.get, _SPLITS):
        if not (found := read_texts(paths[split], split)):
            raise UsageError(
                f"{paths[split]} holds no texts. In a folder, each label needs a folder"
            )
        texts += found
    made = make_corpus(texts, options.one_in)
    for split in _SPLITS:
        counts = Counter(document.label for document in made.documents if document.split == split)
        say(f"{split}: {', '.join(f'{count} {label}' for label, count in counts.items())}")
    if made.empty:
        say(f"Left out {len(made.empty)} empty texts, such as: {'; '.join(made.empty[:5])}")
    name = options.name or _ask("What is the corpus called? ") or paths["train"].resolve().stem
    credit = options.credit or _ask("Who made it, and on what terms? ")
    write_corpus(kit, made, name, credit)
    write_starter(kit)
    say(f'"{name}" now takes the place of the movie reviews. Run `bayeslab verify`.')
    if not credit:
        say("The handout credits nobody. Run this again with --name and --credit to change that.")
    if not (kit.root / figures.SOURCE).exists():
        say("The handout's figures are typed in: reword them, or use `upgrade --homework`.")
    return 0


def _ask(question: str) -> str:
    """In a script there is nobody to ask."""
    if not sys.stdin or not sys.stdin.isatty():
        return ""
    print(question, end="", flush=True)
    return sys.stdin.readline().strip()


def _editable(options: Namespace) -> Kit:
    kit = open_kit(options, "all")
    if kit.root == PACKAGE / "kit":
        raise UsageError(
            "the installed kit is not for editing: run `bayeslab init DIR`, and use --kit"
        )
    return kit


def verify(options: Namespace) -> int:
    tasks = options.task or []
    kit = open_kit(options, "all" if tasks else None)
    for task in tasks:
        _require_task(kit, task)
    problems = list(unsettled_clashes(kit.root))
    wanted = [(kit.part_of(task), task) for task in tasks] or [(part, None) for part in kit.parts]
    for part, task in wanted:
        problems += verify_part(Kit.open(kit.root, part), options.jobs or cores(), say, task)
    for problem in dict.fromkeys(problems):
        say(f"Problem: {problem}")
    if tasks and not problems:
        say("Before you release, run `bayeslab verify` without --task.")
    return 1 if problems else 0


def _require_task(kit: Kit, task: str) -> None:
    if task in kit.settings.off:
        raise UsageError(f"--task: `{task}` is in `off`, so there is nothing to prove")
    if task not in kit.tasks:
        near = get_close_matches(task, kit.tasks, n=1)
        advice = f"Did you mean {near[0]}?" if near else f"Try one of: {', '.join(kit.tasks)}"
        raise UsageError(f"--task: no task of {', '.join(kit.parts)} is called `{task}`. {advice}")


def starter(options: Namespace) -> int:
    kit = _editable(options)
    write_starter(kit)
    if given := sorted(name for part in kit.parts for name in given_instead(kit, part)):
        say(f"Students are given {', '.join(given)} written out, as the rest still calls that.")
    say(f"{kit.root / 'starter'} is up to date.")
    return 0
