"""The bootstrap over groups.

Items of one group are not independent, so groups are drawn with replacement, whole. Every figure
of a run uses the same draws, which makes the difference of any two figures a paired one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from scipy.special import ndtr, stdtrit

from causeprobe.core.seeds import stream
from causeprobe.core.text import unsigned_zero

RESAMPLES = 2000
MIN_GROUPS = 10
"""With fewer, resampled intervals are too narrow to trust."""
MISS = 0.05
"""How often an interval may miss the truth, and a whole run name a fault that is not there."""
_CELLS_AT_ONCE = 600_000
_CELLS_KEPT = 4_000_000

Resampled = NDArray[np.float64]
"""Along the last axis, a figure on the data as they are (entry 0) and then on each resample.

It is NaN where the figure is undefined.
"""
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95 % percentile interval. With one group there is no interval."""

    value: float
    interval: tuple[float, float] | None

    @classmethod
    def of(cls, draws: Resampled, tail: float = MISS / 2) -> "Estimate | None":
        """The estimate from ``draws``, leaving out the share ``tail`` of them at each end."""
        if np.isnan(draws[0]):
            return None
        ordered = np.sort(draws[1:])
        defined = ordered[: ordered.searchsorted(np.nan)]
        ends = (_quantile(defined, tail), _quantile(defined, 1 - tail)) if len(defined) else None
        return cls(float(draws[0]), ends)

    def surely_above(self, bound: float) -> bool:
        return self.interval is not None and self.interval[0] > bound

    def __format__(self, spec: str) -> str:
        spec = unsigned_zero(spec)
        if self.interval is None:
            return format(self.value, spec)
        return f"{self.value:{spec}} [{self.interval[0]:{spec}}, {self.interval[1]:{spec}}]"


def _quantile(ordered: Resampled, share: float) -> float:
    """As ``np.quantile``, whose overhead would be most of the time that a run takes to score."""
    place = share * (len(ordered) - 1)
    below, above = ordered[int(place)], ordered[min(int(place) + 1, len(ordered) - 1)]
    return float(below + (above - below) * (place % 1))


class Resampler:
    """Sums over the items of ``groups``, on the data as they are and on every resample.

    Values may also be given for several samples: all the items, then all again, and so on.
    """

    def __init__(self, groups: Sequence[str], seed: int, resamples: int = RESAMPLES) -> None:
        names, self._group = np.unique(np.array(groups), return_inverse=True)
        self.groups, self.items = len(names), len(groups)
        rng = np.random.default_rng(stream(seed, "resample").getrandbits(64))
        times = np.ones((1 + (resamples if self.groups > 1 else 0), self.groups), np.uint8)
        for draw in times[1:]:
            draw[:] = np.bincount(rng.integers(len(draw), size=len(draw)), minlength=len(draw))
        self._times = np.ascontiguousarray(times.T)
        self._whole = self._times.astype(float) if times.size <= _CELLS_KEPT else None
        self._usual_tail = self.tail(MISS / 2)

    def tail(self, level: float) -> float:
        """The share of resamples beyond a bound that errs at the rate ``level``.

        Resamples of few groups spread too little, so the share is widened to Student's t (the
        expanded percentile interval).
        """
        n = max(self.groups, MIN_GROUPS)
        return float(ndtr(np.sqrt(n / (n - 1)) * stdtrit(n - 1, level)))

    def estimate(self, draws: Resampled) -> Estimate | None:
        return Estimate.of(draws, self._usual_tail)

    def _groups_of(self, rows: NDArray[Any]) -> NDArray[np.intp]:
        samples = len(rows) // self.items
        return self._group if samples == 1 else np.tile(self._group, samples)

    def groups_among(self, items: Mask) -> int:
        return int(np.count_nonzero(np.bincount(self._groups_of(items)[items])))

    def count(self, items: Mask) -> int:
        """How many items are marked. With several samples, the mean number, rounded up."""
        return ceil(np.count_nonzero(items) * self.items / len(items))

    def count_blocks(self, cell: NDArray[Any], cells: int, among: Mask) -> Iterator[Resampled]:
        """``[cell, draw]`` counts of the items ``among``, a block of draws at a time."""
        ones = np.ones(np.count_nonzero(among), np.float32)  # exact up to 16 million items
        places = cell[among], self._groups_of(among)[among]
        per_group = csr_array((ones, places), (cells, self.groups))
        for times in self._blocks(cells):
            yield (per_group @ times).astype(float)

    def counts(self, cell: NDArray[Any], cells: int, among: Mask) -> Resampled:
        """As ``count_blocks``, in one piece, for a few cells."""
        places = cell[among] * self.groups + self._groups_of(among)[among]
        return self._sums(np.bincount(places, minlength=cells * self.groups).reshape(cells, -1))

    def mean(self, values: NDArray[Any], among: Mask | None = None) -> Resampled:
        among = np.ones(len(values), bool) if among is None else among
        return self.rate(np.where(among, values, 0), among)

    def rate(self, hits: NDArray[Any], tries: NDArray[Any]) -> Resampled:
        """The sum of ``hits`` over that of ``tries``; each has a number for each item."""
        total, count = self.sums(hits, tries)
        return ratio(total, count)

    def sums(self, *values: NDArray[Any]) -> Resampled:
        """The sums ``[value, draw]`` of values that have a number for each item."""
        return self._sums([np.bincount(self._groups_of(v), v, self.groups) for v in values])

    def _sums(self, per_group: ArrayLike) -> Resampled:
        rows = np.asarray(per_group, float)
        if self._whole is not None:
            sums: Resampled = rows @ self._whole
            return sums
        return np.concatenate([rows @ times for times in self._blocks(1)], axis=1)

    def _blocks(self, cells: int) -> Iterator[NDArray[np.uint8]]:
        width = max(16, _CELLS_AT_ONCE // max(cells, self.groups))
        for start in range(0, self._times.shape[1], width):
            yield self._times[:, start : start + width]


def ratio(top: Resampled, bottom: Resampled, otherwise: float = np.nan) -> Resampled:
    quotient: Resampled = np.divide(
        top, bottom, out=np.full(top.shape, otherwise, float), where=bottom != 0
    )
    return quotient
