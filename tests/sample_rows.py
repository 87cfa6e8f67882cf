"""A few items whose verdicts follow from the definitions at a glance, and ways to save them."""

import csv
import json

_OPENING = (
    "Suppose there is a closed system of 3 variables, A, B and C. All the statistical relations "
    "among these 3 variables are as follows: "
)
COLLIDER = _OPENING + "A correlates with C. B correlates with C. However, A is independent of B."
CHAIN = _OPENING + (
    "A correlates with B. A correlates with C. B correlates with C. "
    "However, A and C are independent given B."
)
PROBLEMS = [
    (COLLIDER, "A directly causes C.", "entailment"),
    (COLLIDER, "C directly causes B.", "contradiction"),
    (CHAIN, "A directly causes B.", "neutral"),
    (CHAIN, "A directly causes C.", "contradiction"),
]
LABELS = [1, 0, 0, 0]


def text_of(premise, hypothesis):
    return f"Premise: {premise}\nHypothesis: {hypothesis}"


TEXTS = [text_of(premise, hypothesis) for premise, hypothesis, _ in PROBLEMS]


def rows(labels=LABELS, **constants):
    return [
        {"input": text, "label": label, **constants}
        for text, label in zip(TEXTS, labels, strict=True)
    ]


def save(path, records, **dialect):
    """Write CSV or JSON Lines with the standard library alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps(record) + "\n" for record in records)
        else:
            writer = csv.DictWriter(file, list(records[0]), **{"lineterminator": "\n"} | dialect)
            writer.writeheader()
            writer.writerows(records)
    return path


def load(path, **dialect):
    with path.open(encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            return [json.loads(line) for line in file]
        return list(csv.DictReader(file, **dialect))
