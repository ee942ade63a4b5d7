"""One attempt at a check, from the top down:

version.py    a Version has the Check run, with a `student` fixture
check.py      the Check calls its pytest function
fixture.py    `student.agrees` compares a call's result with the solution's, by difference.py
caller.py     makes the call, and turns what goes wrong into a Failure (attempt.py)
runner.py     sends it to the process that holds the student's code, within the time limits

The other files prepare a part's Suite: its checks, their points and its answer key.
"""
