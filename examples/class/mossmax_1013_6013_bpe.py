END = "</w>"


def spell(word):
    return (*word, END)


def pair_counts(words):
    found = {}
    for parts, amount in words.items():
        previous = None
        for part in parts:
            if previous is not None:
                found.setdefault((previous, part), []).append(amount)
            previous = part
    return {duo: sum(amounts) for duo, amounts in found.items()}


def merge_pair(symbols, pair):
    joined, skip = [], -1
    for idx, part in enumerate(symbols):
        # the right half was swallowed one step ago, so hop over it
        if idx == skip:
            continue
        if (part, *symbols[idx + 1 : idx + 2]) == pair:
            part, skip = part + symbols[idx + 1], idx + 1
        joined.append(part)
    return tuple(joined)


bpe_vocabulary_size = 561
bpe_text_length = 40
bpe_independence = """
Imagine a choir where the same singer is counted once per syllable: a chopped word is heard several
times although it was chosen once. And a piece like "ing" sings in every choir, so it tells us
nothing about which one we are listening to.
"""
