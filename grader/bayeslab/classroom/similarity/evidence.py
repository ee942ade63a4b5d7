"""Comparing a class with itself, our solution and earlier terms, and laying out what was found."""

import ast
import textwrap
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from msgspec import Struct

from bayeslab.classroom.decisions.decision import lasting_hash
from bayeslab.classroom.folder import SIMILARITY, GradedFolder
from bayeslab.classroom.grades.behaviour import behaviours
from bayeslab.classroom.grades.graded_class import GradedClass
from bayeslab.classroom.similarity.comparing import FEW, Match, find_matches
from bayeslab.classroom.similarity.features import Feature, FeatureKind, Writing, features
from bayeslab.engine.errors import UsageError
from bayeslab.engine.kit import Kit
from bayeslab.reports.markup import coloured_lines
from bayeslab.reports.pairs import Pair, Side
from bayeslab.reports.questions import handout_cells, model_answer


class Comparison(Struct):
    """What the last run found. The desk reads it, having neither the download nor earlier terms."""

    pairs: list[Pair]


def earlier_term(path: Path) -> GradedFolder:
    folder = GradedFolder(path)
    if not folder.graded_keys():
        raise UsageError(
            f"--compare-with needs a folder that grade-class wrote, and {path} is none"
        )
    return folder


def compare_class(graded: GradedClass, earlier: Sequence[GradedFolder]) -> None:
    places = [(graded.folder, key, "") for key in _one_of_each_team(graded)]
    for term in earlier:
        places += [(term, key, term.path.resolve().name) for key in term.graded_keys()]
    ours = solution(graded.kit)

    def document(number: int) -> Writing:
        """Read when it is needed and not kept, so that a large class fits in memory."""
        return _stored(*places[number]) if number < len(places) else ours

    matches = find_matches(map(document, range(len(places))), ours, handed_out(graded.kit))
    pairs = [_pair(document(match.one), document(match.other), match) for match in matches]
    graded.folder.remember(SIMILARITY, Comparison(pairs))


def _one_of_each_team(graded: GradedClass) -> list[str]:
    """The keys of those who were graded. A team's members have the very same download entries."""
    first: dict[object, str] = {}
    for student in graded.run.students:
        if student.has_work and student.key not in graded.run.faults:
            first.setdefault(tuple(student.hand_in.entries) or student.key, student.key)
    return sorted(first.values())


def noted_pairs(graded: GradedClass) -> list[Pair]:
    noted = graded.folder.recall(SIMILARITY, Comparison)
    return noted.pairs if noted else []


def without_partners(pairs: list[Pair], graded: GradedClass) -> list[Pair]:
    def is_evidence(pair: Pair) -> bool:
        keys = [side.key for side in (pair.one, pair.other) if side.key]
        present = all(key in graded.students and graded.has_grade(key) for key in keys)
        return present and len(set(map(graded.author, keys))) == len(keys)

    return list(filter(is_evidence, pairs))


def handed_out(kit: Kit) -> Writing:
    code: dict[str, str] = {}
    prose = {}
    for part in kit.parts:
        script = kit.root / "starter" / f"{part}.py"
        prose[part] = "\n".join(handout_cells(kit, part, "markdown"))
        sources = [
            script.read_text("utf-8-sig") if script.is_file() else "",
            textwrap.indent(prose[part], "# "),  # as in a notebook that is exported as a script
            *handout_cells(kit, part, "code"),
            _specification(kit.solution(part)),
        ]
        code |= {f"{part} {number}": source for number, source in enumerate(sources)}
    return Writing("", "the handout", code, prose, [])


def _specification(solution: str) -> str:
    """Its public docstrings and outer comments. Students have these even for a task that was
    turned off after the release, which today's starter lacks.
    """
    kinds = ast.FunctionDef | ast.ClassDef
    defined = (node for node in ast.walk(ast.parse(solution)) if isinstance(node, kinds))
    public = (node for node in defined if node.name.endswith("__") or node.name[0] != "_")
    docstrings = [node.body[0] for node in public if ast.get_docstring(node)]
    lines = solution.split("\n")
    kept = [line for text in docstrings for line in lines[text.lineno - 1 : text.end_lineno]]
    return "\n".join(kept + [line for line in lines if line.startswith("#")])


def solution(kit: Kit) -> Writing:
    code = {f"solution/{part}.py": kit.solution(part) for part in kit.parts}
    answers = {name: model_answer(kit, name) for name, task in kit.tasks.items() if task.rubric}
    return Writing("", "our solution", code, answers, [])


def _stored(folder: GradedFolder, key: str, term: str) -> Writing:
    """`term` is empty for a student of this class."""
    if not (record := folder.load(key)):
        return Writing("", key, {}, {}, [])
    result = record.result
    answers = {answer.id: answer.text for answer in result.answers}
    bugs = [f"{way.task}: {way.title} ({way.id})" for way in behaviours(result)]
    if term:
        return Writing("", f"{result.submission} ({term})", result.code, answers, bugs)
    return Writing(key, "", result.code, answers, bugs)


def _pair(one: Writing, other: Writing, match: Match) -> Pair:
    shared = _shared(one, match)
    sides = _side(one, shared), _side(other, _shared(other, match))
    evidence = []
    if match.overlaps["code"].number >= FEW:
        evidence.append(
            f"{_count_lines(shared, 'code')} lines of code are the same but for names and layout "
            f"({match.overlaps['code'].share:.0%} of the uncommon code)."
        )
    if count := _count_lines(shared, "comment"):
        evidence.append(f"Comments have the same words in {count} line{'s' if count > 1 else ''}.")
    if match.overlaps["name"].share > 0.5:
        names = {feature.text for feature in shared if feature.kind == "name"}
        longest = sorted(names, key=lambda name: (-len(name), name))[:6]
        evidence.append(f"The same uncommon names: {', '.join(longest)}.")
    for question, pieces in sides[0].answers.items():
        share = sum(len(text) for text, same in pieces if same) / len(one.answers[question])
        evidence.append(f"{share:.0%} of the answer to {question} is word for word the same.")
    for bug in (feature.text for feature in shared if feature.kind == "bug"):
        evidence.append(f"The same uncommon bug, in {bug.rpartition(' (')[0]}.")
    return Pair(lasting_hash(repr((one.key, other.key, other.label)), 12), *sides, evidence)


def _count_lines(shared: list[Feature], kind: FeatureKind) -> int:
    return len({(f.where, line) for f in shared if f.kind == kind for line in _lines(f)})


def _shared(document: Writing, match: Match) -> list[Feature]:
    return [found for found in features(document) if (found.kind, hash(found.text)) in match.shared]


def _lines(feature: Feature) -> range:
    return range(feature.start, feature.end + 1)


def _side(document: Writing, shared: list[Feature]) -> Side:
    lines: dict[str, set[int]] = {}
    characters: dict[str, set[int]] = {}
    for feature in shared:
        if feature.kind == "prose":
            characters.setdefault(feature.where, set()).update(range(feature.start, feature.end))
        elif feature.kind in ("code", "comment"):
            lines.setdefault(feature.where, set()).update(_lines(feature))
    return Side(
        key=document.key,
        label=document.label,
        code={file: coloured_lines(document.code[file]) for file in lines},
        shared_lines={file: sorted(numbers) for file, numbers in lines.items()},
        answers={name: _pieces(document.answers[name], at) for name, at in characters.items()},
    )


def _pieces(text: str, shared: set[int]) -> list[tuple[str, bool]]:
    runs = groupby(enumerate(text), lambda item: item[0] in shared)
    return [("".join(character for _, character in run), same) for same, run in runs]
