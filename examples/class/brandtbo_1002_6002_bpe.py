import collections, functools, itertools

END = "</w>"


def spell(word):
    return (*word, END)


def pair_counts(words):
    tally = collections.Counter()
    for w in words:
        for left, right in itertools.pairwise(w):
            tally[left, right] += words[w]
    return tally


def merge_pair(symbols, pair):
    out, fresh = [], False
    for s in symbols:
        if out and not fresh and (out[-1], s) == pair:
            out[-1] += s
            fresh = True
        else:
            out.append(s)
            fresh = False
    return tuple(out)


def bpe_learn(word_counts, limit):
    state = dict(zip(map(spell, word_counts), word_counts.values()))
    learnt = []
    for _ in range(limit):
        ranked = sorted((-n, p) for p, n in pair_counts(state).items())
        if ranked == []:
            break
        learnt += [ranked[0][1]]
        state = {merge_pair(w, ranked[0][1]): state[w] for w in state}
    return learnt


def bpe_encode(tokens, merges):
    return [s for t in tokens for s in functools.reduce(merge_pair, merges, spell(t))]


def bpe_decode(subwords):
    *tokens, _ = "".join(subwords).split(END)
    return tokens


bpe_vocabulary_size = 561
bpe_text_length = 40
bpe_independence = """
Pieces of the same word always show up together, so a long word shouts louder than a short one.
More merges help with that, but then each piece is seen only a few times and the counts get noisy.
"""
