"""The bootstrap over groups.

Items of one group are not independent, so groups are drawn with replacement, whole. Every figure
of a run uses the same draws, which makes the difference of any two figures a paired one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from causeprobe.seeds import stream

RESAMPLES = 2000
_CELLS_AT_ONCE = 2_000_000

Draws = NDArray[np.float64]
"""A figure on the data as they are (entry 0) and on each resample; NaN where it is undefined."""


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95 % percentile interval. With one group there is no interval."""

    value: float
    low: float | None
    high: float | None

    @classmethod
    def of(cls, draws: Draws) -> "Estimate | None":
        if np.isnan(draws[0]):
            return None
        defined = draws[1:][~np.isnan(draws[1:])]
        low, high = np.percentile(defined, [2.5, 97.5]).tolist() if len(defined) else (None, None)
        return cls(float(draws[0]), low, high)

    @property
    def interval(self) -> list[float] | None:
        return None if self.low is None or self.high is None else [self.low, self.high]

    def surely_above(self, bound: float) -> bool:
        return self.low is not None and self.low > bound

    def surely_below(self, bound: float) -> bool:
        return self.high is not None and self.high < bound

    def __format__(self, spec: str) -> str:
        if self.interval is None:
            return format(self.value, spec)
        return f"{self.value:{spec}} (95 % interval {self.low:{spec}} to {self.high:{spec}})"


class Resampler:
    def __init__(self, groups: Sequence[str], seed: int, resamples: int = RESAMPLES) -> None:
        names, self._group = np.unique(np.array(groups), return_inverse=True)
        self.groups = len(names)
        rng = np.random.default_rng(stream(seed, "resample").getrandbits(64))
        self._times = np.ones((1 + (resamples if self.groups > 1 else 0), self.groups), np.uint8)
        for times in self._times[1:]:
            times[:] = np.bincount(
                rng.integers(self.groups, size=self.groups), minlength=self.groups
            )

    def groups_among(self, items: NDArray[np.bool_]) -> int:
        return len(np.unique(self._group[items]))

    def tallies(self, cell: NDArray[Any], cells: int, weight: NDArray[Any]) -> Iterator[Draws]:
        """``[draw, cell]`` sums of the items' weights, a block of draws at a time."""
        per_group = csr_array((weight.astype(float), (self._group, cell)), (self.groups, cells))
        block = max(1, _CELLS_AT_ONCE // max(cells, self.groups))
        for start in range(0, len(self._times), block):
            yield self._times[start : start + block] @ per_group

    def mean(self, values: NDArray[Any], among: NDArray[np.bool_] | None = None) -> Draws:
        among = np.ones(len(values), dtype=bool) if among is None else among
        total, count = (
            np.concatenate(list(self.tallies(np.zeros(len(values), int), 1, weight)))[:, 0]
            for weight in (np.where(among, values, 0), among)
        )
        return ratio(total, count)


def ratio(top: Draws, bottom: Draws, otherwise: float = np.nan) -> Draws:
    quotient: Draws = np.divide(top, bottom, out=np.full(top.shape, otherwise, float), where=bottom != 0)
    return quotient
