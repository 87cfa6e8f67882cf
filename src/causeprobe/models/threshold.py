"""Where a baseline that outputs chances should start to answer 1."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from causeprobe.tasks import Task


def best_threshold(
    chances: ArrayLike, labels: Sequence[int], weights: Sequence[int], task: Task
) -> float:
    """The cut above which answering 1 gives the best headline score.

    >>> best_threshold([0.1, 0.25, 0.75], [0, 0, 1], [1, 1, 1], Task.ENTAILMENT)
    0.5
    """
    rounded = np.asarray(chances, float).round(6)
    levels, level = np.unique(np.concatenate([[0, 1], rounded]), return_inverse=True)
    by_label = np.zeros((2, len(levels)))
    np.add.at(by_label, (np.asarray(labels), level[2:]), weights)
    true_0, false_0 = by_label.cumsum(axis=1)[:, :-1]
    false_1, true_1 = by_label[0].sum() - true_0, by_label[1].sum() - false_0
    rights = (true_0, true_1) if task.is_pair else (true_1,)
    score = sum(2 * right / np.maximum(2 * right + false_0 + false_1, 1) for right in rights)
    best = int(np.argmax(score))
    return float(levels[best] + levels[best + 1]) / 2
