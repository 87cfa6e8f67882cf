"""The reach on a ladder of twins, whose next distances may depend on the answers so far.

Many curves of accuracy against distance are weighed by how well each explains the answers. That
likelihood does not depend on how the distances were chosen, so adapting them biases nothing.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import cycle, islice, product

import numpy as np
from numpy.typing import NDArray

from causeprobe.evaluation.scoring.reach import HALFWAY
from causeprobe.evaluation.statistics.resampling import MISS
from causeprobe.evaluation.storage.results import Reach

FARTHEST = 15
ROUNDS = 4
"""How often the distances adapt. Each round waits for its slowest reply."""

_REACHES = np.arange(-4, FARTHEST + 4, 0.1) + 0.05
_WIDTHS = (0.1, 0.3, 0.6, 1, 1.6, 2.5, 4, 6)
_BEST = (0.998, 0.98, 0.95, 0.9, 0.85, 0.8)
_WORST = {0.5: 0.9, 0.3: 0.05, 0.05: 0.05}  # a far twin is mostly guessed, seldom got wrong
_LEVELS = (0.02, 0.2, 0.35, 0.5, 0.55, 0.6, 0.65, 0.7, *_BEST)
_LEVEL_WEIGHT = 0.2
_SETTLED = 0.001
_BELOW = 0.9

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Trial:
    """A pair of twins at ``distance``, of which a model got 0, 1 or 2 ``right``."""

    distance: int
    right: int


def fixed_distances(pairs: int) -> Counter[int]:
    """The pairs at each distance, for answers that come all at once: every other one, from afar."""
    return Counter(islice(cycle(range(FARTHEST, 0, -2)), pairs))


@cache
def _curves() -> tuple[Floats, NDArray[np.intp], Floats]:
    """Each curve's accuracy by distance, the place of its reach in ``_REACHES``, and its prior.

    They are logistic curves of every steepness, and level lines, whose reach is at one end.
    """
    beyond = np.arange(FARTHEST + 1) - _REACHES[:, None]
    accuracies, priors = [], []
    for width, best, worst in product(_WIDTHS, _BEST, _WORST):
        odds = (best - HALFWAY) / (HALFWAY - worst)
        accuracies.append(worst + (best - worst) / (1 + odds * np.exp(beyond / width)))
        priors.append(np.full(len(_REACHES), _WORST[worst]))
    falling, levels = np.concatenate(priors), np.array(_LEVELS)
    places = [*[np.arange(len(_REACHES))] * len(priors), (levels > HALFWAY) * (len(_REACHES) - 1)]
    return (
        np.concatenate([*accuracies, levels[:, None].repeat(FARTHEST + 1, axis=1)]),
        np.concatenate(places),
        np.append(falling / falling.sum(), np.full(len(levels), _LEVEL_WEIGHT / len(levels))),
    )


@cache
def _log_chances() -> Floats:
    """``[curve, outcome]``: a right answer at each distance, and then a wrong one at each."""
    return np.log(np.hstack([_curves()[0], 1 - _curves()[0]]))


@dataclass(frozen=True)
class Ladder:
    """What the ``trials`` so far say of the reach.

    >>> sharp = Ladder([Trial(d, 2 if d <= 6 else 1) for d in range(16) for _ in range(20)])
    >>> sharp.reach.interval, sharp.next_distances(10).total()
    ((6.0, 7.0), 0)
    """

    trials: Sequence[Trial]

    @cached_property
    def _cumulative(self) -> Floats:
        """The chance that the reach is at most each of ``_REACHES``."""
        distances = np.array([trial.distance for trial in self.trials], int)
        right = np.array([trial.right for trial in self.trials], float)
        counts = np.concatenate(
            [np.bincount(distances, n, FARTHEST + 1) for n in (right, 2 - right)]
        )
        _, places, priors = _curves()
        fit = _log_chances() @ counts / _dispersion(distances, right)
        mass = np.bincount(places, priors * np.exp(fit - fit.max()))
        return np.cumsum(mass / mass.sum())

    def _quantiles(self, *shares: float) -> Floats:
        return _REACHES.take(self._cumulative.searchsorted(np.array(shares)), mode="clip")

    def next_distances(self, pairs: int) -> Counter[int]:
        """The pairs to ask at each distance, spread as the reach may be, until it is settled."""
        low, high = np.floor(self._quantiles(_SETTLED, 1 - _SETTLED)).clip(-1, FARTHEST)
        if low == high:
            return Counter()
        wanted = self._quantiles(*(np.arange(pairs) + 0.5) / pairs)
        around = np.floor(wanted).astype(int) + np.arange(pairs) % 2
        return Counter(around.clip(0, FARTHEST).tolist())

    @property
    def reach(self) -> Reach:
        """Up to the farthest distance that was asked, where a model is at the ceiling.

        The interval is widened to half distances, as nothing is seen between two whole ones.
        """
        farthest = max(trial.distance for trial in self.trials)
        low, value, high, likely = self._quantiles(MISS / 2, 0.5, 1 - MISS / 2, _BELOW)
        rounded = [np.floor(2 * low) / 2, np.round(value, 1), np.ceil(2 * high) / 2]
        ends = np.abs(np.clip(rounded, 0, farthest)).tolist()
        interval = None if high < 0 else (ends[0], ends[2])
        return Reach(None if likely < 0 else ends[1], interval, at_ceiling=bool(value > farthest))


def _dispersion(distances: NDArray[np.intp], right: Floats) -> float:
    """How far pairs vary more than two independent answers would, as when twins fail together."""
    pairs = np.bincount(distances)[distances]
    accuracy = np.bincount(distances, right)[distances] / (2 * pairs)
    expected = np.sum(2 * accuracy * (1 - accuracy) * (pairs - 1) / (pairs - 0.5))
    return max(1.0, float(np.sum((right - 2 * accuracy) ** 2) / expected)) if expected else 1.0
