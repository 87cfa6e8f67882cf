"""d-separation.

X and Y are d-separated by a set Z when every path between them is blocked: it passes a
non-collider in Z, or a collider that is not in Z and has no descendant there. This is the
"Bayes ball" test (Shachter, 1998), run on many lanes at once (see ``family``): either many
conditioning sets of one DAG, or one conditioning set in many DAGs.
"""

from collections.abc import Mapping, Sequence

from causeprobe.graphs.dag import Dag, Edge
from causeprobe.graphs.family import Family, lanes_with_bit


def _connected(
    arrows: Mapping[Edge, int], observed: Sequence[int], source: int, lanes: int
) -> list[int]:
    """For each variable, the lanes in which a ball sent from ``source`` arrives there."""
    hidden = [lanes ^ seen for seen in observed]
    arrived, may_rise, may_fall = ([0] * len(observed) for _ in range(3))
    may_rise[source] = may_fall[source] = lanes
    while True:
        before = may_rise + may_fall
        for (parent, child), present in reversed(list(arrows.items())):
            if rising := may_rise[child] & present:
                arrived[parent] |= rising
                may_rise[parent] |= rising & hidden[parent]
                may_fall[parent] |= rising & hidden[parent]
        for (parent, child), present in arrows.items():
            if falling := may_fall[parent] & present:
                arrived[child] |= falling
                may_fall[child] |= falling & hidden[child]
                may_rise[child] |= falling & observed[child]
        if before == may_rise + may_fall:
            return arrived


def separated_in(family: Family, x: int, given: int) -> list[int]:
    """For each variable, the DAGs of ``family`` in which ``given`` d-separates it from ``x``."""
    observed = [family.lanes if given >> v & 1 else 0 for v in range(family.size)]
    return [family.lanes ^ on for on in _connected(family.arrows, observed, x, family.lanes)]


def is_d_separated(dag: Dag, x: int, y: int, given: int = 0) -> bool:
    """Whether the set ``given`` d-separates ``x`` from ``y``.

    >>> collider = Dag.from_edges(3, [(0, 2), (1, 2)])
    >>> is_d_separated(collider, 0, 1), is_d_separated(collider, 0, 1, given=0b100)
    (True, False)
    """
    return bool(separated_in(Family.of([dag]), x, given)[y])


def separating_sets(dag: Dag) -> dict[Edge, int]:
    """For each pair ``x < y``, an integer with bit ``z`` set when the set ``z`` separates it."""
    lanes = (1 << (1 << dag.size)) - 1
    observed = [lanes_with_bit(v, dag.size) for v in range(dag.size)]
    arrows = dict.fromkeys(dag.edges(), lanes)
    table = {}
    for x in range(dag.size - 1):
        arrived = _connected(arrows, observed, x, lanes)
        for y in range(x + 1, dag.size):
            table[x, y] = lanes & ~(arrived[y] | observed[x] | observed[y])
    return table
