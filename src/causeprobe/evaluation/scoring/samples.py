"""Several samples of each text.

They are further rows of their item's group: all items as sample 0, then as sample 1, and so on.
Every figure is then a mean over samples, and its interval still resamples groups.
"""

from collections import Counter
from collections.abc import Sequence
from math import comb

import numpy as np

from causeprobe.backends.replies import LACKING
from causeprobe.core.predictions import Prediction
from causeprobe.evaluation.statistics.metrics import Integers


def by_item(predictions: Sequence[Prediction], samples: int) -> list[Sequence[Prediction]]:
    items = len(predictions) // samples
    return [predictions[item::items] for item in range(items)]


def majority(predictions: Sequence[Prediction], samples: int) -> list[Prediction]:
    """For each item, the first sample with its commonest answer. One with no answer has no vote.

    A tie goes to the earliest sample, which is as fair as a coin and can be repeated.

    >>> [p.answer for p in majority([Prediction(a) for a in (0, None, 1, 1, 1, 0)], 3)]
    [1, 1]
    """

    def winner(own: Sequence[Prediction]) -> Prediction:
        votes = Counter[int | None](each.answer for each in own if each.answer is not None)
        return max(own, key=lambda each: votes[each.answer])

    return list(map(winner, by_item(predictions, samples)))


def agreement(predictions: Sequence[Prediction], samples: int) -> tuple[Integers, Integers]:
    """For each item, the pairs of samples that agree, and all pairs.

    Two replies without an answer agree. A sample whose reply is lacking is in no pair.
    """
    votes = [
        Counter(each.answer for each in own if each.fault not in LACKING)
        for own in by_item(predictions, samples)
    ]
    agreeing = [sum(comb(count, 2) for count in own.values()) for own in votes]
    return np.array(agreeing), np.array([comb(own.total(), 2) for own in votes])
