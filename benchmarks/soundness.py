"""How sound the core checks are, beyond what `bayeslab verify` shows.

uv run --with mutmut==3.3.1 python benchmarks/soundness.py
"""

import difflib
import runpy
import tempfile
import tomllib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from math import isclose
from pathlib import Path

from workload import ROOT, TYPICAL

from bayeslab.corpora import movie_reviews
from bayeslab.engine.kit import Kit
from bayeslab.engine.reading.files import Submission
from bayeslab.fairness.catalogue import apply, read_catalogue
from bayeslab.sandbox.workers import Workers, cores

KIT = Kit.open(ROOT, "core")
ACCURACY_THRESHOLD = 0.8
PROBES = runpy.run_path(str(KIT.checks / "probes/core.py"))
FIVE = PROBES["FIVE_DOCUMENTS"], PROBES["FIVE_LABELS"]
FOUR = PROBES["FOUR_DOCUMENTS"], PROBES["FOUR_LABELS"]


def full_marks(sources: dict[str, str]) -> list[str]:
    submissions = [Submission(name, {"hw.py": text.encode()}) for name, text in sources.items()]
    with Workers(KIT, cores()) as graders:
        results = list(ThreadPoolExecutor(cores()).map(graders.grade, submissions))
    assert not any(result.fault for result in results)
    return [result.submission for result in results if result.score == result.max_score]


def mutants() -> Iterator[tuple[str, str]]:
    from mutmut.file_mutation import create_mutations

    module, mutations = create_mutations(KIT.solution("core"))
    for mutation in mutations:
        code = module.deep_replace(mutation.original_node, mutation.mutated_node).code
        lines = difflib.unified_diff(module.code.splitlines(), code.splitlines(), n=0)
        yield " ".join(line[1:].strip() for line in lines if line.startswith("+ ")), code


def unseen(kind: str) -> dict[str, str]:
    sources = {}
    for entry in tomllib.loads((ROOT / "benchmarks/unseen_answers.toml").read_text("utf-8"))[kind]:
        source = TYPICAL
        for old, new in entry.get("edits", []):
            source = source.replace(old, new)
        sources[entry["id"]] = f"{source}\n{entry.get('code', '')}"
    return sources


def passes_the_usual_tests(source: bytes) -> bool:
    """An accuracy threshold, the worked example's label and scores, and both count tables."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "hw.py")).write_bytes(source)
        make = runpy.run_path(str(path))["NaiveBayesClassifier"]
    right = runpy.run_path(str(ROOT / "solution/core.py"))["NaiveBayesClassifier"]
    sentence = [["predictable", "with", "no", "fun"]]
    try:
        ours, theirs = (m().fit(*FIVE).log_scores(sentence) for m in (right, make))
        assert all(isclose(score, theirs[0][c], rel_tol=1e-5) for c, score in ours[0].items())
        assert make().fit(*FIVE).predict(sentence) == ["neg"]
        for binary in (False, True):
            ours, theirs = (m(binary).fit(*FOUR).count_table() for m in (right, make))
            assert ours == theirs
        documents, labels = movie_reviews("test")
        guesses = make().fit(*movie_reviews("train")).predict(documents)
        return sum(map(str.__eq__, guesses, labels)) >= ACCURACY_THRESHOLD * len(labels)
    except Exception:
        return False


if __name__ == "__main__":
    changed = {f"{i}: {line}": code for i, (line, code) in enumerate(mutants())}
    for title, sources in (
        ("Mutants", changed),
        ("Wrong", unseen("wrong")),
        ("Right", unseen("right")),
    ):
        passing = full_marks(sources)
        print(f"{title}: {len(passing)} of {len(sources)} get full marks", *passing, sep="\n  ")
    wrong = read_catalogue(KIT, "core").wrong
    usual = [
        w.id for w in wrong if passes_the_usual_tests(apply(KIT, "core", w.id, w).files["core.py"])
    ]
    print(f"Catalogue: {len(usual)} of {len(wrong)} mistakes pass the usual tests")
