"""How near the scores come to a careful marker's, on answers whose fair scores were fixed first.

    uv run python benchmarks/fairness.py [FOLDER]

Each file PART-N.toml has a right answer as its `base`, and `[[wrong]]` edits of it. Each of those
has the `tasks` in which its bugs live, and the `fair` score for the whole part.
"""

import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from soundness import ROOT, changed_lines, edited, grade

from bayeslab.engine.kit import Kit
from bayeslab.workers.pool import Workers


class Comparison(NamedTuple):
    error: float  # our score less the fair one
    pays_only_at_home: bool
    is_unfinished: bool
    is_named_or_located: bool  # by a mistake's name, the right line, or the method where it shows
    has_false_line: bool


def compare(workers: Workers, base: str, answer: dict[str, Any]) -> Comparison:
    source = edited(base, answer)
    result = grade(workers, source, list(workers.kit.tasks), find_slips=True)
    lines = changed_lines(base, source)
    names = [mistake.id for mistake in result.mistakes]
    names += [name for task in result.tasks for name in task.suspects]
    found = Comparison(
        error=(result.score or 0) - answer["fair"],
        pays_only_at_home=set(result.failed_tasks) <= set(answer["tasks"]),
        is_unfinished=answer["kind"] == "unfinished",
        is_named_or_located=bool(names) or any(slip.line in lines for slip in result.slips),
        has_false_line=any(slip.line not in lines for slip in result.slips),
    )
    losses = [f"{t.id} {t.score - t.max_score}" for t in result.tasks if not t.is_passed]
    slips = [f"line {s.line}{'' if s.line in lines else ' (false)'}" for s in result.slips]
    told = ", ".join([*names, *slips])
    print(f"  {found.error:+3g} {answer['id']}: {', '.join(losses)}; {told}", flush=True)
    return found


def main() -> None:
    folder = Path(sys.argv[1]) if sys.argv[1:] else ROOT / "benchmarks/marked_answers"
    found: list[Comparison] = []
    for path in sorted(folder.glob("*.toml")):
        print(path.stem)
        answers, kit = tomllib.loads(path.read_text("utf-8")), Kit.open(ROOT, path.stem[:-2])
        with Workers(kit, 2) as workers, ThreadPoolExecutor(2) as threads:
            if lost := grade(workers, answers["base"], list(kit.tasks)).failed_tasks:
                print(f"  the right answer loses points in {', '.join(lost)}")
            found += threads.map(partial(compare, workers, answers["base"]), answers["wrong"])
    errors = [abs(each.error) for each in found]
    bugs = [each for each in found if not each.is_unfinished]
    print(
        f"{len(found)} answers: {fmean(errors):.1f} points off on average, {max(errors):g} at worst"
    )
    print(f"{fmean(each.pays_only_at_home for each in found):.0%} pay only where their bugs live")
    print(f"{fmean(each.is_named_or_located for each in bugs):.0%} of {len(bugs)} named or located")
    print(f"{sum(each.has_false_line for each in found)} are shown a line that was not changed")


if __name__ == "__main__":
    main()
