END = "</w>"


def spell(word):
    return (*word, END)


def pair_counts(words):
    result = {}
    for word, times in words.items():
        for k in range(1, len(word)):
            key = (word[k - 1], word[k])
            result[key] = result.get(key, 0) + 1
    return result


def merge_pair(symbols, pair):
    rest, done = list(symbols), ()
    while rest:
        head = rest.pop(0)
        if rest and head == pair[0] and rest[0] == pair[1]:
            head += rest.pop(0)
        done += (head,)
    return done


def bpe_learn(word_counts, limit):
    text, rules = {}, []
    for word in word_counts:
        text[spell(word)] = word_counts[word]
    for step in range(limit):
        found = pair_counts(text)
        if len(found) == 0:
            return rules
        top = max(sorted(found), key=found.get)
        rules.append(top)
        text = dict((merge_pair(k, top), v) for k, v in text.items())
    return rules


def bpe_encode(tokens, merges):
    spelt = list(map(spell, tokens))
    for rule in merges:
        spelt = [merge_pair(word, rule) for word in spelt]
    return [piece for word in spelt for piece in word]


def bpe_decode(subwords):
    tokens, current = [], ""
    for piece in subwords:
        current += piece
        if current.endswith(END):
            tokens.append(current[: -len(END)])
            current = ""
    return tokens


bpe_vocabulary_size = 561
bpe_text_length = 41
bpe_independence = """
Subwords make the vocabulary smaller, so there are fewer unknown words and Naive Bayes works better.
"""
