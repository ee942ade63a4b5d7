"""Putting the possible edits in order, since only a few hundred can be tried."""

import ast
import re
from collections.abc import Iterator
from itertools import islice

from bayeslab.engine.reading.edit import Edit
from bayeslab.engine.repairs.slips import expression_edits, line_edits, name_edits, syntax_edits
from bayeslab.engine.repairs.slips.evidence import Evidence, code_of, tokens
from bayeslab.engine.repairs.slips.scopes import meets_a_placeholder, scopes, suspect_scopes

MAX_EDITS = 20_000
MAX_RANKED = 600
# These seldom give a wrong value: they crash.
_CRASHING_KINDS = {"a misspelt name", "the wrong brackets", "a missing return"}
_SELF_ASSIGNMENT = re.compile(r" *(\S+) *= *\1")


def likeliest_edits(evidence: Evidence) -> list[Edit]:
    """In the same order for the same code. Of two edits that give one text, only the first."""
    scorer = _Scorer(evidence)
    edits = [edit for edit in islice(_edits(evidence), MAX_EDITS) if edit.old != edit.new]
    edits = sorted(edits, key=scorer.rough_score, reverse=True)
    edits = list(islice(filter(scorer.may_be_a_slip, edits), MAX_RANKED))
    distinct: dict[int, Edit] = {}
    for edit in sorted(edits, key=scorer.score, reverse=True):
        distinct.setdefault(hash((edit.origin, edit.edited)), edit)
    return list(distinct.values())


def _edits(evidence: Evidence) -> Iterator[Edit]:
    yield from (in_syntax := list(syntax_edits.edits(evidence)))
    yield from name_edits.misspelt_definitions(evidence)
    yield from line_edits.misplaced_methods(evidence)
    if evidence.is_missing or meets_a_placeholder(evidence):  # no edit of what ran can help
        for scope in scopes(evidence, evidence.statements):
            yield from line_edits.leftover_stubs(scope)
    elif not (in_syntax and "SyntaxError" in evidence.failure.headline):
        for scope in suspect_scopes(evidence):
            for node, parent in scope.nodes:
                for source in (name_edits, expression_edits, line_edits):
                    yield from source.edits(scope, node, parent)


class _Scorer:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.variables = {
            node.id if isinstance(node, ast.Name) else node.arg
            for top in [*evidence.solution, *(s.node for s in evidence.statements)]
            for node in ast.walk(top)
            if isinstance(node, ast.arg)
            or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        } - {"self"}
        self.in_solution = {run for line in evidence.solution_lines for run in self._runs(line)}
        self.proven = [s for s in evidence.statements if s.names.binds & evidence.proven_names]

    def may_be_a_slip(self, edit: Edit) -> bool:
        """A line that the starter gave is none. Nor is `n = n` a way to say "delete this line"."""
        old, new = (set(map(code_of, lines)) for lines in edit.whole_lines)
        given = self.evidence.given_lines
        return not (old - new) & given and not any(map(_SELF_ASSIGNMENT.fullmatch, new - old))

    def rough_score(self, edit: Edit) -> float:
        is_unlikely = (
            edit.kind in _CRASHING_KINDS
            and self.evidence.failure.status == "failed"
            and not self.evidence.crashed
        )
        return (
            edit.weight * (0.1 if is_unlikely else 1) * self._by_place(edit) * self._by_names(edit)
        )

    def score(self, edit: Edit) -> float:
        return self.rough_score(edit) * self._by_solution(edit)

    def _by_place(self, edit: Edit) -> float:
        place = edit.origin, edit.line
        if place in self.evidence.raised_at:
            return 4
        if any(map(edit.is_in, self.proven)):
            return 0.05
        if place in self.evidence.last_lines:
            return 1.5
        return 1

    def _by_names(self, edit: Edit) -> float:
        """An edit is likelier if it adds or removes a name that an error quotes."""
        changed = set(re.findall(r"\w+", edit.old)) ^ set(re.findall(r"\w+", edit.new))
        return 8 if changed & self.evidence.error_words else 1

    def _by_solution(self, edit: Edit) -> float:
        """An edit is likelier if it makes the line more like some line of the solution."""
        before = edit.source[edit.source.rfind("\n", 0, edit.start) + 1 : edit.start]
        after = edit.source[edit.end : edit.end + 80].partition("\n")[0]
        head, tail = tokens(before)[-2:], tokens(after)[:2]
        old, new = (self._runs([*head, *tokens(text), *tail]) for text in (edit.old, edit.new))
        return float(3 ** (self._share_in_solution(new - old) - self._share_in_solution(old - new)))

    def _share_in_solution(self, runs: set[tuple[str, ...]]) -> float:
        return len(runs & self.in_solution) / len(runs) if runs else 0.5

    def _runs(self, line: list[str]) -> set[tuple[str, ...]]:
        """Each two and three tokens in a row. Variables are all alike, as students name them."""
        line = ["v" if token in self.variables else token for token in line]
        return {tuple(line[i : i + n]) for n in (2, 3) for i in range(len(line) - n + 1)}
