"""Read and solve items, doing the work once for each premise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache

from causeprobe.core.errors import InputError
from causeprobe.core.items import Facts, Item
from causeprobe.data.verdicts import Verdict
from causeprobe.tasks.entailment.language.document import Passage, Problem
from causeprobe.tasks.entailment.language.parser import parse_parts
from causeprobe.tasks.entailment.language.voices import voice_of
from causeprobe.tasks.entailment.solver.claims import Hypothesis
from causeprobe.tasks.entailment.solver.fitting import AnyFits, fit
from causeprobe.tasks.entailment.solver.statements import Meaning, Premise, Scope

PAIR_QUESTION = "pair question"
_fit = lru_cache(maxsize=32)(fit)


@dataclass(frozen=True, slots=True)
class PremiseFacts(Facts):
    """The facts about an item whose premise states (in)dependences.

    ``posed`` is what it states and claims, without names or words.
    """

    verdict: Verdict | None = None
    alphabetical: bool | None = None
    posed: tuple[Premise, Hypothesis] | None = field(default=None, compare=False, repr=False)


@lru_cache(maxsize=32)
def fits_of(passage: Passage) -> AnyFits:
    return _fit(passage.premise)


_Solver = Callable[[Hypothesis], tuple[Verdict, str | None]]


@lru_cache(maxsize=32)
def _solver_of(passage: Passage) -> _Solver:
    return _solver(Meaning.of(passage.premise))


@lru_cache(maxsize=1024)
def _solver(meaning: Meaning) -> _Solver:
    """Gives a claim's verdict and the group. Kept, since most probes leave the evidence alone."""

    @cache
    def solved(hypothesis: Hypothesis) -> tuple[Verdict, str | None]:
        fits = _fits_for(meaning)
        return fits.verdict(hypothesis), fits.group

    return solved


@lru_cache(maxsize=2)
def _fits_for(meaning: Meaning) -> AnyFits:
    return _fit(meaning.premise)


def hypothesis_of(problem: Problem) -> Hypothesis:
    if problem.question.hypothesis is None:
        raise InputError(
            "A pair-task question has no exact answer, since its premise does not determine its "
            'label; make a claim instead, such as "Hypothesis: A causes B."'
        )
    return problem.question.hypothesis


def literal_verdict(problem: Problem) -> Verdict | None:
    """The verdict on what an ambiguous hypothesis seems to say; None for any other."""
    sentence = problem.question.sentence
    if sentence.row.reads_as is None:
        return None
    return fits_of(problem.passage).verdict(Hypothesis(sentence.row.reads_as, *sentence.variables))


def alphabetical(facts: Facts | None) -> bool | None:
    """Whether the claimed cause's name sorts before its effect's; None without a direction."""
    return facts.alphabetical if isinstance(facts, PremiseFacts) else None


def facts_of(problem: Problem) -> PremiseFacts:
    """A pair question has no label, and neither has a premise past the solver's limits."""
    passage, hypothesis = problem.passage, problem.question.hypothesis
    size, voice = len(passage.names), voice_of(passage)
    aspects = (("voice", voice),) if voice else ()
    if hypothesis is None:
        return PremiseFacts(
            None, None, PAIR_QUESTION, size, None, aspects, is_prose=problem.is_typed
        )
    x, y = (passage.names[v].casefold() for v in problem.question.sentence.variables)
    in_order = x < y if hypothesis.claim.has_direction else None
    verdict: Verdict | None
    try:
        verdict, group = _solver_of(passage)(hypothesis)
    except InputError:
        # With nothing stated, every claim holds in some DAG and fails in the empty one.
        silent = passage.premise == Premise(size, (), Scope.OPEN)
        verdict, group = Verdict.NEUTRAL if silent else None, None
    label = verdict.label if verdict else None
    facts = label, group, hypothesis.claim, size, verdict, aspects
    posed = passage.premise, hypothesis
    return PremiseFacts(*facts, is_prose=problem.is_typed, alphabetical=in_order, posed=posed)


def read(item: Item) -> Problem | None:
    """The item's structure, or None if its text cannot be read."""
    try:
        return parse_parts(item.premise, item.hypothesis)
    except InputError:
        return None


def first_problem(items: Sequence[Item]) -> Problem | None:
    return next(filter(None, map(read, items)), None)
