"""Chain components: connected chordal graphs, whose edges may be directed in any way that makes no
cycle and no collider. Such a DAG has one source.

A graph is the set of neighbours of each variable.
"""

from collections.abc import Iterator, Sequence

from causeprobe.graphs.bits import mask_of, members

Graph = tuple[int, ...]


def around(graph: Sequence[int], variables: int) -> int:
    """All that are adjacent to one of ``variables``."""
    found = 0
    for v in members(variables):
        found |= graph[v]
    return found


def components(graph: Sequence[int], within: int) -> Iterator[int]:
    """The connected parts of the graph on the variables ``within``."""
    while within:
        part = frontier = within & -within  # the lowest variable
        while frontier := around(graph, frontier) & within & ~part:
            part |= frontier
        yield part
        within ^= part


def cliques(graph: Sequence[int], within: int) -> list[int]:
    """Each set of mutually adjacent variables ``within``, the empty one too."""
    found = [0]
    for v in members(within):
        found += [clique | 1 << v for clique in found if not clique & ~graph[v]]
    return found


def subgraph(graph: Sequence[int], order: Sequence[int]) -> Graph:
    """The graph on the variables in ``order``, each numbered by its place there."""
    place, within = {v: at for at, v in enumerate(order)}, mask_of(order)
    return tuple([sum([1 << place[u] for u in members(graph[v] & within)]) for v in order])


def parts_after(graph: Sequence[int], component: int, variable: int, parents: int) -> list[int]:
    """The chain components that are left once ``variable`` is known to have just these ``parents``,
    which may be any clique of its neighbours. Edges between two of them lead to the later one.

    >>> chain = (0b0010, 0b0101, 0b1010, 0b0100)
    >>> [members(part) for part in parts_after(chain, 0b1111, 2, parents=0b0010)]
    [(0, 1), (2,), (3,)]
    """
    alone = 1 << variable
    below = [p for p in components(graph, component ^ parents ^ alone) if p & graph[variable]]
    parts = [component ^ alone ^ sum(below), alone]
    for rest in below:
        # Whatever lacks an edge to one of the causes of ``rest`` comes later, or it would collide.
        first = rest
        for cause in members(around(graph, rest) & component & ~rest):
            first &= graph[cause]
        parts.append(first)
        below += components(graph, rest ^ first)
    return parts if parts[0] else parts[1:]
