from hidden.awkward import MANY, lookalikes
from probes.common import words


def test_scopes(student, rng):
    """Scopes start and end in the right places in other documents.

    Try each clause end, a token of several marks, and a last clause that has no end.
    """
    tokens = []
    for end in rng.sample(".,!?;:", 6):
        tokens += [*words(rng, 2), rng.choice(["no", "not", "never"]), *words(rng, 3), end]
    tokens += ["never", *words(rng, 2), "-", "...", "!?", "?!", ".,", ";:", "again"]
    student.agrees("mark_negation", tokens)
    student.agrees("mark_negation", ["not", ".", "a", "no", "a", ",", "!", "a", ".", "."])
    student.agrees("mark_negation", ["a", "."] * MANY + ["not", *["a"] * 300, ".", "a"])


def test_odd_tokens(student, rng):
    """Every token in a scope is marked as it stands, and no token outside one.

    Numbers, other punctuation and tokens that already start with NOT_ are no exception.
    """
    with student.unchanged():
        for tokens in lookalikes(rng):
            for token in tokens:
                student.agrees("mark_negation", [token, "a", "no", token, "a"])


def test_negations(student, rng):
    """Every negation is recognised, and nothing else is.

    Compare whole tokens in lower case. Any token that ends in n't is a negation.
    """
    a, b, c = words(rng, 3)
    negations = ["NO", "Never", "nOt", "WON'T", "N'T", f"{a}n't", "n't"]
    others = ["note", "nor", "none", "cannot", "without", "dont", "don’t", "'t", "no.", " not"]
    for word in [*negations, *others, f"{a}n'ts", f"{a}'t", "NOT_", "NOT_not", "no-go", "ever"]:
        student.agrees("mark_negation", [word, b.title(), c, ".", "no", word, c])


def test_many_negations(student, rng):
    """Negations can follow each other closely.

    A negation inside a scope stays as it is, and the scope goes on.
    """
    choice = [*words(rng, 4), "not", "no", "can't", ","]
    for length in (8, 20, 60):
        student.agrees(
            "mark_negation", [*rng.choices(choice, k=length), "no", "no", choice[0], "."]
        )


def test_repeated_calls(student, rng):
    """Calls do not affect each other or their arguments.

    A scope that is still open when one document ends does not reach into the next.
    """
    with student.unchanged():
        for _ in range(2):
            student.agrees("mark_negation", [*words(rng, 2), "not", *words(rng, 2), "never"])
        student.agrees("mark_negation", [])
