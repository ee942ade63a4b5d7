"""Finding a slip: one small edit of the student's own text that makes a failed task pass.

`search.py` gathers the `evidence.py` of a failed check, and tries the edits that `ranking.py` puts
first. The `*_edits.py` files propose them. Each is shown one node of a function that ran, and
yields for instance `scope.replace(node, new_text, "a wrong operator", weight)`. The words are the
slip's kind, as the instructor reads it. The weight says how often students slip so: 1 is usual.

name_edits.py          a misspelt or wrong name, variable or function; a missing self or import
expression_edits.py    a wrong operator, constant, sign or brackets; a call, argument or term too
                       many or too few; swapped values
line_edits.py          a line too many or too few; a wrong indent or jump; a missing return
syntax_edits.py        whatever makes a broken line parse

The desk groups students by the kind's words. Keep a kind only if it mends some slip in benchmarks/.
"""
