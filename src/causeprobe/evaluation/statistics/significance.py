"""One-sided tests of the effects that findings rest on."""

from dataclasses import dataclass, replace
from math import inf, sqrt

import numpy as np
from scipy.special import stdtrit

from causeprobe.evaluation.statistics.resampling import Mask, Resampled, Resampler

SMALL = 0.05
"""A change in score, or a share of changed answers, that does not count."""
WIDE = 0.10
"""The least gap between two sets of items that counts."""
LARGE = 0.15
"""A loss of score under one probe that a run must rule out, if a model is to hold up."""
MIN_SUPPORT = 5
"""An effect is tested only if each set of items that it compares has so many groups."""


@dataclass(frozen=True)
class Effect:
    """An estimate with its standard error over groups.

    ``support`` counts the groups of the smallest set of items that it compares, and gives the
    degrees of freedom: ten entailed items among a hundred are evidence of ten.
    """

    resampler: Resampler
    draws: Resampled
    error: float
    support: int
    samples: int = 1

    @classmethod
    def of(cls, resampler: Resampler, draws: Resampled, *sets: Mask) -> "Effect | None":
        """The effect in ``draws`` that compares these ``sets`` of items; None if undefined."""
        if np.isnan(draws[0]):
            return None
        support = min(map(resampler.groups_among, sets))
        if support < MIN_SUPPORT:
            return cls(resampler, draws, inf, support)
        spread = float(draws[~np.isnan(draws)].std())
        error = spread * sqrt(support / (support - 1))
        return cls(resampler, draws, error, support, len(sets[0]) // resampler.items)

    def with_least_error(self, error: float) -> "Effect":
        """``error`` is that of independent rows, but an item's samples may all be the same."""
        return replace(self, error=max(self.error, error * sqrt(self.samples)))

    @property
    def value(self) -> float:
        return float(self.draws[0])

    def critical(self, level: float) -> float:
        """How many standard errors chance exceeds at the rate ``level``."""
        return -float(stdtrit(max(self.support, MIN_SUPPORT) - 1, level))

    def exceeds(self, size: float, level: float) -> bool:
        """Whether it is above ``size``, and so far above 0 as chance gets only at ``level``."""
        return self.value > max(size, self.critical(level) * self.error)

    def __format__(self, spec: str) -> str:
        return format(self.resampler.estimate(self.draws), spec)
