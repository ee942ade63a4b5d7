"""The figures that the chapters state. `{{ train }}` in core.md is core(solution)["train"].

They are measured on the kit's corpus with the kit's solution, so they follow a change of either.
"""

import math
import tomllib
from collections import Counter
from pathlib import Path

from bayeslab.corpora import movie_reviews

DATASETS = Path(__file__).parents[1] / "datasets"


def corpus():
    """What every chapter may say of the movie reviews, or of the corpus that replaces them."""
    own = (DATASETS / "own.jsonl.gz").exists()
    words = {
        "corpus": "movie reviews",
        "credit": "The reviews were collected by Bo Pang and Lillian Lee.",
        "review": "review",
    }
    if own:
        path = DATASETS / "own.toml"
        about = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
        credit = about.get("credit", "").rstrip(".")
        words = {
            "corpus": f'texts of "{about["name"]}"' if about.get("name") else "texts",
            "credit": (credit and f"Source of the texts: {credit}. ")
            + "The function that loads them is called `movie_reviews`, whatever they are about.",
            "review": "text",
        }
    documents, labels = movie_reviews("train")
    return words | {
        "own": own,
        "reviews": words["review"] + "s",
        "labels": sorted(set(labels)),
        "train": len(documents),
        "dev": len(movie_reviews("dev")[1]),
        "test": len(movie_reviews("test")[1]),
        "word_types": len({token for tokens in documents for token in tokens}),
        "mean_length": round(sum(map(len, documents)) / len(documents)),
        "mean_types": round(sum(len(set(tokens)) for tokens in documents) / len(documents)),
    }


def number_right(guesses, labels):
    return sum(guess == label for guess, label in zip(guesses, labels, strict=True))


def standard_error(right, total):
    return max(1, round(math.sqrt(right * (total - right) / total)))


def core(solution):
    found = corpus()
    for name, binary in (("plain", False), ("binary", True)):
        model = solution.NaiveBayesClassifier(binary=binary).fit(*movie_reviews("train"))
        for split in ("dev", "test"):
            documents, labels = movie_reviews(split)
            found[f"{name}_{split}_right"] = number_right(model.predict(documents), labels)
    return found | {"dev_error": standard_error(found["plain_dev_right"], found["dev"])}


def scratch(solution):
    training, (documents, labels) = movie_reviews("train"), movie_reviews("dev")
    priors, table = solution.log_priors(training[1]), solution.log_likelihoods(*training)

    def scores(score, table):
        return [score(tokens, priors, table) for tokens in documents]

    def right(rows):
        return number_right(map(solution.best_label, rows), labels)

    plain = scores(solution.joint_log_scores, table)
    binary = scores(solution.binary_log_scores, solution.binary_log_likelihoods(*training))
    bernoulli = scores(solution.bernoulli_log_scores, solution.bernoulli_presence(*training))
    unsmoothed = scores(solution.joint_log_scores, solution.log_likelihoods(*training, alpha=0))
    sure = [i for i, row in enumerate(plain) if max(solution.posteriors(row).values()) > 0.99]
    product, survived = math.exp(priors[labels[0]]), 0
    for token in documents[0]:
        product *= math.exp(table[labels[0]].get(token, 0.0))
        survived += product > 0
    return corpus() | {
        "plain_right": right(plain),
        "binary_right": right(binary),
        "bernoulli_right": right(bernoulli),
        "dev_error": standard_error(right(plain), len(labels)),
        "impossible": sum(max(row.values()) == -math.inf for row in unsmoothed),
        "sure": len(sure),
        "sure_right": sum(solution.best_label(plain[i]) == labels[i] for i in sure),
        "survived": survived,
        "underflows": product == 0,
        "has_full_stops": all("." in row for row in table.values()),
        "commonest": Counter(t for tokens in training[0] for t in tokens).most_common(1)[0][0],
    }


def features(solution):
    documents, labels = movie_reviews("train")
    positions = list(range(len(documents)))

    def cross_validated_right(describe):
        classify = solution.naive_bayes_on([describe(tokens) for tokens in documents])
        accuracies = solution.cross_validate(classify, positions, labels, 5)
        return round(sum(share * len(labels[fold::5]) for fold, share in enumerate(accuracies)))

    base, best = cross_validated_right(Counter), cross_validated_right(solution.open_features)
    shares = (0.1, 0.35, 0.6, 0.8, 0.9)  # as in the hidden test_open_features.py
    steps = [min(best, base + math.ceil(share * (best - base))) for share in shares]
    return corpus() | {"word_counts_right": base, "steps": steps, "our_right": best}


def bpe(solution):
    return corpus()


def logistic(solution):
    return corpus()
