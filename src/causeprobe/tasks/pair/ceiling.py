"""The best score that any model could reach on the pair task.

A pair's label is not determined by its statements. The best that a model can do is to know the
chance of each label given the statements, and those chances are estimated here from a large sample
of uniform DAGs. The best decision rule is then scored on fresh items.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from random import Random

import numpy as np
from numpy.typing import NDArray

from causeprobe.core.offers import Ceiling
from causeprobe.core.seeds import stream
from causeprobe.graphs.sampling import uniform_dag
from causeprobe.graphs.separation import conditioning_sets, separating_sets
from causeprobe.tasks.pair.generation import MAX_STATEMENTS, PairLabel, pair_label

DAGS = 9_000
ITEMS = 30_000
_ITEMS_AT_ONCE = 200
_ROUNDS = 60
_SYMMETRIC = "The statements are symmetric in the pair, so no model can tell CAUSE from CAUSED_BY."
_LABELS = list(PairLabel)
_REVERSED = {PairLabel.CAUSE: PairLabel.CAUSED_BY, PairLabel.CAUSED_BY: PairLabel.CAUSE}


def estimate_ceiling(
    sizes: Mapping[int, int], seed: int, *, binary: bool, dags: int = DAGS, items: int = ITEMS
) -> Ceiling:
    """``sizes`` counts the test items by number of variables. Names are taken to say nothing."""
    rng = stream(seed, "ceiling")
    total = sum(sizes.values())
    parts = [
        _chances(size, max(1, dags * count // total), max(1, items * count // total), rng)
        for size, count in sorted(sizes.items())
    ]
    chances, labels = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    if binary:
        merge = np.eye(2)[[label.binary for label in _LABELS]]
        chances, labels = chances @ merge, labels @ merge
    accuracy = labels[np.arange(len(labels)), chances.argmax(axis=1)].mean()
    note = "" if binary else _SYMMETRIC
    return Ceiling(float(accuracy), _best_macro_f1(chances, labels), dags, len(labels), note)


def _pairs(size: int, dags: int, rng: Random) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
    """The kinds of pair in a sample of DAGs.

    ``[kind, conditioning set]`` says which sets separate the pair, and ``[kind, label]`` how often
    the kind had each label, with the pair taken in both orders.
    """
    seen: Counter[tuple[int, int, int, PairLabel]] = Counter()
    for _ in range(dags):
        dag = uniform_dag(size, rng)
        ancestors = [dag.ancestors(v) for v in range(size)]
        seen.update(
            (x, y, separating, pair_label(ancestors, x, y))
            for (x, y), separating in separating_sets(dag).items()
        )
    kinds: defaultdict[tuple[int, ...], list[int]] = defaultdict(lambda: [0] * len(_LABELS))
    for (x, y, separating, label), count in seen.items():
        counts = kinds[tuple(separating >> given & 1 for given in conditioning_sets(size, x, y))]
        for either in (label, _REVERSED.get(label, label)):
            counts[_LABELS.index(either)] += count
    return np.array(list(kinds), bool), np.array(list(kinds.values()), float)


def _chances(
    size: int, dags: int, items: int, rng: Random
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """For fresh items, ``[item, label]``: the estimated chances, and the true label as a 1."""
    known, counts = _pairs(size, dags, rng)
    fresh, weights = _pairs(size, dags, rng)
    draw = np.random.default_rng(rng.getrandbits(64))
    cells = draw.choice(weights.size, items, p=weights.ravel() / weights.sum())
    kinds, labels = np.divmod(cells, len(_LABELS))
    shown = draw.permuted(np.indices(fresh[kinds].shape)[1], axis=1) < MAX_STATEMENTS
    # With 1 for independent, -1 for dependent and 0 for not shown, a dot product counts agreement.
    stated = (np.where(fresh[kinds], 1, -1) * shown).astype(np.float32)
    signs = np.where(known, 1, -1).astype(np.float32).T
    matching = np.concatenate(
        [
            (block @ signs == shown[0].sum()) @ counts
            for block in np.array_split(stated, 1 + items // _ITEMS_AT_ONCE)
        ]
    )
    matching[~matching.any(axis=1)] = counts.sum(axis=0)
    return matching / matching.sum(axis=1, keepdims=True), np.eye(len(_LABELS))[labels]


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
