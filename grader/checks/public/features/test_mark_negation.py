from probes.common import type_of


def marks(student, text, expected):
    student.agrees("mark_negation", text.split(), expected=expected.split())


def test_scope(student):
    """Each token after a negation is marked, up to the end of the document."""
    marks(student, "not good", "not NOT_good")
    marks(student, "it is never very good", "it is never NOT_very NOT_good")


def test_clause_ends(student):
    """Each of . , ! ? ; : ends the scope, and other punctuation does not."""
    for end in ".,!?;:":
        marks(student, f"no fun {end} sad", f"no NOT_fun {end} sad")
    marks(student, "no ( fun ) .", "no NOT_( NOT_fun NOT_) .")
    for run in ("!?", "?!", ".,", ",.", ";:", ":;", "..."):
        marks(student, f"no {run} fun .", f"no NOT_{run} NOT_fun .")


def test_negations(student):
    """Contractions are negations, and case does not matter."""
    marks(student, "isn't fun .", "isn't NOT_fun .")
    marks(student, "Not Fun .", "Not NOT_Fun .")
    marks(student, "do n't go .", "do n't NOT_go .")


def test_lookalikes(student):
    """Words that only resemble a negation start no scope."""
    for word in ("know", "nothing", "planet", "want", "don'ts"):
        marks(student, f"{word} it . no fun .", f"{word} it . no NOT_fun .")


def test_edges(student):
    """A second negation is not marked. A document can be empty, and is left unchanged."""
    marks(student, "no no fun .", "no no NOT_fun .")
    marks(student, "not fun , but not bad .", "not NOT_fun , but not NOT_bad .")
    with student.unchanged():
        marks(student, "", "")
        marks(student, "good or not", "good or not")
        marks(student, "so not good .", "so not NOT_good .")


def test_examples(student):
    """The docstring's examples give what they show, in a list."""
    student.examples("mark_negation")
    student.agrees(type_of, "mark_negation", ["no", "fun"], expected="a list")
