"""The verdict on one premise and hypothesis, with the reasons."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from causeprobe.core.errors import LimitError
from causeprobe.core.picture import Picture
from causeprobe.core.solution import BaseSolution
from causeprobe.data.verdicts import Verdict
from causeprobe.graphs.dag import Dag
from causeprobe.tasks.entailment.language import explanation, extended_explanation
from causeprobe.tasks.entailment.language.arguments import write_argument
from causeprobe.tasks.entailment.language.document import Problem
from causeprobe.tasks.entailment.language.parser import parse
from causeprobe.tasks.entailment.language.typed.advice import UnreadableError
from causeprobe.tasks.entailment.language.writing import in_plain_words
from causeprobe.tasks.entailment.solver.alternatives import ruled_out
from causeprobe.tasks.entailment.solver.claims import Claim
from causeprobe.tasks.entailment.solver.extended import ExtendedFits
from causeprobe.tasks.entailment.solver.fits import NoFit
from causeprobe.tasks.entailment.solver.fitting import fit
from causeprobe.tasks.entailment.solver.interventions import Intervention, settling
from causeprobe.tasks.entailment.solver.outline import outline_of
from causeprobe.tasks.entailment.solver.reasons import argue
from causeprobe.tasks.entailment.solver.statements import Scope
from causeprobe.tasks.entailment.solving import fits_of, hypothesis_of, literal_verdict

Named = list[list[str]]


@dataclass(frozen=True)
class SettlingResult:
    changed: list[str]
    unchanged: list[str]
    verdict: Verdict


@dataclass(frozen=True)
class Settling:
    """Intervening on ``target`` settles the claim with any of ``results``, or ``always``."""

    target: str
    always: bool
    results: list[SettlingResult]


@dataclass(frozen=True)
class Solution(BaseSolution):
    """Graphs are lists of ``[cause, effect]``; a collider ``x -> z <- y`` is ``[x, z, y]``.

    ``about`` is the claim's X and Y. ``counterexample`` is a fitting DAG in which the claim fails
    and ``example`` one in which it holds. ``fitting_dags`` is None for a class too large to count.
    ``clash`` quotes the statements that make a premise inconsistent. For a neutral verdict,
    ``solve`` lists the ``interventions`` that could settle it, and ``advice`` puts them in words.
    """

    verdict: Verdict
    claim: Claim
    about: list[str]
    variables: list[str]
    scope: Scope
    counterexample: Named | None = None
    example: Named | None = None
    skeleton: Named = field(default_factory=list)
    possible_edges: Named = field(default_factory=list)
    colliders: Named = field(default_factory=list)
    forced_arrows: Named = field(default_factory=list)
    fitting_dags: int | None = 0
    clash: list[str] = field(default_factory=list)
    ambiguity: str | None = None
    interventions: list[Settling] | None = None
    advice: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        return [*self.explanation, *self.advice]

    def pictures(self) -> list[Picture]:
        """What all fitting DAGs share, then one in which the claim fails and one where it holds."""
        if self.verdict is Verdict.INCONSISTENT:
            return [self._picture("No DAG fits the premise")]
        cases = {"The claim fails here": self.counterexample, "The claim holds here": self.example}
        return [
            self._shared("Every fitting DAG", self.forced_arrows),
            *(self._picture(title, edges) for title, edges in cases.items() if edges is not None),
        ]

    def _shared(self, title: str, arrows: Named, drawn: Iterable[list[str]] = ()) -> Picture:
        directed = [set(edge) for edge in (*arrows, *drawn)]
        return replace(
            self._picture(title + (" (dotted: only some)" if self.possible_edges else ""), arrows),
            lines=[edge for edge in self.skeleton if set(edge) not in directed],
            possible=self.possible_edges,
        )

    def _picture(self, title: str, arrows: Sequence[list[str]] = ()) -> Picture:
        hidden = tuple(dict.fromkeys(u for u, _ in arrows if u not in self.variables))
        return Picture(title, [*self.variables, *hidden], arrows, marked=self.about, hidden=hidden)


@dataclass(frozen=True)
class ExtendedSolution(Solution):
    """For a premise with hidden causes or experiments.

    A graph's ``hidden_parents`` are causes like any other, under names that no variable has, and
    ``skeleton`` then holds the pairs that no set separates. ``confounded`` are the pairs that share
    a hidden parent in every fitting world. ``evidence`` quotes what rules the alternatives out.
    """

    hidden_causes: bool = False
    hidden_parents: list[str] = field(default_factory=list)
    confounded: Named = field(default_factory=list)
    evidence: list[str] = field(default_factory=list)

    def pictures(self) -> list[Picture]:
        pictures = super().pictures()
        if not self.hidden_causes:
            return pictures
        if self.verdict is Verdict.INCONSISTENT:
            return [self._picture("No world fits the premise")]
        parents = zip(explanation.hidden_names(self.variables), self.confounded, strict=False)
        arrows = [*self.forced_arrows, *([parent, v] for parent, pair in parents for v in pair)]
        shared = self._shared("Every fitting world", arrows, self.confounded)
        return [shared, *pictures[1:]]


def solve(text: str) -> Solution:
    """Beyond ``explain``, which files use, this says what it read and looks for an intervention."""
    try:
        problem = parse(text)
    except UnreadableError as error:
        raise error.with_advice() from None
    solution, names = replace(explain(problem), read=in_plain_words(problem)), problem.passage.names
    if solution.verdict is not Verdict.NEUTRAL:
        return solution
    try:
        found = settling(fits_of(problem.passage), hypothesis_of(problem))
    except LimitError as error:
        return replace(solution, advice=[f"No intervention was sought. {error}"])
    return replace(
        solution,
        interventions=[_settling(intervention, names) for intervention in found],
        advice=extended_explanation.describe_interventions(found, names),
    )


def _settling(intervention: Intervention, names: Sequence[str]) -> Settling:
    results = [
        SettlingResult(
            [names[e.outcome] for e in seen if e.changes],
            [names[e.outcome] for e in seen if not e.changes],
            verdict,
        )
        for seen, verdict in intervention.results
    ]
    return Settling(names[intervention.target], intervention.always, results)


def explain(problem: Problem) -> Solution:
    passage, names = problem.passage, problem.passage.names
    hypothesis, fits = hypothesis_of(problem), fits_of(passage)
    verdict = fits.verdict(hypothesis)
    opening = explanation.describe_premise(passage)
    claim = explanation.describe_claim(hypothesis, names)
    extended = partial(ExtendedSolution, hidden_causes=passage.premise.hidden)
    solution = (extended if passage.premise.is_extended else Solution)(
        verdict,
        verdict.label,
        claim=hypothesis.claim,
        about=[names[hypothesis.x], names[hypothesis.y]],
        variables=list(names),
        scope=passage.premise.scope,
        reason="",
        explanation=[],
    )
    if isinstance(fits, NoFit):
        clash = [explanation.quoted(fact, passage) + "." for fact in fits.facts]
        reason = f"{explanation.describe_conflict(fits, passage)} These clash: {' '.join(clash)}"
        return replace(solution, reason=reason, explanation=[opening, claim, reason], clash=clash)

    outline = outline_of(fits)
    example, counterexample = (fits.witness(hypothesis, holds=holds) for holds in (True, False))
    solution = replace(
        solution,
        counterexample=_edges(counterexample, names),
        example=_edges(example, names),
        skeleton=_named(outline.skeleton, names),
        possible_edges=_named(outline.possible, names),
        colliders=_named(outline.colliders, names),
        forced_arrows=_named(outline.arrows, names),
        fitting_dags=fits.count,
    )
    if isinstance(fits, ExtendedFits):
        structure = extended_explanation.describe_structure(fits, outline, passage)
        solution, grounds = _with_evidence(solution, fits, problem)
    else:
        structure = explanation.describe_structure(fits, outline, names)
        argued = counterexample and hypothesis.claim is not Claim.HIDDEN_CAUSE
        grounds = [write_argument(argue(fits, hypothesis), hypothesis, names)] if argued else []
    reason = explanation.describe_outcome(hypothesis, outline, example, counterexample, passage)
    ambiguity = None
    if (literal := literal_verdict(problem)) and literal is not verdict:
        reads_as = problem.question.sentence.row.reads_as
        ambiguity = explanation.describe_ambiguity(hypothesis.claim, reads_as, literal)
    steps = [opening, *structure, claim, reason, *grounds, *filter(None, [ambiguity])]
    return replace(solution, reason=reason, explanation=steps, ambiguity=ambiguity)


def _with_evidence(
    solution: Solution, fits: ExtendedFits, problem: Problem
) -> tuple[Solution, list[str]]:
    """What rules the alternatives out, and whether the new sentences made a difference."""
    passage, hypothesis, verdict = problem.passage, hypothesis_of(problem), solution.verdict
    settled = verdict is not Verdict.NEUTRAL
    against = ruled_out(fits, hypothesis, entailed=bool(verdict.label)) if settled else {}
    steps = extended_explanation.describe_alternatives(fits, against, hypothesis, passage)
    others = {"the experiments": fits.before_experiments.verdict(hypothesis)}
    if fits.premise.hidden:
        others["hidden causes"] = fit(replace(fits.premise, hidden=False)).verdict(hypothesis)
    steps += [
        f"Without {part}, the verdict would be {other}."
        for part, other in others.items()
        if other is not verdict
    ]
    evidence = dict.fromkeys(fact for facts in against.values() for fact in facts)
    causes = (u for edges in (solution.counterexample, solution.example) for u, _ in edges or ())
    fields: dict[str, Any] = {
        "hidden_parents": list(dict.fromkeys(u for u in causes if u not in passage.names)),
        "confounded": _named(outline_of(fits).confounded, passage.names),
        "evidence": [explanation.quoted(fact, passage) + "." for fact in evidence],
    }
    return ExtendedSolution(**vars(solution) | fields), steps


def _named(paths: Iterable[Sequence[int]], names: Sequence[str]) -> Named:
    return [[names[v] for v in path] for path in sorted(map(tuple, paths))]


def _edges(graph: Dag | None, names: Sequence[str]) -> Named | None:
    if graph is None:
        return None
    return _named(graph.edges(), explanation.with_hidden_names(graph, names))
