"""The game without its words: what is known, what an intervention shows, and what it is worth."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import prod
from random import Random
from typing import Self

from causeprobe.graphs.bits import members
from causeprobe.graphs.chordal import cliques, components, parts_after
from causeprobe.graphs.dag import Dag, Edge
from causeprobe.graphs.equivalence import Pattern, essential_graph
from causeprobe.graphs.sampling import weighted_index
from causeprobe.tasks.discovery.optimum import Costs, costs_of


@dataclass(frozen=True)
class State:
    """The DAGs that still fit, all equally likely.

    ``known`` has the arrows that they share, and ``undirected[v]`` the other neighbours of ``v``.
    The result of intervening on ``v`` is the set ``truth.descendants(v)``.

    >>> chain = State.of(Dag.from_edges(4, [(0, 1), (1, 2), (2, 3)]))
    >>> chain.count, chain.optimum, chain.best, chain.regret(0)
    (4, Fraction(3, 2), (1, 2), Fraction(1, 4))
    """

    known: Dag
    undirected: tuple[int, ...]

    @classmethod
    def of(cls, dag: Dag) -> Self:
        """All that are equivalent to ``dag``."""
        return cls(*essential_graph(Pattern.of(dag)))

    @property
    def size(self) -> int:
        return self.known.size

    @property
    def lines(self) -> list[Edge]:
        """The edges whose direction is open."""
        return [(u, v) for u, v in Dag(self.undirected).edges() if u < v]

    @property
    def useful(self) -> tuple[int, ...]:
        """The targets whose result is not certain."""
        return tuple(v for v, others in enumerate(self.undirected) if others)

    @property
    def is_settled(self) -> bool:
        """Whether ``known`` is the only DAG that fits."""
        return not self.useful

    # Values

    @cached_property
    def _components(self) -> list[int]:
        found = components(self.undirected, (1 << self.size) - 1)
        return [component for component in found if component.bit_count() > 1]

    @cached_property
    def _costs(self) -> dict[int, Costs]:
        return {component: costs_of(self.undirected, component) for component in self._components}

    @property
    def count(self) -> int:
        return prod(costs.count for costs in self._costs.values())

    @property
    def optimum(self) -> Fraction:
        """The number of interventions that the best policy expects to make."""
        return sum((costs.optimum for costs in self._costs.values()), Fraction())

    def regret(self, target: int) -> Fraction:
        """How much intervening on ``target`` adds to that number: 1 if it can show nothing."""
        for component, costs in self._costs.items():
            if component >> target & 1:
                total = costs.totals[members(component).index(target)]
                return Fraction(total - min(costs.totals), costs.count)
        return Fraction(1)

    @property
    def best(self) -> tuple[int, ...]:
        """The targets with no regret."""
        return tuple(target for target in self.useful if not self.regret(target))

    # Moves

    def results(self, target: int) -> dict[int, Self]:
        """Each set of variables that may change, and the state that it leaves."""
        possible = cliques(self.undirected, self.undirected[target])
        states = (self._with_parents(target, parents) for parents in possible)
        return {state.known.descendants(target): state for state in states}

    def after(self, target: int, changed: int) -> Self | None:
        """The state once just ``changed`` have changed; None if no DAG gives that result."""
        parents = self.undirected[target] & ~changed
        if any(parents & ~self.undirected[v] != 1 << v for v in members(parents)):
            return None
        state = self._with_parents(target, parents)
        return state if state.known.descendants(target) == changed else None

    def draw(self, rng: Random) -> Dag:
        """One of the DAGs, each exactly as likely as any other."""
        state = self
        while state.useful:
            by_source = [state._with_parents(v, 0) for v in members(state._components[0])]
            state = by_source[weighted_index([each.count for each in by_source], rng)]
        return state.known

    def _with_parents(self, target: int, parents: int) -> Self:
        if not self.undirected[target]:
            return self
        component = next(each for each in self._components if each >> target & 1)
        known, undirected, earlier = list(self.known.parents), list(self.undirected), 0
        for part in parts_after(self.undirected, component, target, parents):
            for v in members(part):
                known[v] |= undirected[v] & earlier
                undirected[v] &= part
            earlier |= part
        return replace(self, known=Dag(tuple(known)), undirected=tuple(undirected))
