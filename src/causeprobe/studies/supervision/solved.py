"""Drawn premises of 3 to 10 variables, each with the solver's verdict on every claim."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import islice, permutations
from operator import or_
from random import Random

import numpy as np
from numpy.typing import NDArray

from causeprobe.core.splits import Split, split_of
from causeprobe.data.verdicts import Verdict
from causeprobe.graphs.bits import mask_of, members, set_bits
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.enumeration import MAX_ENUMERATED, representatives, world_representatives
from causeprobe.graphs.equivalence import equivalent_dags
from causeprobe.graphs.groups import group_of_skeleton
from causeprobe.graphs.sampling import ordered_dag
from causeprobe.graphs.separation import separating_sets
from causeprobe.studies.glosses import DEPENDENT, INDEPENDENT, Fact
from causeprobe.studies.supervision.drafts import MEANINGS, RESULTS
from causeprobe.tasks.entailment.solver.bulk import verdict_codes
from causeprobe.tasks.entailment.solver.claims import DAG_CLAIMS, Claim, Hypothesis
from causeprobe.tasks.entailment.solver.extended import group_of_graph
from causeprobe.tasks.entailment.solver.fitting import MAX_HIDDEN_VARIABLES, fit
from causeprobe.tasks.entailment.solver.statements import (
    MAX_VARIABLES,
    Experiment,
    Premise,
    Scope,
    Statement,
    compact_premise,
    describe,
    result_in,
)
from causeprobe.tasks.entailment.twins.distance import skeleton_of
from causeprobe.tasks.entailment.twins.extended_results import sparse_dag
from causeprobe.tasks.entailment.twins.graphs import draw_sides, draw_skeleton

CAN_HOLD, CAN_FAIL = 1, 2

_CODES = {Verdict.ENTAILMENT: 1, Verdict.CONTRADICTION: 2, Verdict.NEUTRAL: 3}
_EDITED = 0.3
_MOST_CHANCE_OF_RESULTS, _CHANCE_PER_MEMBER = 0.55, 0.08
_RESULT_COUNTS = (1, 1, 1, 1, 2, 3)
_SPARE = (0, 0, 0.1, 0.5, 0.8)  # a premise's chance of each variable more than a set needs
_DRAWS_PER_GRAPH = 20


@dataclass(frozen=True)
class Solved:
    """``verdicts[x, y, meaning]`` has the bits ``CAN_HOLD`` and ``CAN_FAIL``; 0 is no claim."""

    facts: Sequence[Fact]
    is_hidden: bool
    is_open: bool
    verdicts: NDArray[np.uint8]
    groups: tuple[str, ...]


def solved_premises(count: int, held_out: Collection[str], rng: Random) -> list[Solved]:
    """The premises of up to ``count`` graphs of each size, from training groups not ``held_out``.

    Some have experiments, and some of the small ones are open or allow hidden causes.
    """
    groups = cache(_groups)

    def chosen(graphs: Iterable[Dag], most: int = count) -> list[Dag]:
        def is_free(graph: Dag) -> bool:
            # No test splits the DAGs that can be enumerated by their skeletons.
            deciding = groups(graph)[: 1 if graph.size <= MAX_ENUMERATED else 2]
            is_tested = any(group in held_out for group in groups(graph))
            return not is_tested and all(split_of(group) is Split.TRAIN for group in deciding)

        return list(islice(filter(is_free, graphs), most))

    found: list[Solved] = []
    for size in range(3, MAX_VARIABLES + 1):
        if size > MAX_ENUMERATED:
            dags = chosen(islice(_drawn(size, rng), _DRAWS_PER_GRAPH * count))
        else:
            dags = 2 * chosen(_shuffled(representatives(size), rng), 2 * count)
        found += _of_classes(dags, groups, rng) if dags else []
        if size <= MAX_HIDDEN_VARIABLES:
            found += [_open(dag, groups(dag), rng) for dag in dict.fromkeys(dags[: count // 4])]
            for world in chosen(_shuffled(world_representatives(size), rng), count // 4):
                found += _of_world(world, groups(world), rng)
    return found


def _shuffled(graphs: Sequence[Dag], rng: Random) -> list[Dag]:
    return rng.sample(graphs, len(graphs))


def _groups(graph: Dag) -> tuple[str, ...]:
    """That of its independences, and that of the twins on its skeleton."""
    is_world = graph.named < graph.size
    skeleton = skeleton_of(compact_premise(graph)) if is_world else graph.neighbours()
    return group_of_graph(graph), group_of_skeleton(skeleton)


def _drawn(size: int, rng: Random) -> Iterator[Dag]:
    """Most have long paths, along which a collider or an experiment directs edge after edge."""
    while True:
        if (lot := rng.random()) < 0.45:
            skeleton = draw_skeleton(size, rng.randrange(size - 4), rng)
            dags = [side.dag for side in next(draw_sides(skeleton, rng), ())]
        elif lot < 0.85:
            dags = [sparse_dag(size, rng)]
        else:
            dags = [ordered_dag(size, rng.uniform(0.2, 0.5), rng)]
        for dag in dags:
            yield rng.choice(list(dag.one_edge_away())) if rng.random() < _EDITED else dag


def _of_classes(
    dags: Sequence[Dag], groups: Callable[[Dag], tuple[str, ...]], rng: Random
) -> Iterator[Solved]:
    size = dags[0].size
    results, fitting = zip(*(_experimented(dag, rng) for dag in dags), strict=True)
    table = verdict_codes(fitting, _hypotheses(size, hidden=False))
    for dag, made, codes in zip(dags, results, table, strict=True):
        premise = Premise(size, _statements(dag, rng), Scope.COMPACT, experiments=made)
        yield _solved(premise, codes, groups(dag))


def _experimented(dag: Dag, rng: Random) -> tuple[tuple[Experiment, ...], list[Dag]]:
    """Results, mostly such as the statements leave open, and the members that have them."""
    fitting, made = list(equivalent_dags(dag)), []
    chance = min(_MOST_CHANCE_OF_RESULTS, _CHANCE_PER_MEMBER * len(fitting))
    for _ in range(rng.choice(_RESULT_COUNTS) if rng.random() < chance else 0):
        one, other = rng.choices(fitting, k=2)
        disputed = [
            (u, v) for v in range(dag.size) for u in members(one.ancestors(v) ^ other.ancestors(v))
        ]
        x, y = rng.choice(disputed or list(permutations(range(dag.size), 2)))
        made.append(result_in(one, x, y))
        fitting = [member for member in fitting if result_in(member, x, y) == made[-1]]
    return tuple(made), fitting


def _of_world(world: Dag, groups: tuple[str, ...], rng: Random) -> Iterator[Solved]:
    for made in ((), (result_in(world, *rng.sample(range(world.named), 2)),)):
        premise = replace(compact_premise(world), experiments=made)
        codes = _codes(premise)
        for _ in range(3):
            yield _solved(replace(premise, statements=_statements(world, rng)), codes, groups)


def _open(dag: Dag, groups: tuple[str, ...], rng: Random) -> Solved:
    scope, kept = rng.choice((Scope.CLOSED, Scope.COMPACT)), rng.choice((0.5, 0.8, 1))
    said = describe(dag, scope, correlations=rng.random() < 0.5)
    premise = Premise(dag.size, tuple(s for s in said if rng.random() < kept), Scope.OPEN)
    return _solved(premise, _codes(premise), groups)


def _codes(premise: Premise) -> list[int]:
    verdict, same = cache(fit(premise).verdict), range(premise.size)
    asked = _hypotheses(premise.size, hidden=premise.hidden)
    return [_CODES[verdict(hypothesis.renamed(same))] for hypothesis in asked]


def _statements(graph: Dag, rng: Random) -> tuple[Statement, ...]:
    """Any separating set for each pair, or all of them. A model pools those, so they are joined."""
    size, said = graph.named, []
    is_closed = rng.random() < (0.45 if size <= MAX_ENUMERATED else 0.08)
    correlations, spare = is_closed and rng.random() < 0.7, rng.choice(_SPARE)
    for (x, y), table in separating_sets(graph).items():
        if correlations and not table & 1:
            said.append(Statement(x, y, 0, independent=False))
        if table and is_closed:
            sets = {reduce(or_, set_bits(table)), next(set_bits(table))}
            said += [Statement(x, y, given, independent=True) for given in sets]
        elif table:
            alike = [table & sets for sets in _sets_by_count(size) if table & sets]
            drawn = next((sets for sets in alike if rng.random() >= spare), alike[-1])
            said.append(Statement(x, y, rng.choice(list(set_bits(drawn))), independent=True))
    return tuple(said)


@cache
def _sets_by_count(size: int) -> list[int]:
    return [mask_of(s for s in range(1 << size) if s.bit_count() == n) for n in range(size - 1)]


@cache
def _hypotheses(size: int, *, hidden: bool) -> list[Hypothesis]:
    claims = tuple(Claim) if hidden else DAG_CLAIMS
    return [Hypothesis(claim, x, y) for claim in claims for x, y in permutations(range(size), 2)]


@cache
def _cells(size: int, *, hidden: bool) -> tuple[NDArray[np.int64], ...]:
    cells = [(h.x, h.y, MEANINGS.index(h.claim)) for h in _hypotheses(size, hidden=hidden)]
    return tuple(np.array(cells).T)


def _solved(premise: Premise, codes: Sequence[int], groups: tuple[str, ...]) -> Solved:
    verdicts = np.zeros((premise.size, premise.size, len(MEANINGS)), np.uint8)
    verdicts[_cells(premise.size, hidden=True)] = CAN_FAIL
    verdicts[_cells(premise.size, hidden=premise.hidden)] = codes
    facts = [
        Fact(INDEPENDENT if independent else DEPENDENT, x, y, members(given))
        for x, y, given, independent in premise.statements
    ]
    facts += [
        Fact(MEANINGS.index(RESULTS[not changes]), x, y) for x, y, changes in premise.experiments
    ]
    return Solved(facts, premise.hidden, premise.scope is Scope.OPEN, verdicts, groups)
