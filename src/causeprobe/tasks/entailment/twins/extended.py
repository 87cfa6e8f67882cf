"""Generate twins with hidden causes, experiments or both: equally many at each distance.

Systems this small have little room for distance, so counting is ruled out directly: for each 1
there is a 0 on which ``baseline:counts`` sees the same numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial

from causeprobe.core.errors import InputError
from causeprobe.core.items import Item
from causeprobe.core.seeds import digest, stream
from causeprobe.core.splits import Split, split_of
from causeprobe.core.twins import DISTANCE, linked
from causeprobe.data.verdicts import Verdict
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.enumeration import world_representatives
from causeprobe.graphs.groups import group_of_skeleton
from causeprobe.tasks.entailment.counts import counts_in
from causeprobe.tasks.entailment.generation.candidates import Source
from causeprobe.tasks.entailment.generation.queries import (
    question_text,
    template_of,
    written_premise,
)
from causeprobe.tasks.entailment.generation.spec import GraphSpec, Order, PremiseForm
from causeprobe.tasks.entailment.solver.claims import Claim
from causeprobe.tasks.entailment.solver.statements import compact_premise
from causeprobe.tasks.entailment.twins.distance import skeleton_of
from causeprobe.tasks.entailment.twins.extended_hidden import StatementTwins
from causeprobe.tasks.entailment.twins.extended_problem import TwinProblem
from causeprobe.tasks.entailment.twins.extended_results import ResultTwins, sparse_dag

_FEWEST_WITH_EXPERIMENTS, _FEWEST_WITHOUT = 4, 5  # variables, for there to be twins
_FARTHEST = 4
_SPARE_VARIABLES = 6  # with fewer beyond the distance, too few held-out groups have such twins
_DRAWS_PER_SIZE = 30  # in a row that add nothing, before the next size is tried
_PATIENCE = 150  # or before a group may serve more often
_MOST_IDLE = 20 * _PATIENCE
_TRIES_PER_EXPERIMENT = 2  # before a graph counts as having no twins


def extended_twins(spec: GraphSpec, split: Split, avoid: Collection[str]) -> list[Item]:
    """``spec.size`` items, if so many exist, from the groups of ``split`` outside ``avoid``.

    If all the systems are too small to have twins, the items are matched on their counts instead.
    """
    drawing, wanted, size = _ExtendedDrawing(spec, split, avoid), _distances(spec), spec.size or 0
    fewest = _FEWEST_WITH_EXPERIMENTS if spec.experiments else _FEWEST_WITHOUT
    if not (sizes := [count for count in spec.variables if count >= fewest]):
        return [] if spec.distances else drawing.matched(size - size % 2)
    pairs, more = divmod(size // 2, len(wanted))
    return [
        item
        for place, distance in enumerate(wanted)
        for item in drawing.twins(sizes, distance, 2 * (pairs + (place < more)))
    ]


def _distances(spec: GraphSpec) -> Sequence[int]:
    """An experiment's two variables and the claim's two are the ends of a path."""
    most, asked = max(spec.variables), spec.distances
    possible = max(0, most - 3) if spec.experiments else 0
    if not asked:
        return range(1 + min(possible, _FARTHEST, max(1, most - _SPARE_VARIABLES)))
    if max(asked) > possible:
        if spec.experiments:
            raise InputError(
                f"With experiments and {most} variables, twins reach distance {possible} at most; "
                "lower --distance."
            )
        raise InputError(
            "With --hidden alone, all twins are at distance 0; leave out --distance, or add "
            "--experiments 1."
        )
    return sorted(asked)


class _ExtendedDrawing:
    """Items from the groups of one split, none of them twice."""

    def __init__(self, spec: GraphSpec, split: Split, avoid: Collection[str]) -> None:
        self._spec, self._split, self._avoid = spec, split, avoid
        self._rng = stream(spec.seed, "extended twins", split)
        self._ids: set[str] = set()

    def twins(self, sizes: Sequence[int], distance: int, count: int) -> list[Item]:
        used, failures = Counter[Claim](), Counter[Dag]()

        def visit(graph: Dag, group: str) -> list[Item]:
            if failures[graph] > _TRIES_PER_EXPERIMENT * self._spec.experiments:
                return []
            problems = _twins_on(graph, self._spec.experiments).draw(distance, used, self._rng)
            failures[graph] = 0 if problems else failures[graph] + 1
            used.update(problem.hypothesis.claim for problem in problems)
            pairs = [self._pair(problem, group, distance) for problem in problems]
            return [item for pair in pairs for item in pair] if all(pairs) else []

        return self._collected(sizes, count, visit)

    def matched(self, count: int) -> list[Item]:
        """Each 1 beside a 0 with the same counts. They are not twins, and do not say they are."""
        spec = replace(self._spec, order=Order.RANDOM, premise=PremiseForm.COMPACT)
        source_of = cache(partial(Source, spec=spec, rng=self._rng))
        waiting: dict[Hashable, list[Item]] = defaultdict(list)

        def visit(graph: Dag, group: str) -> list[Item]:
            found: list[Item] = []
            for candidate in source_of(graph).visit(self._rng):
                item = candidate.item(0, self._rng)
                if not (id := self._new_id(item.hypothesis, item.premise)):
                    continue
                item = replace(item, id=id, group=group)
                alike = waiting[counts_in(item.premise, item.hypothesis)]
                if alike and alike[-1].label != item.label:
                    found += self._rng.sample((alike.pop(), item), 2)
                else:
                    alike.append(item)
            return found

        return self._collected(spec.variables, count, visit)

    def _collected(
        self, sizes: Sequence[int], count: int, visit: Callable[[Dag, str], list[Item]]
    ) -> list[Item]:
        """The sizes take turns, and each group serves once until groups run short."""
        items: list[Item] = []
        served: Counter[str] = Counter()
        idle, most, turn = 0, 1, 0
        while len(items) < count and idle < _MOST_IDLE:
            if (idle := idle + 1) % _PATIENCE == 0:
                most += 1 + most // 4
            graph = self._graph(sizes[(turn + idle // _DRAWS_PER_SIZE) % len(sizes)])
            group = _group(graph)
            if split_of(group) is not self._split or group in self._avoid or served[group] >= most:
                continue
            if found := visit(graph, group):
                items += found
                served[group] += 1
                idle, turn = 0, turn + 1
        return items[:count]

    def _graph(self, size: int) -> Dag:
        if self._spec.hidden:
            return self._rng.choice(world_representatives(size))
        return sparse_dag(size, self._rng)

    def _pair(self, problem: TwinProblem, group: str, distance: int) -> list[Item]:
        """The twins under random names; nothing if they were given before."""
        size, wording, rng = problem.one.size, self._spec.wording, self._rng
        named = problem.renamed(rng.sample(range(size), size))
        premises = [written_premise(premise, wording) for premise in (named.one, named.other)]
        question = question_text(named.hypothesis, wording, rng)
        ids = [self._new_id(question, premise) for premise in premises]
        if not all(ids):
            return []
        fields = size, template_of(named.hypothesis), None, {DISTANCE: distance}
        one, other = (
            Item(0, premise, question, verdict.label, group, verdict, *fields)
            for premise, verdict in zip(premises, (Verdict.ENTAILMENT, named.verdict), strict=True)
        )
        return linked(one, other, f"t{digest(sorted(ids))[:12]}", rng)

    def _new_id(self, *text: str) -> str:
        """Empty for a text that has had one."""
        if (id := f"t{digest([self._spec.seed, *text])[:12]}") in self._ids:
            return ""
        self._ids.add(id)
        return id


@lru_cache(maxsize=4096)
def _group(graph: Dag) -> str:
    is_world = graph.named < graph.size
    return group_of_skeleton(
        skeleton_of(compact_premise(graph)) if is_world else graph.neighbours()
    )


@lru_cache(maxsize=512)
def _twins_on(graph: Dag, experiments: int) -> ResultTwins | StatementTwins:
    return ResultTwins(graph, experiments) if experiments else StatementTwins(graph)
