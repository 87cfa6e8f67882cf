"""d-separation.

X and Y are d-separated by a set Z when every path between them is blocked: it passes a
non-collider in Z, or a collider that is not in Z and has no descendant there. This is the
"Bayes ball" test (Shachter, 1998), run on many lanes at once (see ``family``): either many
conditioning sets of one DAG, or one conditioning set in many DAGs.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, reduce
from itertools import combinations
from operator import or_

from causeprobe.graphs.bits import mask_of, members
from causeprobe.graphs.dag import Dag, Edge
from causeprobe.graphs.family import Family


def _connected(arrows: Mapping[Edge, int], observed: Sequence[int], sent: list[int]) -> list[int]:
    """For each variable, the lanes in which the ball arrives; it leaves ``v`` in ``sent[v]``."""
    downwards = [(parent, child, present) for (parent, child), present in arrows.items()]
    upwards = downwards[::-1]
    lanes = reduce(or_, sent)
    hidden = [lanes ^ seen for seen in observed]
    arrived, may_rise, may_fall = [0] * len(sent), sent.copy(), sent.copy()
    while True:
        before = may_rise + may_fall
        for parent, child, present in upwards:
            if rising := may_rise[child] & present:
                arrived[parent] |= rising
                passing = rising & hidden[parent]
                may_rise[parent] |= passing
                may_fall[parent] |= passing
        for parent, child, present in downwards:
            if falling := may_fall[parent] & present:
                arrived[child] |= falling
                may_fall[child] |= falling & hidden[child]
                may_rise[child] |= falling & observed[child]
        if before == may_rise + may_fall:
            return arrived


def separated_in(family: Family, x: int, given: int) -> list[int]:
    """For each variable, the DAGs of ``family`` in which ``given`` d-separates it from ``x``."""
    observed = [family.lanes if given >> v & 1 else 0 for v in range(family.size)]
    sent = [family.lanes if v == x else 0 for v in range(family.size)]
    return [family.lanes ^ on for on in _connected(family.arrows, observed, sent)]


@cache
def conditioning_sets(size: int, x: int, y: int) -> tuple[int, ...]:
    return tuple(given for given in range(1 << size) if not given & (1 << x | 1 << y))


@cache
def small_sets(size: int, most: int) -> tuple[int, ...]:
    """The sets of at most ``most`` variables, the smallest first."""
    return tuple(mask_of(s) for count in range(most + 1) for s in combinations(range(size), count))


def separating_sets(dag: Dag, most: int | None = None) -> dict[Edge, int]:
    """For each named pair ``x < y``, an integer with bit ``z`` set if set ``z`` separates it.

    With ``most``, for large graphs, bit ``k`` stands for ``small_sets(size, most)[k]``.
    """
    named, unnamed = dag.named, [0] * (dag.size - dag.named)
    width, sent, observed = _lanes_by_source_and_set(named, most)
    arrived = _connected(dict.fromkeys(dag.edges(), sum(sent)), observed + unnamed, sent + unnamed)
    return {
        (x, y): (sent[x] & ~(arrived[y] | observed[x] | observed[y])) >> x * width
        for x, y in combinations(range(named), 2)
    }


@cache
def _lanes_by_source_and_set(size: int, most: int | None) -> tuple[int, list[int], list[int]]:
    """Lane ``x * width + k`` sends the ball from ``x`` and observes set number ``k``."""
    sets = range(1 << size) if most is None else small_sets(size, most)
    starts = [x * len(sets) for x in range(size)]
    holding = (mask_of(k for k, given in enumerate(sets) if given >> v & 1) for v in range(size))
    sent = [(1 << len(sets)) - 1 << start for start in starts]
    return len(sets), sent, [sum(lanes << start for start in starts) for lanes in holding]


def separated_each(dag: Dag, questions: Iterable[tuple[int, int, int]]) -> list[bool]:
    """For each ``(x, y, given)``, whether ``given`` d-separates the pair. Each takes one lane.

    >>> separated_each(Dag.from_edges(3, [(0, 2), (1, 2)]), [(0, 1, 0), (0, 1, 0b100)])
    [True, False]
    """
    sent, observed, targets = [0] * dag.size, [0] * dag.size, list[int]()
    for x, y, given in questions:
        lane = 1 << len(targets)
        sent[x] |= lane
        for v in members(given):
            observed[v] |= lane
        targets.append(y)
    arrived = _connected(dict.fromkeys(dag.edges(), sum(sent)), observed, sent)
    return [not arrived[y] >> lane & 1 for lane, y in enumerate(targets)]
