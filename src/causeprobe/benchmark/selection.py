"""Choose items: stratified samples, and equal labels within each claim."""

from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import TypeVar

_Row = TypeVar("_Row")


def stratified(
    rows: Sequence[_Row], size: int, stratum: Callable[[_Row], tuple[int | str, ...]], rng: Random
) -> list[_Row]:
    """``size`` rows in their order, with every stratum at its share, give or take one row.

    Taking every k-th row of a list sorted by stratum also keeps the shares of the first key alone,
    of the first two keys, and so on.
    """
    if size >= len(rows):
        return list(rows)
    strata: dict[tuple[int | str, ...], list[int]] = {}
    for position, row in enumerate(rows):
        strata.setdefault(stratum(row), []).append(position)
    ordered = [p for key in sorted(strata) for p in rng.sample(strata[key], len(strata[key]))]
    offset = rng.randrange(len(rows))
    return [rows[p] for p in sorted(ordered[(i * len(rows) + offset) // size] for i in range(size))]


def matched_pairs(
    labels: Sequence[int], cells: Sequence[Hashable], rng: Random
) -> list[tuple[int, int]]:
    """Positions of a 0 and a 1 from the same cell, as many such pairs as there can be."""
    sides: dict[Hashable, tuple[list[int], list[int]]] = {}
    for position, (label, cell) in enumerate(zip(labels, cells, strict=True)):
        sides.setdefault(cell, ([], []))[label].append(position)
    pairs: list[tuple[int, int]] = []
    for zeros, ones in sides.values():
        count = min(len(zeros), len(ones))
        pairs += zip(rng.sample(zeros, count), rng.sample(ones, count), strict=True)
    return pairs
