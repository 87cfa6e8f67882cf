"""Directed acyclic graphs on the variables ``0 .. size - 1``."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations

from causeprobe.graphs.bits import mask_of, members, renamed_set

Edge = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Dag:
    """``parents[v]`` is the set of direct causes of ``v``. Only ``from_edges`` refuses cycles."""

    parents: tuple[int, ...]

    @classmethod
    def from_edges(cls, size: int, edges: Iterable[Edge]) -> "Dag":
        parents = [0] * size
        for cause, effect in edges:
            parents[effect] |= 1 << cause
        dag = cls(tuple(parents))
        for v in range(size):
            if dag.ancestors(v) >> v & 1:
                raise ValueError(f"variable {v} lies on a directed cycle")
        return dag

    @property
    def size(self) -> int:
        return len(self.parents)

    @property
    def named(self) -> int:
        """How many of the variables are observed. They come first."""
        return self.size

    def edges(self) -> list[Edge]:
        return [(u, v) for v, parents in enumerate(self.parents) for u in members(parents)]

    def has_edge(self, cause: int, effect: int) -> bool:
        return bool(self.parents[effect] >> cause & 1)

    def neighbours(self) -> tuple[int, ...]:
        """The skeleton: for each variable, the set of those adjacent to it."""
        adjacent = list(self.parents)
        for v, parents in enumerate(self.parents):
            for u in members(parents):
                adjacent[u] |= 1 << v
        return tuple(adjacent)

    def ancestors(self, variable: int) -> int:
        """The variables from which a directed path leads to ``variable``."""
        found, frontier = 0, self.parents[variable]
        while frontier:
            found |= frontier
            for v in members(frontier):
                frontier |= self.parents[v]
            frontier &= ~found
        return found

    def descendants(self, variable: int) -> int:
        """The variables to which a directed path leads from ``variable``."""
        found = 1 << variable
        while more := mask_of(v for v, of_v in enumerate(self.parents) if of_v & found) & ~found:
            found |= more
        return found ^ 1 << variable

    def renamed(self, new: Sequence[int]) -> "Dag":
        """The same graph with each variable ``v`` called ``new[v]``."""
        parents = [0] * self.size
        for v, old in enumerate(self.parents):
            parents[new[v]] = renamed_set(old, new)
        return Dag(tuple(parents))

    def one_edge_away(self) -> Iterator["Dag"]:
        """Every DAG that results from adding, removing or reversing one edge."""
        ancestors = [self.ancestors(v) for v in range(self.size)]
        for u, v in permutations(range(self.size), 2):
            if self.has_edge(u, v):
                without = self._toggled(u, v)
                yield without
                if not without.ancestors(v) >> u & 1:
                    yield without._toggled(v, u)
            elif not ancestors[u] >> v & 1:
                yield self._toggled(u, v)

    def _toggled(self, cause: int, effect: int) -> "Dag":
        parents = list(self.parents)
        parents[effect] ^= 1 << cause
        return Dag(tuple(parents))
