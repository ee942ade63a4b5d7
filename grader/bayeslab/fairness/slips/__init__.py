"""Finding a slip: one small edit of the student's own text that makes a failed task pass.

`evidence.py` holds what the failed check showed. The `*_edits.py` modules propose edits in the
`scopes.py` that ran, each with a weight for how often students slip in that way, where 1 is usual.
`ranking.py` puts them in order, `search.py` tries them in a `screen.py`, and `telling.py` reports.
"""
