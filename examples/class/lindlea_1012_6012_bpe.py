END = "</w>"


def spell(word):
    return (*word, END)


def pair_counts(words):
    seen = {}
    for chunks, weight in words.items():
        previous = None
        for chunk in chunks:
            if previous is not None:
                seen.setdefault((previous, chunk), []).append(weight)
            previous = chunk
    return {couple: sum(weights) for couple, weights in seen.items()}


def merge_pair(symbols, pair):
    glued, skip = [], -1
    for place, chunk in enumerate(symbols):
        # the right half was swallowed one step ago, so hop over it
        if place == skip:
            continue
        if (chunk, *symbols[place + 1 : place + 2]) == pair:
            chunk, skip = chunk + symbols[place + 1], place + 1
        glued.append(chunk)
    return tuple(glued)


bpe_vocabulary_size = 561
bpe_text_length = 40
bpe_independence = """
Think of a choir where the same singer is counted once per syllable: a chopped word is heard several
times although it was chosen once. And a scrap such as "ing" sings in every choir, so it tells us
nothing about which one we are listening to.
"""
