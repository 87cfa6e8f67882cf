"""What ``solve`` gives for an effects question."""

from dataclasses import dataclass, replace

from causeprobe.core.errors import InputError
from causeprobe.core.items import Item
from causeprobe.core.picture import Picture
from causeprobe.core.solution import BaseSolution
from causeprobe.tasks.effects.language.writing import restated
from causeprobe.tasks.effects.problem import EffectsProblem
from causeprobe.tasks.effects.reading import checked, is_withheld, typed
from causeprobe.tasks.effects.solver.checking import why_unsolved
from causeprobe.tasks.effects.solver.solving import derive


@dataclass(frozen=True)
class EffectsSolution(BaseSolution):
    """``verdict`` is yes, no or undetermined. ``doubt`` says why it is undetermined.

    A row of a file is "unsolved" where ``solve`` would refuse its text as beyond the solver.
    ``caveat`` names an assumption that the verdict needs and the text does not state.
    """

    type: str
    rung: int
    treatment: str
    outcome: str
    estimand: str
    doubt: str | None
    caveat: str | None
    variables: list[str]
    arrows: list[list[str]]
    hidden: list[str]

    def pictures(self) -> list[Picture]:
        marked = list(dict.fromkeys([self.treatment, self.outcome]))
        names = sorted(self.variables)
        return [Picture("The stated graph", names, self.arrows, marked=marked, hidden=self.hidden)]


def solve(text: str) -> EffectsSolution:
    if cause := why_unsolved(problem := typed(text)):
        raise InputError(cause)
    return _solution(problem)


def explain(item: Item) -> EffectsSolution:
    solution = _solution((reading := checked(item)).problem)
    cause = why_unsolved(reading.problem)
    if is_withheld(reading, item):
        cause = f"The row's other fields do not fit its story: {reading.disagreement}."
    if not cause:
        return solution
    return replace(
        solution, verdict="unsolved", label=None, reason=cause, explanation=[cause], doubt=None
    )


def _solution(problem: EffectsProblem) -> EffectsSolution:
    found, graph, query = derive(problem), problem.graph, problem.query
    words = found.explain()
    return EffectsSolution(
        verdict=found.answer.value,
        label=found.answer.label,
        reason=words.reason,
        explanation=list(words.steps),
        read=restated(problem),
        type=query.type.value,
        rung=query.type.rung,
        treatment=query.treatment,
        outcome=query.outcome,
        estimand=words.estimand,
        doubt=found.doubt and found.doubt.value,
        caveat=found.caveat or None,
        variables=list(graph.names),
        arrows=list(map(list, graph.arrows)),
        hidden=sorted(graph.hidden),
    )
