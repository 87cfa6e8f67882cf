"""Sets of graphs, narrowed by one fact after another.

Each DAG is a causal order of the variables plus a choice of forward edges. The 32,768 choices for
six variables form one ``Family``, so a fact costs one ``&`` for each of the 720 orders. Worlds add
a choice of hidden parents, which makes 1,048,576 choices and 120 orders for five variables.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property, reduce
from itertools import permutations
from operator import or_
from random import Random
from typing import NamedTuple, TypeVar

from causeprobe.data.verdicts import Verdict
from causeprobe.graphs.bits import renamed_set
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.family import Family, ordered_dags, ordered_worlds
from causeprobe.graphs.projection import separated_in_worlds
from causeprobe.graphs.separation import conditioning_sets, separated_in
from causeprobe.tasks.entailment.solver.claims import UPSTREAM, Claim, Hypothesis, holds_in
from causeprobe.tasks.entailment.solver.fits import ClassFits, Fits
from causeprobe.tasks.entailment.solver.statements import (
    Evidence,
    Experiment,
    Inseparable,
    Statement,
)

_Places = tuple[int, ...]  # for each variable, its place in a causal order
_Evidence = TypeVar("_Evidence", bound=Evidence)
_moved = cache(renamed_set)


class Supposition(NamedTuple):
    """That a hypothesis holds, or that it fails."""

    hypothesis: Hypothesis
    holds: bool


Fact = Evidence | Supposition


class _Truths:
    """Which lanes of a family agree with a fact."""

    def __init__(self, family: Family) -> None:
        self.family = family
        self._holding = cache(lambda claim, x, y: holds_in(family, Hypothesis(claim, x, y)))
        self._stated = cache(self._with_truth)
        self._inseparable = cache(self._by_no_set)

    def agreeing(self, places: _Places, lanes: int, fact: Fact) -> int:
        if isinstance(fact, Statement):
            x, y, given, wanted = fact
            return lanes & self._stated(places[x], places[y], _moved(given, places), wanted)
        if isinstance(fact, Inseparable):
            return lanes & self._inseparable(*sorted((places[fact.x], places[fact.y])))
        if isinstance(fact, Experiment):
            x, y, wanted = fact
            true = self._holding(Claim.CAUSE, places[x], places[y])
        else:
            asked, wanted = fact
            true = self._holding(asked.claim, places[asked.x], places[asked.y])
        return lanes & true if wanted else lanes ^ lanes & true

    def _with_truth(self, x: int, y: int, given: int, independent: bool) -> int:
        if x > y:
            return self._stated(y, x, given, independent)
        separated = self._separated(x, y, given)
        return separated if independent else self.family.lanes ^ separated

    def _separated(self, x: int, y: int, given: int) -> int:
        family = self.family
        if family.named < family.size:
            return separated_in_worlds(family.named, x, y, given)
        return _separated_in_dags(family.size, x, given)[y]

    def _by_no_set(self, x: int, y: int) -> int:
        sets = conditioning_sets(self.family.named, x, y)
        return self.family.lanes ^ reduce(or_, (self._separated(x, y, given) for given in sets))


class GraphSet(Fits):
    """For each way to place the variables in a family's graphs, some of the family's lanes."""

    def __init__(self, truths: _Truths, lanes: dict[_Places, int]) -> None:
        self._truths = truths
        self._lanes = lanes

    @classmethod
    def everything(cls, size: int, *, hidden: bool) -> "GraphSet":
        """Every DAG, or every world, once."""
        return cls(*_everything(size, hidden))

    @classmethod
    def of(cls, fits: "ClassFits | GraphSet", about: Hypothesis | None = None) -> "GraphSet":
        """The members of a class can be asked about claims and experiments, not statements.

        If all questions are ``about`` one claim, members that tell nothing new may be left out.
        """
        if isinstance(fits, GraphSet):
            return fits
        family = fits.members_for(about) if about else fits.members
        return cls(_Truths(family), {tuple(range(family.size)): family.lanes})

    def __bool__(self) -> bool:
        return bool(self._lanes)

    @property
    def size(self) -> int:
        return self._truths.family.named

    @property
    def hidden(self) -> bool:
        return self.size < self._truths.family.size

    @property
    def count(self) -> int:
        return sum(lanes.bit_count() for lanes in self._lanes.values())

    def always(self, fact: Fact) -> bool:
        agreeing = self._truths.agreeing
        return all(agreeing(places, lanes, fact) == lanes for places, lanes in self._lanes.items())

    def where(self, *facts: Fact) -> "GraphSet":
        return GraphSet(self._truths, dict(self._narrowed(facts)))

    def allows(self, *facts: Fact) -> bool:
        return any(self._narrowed(facts))

    def _narrowed(self, facts: Sequence[Fact]) -> Iterator[tuple[_Places, int]]:
        agreeing = self._truths.agreeing
        for places, lanes in self._lanes.items():
            for fact in facts:
                if not (lanes := agreeing(places, lanes, fact)):
                    break
            else:
                yield places, lanes

    def edges_where(self, *facts: Fact) -> "GraphSet":
        """As ``where``, without the hidden parents: a thousand times fewer lanes.

        That is enough for any later question about experiments, which follow the edges alone.
        """
        if not self.hidden:
            return self.where(*facts)
        pairs = self._truths.family.size - self.size
        folded = {places: _folded(lanes, pairs) for places, lanes in self._narrowed(facts)}
        return GraphSet(_everything(self.size, False)[0], folded)

    @cached_property
    def _edges(self) -> "GraphSet":
        return self.edges_where()

    def verdict(self, hypothesis: Hypothesis) -> Verdict:
        graphs = self._edges if self.hidden and hypothesis.claim not in UPSTREAM else self
        return Verdict.of(
            can_hold=graphs.allows(Supposition(hypothesis, holds=True)),
            can_fail=graphs.allows(Supposition(hypothesis, holds=False)),
        )

    def witness(self, hypothesis: Hypothesis, *, holds: bool) -> Dag | None:
        return self.first(Supposition(hypothesis, holds))

    def first(self, *facts: Fact) -> Dag | None:
        """A graph of which ``facts`` are true; of worlds, one with few hidden parents and edges."""
        found = self._narrowed(facts)
        best = min(found, key=self._intricacy, default=None) if self.hidden else next(found, None)
        return self._graph(*best) if best else None

    def _intricacy(self, part: tuple[_Places, int]) -> tuple[int, int]:
        # A lane's number has a bit for each edge and, above those, one for each hidden parent.
        number = (part[1] ^ part[1] - 1).bit_length() - 1
        return (number >> self._truths.family.size - self.size).bit_count(), number.bit_count()

    def any(self) -> Dag:
        return self._graph(*next(iter(self._lanes.items())))

    def draw(self, rng: Random) -> Dag:
        """Any graph may come, though not all equally often."""
        places, lanes = rng.choice(list(self._lanes.items()))
        skipped = rng.randrange(lanes.bit_length())
        return self._graph(places, lanes >> skipped << skipped)

    def _graph(self, places: _Places, lanes: int) -> Dag:
        return self._truths.family.first(lanes).renamed(_inverse(places))

    def links(self, x: int, y: int) -> set[int]:
        """The states of a pair that some graph has: 1 for x -> y, -1 for y -> x, 0 for no edge."""
        forth, back = Hypothesis(Claim.DIRECT, x, y), Hypothesis(Claim.DIRECT, y, x)
        states = {
            1: [Supposition(forth, holds=True)],
            -1: [Supposition(back, holds=True)],
            0: [Supposition(forth, holds=False), Supposition(back, holds=False)],
        }
        return {state for state, facts in states.items() if self.allows(*facts)}

    def minimal_clash(self, evidence: Sequence[_Evidence]) -> tuple[_Evidence, ...]:
        """A part of ``evidence`` that leaves no graph, as the whole must, with nothing to spare.

        Keep the fact that rules out the last graph, put it first, and repeat. A later fact is
        thus named only if the earlier ones do not suffice.
        """
        clash, alive = [], self
        while alive:
            clash.append(max(alive._end(*part, evidence) for part in alive._lanes.items()))
            alive = alive.where(evidence[clash[-1]])
        return tuple(evidence[index] for index in sorted(clash))

    def _end(self, places: _Places, lanes: int, evidence: Iterable[Evidence]) -> int:
        for index, fact in enumerate(evidence):
            if not (lanes := self._truths.agreeing(places, lanes, fact)):
                return index
        raise ValueError("the evidence is consistent")


def _folded(lanes: int, pairs: int) -> int:
    """Lanes of ``ordered_worlds`` as those of ``ordered_dags``, one hidden parent at a time."""
    for bit in reversed(range(pairs, 2 * pairs)):
        lanes = lanes >> (1 << bit) | lanes & _lowest(1 << bit)
    return lanes


@cache
def _lowest(count: int) -> int:
    return (1 << count) - 1


@cache
def _separated_in_dags(size: int, x: int, given: int) -> list[int]:
    return separated_in(ordered_dags(size), x, given)


@cache
def _everything(size: int, hidden: bool) -> tuple[_Truths, dict[_Places, int]]:
    """For each causal order, the graphs for which it is the first in lexicographic order.

    Every graph thus appears once. An order is the first when no variable could have been placed
    before the latest larger one, that is, when it has a named parent from there on.
    """
    family = ordered_worlds(size) if hidden else ordered_dags(size)
    orders = {}
    for order in permutations(range(size)):
        lanes = family.lanes
        for place, variable in enumerate(order):
            if larger := [p for p in range(place) if order[p] > variable]:
                held_back = 0
                for p in range(larger[-1], place):
                    held_back |= family.edge(p, place)
                lanes &= held_back
        orders[_inverse(order)] = lanes
    return _Truths(family), orders


def _inverse(permutation: Sequence[int]) -> tuple[int, ...]:
    return tuple(permutation.index(v) for v in range(len(permutation)))
