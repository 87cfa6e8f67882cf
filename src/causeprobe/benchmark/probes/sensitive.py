"""Probes that change the evidence, so that the right answer may change."""

from dataclasses import replace
from functools import cache
from itertools import islice
from random import Random

from causeprobe.benchmark.probes.base import Change
from causeprobe.benchmark.solving import fits_of, hypothesis_of
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.enumeration import MAX_ENUMERATED
from causeprobe.graphs.equivalence import Pattern, equivalent_dags
from causeprobe.language.document import Passage, Problem, Question
from causeprobe.language.writing import restated, style_of
from causeprobe.logic.fits import ClassFits
from causeprobe.logic.statements import Scope, describe


def swap(passage: Passage, rng: Random) -> Change:
    @cache
    def swapped(x: int, y: int) -> Passage:
        other = {x: y, y: x}
        sentences = (s.about([other.get(v, v) for v in s.variables]) for s in passage.sentences)
        return replace(passage, sentences=tuple(sentences))

    return lambda question: Problem(swapped(*sorted(question.sentence.variables)), question)


def edit(passage: Passage, rng: Random) -> Change | None:
    """Try the classes one edge away in a random order, and take the first that flips the label."""
    fits = fits_of(passage)
    if not isinstance(fits, ClassFits):
        return None
    neighbours = [ClassFits(dag) for dag in _neighbours(fits)]
    rng.shuffle(neighbours)
    scope = passage.premise.scope
    correlations = any(not line.row.independent for line in passage.lines) or (
        scope is Scope.CLOSED and style_of(passage).lists_correlations
    )

    @cache
    def written(neighbour: ClassFits) -> Passage:
        return restated(passage, describe(neighbour.dag, scope, correlations=correlations))

    def change(question: Question) -> Problem:
        hypothesis = hypothesis_of(Problem(passage, question))
        entailed = fits.entails(hypothesis)
        flipping = (other for other in neighbours if other.entails(hypothesis) != entailed)
        return Problem(written(next(flipping, neighbours[0])), question)

    return change


def _neighbours(fits: ClassFits) -> list[Dag]:
    """One DAG from each other class that is one edge away from a member.

    Above six variables the classes can be huge, so only one member is edited.
    """
    members = islice(equivalent_dags(fits.dag), None if fits.dag.size <= MAX_ENUMERATED else 1)
    edited = dict.fromkeys(other for dag in members for other in dag.one_edge_away())
    classes = {Pattern.of(dag): dag for dag in edited}
    classes.pop(fits.pattern, None)
    return list(classes.values())
