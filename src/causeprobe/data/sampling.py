"""Choose items: stratified samples, and equal labels within each claim."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from random import Random
from typing import TypeVar

from causeprobe.core.items import Item
from causeprobe.core.seeds import stream
from causeprobe.core.splits import split_of
from causeprobe.core.twins import KIND_COLUMNS, partners

_Unit = TypeVar("_Unit")


def stratified(
    rows: Sequence[_Unit], size: int, stratum: Callable[[_Unit], tuple[int | str, ...]], rng: Random
) -> list[_Unit]:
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


def stratum(item: Item) -> tuple[int | str, ...]:
    """What a sample keeps in proportion, most important first."""
    return label_of(item), split_of(str(item.group)), item.num_variables or 0, item.template or ""


def sample(items: Sequence[Item], size: int | None, seed: int) -> list[Item]:
    size, rng = size or len(items), stream(seed, "sample")
    return whole_twins(items, size, rng) or stratified(items, size, stratum, rng)


def whole_twins(items: Sequence[Item], size: int, rng: Random) -> list[Item] | None:
    """As many pairs as ``size`` items make, or one; None unless every item has its twin.

    The distances or kinds keep their proportions, and come from as many groups as can be.
    """
    pairs = list(partners(items))
    if not pairs or 2 * len(pairs) < len(items):
        return None
    firsts = [items[first] for first, _ in pairs]
    kinds = [str([(item.cells or {}).get(column) for column in KIND_COLUMNS]) for item in firsts]
    quotas = Counter(stratified(kinds, max(1, size // 2), lambda kind: (kind,), rng))
    chosen = {item.id for item in _spread(firsts, _shuffled_cells(kinds, rng), quotas)}
    return [
        items[at] for at in sorted(p for pair in pairs if items[pair[0]].id in chosen for p in pair)
    ]


def across_groups(items: Sequence[Item], size: int, rng: Random) -> list[Item]:
    """``size`` items in their order, with labels in proportion, from as many groups as can be."""
    if twins := whole_twins(items, size, rng):
        return twins
    by_label = _shuffled_cells(list(map(label_of, items)), rng)
    quotas = Counter(map(label_of, stratified(items, size, lambda item: (label_of(item),), rng)))
    return _spread(items, by_label, quotas)


def balanced(items: Sequence[Item], claims: Sequence[str], size: int, rng: Random) -> list[Item]:
    """As ``across_groups``, with equally many of each label within each claim, as far as can be.

    The claims keep their proportions until one of them runs out of a label.
    """
    if twins := whole_twins(items, size, rng):
        return twins
    labels, shares = sorted(set(map(label_of, items))), Counter(claims)
    cells = _shuffled_cells(list(zip(claims, map(label_of, items), strict=True)), rng)
    places = []
    for (claim, label), positions in cells.items():
        matched = min(len(cells.get((claim, other), ())) for other in labels)
        places += [
            (turn >= matched, (turn + 0.5) / shares[claim], claim, label)
            for turn in range(len(positions))
        ]
    return _spread(items, cells, Counter(place[2:] for place in sorted(places)[:size]))


def _shuffled_cells(cells: Sequence[_Unit], rng: Random) -> dict[_Unit, list[int]]:
    positions: dict[_Unit, list[int]] = {}
    for position in rng.sample(range(len(cells)), len(cells)):
        positions.setdefault(cells[position], []).append(position)
    return positions


def _spread(
    items: Sequence[Item], cells: Mapping[_Unit, list[int]], quotas: Counter[_Unit]
) -> list[Item]:
    """Fill each cell's quota, the smallest cell first, from the groups that have given least."""
    taken: dict[str | None, int] = dict.fromkeys((item.group for item in items), 0)
    chosen: list[int] = []
    for cell in sorted(cells, key=lambda cell: len(cells[cell])):
        # An item's turn is the number of its group's items that would be taken before it.
        ahead, turns = dict(taken), {}
        for position in cells[cell]:
            turns[position] = ahead[items[position].group]
            ahead[items[position].group] += 1
        for position in sorted(turns, key=turns.__getitem__)[: quotas[cell]]:
            taken[items[position].group] += 1
            chosen.append(position)
    return [items[position] for position in sorted(chosen)]


def label_of(item: Item) -> str:
    return str(item.class_name or item.label)
