"""A baseline that learns from the hypothesis alone."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from causeprobe.baselines.constant import Constant
from causeprobe.baselines.threshold import best_threshold
from causeprobe.core.predictions import Examples, Model, Prediction
from causeprobe.core.task import Task
from causeprobe.core.text import split_text

_SYMBOL = re.compile(r"\b[A-Z]\d*\b")


def _features(hypothesis: str) -> dict[str, int]:
    shape = _SYMBOL.sub("_", hypothesis).lower().split()
    features = [" ".join(shape), *shape, *map(" ".join, pairwise(shape))]
    names = _SYMBOL.findall(hypothesis)
    if len(names) == 2:
        details = (names[0] < names[1], names, f"first {names[0]}", f"second {names[1]}")
        features += [f"{features[0]} | {detail}" for detail in details]
    return dict.fromkeys(features, 1)


@dataclass(frozen=True)
class HypothesisOnly:
    """Logistic regression on the words, the names and the names' order in the alphabet.

    The answer is the class with the largest probability times its ``boost``. The boosts favour
    rare classes, as F1 does: the plain most likely class would nearly always be 0.
    """

    vectorizer: Any
    regression: Any
    classes: int
    boost: Any

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        hypotheses = [split_text(text)[1] for text in texts]
        distinct = list(dict.fromkeys(hypotheses))
        known = {
            hypothesis: Prediction(int((row * self.boost).argmax()), tuple(row.tolist()))
            for hypothesis, row in zip(distinct, self.probabilities(distinct), strict=True)
        }
        return [known[hypothesis] for hypothesis in hypotheses]

    def probabilities(self, hypotheses: Sequence[str]) -> Any:
        features = self.vectorizer.transform([_features(h) for h in hypotheses])
        found = np.zeros((len(hypotheses), self.classes))
        found[:, self.regression.classes_] = self.regression.predict_proba(features)
        return found.round(12)  # or the order of a sum would break ties, and so move the AUROC


def fit_hypothesis_only(train: Examples, dev: Examples, task: Task) -> Model:
    """Learn from ``train``; for two classes, choose the threshold that scores best on ``dev``."""
    classes = len(task.classes)
    hypotheses, targets, counts = _tally(train)
    if len(set(targets)) < 2:
        return Constant.majority(train.targets, classes)
    vectorizer = DictVectorizer()
    features = vectorizer.fit_transform([_features(h) for h in hypotheses])
    regression = LogisticRegression(max_iter=2000, tol=1e-3).fit(features, targets, counts)
    boost = 1 / np.maximum(np.bincount(targets, counts, classes), 1)
    model = HypothesisOnly(vectorizer, regression, classes, boost)
    if classes > 2:
        return model
    hypotheses, targets, counts = _tally(dev)
    cut = best_threshold(model.probabilities(hypotheses)[:, 1], targets, counts, task)
    return replace(model, boost=np.array([cut, 1 - cut]))


def _tally(examples: Examples) -> tuple[list[str], list[int], list[int]]:
    """Few hypotheses are distinct, so each is used once with its count as its weight."""
    counts = Counter(zip((part[1] for part in examples.parts), examples.targets, strict=True))
    return [h for h, _ in counts], [target for _, target in counts], list(counts.values())
