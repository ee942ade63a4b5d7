from probes.features import made_up


def test_scopes(student, rng):
    """Scopes start and end in the right places in other documents.

    Try each clause end, a token of several marks, and a last clause that has no end.
    """
    tokens = []
    for end in rng.sample(".,!?;:", 6):
        tokens += [*made_up(rng, 2), rng.choice(["no", "not", "never"]), *made_up(rng, 3), end]
    tokens += ["never", *made_up(rng, 2), "-", "...", "!?", "?!", ".,", ";:", "again"]
    student.agrees("mark_negation", tokens)


def test_negations(student, rng):
    """Every negation is recognised, and nothing else is.

    Compare whole tokens in lower case. Any token that ends in n't is a negation.
    """
    a, b, c = made_up(rng, 3)
    words = ["NO", "Never", "WON'T", f"{a}n't", "n't", "note", "nor", "cannot", "paint", "magnet"]
    words.append(f"{a}n'ts")
    rng.shuffle(words)
    student.agrees("mark_negation", [t for word in words for t in (word, b.title(), c, ".")])


def test_many_negations(student, rng):
    """Negations can follow each other closely.

    A negation inside a scope stays as it is, and the scope goes on.
    """
    words = [*made_up(rng, 4), "not", "no", "can't", ","]
    for length in (8, 20, 60):
        student.agrees("mark_negation", [*rng.choices(words, k=length), "no", "no", words[0], "."])


def test_repeated_calls(student, rng):
    """Calls do not affect each other or their arguments.

    A scope that is still open when one document ends does not reach into the next.
    """
    with student.unchanged():
        for _ in range(2):
            student.agrees("mark_negation", [*made_up(rng, 2), "not", *made_up(rng, 2), "never"])
        student.agrees("mark_negation", [])
