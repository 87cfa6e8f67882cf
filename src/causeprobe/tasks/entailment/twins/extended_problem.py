"""Twins with hidden causes or experiments as structure, before they get their names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import permutations
from random import Random

from causeprobe.data.verdicts import Verdict
from causeprobe.graphs.bits import renamed_set
from causeprobe.tasks.entailment.solver.claims import DAG_CLAIMS, Claim, Hypothesis
from causeprobe.tasks.entailment.solver.statements import Experiment, Premise, Statement


@dataclass(frozen=True)
class TwinProblem:
    """``one`` entails the hypothesis. ``other`` does not, and gives it ``verdict``."""

    one: Premise
    other: Premise
    hypothesis: Hypothesis
    verdict: Verdict

    def renamed(self, new: Sequence[int]) -> "TwinProblem":
        one, other = (_renamed(premise, new) for premise in (self.one, self.other))
        return TwinProblem(one, other, self.hypothesis.renamed(new), self.verdict)


def _renamed(premise: Premise, new: Sequence[int]) -> Premise:
    statements = (
        Statement(min(new[x], new[y]), max(new[x], new[y]), renamed_set(given, new), independent)
        for x, y, given, independent in premise.statements
    )
    results = (Experiment(new[u], new[v], changes) for u, v, changes in premise.experiments)
    return replace(premise, statements=tuple(sorted(statements)), experiments=tuple(results))


@cache
def every_claim(size: int, *, hidden: bool) -> list[Hypothesis]:
    return [
        Hypothesis(claim, x, y)
        for claim in (Claim if hidden else DAG_CLAIMS)
        for x, y in permutations(range(size), 2)
        if claim.has_direction or x < y
    ]


def rarest_first(
    hypotheses: Iterable[Hypothesis], used: Counter[Claim], rng: Random
) -> list[Hypothesis]:
    """In random order, but the types of claim that were ``used`` least come first."""
    return sorted(hypotheses, key=lambda hypothesis: (used[hypothesis.claim], rng.random()))
