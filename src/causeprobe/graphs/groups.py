"""Groups: equivalence classes up to renaming.

A group's name encodes its pattern under a canonical numbering of the variables, found by colour
refinement and then by trying each way to break the remaining ties. Stored files and trained
models hold these names, so they must never change.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, combinations, permutations

from causeprobe.core.seeds import digest
from causeprobe.graphs.bits import mask_of, members, renamed_set, set_bits
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.equivalence import Pattern
from causeprobe.graphs.separation import conditioning_sets, separating_sets


def group_of(dag: Dag) -> str:
    """A name that two DAGs share exactly when they are equivalent after some renaming.

    >>> chain, fork = Dag.from_edges(3, [(0, 1), (1, 2)]), Dag.from_edges(3, [(2, 0), (2, 1)])
    >>> group_of(chain) == group_of(fork)
    True
    """
    pattern = Pattern.of(dag)
    # An undirected edge counts as an arrow each way.
    out = [adjacent & ~pattern.colliding[v] for v, adjacent in enumerate(pattern.neighbours)]
    return f"g{dag.size}_{_least(out, _transposed(out), [(1 << dag.size) - 1])[0]:x}"


def group_of_skeleton(neighbours: Sequence[int]) -> str:
    """A name that two undirected graphs share when they are equal after some renaming."""
    code, _ = _least(neighbours, neighbours, [(1 << len(neighbours)) - 1])
    return f"s{len(neighbours)}_{digest([code])[:12]}"  # the code has size ** 2 bits


def canonical_numbering(neighbours: Sequence[int]) -> list[int]:
    """New numbers for the variables, under which isomorphic undirected graphs are equal."""
    return _least(neighbours, neighbours, [(1 << len(neighbours)) - 1])[1]


def group_of_world(world: Dag) -> str:
    """The name for a world whose independences no DAG has. Any other takes that DAG's name."""
    table = separating_sets(world)
    triples = enumerate(possible_independences(world.named))
    true = mask_of(bit for bit, (x, y, given) in triples if table[x, y] >> given & 1)
    # Of the ways to spell it, this one gives every split such a group of four variables.
    return f"m{world.named}_{max(renamings(world.named, true)):x}"


@cache
def possible_independences(size: int) -> list[tuple[int, int, int]]:
    """Each pair ``x < y`` with each set of other variables."""
    pairs = combinations(range(size), 2)
    return [(x, y, given) for x, y in pairs for given in conditioning_sets(size, x, y)]


def renamings(size: int, independences: int) -> set[int]:
    """What a set of ``possible_independences`` becomes under each renaming of the variables."""
    bits = list(set_bits(independences))
    return {sum([moved[bit] for bit in bits]) for moved in _moved_independences(size)}


@cache
def _moved_independences(size: int) -> list[list[int]]:
    bit_of = {triple: 1 << bit for bit, triple in enumerate(possible_independences(size))}
    return [
        [
            bit_of[min(new[x], new[y]), max(new[x], new[y]), renamed_set(given, new)]
            for x, y, given in bit_of
        ]
        for new in permutations(range(size))
    ]


def marked_code(dag: Dag, *marked: int) -> int:
    """A number that two DAGs share just when a renaming that keeps ``marked`` makes them equal."""
    cells = [1 << v for v in dict.fromkeys(marked)]
    rest = (1 << dag.size) - 1 - sum(cells)
    return _least(_transposed(dag.parents), dag.parents, [*cells, rest] if rest else cells)[0]


def is_group_name(name: str | None) -> bool:
    return re.fullmatch(r"[gms]\d+_[0-9a-f]+", name or "") is not None


def _transposed(sets: Sequence[int]) -> list[int]:
    """For each variable, those whose set holds it."""
    holders = [0] * len(sets)
    for u, held in enumerate(sets):
        for v in members(held):
            holders[v] |= 1 << u
    return holders


def _least(out: Sequence[int], into: Sequence[int], cells: list[int]) -> tuple[int, list[int]]:
    links = [members(to | back << len(out)) for to, back in zip(out, into, strict=True)]
    return min(_codes(out, into, links, cells))


def _codes(
    out: Sequence[int], into: Sequence[int], links: Sequence[Sequence[int]], cells: list[int]
) -> Iterator[tuple[int, list[int]]]:
    """Each code, with a numbering that breaks the ties in ``cells`` and gives it."""
    cells = _refined(links, cells)
    if len(cells) == (size := len(out)):
        place = {cell.bit_length() - 1: index for index, cell in enumerate(cells)}
        code = sum([1 << place[u] * size + place[v] for u in place for v in members(out[u])])
        yield code, [place[v] for v in range(size)]
        return
    index, tied = next((i, cell) for i, cell in enumerate(cells) if cell.bit_count() > 1)
    tried: list[int] = []
    seen: set[int] = set()
    for v in members(tied):
        if any(_are_twins(out, into, u, v) for u in tried):
            continue
        tried.append(v)
        split = [*cells[:index], 1 << v, tied ^ 1 << v, *cells[index + 1 :]]
        codes = _codes(out, into, links, split)
        # A code seen before shows a symmetry that takes an earlier choice to this one, so the rest
        # would repeat too. Without this, 13 separate edges would be numbered in 13! ways.
        if (first := next(codes))[0] not in seen:
            for code, numbering in chain([first], codes):
                seen.add(code)
                yield code, numbering


def _refined(links: Sequence[Sequence[int]], cells: list[int]) -> list[int]:
    """Split cells until the variables of each have equally many arrows to and from every cell.

    ``links[v]`` has ``u`` for an arrow to ``u``, and ``size + u`` for one from it. The counts of a
    variable are the digits of one number, so a sum of place values gives them all.
    """
    size, digit = len(links), len(links).bit_length()
    value = [0] * (2 * size)
    while len(cells) < size:
        place = 1
        for cell in reversed(cells):
            for u in members(cell):
                value[u], value[size + u] = place << digit, place
            place <<= 2 * digit
        finer = []
        for cell in cells:
            if cell.bit_count() == 1:
                finer.append(cell)
                continue
            parts: dict[int, int] = {}
            for v in members(cell):
                counts = sum(map(value.__getitem__, links[v]))
                parts[counts] = parts.get(counts, 0) | 1 << v
            finer += map(parts.__getitem__, sorted(parts))
        if len(finer) == len(cells):
            break
        cells = finer
    return cells


def _are_twins(out: Sequence[int], into: Sequence[int], u: int, v: int) -> bool:
    """Whether exchanging ``u`` and ``v`` leaves the graph as it is, so that trying one will do."""
    others = ~(1 << u | 1 << v)
    same_outside = not ((out[u] ^ out[v]) | (into[u] ^ into[v])) & others
    return same_outside and (out[u] >> v & 1) == (out[v] >> u & 1)
