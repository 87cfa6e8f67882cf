"""From an item to its problem and facts, whether it is in the project's words or CLadder's."""

from dataclasses import dataclass, field
from functools import cached_property

from causeprobe.core.items import Facts, Item
from causeprobe.tasks.effects.association import by_association
from causeprobe.tasks.effects.cladder import reading as cladder
from causeprobe.tasks.effects.graphs import group_of
from causeprobe.tasks.effects.language.parser import parse
from causeprobe.tasks.effects.problem import EffectsProblem, ProblemReading
from causeprobe.tasks.effects.solver.checking import can_hold, check
from causeprobe.tasks.effects.solver.solving import answer


@dataclass(frozen=True)
class EffectsFacts(Facts):
    problem: EffectsProblem | None = field(default=None, compare=False, repr=False)

    @cached_property
    def association(self) -> bool | None:
        """The answer that the plain association suggests to a causal question, if any."""
        is_causal = self.problem and self.problem.query.type.rung > 1
        return by_association(self.problem) if self.problem and is_causal else None


def problem_in(facts: Facts | None) -> EffectsProblem | None:
    return facts.problem if isinstance(facts, EffectsFacts) else None


def read(item: Item) -> ProblemReading:
    if cladder.is_cladder(item):
        return cladder.read(item)
    passage = parse(item.text)
    return ProblemReading(
        passage.problem,
        is_published=passage.is_generated,
        is_prose=not all(clause.wording for clause in (*passage.statements, passage.question)),
    )


def checked(item: Item) -> ProblemReading:
    """For a row of a file, whose figures are rounded."""
    reading = read(item)
    check(reading.problem, is_trusted=reading.is_published)
    return reading


def is_withheld(reading: ProblemReading, item: Item) -> bool:
    """Where a story and its row's other fields disagree, the solver may only confirm the label."""
    return bool(reading.disagreement) and answer(reading.problem).label != item.label


def typed(text: str) -> EffectsProblem:
    """Figures are exact. Only a benchmark's, where they cannot be, are taken as rounded."""
    reading = read(Item.from_text(text))
    problem = reading.problem.exact()
    if reading.is_published and not can_hold(problem):
        problem = reading.problem
    check(problem)
    return problem


def facts_of(item: Item) -> EffectsFacts:
    reading = checked(item)
    problem, graph, query = reading.problem, reading.problem.graph, reading.problem.query
    kind, x, y = query.type, graph.index(query.treatment), graph.index(query.outcome)
    return EffectsFacts(
        label=None if is_withheld(reading, item) else answer(problem).label,
        group=reading.group or group_of(graph.dag, x, y),
        claim=kind.value,
        size=len(graph.names),
        aspects=(("rung", str(kind.rung)), *cladder.aspects(item)),
        is_prose=reading.is_prose,
        problem=problem,
    )
