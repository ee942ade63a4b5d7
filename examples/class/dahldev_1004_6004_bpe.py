END = "</w>"


def spell(word):
    return (*word, END)


def pair_counts(words):
    pairs = [(w[i], w[i + 1]) for w in words for i in range(len(w) - 1)]
    return {p: pairs.count(p) for p in set(pairs)}


def merge_pair(symbols, pair):
    if len(symbols) < 2:
        return tuple(symbols)
    if tuple(symbols[:2]) == pair:
        return ("".join(pair), *merge_pair(symbols[2:], pair))
    return (symbols[0], *merge_pair(symbols[1:], pair))


def bpe_decode(subwords):
    return [token for token in "".join(subwords).split(END) if token]


bpe_vocabulary_size = 561
bpe_independence = r"""
A suffix like "less" belongs to "flawless" and to "pointless", so good and bad reviews both feed
its count. A word in $k$ pieces also adds $k$ terms to $\sum_i \log P(s_i \mid c)$, though it is one
choice by the writer. Merging more cures this, at the cost of sparse counts.
"""
