from collections import defaultdict

END = "</w>"


def spell(word):
    return (*word, END)


def pair_counts(words):
    counts = defaultdict(int)
    for symbols, frequency in words.items():
        for pair in zip(symbols, symbols[1:]):
            counts[pair] += frequency
    return dict(counts)


def merge_pair(symbols, pair):
    merged, i = [], 0
    while i < len(symbols):
        if symbols[i : i + 2] == pair:
            merged.append(pair[0] + pair[1])
            i += 2
        else:
            merged.append(symbols[i])
            i += 1
    return tuple(merged)


def bpe_learn(word_counts, limit):
    words = {spell(word): count for word, count in word_counts.items()}
    merges = []
    while len(merges) < limit and (counts := pair_counts(words)):
        merges.append(min(counts, key=lambda pair: (-counts[pair], pair)))
        words = {merge_pair(symbols, merges[-1]): count for symbols, count in words.items()}
    return merges


def bpe_encode(tokens, merges):
    subwords = []
    for token in tokens:
        symbols = spell(token)
        for pair in merges:
            symbols = merge_pair(symbols, pair)
        subwords += symbols
    return subwords


def bpe_decode(subwords):
    return "".join(subwords).replace(END, " ").split()


bpe_vocabulary_size = 561
bpe_text_length = 40
bpe_independence = r"""
The model multiplies one factor per feature, $P(d \mid c) = \prod_{i=1}^{n} P(s_i \mid c)$. But once
"terr" has appeared, "ible" is all but certain, so $P(s_2 \mid s_1, c) \gg P(s_2 \mid c)$ and one word
gets two votes.

Also "un" starts both "unforgettable" and "unwatchable", so its ratio
$$\log \frac{P(\text{un} \mid +)}{P(\text{un} \mid -)} \approx 0$$
says nothing about either. With more merges we get whole words back, which mends both faults.
"""
