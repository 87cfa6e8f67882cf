"""Worlds of equations, for counterfactuals about one individual.

A variable's column is an integer with a bit for each joint value of the graph's roots.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from math import prod
from operator import and_, or_
from random import Random

from causeprobe.graphs.bits import mask_of, members, set_bits
from causeprobe.graphs.dag import Dag
from causeprobe.tasks.effects.generation.designs import Design
from causeprobe.tasks.effects.generation.drafts import Draft
from causeprobe.tasks.effects.generation.numeric import LEAST_EFFECT
from causeprobe.tasks.effects.generation.worlds import all_table_terms, table_terms

_WORLDS_TRIED = 24

Equations = dict[int, tuple[int, bool]]
"""For each variable with parents: those that count when they are 1, and whether it needs all."""


def boolean_drafts(design: Design, groups: Sequence[str], rng: Random) -> Iterator[list[Draft]]:
    dag, x, y = design.dags[0], design.x, design.y
    for _ in range(_WORLDS_TRIED):
        world = _World(design, _random_equations(dag, rng))
        true = world.true_in(rng.choice(world.states))
        if world.actual[x] in (0, world.everyone):
            continue
        evidence = design.observed & rng.getrandbits(dag.size) | 1 << x
        if (holds := world.answer(evidence, true)) is None:
            continue
        draft = world.draft(groups[0], _random_prior(dag, rng), evidence, true, holds)
        # Where the outcome is shown it changes just as often as the association is right, so that
        # "it stays as it was" is no better a guess.
        stays = holds == bool(true >> y & 1)
        if _is_associated(draft) and not (evidence >> y & 1 and stays != draft.misleads):
            yield [draft]


def boolean_twins(design: Design, group: str, rng: Random) -> Iterator[list[Draft]]:
    """Two worlds in which the same observations lead to opposite answers.

    The second is the first with one observed variable read the other way round, so the two have
    one association, and neither is the likelier draw. That variable is no direct cause of the
    outcome, whose equation is therefore the same in both.
    """
    dag, x, y = design.dags[0], design.x, design.y
    indirect = design.observed & ~(dag.parents[y] | 1 << x | 1 << y)
    for _ in range(_WORLDS_TRIED if indirect and dag.parents[y] != 1 << x else 0):
        world = _World(design, _random_equations(dag, rng))
        true, evidence = world.true_in(rng.choice(world.states)), design.observed
        evidence &= rng.getrandbits(dag.size) | rng.getrandbits(dag.size) | 1 << x
        if (holds := world.answer(evidence, true)) is None:
            continue
        answers = {v: world.answer(evidence, true ^ 1 << v) for v in members(evidence & indirect)}
        if deciding := [v for v, answer in answers.items() if answer not in (None, holds)]:
            v, prior = rng.choice(deciding), _random_prior(dag, rng)
            first = world.draft(group, prior, evidence, true, holds)
            turned = {root: 1 - p if root == v else p for root, p in prior.items()}
            second = world.turned(v).draft(group, turned, evidence, true, not holds)
            if _is_associated(first):
                yield [first, replace(second, printed=first.printed)]


def _random_equations(dag: Dag, rng: Random) -> Equations:
    return {
        v: (parents & rng.getrandbits(dag.size), rng.random() < 0.5)
        for v, parents in enumerate(dag.parents)
        if parents
    }


def _random_prior(dag: Dag, rng: Random) -> dict[int, float]:
    return {v: rng.uniform(0.1, 0.9) for v, parents in enumerate(dag.parents) if not parents}


def _is_associated(draft: Draft) -> bool:
    (_, without), (_, with_it) = draft.printed[0]
    return abs(with_it - without) >= LEAST_EFFECT


class _World:
    """A design with its equations. ``actual`` holds each variable's column."""

    def __init__(self, design: Design, equations: Equations) -> None:
        self._design, self._dag, self._equations = design, design.dags[0], equations
        roots = [v for v in range(self._dag.size) if v not in equations]
        self.states = range(1 << len(roots))
        self.everyone = (1 << len(self.states)) - 1
        self._sources = {
            v: mask_of(s for s in self.states if s >> k & 1) for k, v in enumerate(roots)
        }
        self.actual = _columns(self._dag, equations, self._sources, self.everyone)

    def true_in(self, state: int) -> int:
        return mask_of(v for v, column in enumerate(self.actual) if column >> state & 1)

    def answer(self, evidence: int, true: int) -> bool | None:
        """The outcome under the other treatment, if that occurs and the evidence settles it."""
        x, y, everyone = self._design.x, self._design.y, self.everyone
        fixed = self._sources | {x: everyone * (not true >> x & 1)}
        imagined = _columns(self._dag, self._equations, fixed, everyone)[y]
        shown = (self.actual[v] ^ everyone * (not true >> v & 1) for v in members(evidence))
        alike = reduce(and_, shown)
        if not alike or alike & imagined not in (0, alike) or self.actual[x] in (0, everyone):
            return None
        return bool(alike & imagined)

    def turned(self, variable: int) -> "_World":
        """The same world with ``variable`` standing for its own absence, by De Morgan's laws."""
        parents = self._dag.parents
        equations = {
            v: (counted ^ parents[v], not needs_all)
            if v == variable
            else (counted ^ parents[v] & 1 << variable, needs_all)
            for v, (counted, needs_all) in self._equations.items()
        }
        return _World(self._design, equations)

    def draft(
        self, group: str, prior: dict[int, float], evidence: int, true: int, holds: bool
    ) -> Draft:
        design, dag, actual = self._design, self._dag, self.actual
        x, y = design.x, design.y
        weights = [
            prod(p if s >> k & 1 else 1 - p for k, p in enumerate(prior.values()))
            for s in self.states
        ]

        def chance(column: int) -> float:
            return sum(weights[s] for s in set_bits(column & self.everyone))

        rates = [chance(actual[y] & side) / chance(side) for side in (~actual[x], actual[x])]
        misleads = holds != ((not true >> x & 1) == (rates[1] > rates[0]))
        printed = [
            list(zip(table_terms(y, 1 << x), rates, strict=True)),
            [(table_terms(x, 0)[0], chance(actual[x]))],
        ]
        chances = [
            _outcome(*self._equations[v], term.given, term.true) if term.given else prior[v]
            for term in all_table_terms(dag)
            for v in members(term.event)
        ]
        rules = [(v, *equation) for v, equation in self._equations.items()]
        return Draft(
            design, dag, group, holds, misleads, chances, printed, evidence, true, (0, 0), rules
        )


def _columns(dag: Dag, equations: Equations, fixed: dict[int, int], everyone: int) -> list[int]:
    columns: list[int] = []
    for v, parents in enumerate(dag.parents):
        if v in fixed:
            columns.append(fixed[v])
        else:
            counted, needs_all = equations[v]
            met = (columns[p] ^ everyone * (not counted >> p & 1) for p in members(parents))
            columns.append(reduce(and_ if needs_all else or_, met))
    return columns


def _outcome(counted: int, needs_all: bool, parents: int, true: int) -> int:
    unmet = (counted ^ true) & parents
    return int(not unmet if needs_all else unmet != parents)
