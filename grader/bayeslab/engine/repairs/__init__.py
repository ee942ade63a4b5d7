"""Charging each bug once, as a careful marker does. It needs the solution, so students lack it.

The first task that a bug fails pays for it. `charging.py` marks later ones as if it were mended:

- by a small edit of the student's own text, if it is a slip (`slips/`);
- by the solution's function in place of the student's, if it lies in a helper (`stand_ins.py`);
- by the solution's object answering for a method, if it lies in a class (`twins.py`);
- by expecting what a known wrong variant gives, if it is that mistake (`known_mistakes.py`).
"""
