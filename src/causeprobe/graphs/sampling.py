"""Random DAGs."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from math import comb
from random import Random

from causeprobe.graphs.bits import mask_of
from causeprobe.graphs.dag import Dag


def shuffled_names(dag: Dag, rng: Random) -> Dag:
    return dag.renamed(rng.sample(range(dag.size), dag.size))


def ordered_dag(size: int, density: float, rng: Random) -> Dag:
    """Each edge from a lower to a higher variable is present with probability ``density``."""
    return Dag(tuple(mask_of(u for u in range(v) if rng.random() < density) for v in range(size)))


def uniform_dag(size: int, rng: Random) -> Dag:
    """Every labelled DAG is exactly equally likely."""
    return shuffled_names(layered_dag(size, rng), rng)


def layered_dag(size: int, rng: Random) -> Dag:
    """A uniformly drawn DAG, renumbered so that all edges lead from lower to higher variables.

    Removing the sources again and again cuts a DAG into layers. The layers' widths are drawn in
    proportion to the number of DAGs that have them (Kuipers and Moffa, 2015), in whole numbers.
    """
    width = weighted_index([_count(size, k) for k in range(size + 1)], rng)
    parents = [0] * width
    while rest := size - len(parents):
        earlier = len(parents) - width
        following = weighted_index([_ways_below(width, rest, s) for s in range(rest + 1)], rng)
        # At least one parent in the layer just above, and any in the layers before that.
        parents += [
            rng.randrange(1, 1 << width) << earlier | rng.getrandbits(earlier)
            for _ in range(following)
        ]
        width = following
    return Dag(tuple(parents))


@cache
def _count(size: int, sources: int) -> int:
    """The number of labelled DAGs with exactly that many sources."""
    if sources in (0, size):
        return int(sources == size)
    rest = size - sources
    return comb(size, sources) * sum(_ways_below(sources, rest, s) for s in range(rest + 1))


def _ways_below(sources: int, rest: int, next_width: int) -> int:
    into_next: int = ((1 << sources) - 1) ** next_width
    return (into_next << sources * (rest - next_width)) * _count(rest, next_width)


def weighted_index(weights: Sequence[int], rng: Random) -> int:
    """Drawn in whole numbers, where ``Random.choices`` would round the weights to floats."""
    totals = list(accumulate(weights))
    return bisect_right(totals, rng.randrange(totals[-1]))
