"""Running the checks on a submission, and comparing its results with the solution's.

suite.py, check_function.py, points.py    which checks there are, and what each is worth
checker.py                                runs a check on one version of the code: an Attempt
student.py, caller.py                     the `student` fixture, and the calls that it makes
difference.py, failure.py                 how two values differ, and how that is told
answer_key.py, fingerprints.py            what the solution gives, kept between runs
mistakes.py                               whether an Attempt is like a known wrong variant's
"""
