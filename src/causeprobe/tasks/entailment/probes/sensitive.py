"""Probes that change the evidence, so that the right answer may change."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from random import Random
from typing import Any

from causeprobe.core.splits import Split, split_of
from causeprobe.graphs.bits import set_bits
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.enumeration import MAX_ENUMERATED
from causeprobe.graphs.equivalence import equivalent_dags
from causeprobe.graphs.family import Family
from causeprobe.graphs.separation import separated_each
from causeprobe.tasks.entailment.language.document import Passage, Problem, Question
from causeprobe.tasks.entailment.language.writing import restated, style_of
from causeprobe.tasks.entailment.probes.base import Change
from causeprobe.tasks.entailment.solver.claims import holds_in
from causeprobe.tasks.entailment.solver.fits import ClassFits
from causeprobe.tasks.entailment.solver.neighbours import Neighbour, neighbours
from causeprobe.tasks.entailment.solver.statements import Scope, Statement, describe
from causeprobe.tasks.entailment.solving import fits_of, hypothesis_of

Chooser = Callable[[Iterator[Any]], Any]
"""Takes one of some classes or neighbours; None if there is none."""


def swap(passage: Passage, rng: Random) -> Change:
    @cache
    def swapped(x: int, y: int) -> Passage:
        new = list(range(len(passage.names)))
        new[x], new[y] = y, x
        sentences = (s.about(map(new.__getitem__, s.variables)) for s in passage.sentences)
        return replace(passage, sentences=tuple(sentences))

    return lambda question: Problem(swapped(*sorted(question.sentence.variables)), question)


def first_of(classes: Iterator[ClassFits]) -> ClassFits | None:
    return next(classes, None)


def first_held_out(classes: Iterator[ClassFits]) -> ClassFits | None:
    """The first class that no generated training set holds or, failing that, the first."""
    first = None
    for fits in classes:
        if split_of(fits.group) is not Split.TRAIN:
            return fits
        first = first or fits
    return first


def edit(
    passage: Passage, rng: Random, choose: Chooser = first_held_out, *, anew: bool = False
) -> Change | None:
    """Describe a DAG one edge away, and ``choose`` among the classes that flip the label.

    Only where none flips it does the choice fall on another, so ``choose`` never decides a label.

    Unless it is written ``anew``, a compact premise changes as little as it can: it keeps each
    separating set that still holds, and reversing an edge is tried first. That keeps the skeleton,
    and with it every count of statements and a twin's held-out group.
    """
    if passage.premise.is_extended:
        return _edit_extended(passage, rng, choose)
    if not isinstance(fits := fits_of(passage), ClassFits):
        return None
    dags, edges, scope = _one_edge_away(fits.dag), len(fits.dag.edges()), passage.premise.scope
    rng.shuffle(dags)
    if is_least := scope is Scope.COMPACT and not anew:
        dags.sort(key=lambda dag: sum(map(int.bit_count, dag.parents)) != edges)
        choose = first_of
    family, classes = Family.of(dags), {fits.pattern: fits}
    correlations = _lists_correlations(passage)

    @cache
    def class_in(lane: int) -> ClassFits:
        other = ClassFits(dags[lane])
        return classes.setdefault(other.pattern, other)

    @cache
    def written(other: ClassFits) -> Passage:
        if is_least:
            return restated(passage, _kept(passage, other.dag))
        return restated(passage, describe(other.dag, scope, correlations=correlations))

    def change(question: Question) -> Problem:
        hypothesis = hypothesis_of(Problem(passage, question))
        tried = [holds_in(family, hypothesis)]  # only these can be of a class that entails it
        if label := fits.entails(hypothesis):
            # One DAG in which the claim fails is enough; else a whole class has to be asked.
            tried = [family.lanes] if is_least else [family.lanes ^ tried[0], tried[0]]
        candidates = (class_in(lane) for lanes in tried for lane in set_bits(lanes))
        flipping = (other for other in candidates if other.entails(hypothesis) != label)
        others = (other for other in map(class_in, range(len(dags))) if other is not fits)
        return Problem(written(choose(flipping) or choose(others) or fits), question)

    return change


def _kept(passage: Passage, dag: Dag) -> list[Statement]:
    """A compact description of ``dag``, with the statements of ``passage`` that are true of it."""
    old = passage.premise.statements
    separated = separated_each(dag, (statement[:3] for statement in old))
    kept = [s for s, is_so in zip(old, separated, strict=True) if s.independent == is_so]
    pairs = {statement[:2] for statement in kept if statement.independent}
    return kept + describe(dag, Scope.COMPACT, but=pairs)


def _edit_extended(passage: Passage, rng: Random, choose: Chooser) -> Change | None:
    """A hidden parent counts as an edge, and the experiments are made again on the new graph."""
    if not (others := neighbours(passage.premise, correlations=_lists_correlations(passage))):
        return None
    rng.shuffle(others)
    fits = fits_of(passage)

    @cache
    def written(other: Neighbour) -> Passage:
        return restated(passage, other.premise.statements, other.premise.experiments)

    def change(question: Question) -> Problem:
        hypothesis = hypothesis_of(Problem(passage, question))
        label = fits.entails(hypothesis)
        flipping = (other for other in others if other.entails(hypothesis) != label)
        return Problem(written(choose(flipping) or choose(iter(others)) or others[0]), question)

    return change


def _lists_correlations(passage: Passage) -> bool:
    return any(not line.row.independent for line in passage.lines) or (
        passage.premise.scope is Scope.CLOSED and style_of(passage).lists_correlations
    )


def _one_edge_away(dag: Dag) -> list[Dag]:
    """Every edit of a member of the class; of ``dag`` alone above six variables, for speed."""
    members = islice(equivalent_dags(dag), None if dag.size <= MAX_ENUMERATED else 1)
    return list(dict.fromkeys(other for member in members for other in member.one_edge_away()))
