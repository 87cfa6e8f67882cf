"""The fewest interventions to expect in one chain component, if its DAGs are equally likely.

A result lists the target's descendants. That tells the directions of the target's edges, since a
neighbour changes just if it is a child. It tells no more: a shortest directed path from the target
has no chord, so no equivalent DAG has a collider on it, and its first arrow directs all the others.

So results leave an interventional essential graph, whose chain components are directed
independently (Hauser and Bühlmann, 2012). An intervention bears on its own component alone, and
the optimum is the sum of the components'. All is counted in whole numbers, so ties are exact.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache

from causeprobe.core.errors import LimitError
from causeprobe.graphs.bits import members
from causeprobe.graphs.chordal import Graph, cliques, parts_after, subgraph
from causeprobe.graphs.groups import canonical_numbering

MAX_JOINED = 12
"""The most variables that undirected edges may join."""


@dataclass(frozen=True, slots=True)
class Costs:
    """``count`` DAGs fit a component. Finding each in turn takes ``totals[v]`` interventions in
    all, if the first is on its variable number ``v`` and the others are the best."""

    count: int
    totals: tuple[int, ...]

    @property
    def optimum(self) -> Fraction:
        return Fraction(min(self.totals), self.count)


def costs_of(graph: Sequence[int], component: int) -> Costs:
    if (size := component.bit_count()) > MAX_JOINED:
        raise LimitError(
            f"Edges of unknown direction join {size} variables, and the limit for an exact plan is "
            f"{MAX_JOINED}; add the result of an intervention near their middle."
        )
    return _renumbered(subgraph(graph, members(component)))


def together(parts: Iterable[Costs]) -> tuple[int, int]:
    """The count of DAGs, and the least total of interventions, for independent components."""
    count, total = 1, 0
    for part in parts:
        count, total = count * part.count, total * part.count + count * min(part.totals)
    return count, total


@lru_cache(maxsize=1 << 16)
def _renumbered(graph: Graph) -> Costs:
    """Isomorphic components are solved once."""
    new = canonical_numbering(graph)
    costs = _solved(subgraph(graph, sorted(range(len(graph)), key=new.__getitem__)))
    return Costs(costs.count, tuple([costs.totals[v] for v in new]))


@lru_cache(maxsize=1 << 16)
def _solved(graph: Graph) -> Costs:
    if len(graph) == 1:
        return Costs(1, (0,))
    whole, costs = (1 << len(graph)) - 1, cache(lambda part: costs_of(graph, part))
    # Adjacent variables with the same other neighbours can be exchanged, so one stands for all.
    kinds = [adjacent | 1 << v for v, adjacent in enumerate(graph)]
    totals = {}
    for kind, v in {kind: v for v, kind in enumerate(kinds)}.items():
        results = (parts_after(graph, whole, v, parents) for parents in cliques(graph, graph[v]))
        count, later = map(sum, zip(*(together(map(costs, r)) for r in results), strict=True))
        totals[kind] = count + later
    return Costs(count, tuple([totals[kind] for kind in kinds]))
