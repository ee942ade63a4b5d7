"""The marks by which otter's and nbgrader's users say what students must not see.

Within a graded function, `stubs.py` takes out what they mark. Anywhere else a mark stops the
release, since to guess where it ends could hand out a solution.
"""

import re

from bayeslab.engine.errors import UsageError

_SECRETS = r"solutions?|mark[ _-]*scheme|hidden[ _-]*tests?"
_GAP = r"[ \t_-]+"

# "### BEGIN SOLUTION", in any case, on a line of its own
BRACKET = re.compile(rf"[ \t]*#+[ \t]*(BEGIN|END){_GAP}SOLUTION\b", re.I)
# "x = 1  # SOLUTION", "# Solution" or "# SOLUTION: remark", but not "# solution of the equation"
TRAILER = re.compile(r"#+[ \t]*(?:SOLUTION\b|(?i:solution[ \t]*(?:$|[:(#-]|no prompt)))", re.M)

_ANY = re.compile(
    "|".join(
        [
            rf"\b(?:BEGIN|END){_GAP}(?i:{_SECRETS}|tests?|prompt)\b",
            rf"(?:#|===|<!--|%)[ \t]*(?i:(?:begin|end){_GAP}(?:{_SECRETS}))\b",
            rf"^[ \t]*(?i:(?:begin|end){_GAP}(?:{_SECRETS}))[ \t]*$",
            TRAILER.pattern,
            r"#+[ \t]*(?:HIDDEN\b|IGNORE\b|(?:HASHED )?AUTOTEST\b)",
            r"#+[ \t]*(?i:hidden[ \t]test|ignore)[ \t]*#*$",
            r"(?:^[ \t>]*(?:\*\*|__)|<!--)[ \t]*(?i:solution):?[ \t]*(?:\*\*|__|-->)",
        ]
    ),
    re.M,
)


def refuse_marks(name: str, text: str, lines_above: int = 0) -> None:
    """`text` is to go out to students as it is."""
    lines = enumerate(re.split(r"\r?\n", text), lines_above + 1)
    if marked := [f"{name}line {n}: {line.strip()[:60]}" for n, line in lines if _ANY.search(line)]:
        advice = (
            "Each such line marks something as secret, and students would get it. Only within a "
            "graded function of solution/ is a marked solution taken out. Move it there, to a "
            "hidden check or a rubric, or reword it"
        )
        raise UsageError("\n".join([*marked, advice]))
