"""Answer a problem of any of the ten types, and say how."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache

from causeprobe.core.errors import InputError, quote
from causeprobe.graphs.bits import mask_of
from causeprobe.tasks.effects.problem import EffectsProblem, QueryType, SetTest
from causeprobe.tasks.effects.solver import explanation
from causeprobe.tasks.effects.solver.answers import Answer, Doubt
from causeprobe.tasks.effects.solver.equations import never_changes, outcomes
from causeprobe.tasks.effects.solver.estimands import is_identifiable
from causeprobe.tasks.effects.solver.identification import affects, is_adjustment_set
from causeprobe.tasks.effects.solver.numeric import (
    best_estimate,
    box_of,
    observed_in,
    shows_no_effect,
    target_of,
)
from causeprobe.tasks.effects.solver.sets import judged


@dataclass(frozen=True, slots=True)
class Derivation:
    """``explain`` gives the words, which take longer than the answer.

    ``caveat`` names an assumption that the answer needs and the text does not state.
    """

    answer: Answer
    explain: Callable[[], explanation.Explanation]
    doubt: Doubt | None = None
    caveat: str = ""


def answer(problem: EffectsProblem) -> Answer:
    return derive(problem).answer


@lru_cache(maxsize=1024)  # each probe reads the test items again
def derive(problem: EffectsProblem) -> Derivation:
    query = problem.query
    target_of(problem)  # refuses a name that the graph lacks
    named = (
        [query.outcome] if query.type is QueryType.MARGINAL else [query.treatment, query.outcome]
    )
    if query.type is QueryType.EXPLAINING_AWAY:
        named += [name for name, _ in query.evidence]
    if query.test is not SetTest.BETTER:
        named += dict.fromkeys(query.sets[0])
    if len(set(named)) < len(named):
        repeated = max(named, key=named.count)
        raise InputError(f"The question relates {quote(repeated)} to itself; name two variables.")
    solved = _SOLVERS.get(query.type, _by_figures)(problem)
    return solved if solved.answer is Answer.UNDETERMINED else replace(solved, doubt=None)


def _by_figures(problem: EffectsProblem) -> Derivation:
    box = box_of(problem)
    if clash := next((term for term, (low, high) in box.items() if low > high), None):
        return Derivation(
            Answer.UNDETERMINED, lambda: explanation.of_clash(problem, clash), Doubt.IMPOSSIBLE
        )
    if not (estimate := best_estimate(problem, box)):
        doubt = _why_open(problem)
        return Derivation(Answer.UNDETERMINED, lambda: explanation.of_no_estimand(problem), doubt)
    doubt = Doubt.MISSING if estimate.missing else Doubt.ROUNDING
    if estimate.answer is Answer.UNDETERMINED and not (estimate.missing or problem.is_rounded):
        doubt = _why_open(problem)
    assumed = explanation.caveat_of(estimate)
    return Derivation(
        estimate.answer, lambda: explanation.of_estimate(problem, estimate), doubt, assumed
    )


def _why_open(problem: EffectsProblem) -> Doubt:
    """Where no estimand helps, the graph is at fault only if no figures could settle it."""
    target = target_of(problem)
    observed = observed_in(problem, box_of(problem)) | 1 << target.x | 1 << target.y
    is_possible = is_identifiable(problem.graph.dag, target, observed)
    return Doubt.MISSING if is_possible else Doubt.UNIDENTIFIED


def _by_paths(problem: EffectsProblem) -> Derivation:
    _, x, y = target_of(problem)[:3]
    has_path = affects(problem.graph.dag, x, y)
    if has_path and (never_changes(problem) or shows_no_effect(problem)):
        return Derivation(
            Answer.UNDETERMINED, lambda: explanation.of_idle_path(problem), Doubt.IDLE
        )
    found = Answer.of(has_path == (problem.query.sign > 0))
    return Derivation(found, lambda: explanation.of_paths(problem, has_path, found))


def _by_criterion(problem: EffectsProblem) -> Derivation:
    graph, (_, x, y) = problem.graph, target_of(problem)[:3]
    sets = [mask_of({*map(graph.index, names)}) for names in problem.query.sets]
    if problem.query.test is not SetTest.BETTER:
        holds, ground = judged(problem, sets[0])
        found = Answer.of(holds == (problem.query.sign > 0))
        return Derivation(found, lambda: explanation.of_one_set(problem, sets[0], ground, found))
    first, second = (is_adjustment_set(graph.dag, x, y, covariates) for covariates in sets)
    found = Answer.UNDETERMINED if first == second else Answer.of(first == (problem.query.sign > 0))
    return Derivation(found, lambda: explanation.of_sets(problem, sets, found), Doubt.TIE)


def _by_equations(problem: EffectsProblem) -> Derivation:
    query, states = problem.query, list(outcomes(problem))
    values = {imagined[query.outcome] for _, imagined in states}
    found = Answer.of(values == {query.sign > 0}) if len(values) == 1 else Answer.UNDETERMINED
    doubt = Doubt.EVIDENCE if states else Doubt.IMPOSSIBLE
    return Derivation(found, lambda: explanation.of_states(problem, states, found), doubt)


_SOLVERS = {
    QueryType.COLLIDER_BIAS: _by_paths,
    QueryType.ADJUSTMENT: _by_criterion,
    QueryType.COUNTERFACTUAL: _by_equations,
}
