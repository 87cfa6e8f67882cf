"""Solved problems with hidden causes or experiments, for ``matching`` to choose from."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from random import Random

from causeprobe.core.items import Item
from causeprobe.data.verdicts import Verdict
from causeprobe.graphs.bits import mask_of
from causeprobe.graphs.dag import Dag
from causeprobe.tasks.entailment.generation.queries import PairClaim, premise_text, queries
from causeprobe.tasks.entailment.generation.spec import GraphSpec, Order
from causeprobe.tasks.entailment.solver.claims import Claim, Hypothesis
from causeprobe.tasks.entailment.solver.extended import group_of_graph
from causeprobe.tasks.entailment.solver.fitting import fit, observed_like
from causeprobe.tasks.entailment.solver.statements import Experiment, compact_premise, result_in

_GRAPHS_KEPT = 8
_PREMISES_PER_VISIT = 4
_QUERIES_PER_PREMISE = 40  # past these, claims that the statements contradict are passed over
_UNCERTAIN_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class Setting:
    """What a premise tells of ``graph``."""

    spec: GraphSpec
    group: str
    graph: Dag
    experiments: tuple[Experiment, ...]

    @cached_property
    def text(self) -> str:
        spec = self.spec
        scope = spec.scope(self.graph.named)
        return premise_text(self.graph, scope, spec.wording, spec.hidden, self.experiments)


@dataclass(frozen=True, slots=True)
class Candidate:
    """A claim is ``decided`` if its verdict needs the experiments.

    With no experiments, it is decided if it would be entailed but for the hidden causes. ``cell``
    is all that can be told of it without reading the statements.
    """

    setting: Setting
    query: PairClaim
    verdict: Verdict
    decided: bool
    cell: tuple[int, Claim, Hashable]

    def item(self, number: int, rng: Random) -> Item:
        setting, verdict = self.setting, self.verdict
        return Item(
            f"{setting.group}_x{number}",
            setting.text,
            rng.choice(self.query.texts),
            verdict.label,
            setting.group,
            verdict,
            setting.graph.named,
            self.query.template,
        )


class Source:
    """One group. Each visit gives it other names and other experiments, and repeats no problem."""

    def __init__(self, graph: Dag, spec: GraphSpec, rng: Random) -> None:
        self.spec, self.size, self.group = spec, graph.named, group_of_graph(graph)
        self._graph = graph
        self._asked = queries(self.size, spec.wording, extended=True, hidden=spec.hidden)
        fits, hypotheses = observed_like(graph), [query.hypothesis for query in self._asked]
        self._graphs = [fits.graphs.draw(rng) for _ in range(_GRAPHS_KEPT)]
        self._verdicts = {h: fits.verdict(h) for h in hypotheses}
        self._lost: set[Hypothesis] = set()
        if not spec.experiments:
            dags = fit(replace(fits.premise, hidden=False))
            self._lost = {h for h in hypotheses if not self._verdicts[h].label and dags.entails(h)}
        self._seen: set[Hashable] = set()

    def visit(self, rng: Random) -> Iterator[Candidate]:
        graph = rng.choice(self._graphs)
        order = _causal_order(graph, rng)
        if self.spec.order is Order.RANDOM:
            rng.shuffle(order)
        new = [order.index(v) for v in range(self.size)]
        renamed = graph.renamed(new)
        pattern = compact_premise(renamed).statements
        asked = [(query, query.hypothesis.renamed(order)) for query in self._asked]
        for _ in range(_PREMISES_PER_VISIT if self.spec.experiments else 1):
            results = self._experiments(graph, rng)
            stated = tuple(Experiment(new[x], new[y], changes) for x, y, changes in results)
            setting = Setting(self.spec, self.group, renamed, stated)
            rng.shuffle(asked)
            kinds = set()
            for query, verdict, decided in self._solved(asked, results):
                claim = query.hypothesis.claim
                cell = self.size, claim, _shape(stated, query.hypothesis)
                # One entailed claim of each kind, or a few groups would give most of them.
                kind = (claim if verdict.label else cell, verdict, decided)
                problem = pattern, frozenset(stated), query.number
                if kind not in kinds and (key := hash(problem)) not in self._seen:
                    kinds.add(kind)
                    self._seen.add(key)
                    yield Candidate(setting, query, verdict, decided, cell)

    def _solved(
        self, asked: list[tuple[PairClaim, Hypothesis]], results: list[Experiment]
    ) -> Iterator[tuple[PairClaim, Verdict, bool]]:
        left = observed_like(self._graph).graphs.where(*results) if results else None
        for place, (query, hypothesis) in enumerate(asked):
            before = self._verdicts[hypothesis]
            verdict = left.verdict(hypothesis) if left and before is Verdict.NEUTRAL else before
            decided = verdict is not before or hypothesis in self._lost
            if decided or verdict is not Verdict.CONTRADICTION or place < _QUERIES_PER_PREMISE:
                yield query, verdict, decided

    def _experiments(self, graph: Dag, rng: Random) -> list[Experiment]:
        """Mostly those whose result the statements leave open."""
        pairs = rng.sample(list(permutations(range(self.size), 2)), self.size * (self.size - 1))
        chosen = []
        for _ in range(self.spec.experiments):
            uncertain = (
                p for p in pairs if self._verdicts[Hypothesis(Claim.CAUSE, *p)] == "neutral"
            )
            pair = next(uncertain, pairs[0]) if rng.random() < _UNCERTAIN_SHARE else pairs[0]
            pairs.remove(pair)
            chosen.append(result_in(graph, *pair))
        return chosen


def _causal_order(graph: Dag, rng: Random) -> list[int]:
    order: list[int] = []
    while left := [v for v in range(graph.named) if v not in order]:
        order.append(rng.choice([v for v in left if not graph.parents[v] & mask_of(left)]))
    return order


def _shape(experiments: tuple[Experiment, ...], hypothesis: Hypothesis) -> Hashable:
    """The experiments, with each variable known only as the claim's X, its Y, or another."""
    role = {hypothesis.x: "X", hypothesis.y: "Y" if hypothesis.claim.has_direction else "X"}
    return tuple(sorted([(role.get(u, ""), role.get(v, ""), c) for u, v, c in experiments]))
