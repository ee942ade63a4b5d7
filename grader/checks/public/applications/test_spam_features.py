from probes.applications import nonzero


def gives(student, text, bag):
    student.agrees(nonzero, "spam_features", text, expected=bag)


def test_words(student):
    """Tokens are split at any whitespace, lower-cased and counted, with nothing stripped."""
    gives(student, "", {})
    gives(student, "Win win", {"WORD_win": 2})
    gives(student, "hi,  you\nhi", {"WORD_hi,": 1, "WORD_you": 1, "WORD_hi": 1})


def test_shout_and_exclaim(student):
    """SHOUT counts the upper-case tokens of 3 or more characters, and EXCLAIM every ! mark."""
    gives(student, "WIN WIN", {"WORD_win": 2, "SHOUT": 2})
    gives(student, "OK", {"WORD_ok": 1})
    gives(student, "100", {"WORD_100": 1})
    gives(student, "OK?", {"WORD_ok?": 1, "SHOUT": 1})
    gives(student, "go!! !", {"WORD_go!!": 1, "WORD_!": 1, "EXCLAIM": 3})


def test_money_and_links(student):
    """MONEY and LINK count tokens, and one token can fit several rules."""
    gives(student, "$$ 5€ £", {"WORD_$$": 1, "WORD_5€": 1, "WORD_£": 1, "MONEY": 3})
    gives(student, "WWW.X awww.", {"WORD_www.x": 1, "WORD_awww.": 1, "LINK": 1, "SHOUT": 1})
    bag = {"WORD_http": 1, "WORD_http://x": 1, "WORD_https://x": 1, "LINK": 2}
    gives(student, "http http://x https://x", bag)


def test_examples(student):
    """The docstring's examples give what they show."""
    student.examples("spam_features")
