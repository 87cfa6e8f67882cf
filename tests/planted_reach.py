"""Models whose accuracy falls with distance in a known way, and the ladder's findings on them."""

from collections import Counter

import numpy as np

from causeprobe.evaluation.scoring.ladder import ROUNDS, Ladder, Trial, fixed_distances

FIRST = Counter(dict.fromkeys(range(5), 10))
PAIRS = 108


def logistic(width, best=1.0):
    return lambda reach, d: 0.5 + (best - 0.5) / (1 + (4 * best - 3) * np.exp((d - reach) / width))


SHAPES = {
    "at once": lambda reach, d: 1.0 if d <= reach else 0.5,
    "steeply": logistic(0.5),
    "from 95 %, over 4 distances": logistic(1, 0.95),
    "from 90 %, over 8": logistic(2, 0.9),
    "over 12": logistic(3),
    "in a straight line": lambda reach, d: np.clip(0.75 - 0.06 * (d - reach), 0.5, 1),
    "by a share at each edge": lambda reach, d: 0.5 + 0.5 * 0.5 ** ((d + 1) / (reach + 1)),
}
"""The accuracy at distance ``d``. The last two are not among the ladder's own curves."""


def climbed(accuracy, rng, *, adaptive=True, together=False):
    """The ladder of a model. If its twins fail ``together``, a pair is worth one answer."""

    def trials(distances):
        return [
            Trial(d, 2 * rng.binomial(1, accuracy(d)) if together else rng.binomial(2, accuracy(d)))
            for d in distances.elements()
        ]

    seen = trials(FIRST)
    if not adaptive:
        return Ladder(seen + trials(fixed_distances(PAIRS)))
    for _ in range(ROUNDS):
        seen += trials(Ladder(seen).next_distances(PAIRS // ROUNDS))
    return Ladder(seen)


def rates(shape, truths, seed, **how):
    """How often the reach is found to within 1.5, and how often its interval holds the truth."""
    rng, near, covered = np.random.default_rng(seed), [], []
    for truth in truths:
        reach = climbed(lambda d, truth=truth: shape(truth, d), rng, **how).reach
        near.append(abs((reach.value or 0) - truth) <= 1.5)
        covered.append(bool(reach.interval) and reach.interval[0] <= truth <= reach.interval[1])
    return np.mean(near), np.mean(covered)
