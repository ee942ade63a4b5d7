"""Finding a slip: one small edit of the student's own text that makes a failed task pass.

`search.py` gathers the `evidence.py` of a failed check, and tries the edits that `ranking.py` puts
first. The `*_edits.py` files propose them. Each is shown one node of a function that ran, and
yields for instance `scope.replace(node, new_text, "a wrong operator", weight)`. The words are the
slip's kind, as the instructor reads it. The weight says how often students slip so: 1 is usual.
"""
