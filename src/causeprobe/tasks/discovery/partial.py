"""The game after partial results, which say of only some variables whether they changed.

What an intervention changes depends on the target's parents alone, so such a result narrows one
chain component. Its DAGs are then no class of any graph, and are listed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from causeprobe.core.errors import LimitError
from causeprobe.graphs.bits import members
from causeprobe.graphs.dag import Dag, Edge
from causeprobe.tasks.discovery.game import State
from causeprobe.tasks.discovery.optimum import Costs
from causeprobe.tasks.discovery.results import Result
from causeprobe.tasks.entailment.solver.fits import MAX_LISTED


@dataclass(frozen=True)
class Narrowed(State):
    """Counts and values are for those DAGs of the state that agree with the ``partial`` results."""

    partial: tuple[Result, ...] = ()

    @property
    def is_possible(self) -> bool:
        certain = (result for result in self.partial if not self.undirected[result.target])
        return all(result.holds_in(self.known) for result in certain) and all(self._listed.values())

    @property
    def arrows(self) -> set[Edge]:
        """Those that all the DAGs share."""
        shared = (set.intersection(*(set(d.edges()) for d in own)) for own in self._listed.values())
        return set(self.known.edges()).union(*shared)

    @cached_property
    def _listed(self) -> dict[int, list[Dag]]:
        listed = {}
        for component, costs in State(self.known, self.undirected)._costs.items():
            if not (own := [result for result in self.partial if component >> result.target & 1]):
                continue
            if costs.count > MAX_LISTED:
                raise LimitError(
                    f"A partial result bears on {costs.count:,} DAGs, and the limit is "
                    f"{MAX_LISTED}; list all that the intervention changed, or leave it out."
                )
            dags = _directed(self, component)
            listed[component] = [dag for dag in dags if all(r.holds_in(dag) for r in own)]
        return listed

    @cached_property
    def _costs(self) -> dict[int, Costs]:
        listed = {part: _listed_costs(dags, part) for part, dags in self._listed.items()}
        whole = State(self.known, self.undirected)._costs
        return {part: costs for part, costs in (whole | listed).items() if costs.count > 1}


def _directed(state: State, component: int) -> list[Dag]:
    """The known arrows with each way to direct the edges of ``component``."""
    for target in members(component):
        if state.undirected[target]:
            return [
                d for left in state.results(target).values() for d in _directed(left, component)
            ]
    return [state.known]


def _listed_costs(dags: Sequence[Dag], component: int) -> Costs:
    """By recursion over sets of the ``dags``, which are held as bits."""
    splits = [dict[int, int]() for _ in members(component)]
    for target, by_result in zip(members(component), splits, strict=True):
        for at, dag in enumerate(dags):
            by_result[dag.parents[target]] = by_result.get(dag.parents[target], 0) | 1 << at

    def total(among: int, split: dict[int, int]) -> int:
        return among.bit_count() + sum([least(among & alike) for alike in split.values()])

    @cache
    def least(among: int) -> int:
        useful = (split for split in splits if all(among & ~alike for alike in split.values()))
        return min((total(among, split) for split in useful), default=0)

    return Costs(len(dags), tuple(total((1 << len(dags)) - 1, split) for split in splits))
