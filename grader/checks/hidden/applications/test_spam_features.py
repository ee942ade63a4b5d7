from hidden.awkward import SPACES, long_documents, lookalikes
from probes.applications import nonzero
from probes.common import words


def message(rng, shapes):
    """Each shape two or three times, filled with made-up words."""
    known = words(rng, 3)
    tokens = [shape for shape in shapes for _ in range(rng.randint(2, 3))]
    rng.shuffle(tokens)
    filled = (
        token.format(w=(w := rng.choice(known)), W=w.upper(), T=w.title()) for token in tokens
    )
    return " ".join(filled)


def test_words(student, rng):
    """The words of other messages are counted right.

    Tabs and line breaks separate tokens too. Punctuation stays on its token.
    """
    text = message(rng, ["{w}", "{T}", "{w}.\n", "\t({T})", " {w}'s", "É{w}"])
    student.agrees(nonzero, "spam_features", text)
    student.agrees(nonzero, "spam_features", " \n")
    for tokens in [*lookalikes(rng), ["shout", "SHOUT", "LINK", "Money", "exclaim"]]:
        student.agrees(nonzero, "spam_features", " ".join(tokens))
    student.agrees(nonzero, "spam_features", "".join(f"a{space}" for space in SPACES))
    student.agrees(nonzero, "spam_features", " ".join(long_documents(rng)[-1]))


def test_shouts_and_exclamations(student, rng):
    """SHOUT and EXCLAIM are right in other messages.

    Look at a token before lower-casing it. SHOUT counts tokens, and EXCLAIM characters.
    """
    shapes = ["{W}", "{W:.3}", "{W:.2}", "{W:.2}!", "{T}", "{W}4", "2000", "!!!", "{w}!{w}"]
    student.agrees(nonzero, "spam_features", message(rng, shapes))
    for token in (
        "ÉTÉ",
        "ДА!",
        "A--",
        "A12",
        "ABc",
        "É好好",
        "ÉÉ",
        "¡a！",
        "?!",
        "!" * 300,
        "A" * 300,
    ):
        student.agrees(nonzero, "spam_features", f"{token} a")


def test_money_and_links(student, rng):
    """MONEY and LINK are right in other messages.

    A currency sign can be anywhere in its token. A link's prefix is at the start, in any case.
    """
    money = ["US$9", "{w}€", "£{w}$", "¥5"]
    links = ["http://www.{w}", "Https://{w}", "WWW.{W}/$", "({w}www.{w}", "www{w}", "https"]
    student.agrees(nonzero, "spam_features", message(rng, money + links))
    for token in (
        "$",
        "£€",
        "5¢",
        "usd",
        "www.",
        "http://",
        "http:/a",
        "httpa",
        "ftp://a",
        "a.com",
    ):
        student.agrees(nonzero, "spam_features", f"{token} a")
    student.agrees(nonzero, "spam_features", "HTTP://WWW.A/$!! " * 300)
