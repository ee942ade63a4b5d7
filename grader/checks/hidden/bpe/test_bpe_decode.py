from hidden.awkward import MANY, lookalikes
from probes.bpe import END, ODD_CHARACTERS, letters, random_word


def cut_up(rng, tokens):
    """The tokens as subwords, cut at random."""
    subwords = []
    for token in tokens:
        subwords.append(token[0])
        for symbol in (*token[1:], END):
            if rng.random() < 0.5:
                subwords.append(symbol)
            else:
                subwords[-1] += symbol
    return subwords


def test_generated(student, rng):
    """Other tokens come back whole and in order.

    END can stand alone or close a subword, and a token can be repeated.
    """
    tokens = [random_word(rng, letters(rng, 6)) for _ in range(20)]
    for chosen in (tokens[:1], tokens + tokens[-1:], ["a"] * MANY + tokens):
        student.agrees("bpe_decode", cut_up(rng, chosen), expected=chosen)


def test_odd_tokens(student, rng):
    """Tokens with punctuation, capitals or a part of END come back as they were.

    Remove END as a whole, and nothing else. Look at the list afterwards.
    """
    tokens = [random_word(rng, ODD_CHARACTERS) for _ in range(12)]
    tokens += [
        "w",
        "</w",
        "/w>",
        "<w>",
        "w/",
        "<",
        ">",
        "</W>",
        "a</",
        "w>",
        "##a",
        "a@@",
        "▁a",
        "&lt;",
    ]
    rng.shuffle(tokens)
    with student.unchanged():
        for chosen in [tokens, *lookalikes(rng, blanks=False)]:
            student.agrees("bpe_decode", cut_up(rng, chosen), expected=chosen)
        student.agrees("bpe_decode", ["##a", "##b", "c@@", "▁d", END], expected=["##a##bc@@▁d"])
