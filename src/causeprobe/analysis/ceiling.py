"""The best score that any model could reach on the pair task.

A pair's label is not determined by its statements. The best that a model can do is to know the
chance of each label given the statements, and those chances are estimated here from a large sample
of uniform DAGs. The best decision rule is then scored on fresh items.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations
from random import Random

import numpy as np
from numpy.typing import NDArray

from causeprobe.benchmark.pair import MAX_STATEMENTS, conditioning_sets, pair_label
from causeprobe.graphs.sampling import uniform_dag
from causeprobe.graphs.separation import separating_sets
from causeprobe.seeds import stream
from causeprobe.tasks import PairLabel, Task

DAGS = 9_000
ITEMS = 30_000
_ROUNDS = 200
_LABELS = list(PairLabel)


@dataclass(frozen=True)
class Ceiling:
    """Accuracy and macro-F1 peak under different rules, so no one model reaches both."""

    accuracy: float
    macro_f1: float
    dags: int
    items: int


def estimate_ceiling(
    sizes: Mapping[int, int], task: Task, seed: int, dags: int = DAGS, items: int = ITEMS
) -> Ceiling:
    """``sizes`` counts the test items by number of variables. Names are taken to say nothing."""
    rng = stream(seed, "ceiling")
    total = sum(sizes.values())
    parts = [
        _chances(size, max(1, dags * count // total), max(1, items * count // total), rng)
        for size, count in sorted(sizes.items())
    ]
    chances, labels = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    if task is Task.PAIR_BINARY:
        merge = np.eye(2)[[label.binary for label in _LABELS]]
        chances, labels = chances @ merge, labels @ merge
    accuracy = labels[np.arange(len(labels)), chances.argmax(axis=1)].mean()
    return Ceiling(float(accuracy), _best_macro_f1(chances, labels), dags, len(labels))


def _pairs(size: int, dags: int, rng: Random) -> Counter[tuple[tuple[int, ...], PairLabel]]:
    """How often each full list of independences occurs with each label, over all ordered pairs."""
    seen: Counter[tuple[tuple[int, ...], PairLabel]] = Counter()
    for _ in range(dags):
        dag = uniform_dag(size, rng)
        ancestors, table = [dag.ancestors(v) for v in range(size)], separating_sets(dag)
        for x, y in combinations(range(size), 2):
            sets = conditioning_sets(size, x, y) if table[x, y] else ()
            separating = tuple(i for i, given in enumerate(sets) if table[x, y] >> given & 1)
            seen[separating, pair_label(ancestors, x, y)] += 1
            seen[separating, pair_label(ancestors, y, x)] += 1
    return seen


def _chances(
    size: int, dags: int, items: int, rng: Random
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For fresh items, ``[item, label]``: the estimated chances, and the true label as a 1."""
    width = 1 << (size - 2)
    known = _pairs(size, dags, rng)
    kinds = {separating: i for i, separating in enumerate(dict.fromkeys(s for s, _ in known))}
    counts, independent = np.zeros((len(kinds), len(_LABELS))), np.zeros((width, len(kinds)), bool)
    for (separating, label), count in known.items():
        counts[kinds[separating], _LABELS.index(label)] = count
        independent[list(separating), kinds[separating]] = True

    fresh = _pairs(size, dags, rng)
    chances, labels = [], []
    for separating, label in rng.choices(list(fresh), list(fresh.values()), k=items):
        shown = rng.sample(range(width), min(MAX_STATEMENTS, width))
        stated = np.array([given in separating for given in shown])
        matching = counts[(independent[shown] == stated[:, None]).all(axis=0)].sum(axis=0)
        matching = matching if matching.any() else counts.sum(axis=0)
        chances.append(matching / matching.sum())
        labels.append(_LABELS.index(label))
    return np.array(chances), np.eye(len(_LABELS))[labels]


def _best_macro_f1(chances: NDArray[np.float64], labels: NDArray[np.float64]) -> float:
    """Average decision rules that each follow the gradient of macro-F1 (the Frank-Wolfe method).

    The average stands for a model that tosses a coin, which the tie of CAUSE and CAUSED_BY needs.
    The rules are chosen from the chances alone; only the final score looks at the labels.
    """
    answers = chances.copy()

    def f1(truth: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        mass = np.maximum((truth + answers).sum(axis=0), 1)
        return 2 * (truth * answers).sum(axis=0) / mass, mass

    for round in range(_ROUNDS):
        expected, mass = f1(chances)
        rule = np.eye(chances.shape[1])[((2 * chances - expected) / mass).argmax(axis=1)]
        answers += (rule - answers) * 2 / (round + 3)
    return float(f1(labels)[0].mean())
