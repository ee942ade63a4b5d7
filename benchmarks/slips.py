"""How many slips cost one task at most, and how many are shown on the right line.

uv run python benchmarks/slips.py [SLIPS.toml]

The file has a table `files` of right answers named PART_NUMBER.py, and a list `slip` of changes.
"""

import sys
import tomllib
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from difflib import SequenceMatcher
from pathlib import Path

from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.engine.result import Result
from bayeslab.workers.pool import Workers, cores

HERE = Path(__file__).resolve().parent


def slipped_lines(right: str, slipped: str) -> set[int]:
    """The lines that differ. For a missing line, the two around its place."""
    matcher = SequenceMatcher(None, right.split("\n"), slipped.split("\n"), autojunk=False)
    changes = [(start, end) for tag, _, _, start, end in matcher.get_opcodes() if tag != "equal"]
    return {line for a, b in changes for line in (range(a + 1, b + 1) if a < b else (a, a + 1))}


def grade(part: str, sources: list[str]) -> list[Result]:
    submissions = [Submission("hw", {"hw.py": source.encode()}) for source in sources]
    with Workers(Kit.open(parts=part), cores()) as workers:
        return list(ThreadPoolExecutor(cores()).map(workers.grade, submissions))


def main(path: Path) -> None:
    trial = tomllib.loads(path.read_text("utf-8"))
    by_part = defaultdict(list)
    for slip in trial["slip"]:
        by_part[slip["file"].partition("_")[0]].append(slip)
    charged_once = located = 0
    for part, slips in by_part.items():
        rights = [trial["files"][slip["file"]] for slip in slips]
        sources = [r.replace(s["old"], s["new"]) for r, s in zip(rights, slips, strict=True)]
        for slip, right, source, result in zip(
            slips, rights, sources, grade(part, sources), strict=True
        ):
            lost = [task.id for task in result.tasks if task.score < task.max_score]
            # A missing import has no line of its own, so the line that uses it counts.
            is_located = any(
                found.line in slipped_lines(right, source) or found.kind == "a missing import"
                for found in result.slips[:1]
            )
            charged_once += len(lost) <= 1 and not result.fault
            located += is_located
            if len(lost) != 1 or not is_located:
                edits = [found.edit for found in result.slips]
                print(f"{slip['file']}: {slip['what']}: loses {lost}; {result.fault or edits}")
    total = len(trial["slip"])
    print(f"Of {total} slips, {charged_once} cost one task at most, and {located} are located.")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else HERE / "blind_slips.toml")
