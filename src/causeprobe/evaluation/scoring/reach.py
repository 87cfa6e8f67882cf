"""Accuracy on each kind of twin, and the distance at which it falls to 75 %."""

from collections.abc import Iterable, Sequence
from math import fsum, inf

import numpy as np
from numpy.typing import NDArray

from causeprobe.core.twins import Contrast, Pair
from causeprobe.evaluation.statistics.metrics import Integers
from causeprobe.evaluation.statistics.resampling import Mask, Resampler
from causeprobe.evaluation.statistics.significance import MIN_SUPPORT
from causeprobe.evaluation.storage.results import Reach, TwinScores

NEAR_CHANCE = 0.55
"""No rule that misses the difference between twins gets further, whatever it exploits."""
HALFWAY = 0.75
"""The accuracy halfway from chance to perfect, which defines the reach."""
_WEAK = 0.6


def kinds_of(pairs: Sequence[Pair], items: int) -> dict[Contrast, Mask]:
    """Which of so many items are twins of each kind, the nearest first."""
    masks = {pair.contrast: np.zeros(items, bool) for pair in pairs}
    for pair in pairs:
        masks[pair.contrast][[pair.first, pair.second]] = True
    ordered = sorted(masks, key=lambda c: (inf if c.distance is None else c.distance, c.kind))
    return {contrast: masks[contrast] for contrast in ordered}


def by_twins(
    resampler: Resampler, pairs: Sequence[Pair], right: Integers, tries: Integers
) -> dict[str, TwinScores]:
    """The accuracy on each kind of twin. ``right`` and ``tries`` count each item's answers."""
    found = {}
    for contrast, inside in kinds_of(pairs, len(tries)).items():
        among = inside & (tries > 0)
        if accuracy := resampler.estimate(resampler.rate(right * among, tries * among)):
            groups = resampler.groups_among(among)
            interval = accuracy.interval if groups > 1 else None
            found[contrast.kind] = TwinScores(
                contrast.distance, resampler.count(among), groups, accuracy.value, interval
            )
    return found


def bounds(twins: TwinScores) -> tuple[float, float]:
    """What the accuracy surely lies between. A handful of groups settles nothing."""
    return twins.interval if twins.interval and twins.groups >= MIN_SUPPORT else (0, 1)


def is_above_chance(twins: TwinScores) -> bool:
    return bounds(twins)[0] > NEAR_CHANCE


def is_at_chance(twins: TwinScores) -> bool:
    """Whether accuracy is low and surely below 75 %. Too few groups settle nothing."""
    return not is_above_chance(twins) and twins.accuracy <= _WEAK and bounds(twins)[1] < HALFWAY


def reach_of(kinds: Iterable[TwinScores]) -> Reach | None:
    """Where a falling curve through the accuracies crosses 75 %. None without distances.

    Accuracy is known only at whole distances, so the interval runs from the last one that is
    surely above 75 % (or from 0) to the first that is surely below (or to the largest).
    """
    known = [(twins.distance, twins) for twins in kinds if twins.distance is not None]
    if not known:
        return None
    distances = [distance for distance, _ in known]
    accuracies, weights = zip(*((twins.accuracy, twins.n) for _, twins in known), strict=True)
    fit = _never_rising(accuracies, weights)
    passed = int(np.sum(fit >= HALFWAY))
    around = slice(max(passed - 1, 0), passed + 1)
    value = float(np.interp(-HALFWAY, -fit[around], distances[around])) if passed else None
    low = max((d for d, twins in known[:passed] if bounds(twins)[0] > HALFWAY), default=0)
    below = [d for d, twins in known[passed:] if bounds(twins)[1] < HALFWAY]
    interval = None if below[:1] == [0] else (float(low), float(min(below, default=distances[-1])))
    return Reach(value, interval, at_ceiling=passed == len(known))


def _never_rising(values: Sequence[float], weights: Sequence[int]) -> NDArray[np.float64]:
    """Isotonic regression by its min-max formula, since ``scipy.optimize`` is slow to load.

    >>> _never_rising([1, 0.25, 0.75, 0], [1, 1, 1, 1]).tolist()
    [1.0, 0.5, 0.5, 0.0]
    """

    def mean(start: int, last: int) -> float:
        run = zip(values[start : last + 1], weights[start : last + 1], strict=True)
        return fsum(value * weight for value, weight in run) / sum(weights[start : last + 1])

    places = range(len(values))
    return np.array(
        [min(max(mean(j, k) for k in places[i:]) for j in places[: i + 1]) for i in places]
    )
