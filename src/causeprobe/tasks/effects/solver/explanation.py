"""The solver's steps in words. The last step says what they mean for the question."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from causeprobe.graphs.bits import members
from causeprobe.tasks.effects.problem import EffectsProblem, QueryType
from causeprobe.tasks.effects.solver import identification as criteria
from causeprobe.tasks.effects.solver.answers import Answer
from causeprobe.tasks.effects.solver.equations import State
from causeprobe.tasks.effects.solver.estimands import Estimand, Method
from causeprobe.tasks.effects.solver.formulas import Term
from causeprobe.tasks.effects.solver.numeric import MOST_MISSING, EffectEstimate, box_of, target_of
from causeprobe.text.words import listing

WALD_CAVEAT = (
    "The Wald ratio is the effect only if the effect is the same at each level of the "
    "unobserved causes, which the text does not state."
)

_QUANTITIES = {
    QueryType.MARGINAL: "the excess of P({y}) over one half",
    QueryType.CORRELATION: "the association of {x} with {y}",
    QueryType.EXPLAINING_AWAY: "the association of {x} with {y}, given {evidence},",
    QueryType.ATE: "the average effect of {x} on {y}",
    QueryType.ETT: "the effect of {x} on {y} among those with {x}",
    QueryType.NDE: "the natural direct effect of {x} on {y}",
    QueryType.NIE: "the natural indirect effect of {x} on {y}",
}
_GROUNDS = {
    Method.OBSERVATION: "The question is about what is seen, so nothing is adjusted for.",
    Method.NO_PATH: "No directed path of the kind asked about leads from {x} to {y}.",
    Method.ADJUSTMENT: "No back-door path from {x} to {y} is open{given}.",
    Method.FRONT_DOOR: "The whole effect passes through {m}, and both of its legs are "
    "unconfounded{given}, so the front door applies.",
    Method.MEDIATION: "The indirect effect passes through {m}, and no back-door path is "
    "open{given}, so the mediation formula applies.",
    Method.INSTRUMENT: "{m} affects {x} and is related to {y} in no other way, so it is an "
    "instrument.",
}


class Explanation(NamedTuple):
    steps: tuple[str, ...]
    estimand: str = ""

    @property
    def reason(self) -> str:
        return self.steps[-1]


def caveat_of(estimate: EffectEstimate) -> str:
    return WALD_CAVEAT if estimate.estimand.method is Method.INSTRUMENT else ""


def of_estimate(problem: EffectsProblem, estimate: EffectEstimate) -> Explanation:
    estimand, names = estimate.estimand, problem.graph.names
    words = _words(problem)
    covariates = _named(problem, estimand.covariates)
    given = f" after adjusting for {covariates}" if covariates else ""
    ground = _GROUNDS[estimand.method].format(
        m=_named(problem, estimand.through), given=given, **words
    )
    text = _estimand_text(problem, estimand)
    steps = [ground, f"Estimand: {text}."]
    box = {t: (low, low) for t, (low, _) in box_of(problem.exact()).items()}

    def shown(term: Term) -> str:
        return f"{float(box[term][0]):g}" if term in box else term.text(names)

    if estimand.formula.terms.intersection(box):
        value = "" if estimate.missing else f" = {_number(estimand.formula.bounds(box)[0])}"
        steps.append(f"Arithmetic: {estimand.formula.text(shown)}{value}.")
    steps += filter(None, [caveat_of(estimate)])
    quantity = _QUANTITIES[problem.query.type].format(**words)
    return Explanation((*steps, _range(problem, estimate, quantity)), text)


def _range(problem: EffectsProblem, estimate: EffectEstimate, quantity: str) -> str:
    formula, box = estimate.estimand.formula, box_of(problem)
    missing = sorted(term.text(problem.graph.names) for term in estimate.missing)
    if is_rough := len(missing) > MOST_MISSING:
        missing[2:] = [f"{len(missing) - 2} more probabilities"]
    low, high = formula.rough_bounds(box) if is_rough else formula.bounds(box)
    if low == high:
        sentence = f"{quantity[0].upper()}{quantity[1:]} is exactly {_number(low)}"
    else:
        doubts = ["rounding"] * problem.is_rounded
        doubts += [f"any value of {listing(missing)} (not given)"] * bool(missing)
        span = (
            "runs from {} to {}" if formula.is_exact and not is_rough else "lies between {} and {}"
        )
        span = span.format(_number(low), _number(high))
        sentence = (
            f"Allowing for {', and for '.join(doubts or ['a divisor of 0'])}, {quantity} {span}"
        )
    return _concluded(sentence, estimate.answer)


def _estimand_text(problem: EffectsProblem, estimand: Estimand) -> str:
    query = problem.query
    kind, x, y = query.type, query.treatment, query.outcome
    w, m = (
        ", ".join(problem.graph.names[v] for v in members(part))
        for part in (estimand.covariates, estimand.through)
    )

    def chance(event: str, *given: str) -> str:
        return f"P({event} | {', '.join(filter(None, given))})" if any(given) else f"P({event})"

    def gap(event: str, cause: str, *given: str) -> str:
        return f"{chance(event, cause, *given)} − {chance(event, f'not {cause}', *given)}"

    treated = x if kind is QueryType.ETT else ""
    outer = f"Σ over {w} of {chance(w, treated)} × " if w else ""
    shift = f"{outer}Σ over {m} of [{gap(m, x, w)}] × "
    match estimand.method:
        case Method.NO_PATH:
            return "0"
        case Method.OBSERVATION if kind is QueryType.MARGINAL:
            return f"P({y}) − 0.5"
        case Method.OBSERVATION:
            return gap(y, x, _values(query.evidence))
        case Method.ADJUSTMENT:
            return f"{outer}[{gap(y, x, w)}]" if w else gap(y, x)
        case Method.INSTRUMENT:
            return f"[{gap(y, m)}] / [{gap(x, m)}]"
        case Method.FRONT_DOOR:
            inner = "" if treated else f"Σ over {x} of {chance(x, w)} × "
            return shift + inner + chance(y, x, m, w)
        case Method.MEDIATION if kind is QueryType.NIE:
            return shift + chance(y, f"not {x}", m, w)
        case Method.MEDIATION:
            return f"{outer}Σ over {m} of {chance(m, f'not {x}', w)} × [{gap(y, x, m, w)}]"


def of_no_estimand(problem: EffectsProblem) -> Explanation:
    quantity = _QUANTITIES[problem.query.type].format(**_words(problem))
    step = f"Worlds that fit the graph and the figures disagree on the sign of {quantity}"
    return Explanation((_concluded(step, Answer.UNDETERMINED),))


def of_clash(problem: EffectsProblem, term: Term) -> Explanation:
    return Explanation((f"The text gives two values of {term.text(problem.graph.names)}",))


def of_paths(problem: EffectsProblem, has_path: bool, answer: Answer) -> Explanation:
    words = _words(problem)
    among = "An association" + (" given {evidence}" if problem.query.evidence else "")
    first = f"{among} does not show that {{x}} affects {{y}}; only a directed path does."
    last = f"{'A' if has_path else 'No'} directed path leads from {{x}} to {{y}}"
    return Explanation((first.format(**words), _concluded(last.format(**words), answer)))


def of_idle_path(problem: EffectsProblem) -> Explanation:
    step = (
        "A directed path leads from {x} to {y}, but the figures or equations show no effect along "
        'it, so "affect" can be read either way; ask "Does {x} make {y} more likely?", or give '
        "the graph alone."
    )
    return Explanation((step.format(**_words(problem)),))


def of_sets(problem: EffectsProblem, sets: Sequence[int], answer: Answer) -> Explanation:
    dag, (_, x, y) = problem.graph.dag, target_of(problem)[:3]
    first, second = (criteria.is_adjustment_set(dag, x, y, covariates) for covariates in sets)
    summary = ("Neither set is", "Only the first set is", "Only the second set is", "Both sets are")
    steps = (_adjusting(problem, covariates) for covariates in sets)
    return Explanation((*steps, _concluded(f"{summary[first + 2 * second]} valid", answer)))


def of_one_set(
    problem: EffectsProblem, covariates: int, ground: str, answer: Answer
) -> Explanation:
    return Explanation((_adjusting(problem, covariates), _concluded(ground, answer)))


def _adjusting(problem: EffectsProblem, covariates: int) -> str:
    dag, (_, x, y) = problem.graph.dag, target_of(problem)[:3]
    barred = covariates & criteria.forbidden(dag, x, y)
    if criteria.is_adjustment_set(dag, x, y, covariates):
        result = "leaves open just the directed paths from {x} to {y}"
    elif barred:
        result = "biases the effect, since {barred} lies on or below a path from {x} to {y}"
    else:
        result = "leaves open a path between {x} and {y} that is not causal"
    result = result.format(barred=_named(problem, barred & -barred), **_words(problem))
    return f"Adjusting for {_named(problem, covariates) or 'nothing'} {result}."


def of_states(
    problem: EffectsProblem, states: Sequence[tuple[State, State]], answer: Answer
) -> Explanation:
    query = problem.query
    if not states:
        return Explanation(("The observations contradict the equations",))
    actual, imagined = (_values(_common(side)) for side in zip(*states, strict=True))
    action = _values([(query.treatment, query.setting)])
    values = {state[query.outcome] for _, state in states}
    result = "could go either way" if len(values) > 1 else f"is {_PRESENCE[values.pop()]}"
    steps = (
        f"By the equations and observations, the actual case has: {actual or 'nothing certain'}.",
        f"Set {action}, keep what {query.treatment} does not affect, and apply the equations "
        f"again: {imagined}.",
        _concluded(f"In that case {query.outcome} {result}", answer),
    )
    return Explanation(steps, f"{query.outcome} under do({action})")


_PRESENCE = ("absent", "present")


def _common(states: Sequence[State]) -> list[tuple[str, bool]]:
    return [(n, value) for n, value in states[0].items() if all(s[n] == value for s in states)]


def _concluded(sentence: str, answer: Answer) -> str:
    return f"{sentence}, so the answer is {answer}."


def _words(problem: EffectsProblem) -> dict[str, str]:
    query = problem.query
    return {"x": query.treatment, "y": query.outcome, "evidence": _values(query.evidence)}


def _named(problem: EffectsProblem, variables: int) -> str:
    return listing([problem.graph.names[v] for v in members(variables)])


def _values(values: Iterable[tuple[str, bool]]) -> str:
    return ", ".join(name if value else f"not {name}" for name, value in values)


def _number(value: float) -> str:
    """Three decimals, or more where those would show a small number as 0."""
    text = f"{float(value):.3f}" if abs(value) >= 0.001 else f"{float(value):.2g}"
    return text.replace("-", "−")
