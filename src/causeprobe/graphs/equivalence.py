"""Markov equivalence.

Two DAGs have the same d-separations exactly when they have the same skeleton and the same
colliders ``x -> z <- y`` with ``x`` and ``y`` not adjacent (Verma and Pearl, 1990).
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import combinations
from operator import xor

from causeprobe.graphs.bits import mask_of, members
from causeprobe.graphs.chordal import components
from causeprobe.graphs.dag import Dag, Edge
from causeprobe.graphs.family import Family


@dataclass(frozen=True, slots=True)
class Pattern:
    """An equivalence class: the skeleton, and for each variable the parents that collide there."""

    neighbours: tuple[int, ...]
    colliding: tuple[int, ...]

    @classmethod
    def of(cls, dag: Dag) -> "Pattern":
        neighbours = dag.neighbours()
        colliding = [0] * dag.size
        for u, v in dag.edges():
            if dag.parents[v] & ~neighbours[u] != 1 << u:
                colliding[v] |= 1 << u
        return cls(neighbours, tuple(colliding))

    @property
    def size(self) -> int:
        return len(self.neighbours)

    def colliders(self) -> Iterator[tuple[int, int, int]]:
        """Each ``x -> z <- y`` as ``(x, z, y)``."""
        for z, parents in enumerate(self.colliding):
            for x, y in combinations(members(parents), 2):
                if not self.neighbours[x] >> y & 1:
                    yield x, z, y

    def allows(self, variable: int, parents: int) -> bool:
        """Whether ``parents`` give ``variable`` its colliders, add none, and break none."""
        colliding = self.colliding[variable]
        for u in members(parents & ~colliding):
            if parents & ~self.neighbours[u] != 1 << u or self.colliding[u] >> variable & 1:
                return False
        return not colliding & ~parents

    def peel(self) -> tuple[Dag, int]:
        """Build a member by removing possible sinks one by one (Dor and Tarsi, 1992).

        Also returns the variables that could not be removed. The DAG is a member only if that set
        is empty; otherwise the pattern has no member.
        """
        left = (1 << self.size) - 1
        parents = [0] * self.size
        while True:
            for v in reversed(members(left)):
                if self.allows(v, self.neighbours[v] & left):
                    parents[v] = self.neighbours[v] & left
                    left ^= 1 << v
                    break
            else:
                return Dag(tuple(parents)), left


def equivalent_dags(dag: Dag, within: int = -1) -> Iterator[Dag]:
    """Every member of the class of ``dag``, or those that differ only ``within`` some whole chain
    components. ``dag`` comes first, then those with the fewest edges reversed.

    Reversing covered edges reaches them all (Chickering, 1995).
    """
    queue, seen = [dag.parents], {dag.parents}
    variables = members(within & (1 << dag.size) - 1)
    for parents in queue:
        yield Dag(parents)
        for turned in _reversals(parents, variables):
            if turned not in seen:
                seen.add(turned)
                queue.append(turned)


def one_reversal_away(dag: Dag) -> list[Dag]:
    """Each DAG with one *covered* edge reversed: one whose ends have the same other parents."""
    return list(map(Dag, _reversals(dag.parents, range(dag.size))))


def _reversals(parents: tuple[int, ...], effects: Iterable[int]) -> Iterator[tuple[int, ...]]:
    for v in effects:
        for u in members(of_v := parents[v]):
            if of_v == parents[u] | 1 << u:
                turned = list(parents)
                turned[u], turned[v] = parents[u] | 1 << v, parents[u]
                yield tuple(turned)


def family_of(pattern: Pattern) -> Family:
    """Every member of a class once, without visiting them one by one: there may be millions.

    A member is its lowest sink and a member on the other variables, so the lanes for a set of
    variables are those for its subsets, laid end to end.
    """

    @cache
    def among(left: int, no_sinks: int) -> tuple[int, dict[Edge, int]]:
        count, arrows = int(not left), dict[Edge, int]()
        for v in members(left & ~no_sinks):
            if pattern.allows(v, parents := pattern.neighbours[v] & left):
                lower = left & (1 << v) - 1
                width, rest = among(left ^ 1 << v, (no_sinks | lower) & ~parents)
                into = dict.fromkeys(((u, v) for u in members(parents)), (1 << width) - 1)
                for edge, lanes in (rest | into).items() if width else ():
                    arrows[edge] = arrows.get(edge, 0) | lanes << count
                count += width
        return count, arrows

    count, arrows = among((1 << pattern.size) - 1, 0)
    among.cache_clear()
    return Family(pattern.size, (1 << count) - 1, arrows)


class Rule(Enum):
    """Why an arrow is the same in every member. The last three are Meek's (1995)."""

    COLLIDER = auto()
    NO_NEW_COLLIDER = auto()
    NO_CYCLE = auto()
    NEITHER = auto()


@dataclass(frozen=True, slots=True)
class ForcedArrow:
    """An arrow that all members share, and the third variables that its rule is about."""

    cause: int
    effect: int
    rule: Rule
    because_of: tuple[int, ...] = ()

    @property
    def grounds(self) -> list[Edge]:
        """The earlier arrows from which the rule derives this one."""
        if self.rule is Rule.NO_NEW_COLLIDER:
            return [(w, self.cause) for w in self.because_of]
        out = [(self.cause, w) for w in self.because_of if self.rule is Rule.NO_CYCLE]
        return [(w, self.effect) for w in self.because_of] + out


def forced_arrows(pattern: Pattern) -> list[ForcedArrow]:
    """The arrows that all members share, in an order in which they can be derived."""
    parents = list(pattern.colliding)
    arrows = [ForcedArrow(u, v, Rule.COLLIDER) for u, v in Dag(pattern.colliding).edges()]
    while arrow := next(_derivable(pattern.neighbours, parents), None):
        parents[arrow.effect] |= 1 << arrow.cause
        arrows.append(arrow)
    return arrows


def essential_graph(pattern: Pattern) -> tuple[Dag, tuple[int, ...]]:
    """The arrows that all members share, and for each variable its other neighbours."""
    known = Dag.from_edges(pattern.size, [(a.cause, a.effect) for a in forced_arrows(pattern)])
    return known, tuple(map(xor, pattern.neighbours, known.neighbours()))


def chain_components(pattern: Pattern, variables: int) -> int:
    """``variables`` and all that edges with no forced direction connect them to.

    The edges of one component may be directed without regard to any other (Andersson, Madigan and
    Perlman, 1997).
    """
    parts = components(essential_graph(pattern)[1], (1 << pattern.size) - 1)
    return sum(part for part in parts if part & variables)


def _derivable(neighbours: tuple[int, ...], parents: list[int]) -> Iterator[ForcedArrow]:
    for u, adjacent in enumerate(neighbours):
        children = mask_of(v for v in members(adjacent) if parents[v] >> u & 1)
        undirected = adjacent & ~parents[u] & ~children
        for v in members(undirected):
            for w in members(parents[u] & ~neighbours[v]):
                yield ForcedArrow(u, v, Rule.NO_NEW_COLLIDER, (w,))
            for w in members(children & parents[v]):
                yield ForcedArrow(u, v, Rule.NO_CYCLE, (w,))
            for a, b in combinations(members(undirected & parents[v]), 2):
                if not neighbours[a] >> b & 1:
                    yield ForcedArrow(u, v, Rule.NEITHER, (a, b))
