"""How sound the checks are, beyond what `bayeslab verify` shows.

    uv run --with mutmut==3.3.1 python benchmarks/soundness.py mutants
    uv run python benchmarks/soundness.py answers [--folder DIR]
    uv run python benchmarks/soundness.py usual-tests

docs/checks.md describes the trials, and the files of a folder of answers.
"""

import argparse
import ast
import difflib
import re
import runpy
import sys
import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator
from math import isclose
from pathlib import Path
from typing import Any

from bayeslab.corpora import movie_reviews
from bayeslab.engine.checking.catalogue import read_catalogue, source_of
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result, Verdict
from bayeslab.workers.pool import Workers

ROOT = Path(__file__).resolve().parent.parent
OPEN_TASK = "open_features"  # any design keeps its docstring, and earns what its accuracy earns
ACCURACY_THRESHOLD = 0.8


def grade(workers: Workers, source: str, tasks: list[str], *, find_slips: bool = False) -> Result:
    result = workers.grade(
        Submission("hw", {"hw.py": source.encode()}), tasks, find_slips=find_slips
    )
    assert not result.fault, result.fault
    return result


def failed(result: Result) -> list[Verdict]:
    return [check for task in result.tasks for check in task.checks if check.status != "passed"]


def changed_lines(old: str, new: str) -> set[int]:
    """The lines of `new` that differ, and those on either side of a line that was taken out."""
    matcher = difflib.SequenceMatcher(None, old.splitlines(), new.splitlines(), autojunk=False)
    lines: set[int] = set()
    for kind, _, _, start, end in matcher.get_opcodes():
        if kind != "equal":
            lines.update(range(start + 1, end + 1) or (start, start + 1))
    return lines


def changed_functions(old: str, new: str) -> set[str]:
    """The top-level functions and classes of `new` that differ."""
    before = set(map(ast.dump, ast.parse(old).body))
    nodes = (node for node in ast.parse(new).body if ast.dump(node) not in before)
    return {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}


def mutants(solution: str) -> Iterator[str]:
    from mutmut.file_mutation import create_mutations

    # mutmut passes over decorated functions, so their decorators are comments while it works.
    module, mutations = create_mutations(re.sub(r"(?m)^@", "#@", solution))
    for mutation in mutations:
        code = module.deep_replace(mutation.original_node, mutation.mutated_node).code
        yield re.sub(r"(?m)^#@", "@", code)


def try_mutants(kit: Kit, workers: Workers, counts: Counter[str]) -> None:
    """Each mutant of a graded function is graded on the tasks that name that function."""
    (part,) = kit.parts
    solution = kit.solution(part)
    for mutant in mutants(solution):
        names = changed_functions(solution, mutant) - {OPEN_TASK}
        if tasks := [task for task in kit.tasks if names.intersection(kit.tasks[task].names)]:
            counts["mutants"] += 1
            if any(failed(grade(workers, mutant, [task])) for task in tasks):
                counts["lose points"] += 1
            else:
                line = mutant.splitlines()[min(changed_lines(solution, mutant)) - 1]
                print(f"  full marks: {line.strip()}")


def edited(base: str, answer: dict[str, Any]) -> str:
    for old, new in answer.get("edits", []):
        assert base.count(old) == 1, f"{answer['id']}: {old!r} must occur once"
        base = base.replace(old, new)
    return base


def try_answers(kit: Kit, workers: Workers, counts: Counter[str], folder: Path) -> None:
    (part,) = kit.parts
    answers = tomllib.loads((folder / f"{part}.toml").read_text("utf-8"))
    base = answers["base"]
    on_base = failed(grade(workers, base, list(kit.tasks)))
    steps_missed = {c.id for c in on_base if c.hidden and c.id.startswith(OPEN_TASK)}
    for answer in [{"id": "base"}, *answers["right"], *answers["wrong"]]:
        if "disputed" in answer:
            counts["disputed"] += 1
            continue
        source = edited(base, answer)
        is_open = answer.get("task") == OPEN_TASK or OPEN_TASK in changed_functions(base, source)
        tasks = [task for task in kit.tasks if task != OPEN_TASK or is_open]
        result = grade(workers, source, tasks, find_slips=True)
        lost = [check.id for check in failed(result) if check.id not in steps_missed]
        if "task" in answer:
            verdicts = verdicts_on_wrong(answer["task"], lost, result, changed_lines(base, source))
        else:
            verdicts = ["right", "penalised"] if lost else ["right"]
        counts.update(verdicts)
        names = [mistake.id for mistake in result.mistakes]
        print(f"  {answer['id']}: {', '.join(verdicts)}", *names, *lost[:1])


def verdicts_on_wrong(task: str, lost: list[str], result: Result, lines: set[int]) -> list[str]:
    if not lost:
        return ["wrong", "missed"]
    located = any(slip.line in lines for slip in result.slips)
    facts = {
        "named": bool(result.mistakes),
        "located": located,
        "named or located": bool(result.mistakes) or located,
        "charged in another task": any(not check.startswith(f"{task}.") for check in lost),
    }
    return ["wrong", "caught", *(fact for fact, holds in facts.items() if holds)]


def passes_the_usual_tests(source: bytes) -> bool:
    """An accuracy threshold, the worked example's label and scores, and both count tables."""
    from probes.core import FIVE_DOCUMENTS, FIVE_LABELS, FOUR_DOCUMENTS, FOUR_LABELS

    five, four = (FIVE_DOCUMENTS, FIVE_LABELS), (FOUR_DOCUMENTS, FOUR_LABELS)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "hw.py")).write_bytes(source)
        make = runpy.run_path(str(path))["NaiveBayesClassifier"]
    right = runpy.run_path(str(ROOT / "solution/core.py"))["NaiveBayesClassifier"]
    sentence = [["predictable", "with", "no", "fun"]]
    try:
        ours, theirs = (m().fit(*five).log_scores(sentence) for m in (right, make))
        assert all(isclose(score, theirs[0][c], rel_tol=1e-5) for c, score in ours[0].items())
        assert make().fit(*five).predict(sentence) == ["neg"]
        for binary in (False, True):
            ours, theirs = (m(binary).fit(*four).count_table() for m in (right, make))
            assert ours == theirs
        documents, labels = movie_reviews("test")
        guesses = make().fit(*movie_reviews("train")).predict(documents)
        right = sum(map(str.__eq__, guesses, labels, strict=False))
        return right >= ACCURACY_THRESHOLD * len(labels)
    except Exception:
        return False


def try_usual_tests() -> None:
    kit = Kit.open(ROOT, "core")
    sys.path.append(str(kit.checks))
    wrong = read_catalogue(kit, "core").wrong
    passing = sum(passes_the_usual_tests(source_of(w, w.id, kit, "core")) for w in wrong)
    print(f"{passing} of the catalogue's {len(wrong)} mistakes in core pass the usual tests")


def summary(counts: Counter[str]) -> str:
    return ", ".join(f"{count} {what}" for what, count in counts.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trial", choices=["mutants", "answers", "usual-tests"])
    parser.add_argument("--parts", default="all")
    parser.add_argument("--folder", type=Path, default=ROOT / "benchmarks/unseen_answers")
    options = parser.parse_args()
    if options.trial == "usual-tests":
        try_usual_tests()
        return
    total: Counter[str] = Counter()
    for part in Kit.open(ROOT, options.parts).parts:
        kit, counts = Kit.open(ROOT, part), Counter[str]()
        with Workers(kit) as workers:
            if options.trial == "mutants":
                try_mutants(kit, workers, counts)
            else:
                try_answers(kit, workers, counts, options.folder)
        print(f"{part}: {summary(counts)}", flush=True)
        total += counts
    print(f"In all: {summary(total)}")


if __name__ == "__main__":
    main()
