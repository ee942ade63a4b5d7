"""Byte-pair encoding: learning subwords from a text, and splitting words into them."""

from collections import Counter
from itertools import pairwise

Symbols = tuple[str, ...]  # one word, cut into pieces
Pair = tuple[str, str]

END = "</w>"  # the symbol that closes every word


def spell(word: str) -> Symbols:
    """A word before any merge: a symbol for each character, and then END.

    >>> spell("fun")
    ('f', 'u', 'n', '</w>')
    """
    return (*word, END)


def pair_counts(words: dict[Symbols, int]) -> dict[Pair, int]:
    """Count each pair (left, right) of neighbouring symbols in a text.

    `words` maps each word's symbols to how often the word occurs, which is at least once.
    A pair counts that often for every place where it stands, and places may overlap:
    a a a holds (a, a) twice. No pair spans two words. A symbol is any non-empty string,
    taken as given, and END is a symbol like any other.

    List only pairs that occur, in any order, so the result can be empty. There can be
    over 1,000 words, or symbols in a word. Each call returns a new dictionary and leaves
    `words` unchanged.

    >>> sorted(pair_counts({("a", "a", "a", "b"): 1, ("a", "b"): 5}).items())
    [(('a', 'a'), 2), (('a', 'b'), 6)]
    >>> pair_counts({("alone",): 3}) == {}
    True
    >>> pair_counts({("a", "b"): 1}) is pair_counts({("a", "b"): 1})
    False
    """
    raise NotImplementedError("write pair_counts")


def merge_pair(symbols: Symbols, pair: Pair) -> Symbols:
    """Join every occurrence of `pair` in one word into the single symbol left + right.

    Go once from left to right, and use each symbol in at most one join. Only whole symbols
    match, in the pair's order and case. A symbol is any non-empty string without whitespace,
    punctuation included. All other symbols stay as they are. There can be no symbols, or over
    3,000, which is too many for recursion. Return a tuple, which can be a key of the
    dictionary that pair_counts takes.

    >>> merge_pair(("a", "a", "a", "b", "a", "a"), ("a", "a"))
    ('aa', 'a', 'b', 'aa')
    >>> merge_pair(("ca", "b"), ("a", "b"))
    ('ca', 'b')
    """
    raise NotImplementedError("write merge_pair")


def bpe_learn(word_counts: dict[str, int], limit: int) -> list[Pair]:
    """Learn up to `limit` merges, and return them in the order in which they were learnt.

    `word_counts` maps each word, taken as given, to how often it occurs. Start from
    spell(word). In each round, count the pairs afresh and merge the most frequent one in
    every word. Of tied pairs take the one that Python sorts first as a tuple: by its left
    symbol, and then by its right.

    Stop early only when no pair is left: a pair that occurs once is still merged. `limit`
    and the number of words can be anything from 0 to over 1,000. Each call starts afresh and
    leaves `word_counts` unchanged.

    >>> bpe_learn({"aaabcaabdeab": 1}, 2)
    [('a', 'a'), ('a', 'b')]
    >>> bpe_learn({"no": 1}, 10)
    [('n', 'o'), ('no', '</w>')]
    """
    raise NotImplementedError("write bpe_learn")


def bpe_encode(tokens: list[str], merges: list[Pair]) -> list[str]:
    """Split each token into subwords, and return them all in one flat list, in order.

    Start each token from spell(token), and apply each of the merges to it in turn, first to
    last. `merges` is a list that bpe_learn gave on some text. Tokens are taken as given, and
    nothing is dropped: a character that no merge mentions stays a subword of its own, and so
    does an END that was not merged. Either list can be empty, and there can be over 1,000
    tokens. Leave both unchanged.

    >>> bpe_encode(["fun", "fund"], [("u", "n"), ("un", "</w>")])
    ['f', 'un</w>', 'f', 'un', 'd', '</w>']
    """
    raise NotImplementedError("write bpe_encode")


def bpe_decode(subwords: list[str]) -> list[str]:
    """Give back the tokens that bpe_encode split into these subwords.

    A token stops at END, whether that stands alone or closes a longer subword. No token is
    empty or holds whitespace or the whole text of END, but it can hold any other characters,
    such as "w" and "/". An empty list gives no tokens, and a long one can give over 1,000.
    Leave `subwords` unchanged.

    >>> bpe_decode(["f", "un</w>", "f", "un", "d", "</w>"])
    ['fun', 'fund']
    """
    raise NotImplementedError("write bpe_decode")


# A whole number: the size of the subword vocabulary.
bpe_vocabulary_size = None

# A whole number: how many symbols the whole text has after the first merge.
bpe_text_length = None

# A few sentences: what do subwords do to the independence assumption?
bpe_independence = r"""
"""
