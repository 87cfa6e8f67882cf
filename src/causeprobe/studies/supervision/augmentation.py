"""Counterfactual training items, with exact labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from random import Random
from string import ascii_uppercase

from causeprobe.core.errors import InputError
from causeprobe.core.items import Item
from causeprobe.studies.supervision.rewording import reworded_premise, reworded_question
from causeprobe.studies.supervision.signals import Changes
from causeprobe.tasks.entailment.language.document import Passage, Problem, Question
from causeprobe.tasks.entailment.language.writing import restated
from causeprobe.tasks.entailment.probes import invariant
from causeprobe.tasks.entailment.probes.base import Planner
from causeprobe.tasks.entailment.solver.extended import ExtendedFits, group_of_graph
from causeprobe.tasks.entailment.solver.fits import ClassFits
from causeprobe.tasks.entailment.solver.statements import Scope, premise_of
from causeprobe.tasks.entailment.solving import fits_of, read

_TWO_WORDS = 0.25
_Fixed = ClassFits | ExtendedFits


@dataclass(frozen=True)
class Varied:
    """A changed item. ``problem`` is None if it is unreadable, ``fits`` unless it has a class."""

    item: Item
    problem: Problem | None = None
    fits: ClassFits | None = None


def _fixed_by(passage: Passage) -> _Fixed | None:
    """What fits a premise that fixes all independences, within the solver's limits."""
    try:
        fits = None if passage.premise.scope is Scope.OPEN else fits_of(passage)
    except InputError:
        return None
    return fits if isinstance(fits, _Fixed) else None


def vary(
    items: Sequence[Item],
    changes: Changes,
    rng: Random,
) -> list[Varied]:
    """Change items that share a premise.

    Where the premise fixes a group the labels are the solver's. Other items keep theirs, and get
    only the changes that keep the meaning. The names of the ``words`` probe are never drawn.
    """
    problems = [problem for problem in map(read, items) if problem]
    if len(problems) < len(items) or len({problem.passage.names for problem in problems}) > 1:
        if len(items) == 1:
            return [Varied(items[0])]
        alone = (vary([i], changes, rng) for i in items)
        return [varied for (varied,) in alone]

    passage, questions = problems[0].passage, [problem.question for problem in problems]
    fits = _fixed_by(passage) if all(question.hypothesis for question in questions) else None
    if fits and rng.random() < changes.edit:
        passage = _edited(passage, fits, changes.groups, rng)
    if rng.random() < changes.permute:
        passage, questions = _probed(invariant.permute, passage, questions, rng)
    if fits and rng.random() < changes.swap:
        passage = _swapped(passage, rng)
    if rng.random() < changes.reorder:
        passage, questions = _probed(invariant.reorder, passage, questions, rng)
    fits = fits and _fixed_by(passage)
    passage = replace(passage, names=_names(passage.names, changes, rng))
    if rng.random() < changes.reword:
        passage = reworded_premise(passage, rng)
    if chance := changes.reword_claim:
        questions = [reworded_question(q, rng) if rng.random() < chance else q for q in questions]
    as_class = fits if isinstance(fits, ClassFits) else None
    return [
        Varied(_written(item, passage, question, fits), Problem(passage, question), as_class)
        for item, question in zip(items, questions, strict=True)
    ]


def _written(item: Item, passage: Passage, question: Question, fits: _Fixed | None) -> Item:
    item = replace(item, premise=passage.text, hypothesis=question.text(passage.names))
    if not (fits and question.hypothesis):
        return item
    verdict = fits.verdict(question.hypothesis)
    return replace(item, label=verdict.label, verdict=verdict, group=fits.group)


def _probed(
    plan: Planner, passage: Passage, questions: list[Question], rng: Random
) -> tuple[Passage, list[Question]]:
    if (change := plan(passage, rng)) is None:
        return passage, questions
    problems = list(map(change, questions))
    return problems[0].passage, [problem.question for problem in problems]


def _edited(passage: Passage, fits: _Fixed, groups: Collection[str], rng: Random) -> Passage:
    start = fits.dag if isinstance(fits, ClassFits) else fits.graphs.draw(rng)
    dags = list(start.one_edge_away())
    allowed = (dag for dag in rng.sample(dags, len(dags)) if group_of_graph(dag) in groups)
    correlations = any(not line.row.independent for line in passage.lines)
    edited = premise_of(next(allowed, start), like=passage.premise, correlations=correlations)
    return restated(passage, edited.statements, edited.experiments)


def _swapped(passage: Passage, rng: Random) -> Passage:
    x, y = rng.sample(range(len(passage.names)), 2)
    other = {x: y, y: x}
    sentences = (s.about([other.get(v, v) for v in s.variables]) for s in passage.sentences)
    return replace(passage, sentences=tuple(sentences))


def _names(names: tuple[str, ...], changes: Changes, rng: Random) -> tuple[str, ...]:
    lot, size, vocabulary = rng.random(), len(names), changes.vocabulary
    if lot < changes.letters and size <= len(ascii_uppercase):
        return tuple(rng.sample(ascii_uppercase, size))
    if lot < changes.letters + changes.words and len(vocabulary) >= 2 * size:
        words = rng.sample(vocabulary, 2 * size)
        if invariant.WORD_NAMES.isdisjoint(words):
            lengths = (1 + (rng.random() < _TWO_WORDS) for _ in names)
            return tuple(" ".join(words[2 * v : 2 * v + n]) for v, n in enumerate(lengths))
    return names
