"""The twins of the entailment task: each suite's sizes, and how twins are recognised."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from causeprobe.core.errors import InputError
from causeprobe.core.items import Item
from causeprobe.core.picture import Picture
from causeprobe.core.spec import Spec, Suite, Variables, variable_counts
from causeprobe.core.splits import Split
from causeprobe.core.twins import DISTANCE, Contrast, Twins
from causeprobe.graphs.groups import group_of_skeleton
from causeprobe.tasks.entailment.generation.spec import GraphSpec, usual_variables
from causeprobe.tasks.entailment.solver.fitting import MAX_COMPACT_VARIABLES
from causeprobe.tasks.entailment.solver.statements import Scope
from causeprobe.tasks.entailment.solving import read
from causeprobe.tasks.entailment.twins.distance import (
    differing,
    distance_between,
    is_countable,
    skeleton_of,
)
from causeprobe.tasks.entailment.twins.generation import twin_items
from causeprobe.tasks.entailment.twins.graphs import exchanging_variables, fewest_variables

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Design:
    items: int
    variables: tuple[int, ...]
    farthest: int


_SUITES = {
    Suite.STANDARD: _Design(390, (12, 13), 4),
    Suite.SCREEN: _Design(120, (9, 10), 1),
    Suite.SCALING: _Design(480, (9, 10, 11, 12, 14, 16, 18, 20), 1),
}
_WITH_EXPERIMENTS = (7, 8, 9)  # smaller systems have too few held-out skeletons
_OPTIONS = (DISTANCE, "hidden", "experiments", "wording", "balance")  # which twins always have
_FEW_DIFFERING = 8  # of both premises together, or else a quarter of their statements


class EntailmentTwins(Twins):
    def spec(
        self, suite: Suite, variables: Variables, size: int | None, seed: int, **options: object
    ) -> Spec:
        for option in sorted(options.keys() - set(_OPTIONS)):
            raise InputError(f"--{option} does not apply to twins; leave it out.")
        design = _SUITES[suite]
        sizes = usual_variables(options) if variables is None else variable_counts(variables)
        if variables is None and sizes and not options.get("hidden"):
            sizes = _WITH_EXPERIMENTS
        if not (options.get("hidden") or options.get("experiments")):
            sizes, distances = _sizes_and_distances(design, sizes, options)
            options |= {DISTANCE: distances}
            if min(sizes) < (fewest := fewest_variables(min(distances))):
                log.warning("Such twins need %d variables, so no twin has fewer.", fewest)
            if (room := exchanging_variables(max(distances))) > max(sizes):
                log.warning(
                    "Counts can tell such twins apart, unless they have %d variables.", room
                )
        if suite is Suite.SCALING:
            size = size or design.items // len(design.variables) * len(sizes or ())
            if size < 2 * (count := len(sizes or ())):
                raise InputError(
                    f"Twins at {count} sizes need {2 * count} items; raise --test-size."
                )
        spec = Spec(sizes or (), design.items if size is None else size, seed, options)
        GraphSpec.of(spec, twins=True)
        return spec

    def items(self, spec: Spec, split: Split, avoid: Collection[str] = ()) -> list[Item]:
        asked = GraphSpec.of(spec, twins=True)
        if not asked.is_extended:
            return twin_items(asked, split, avoid)
        from causeprobe.tasks.entailment.twins.extended import extended_twins

        return extended_twins(asked, split, avoid)

    def contrast(self, one: Item, other: Item) -> Contrast | None:
        if not ((first := read(one)) and (second := read(other))):
            return None
        own, its, hypothesis = (
            first.passage.premise,
            second.passage.premise,
            first.question.hypothesis,
        )
        if (
            hypothesis is None
            or (first.passage.names, hypothesis)
            != (second.passage.names, second.question.hypothesis)
            or (own.scope, own.hidden) != (its.scope, its.hidden)
            or own.scope is Scope.OPEN
            or len(differing(own, its)) > max(_FEW_DIFFERING, len(own.statements) // 2)
        ):
            return None
        if (distance := distance_between(own, its, hypothesis)) is None:
            return None
        return Contrast.at(distance, is_countable=is_countable(own, its, hypothesis))

    def group(self, item: Item) -> str | None:
        problem = read(item)
        return group_of_skeleton(skeleton_of(problem.passage.premise)) if problem else None

    def picture(self, item: Item, twin: Item) -> Picture | None:
        from causeprobe.tasks.entailment.twins.picture import picture

        return picture(item, twin)


def _sizes_and_distances(
    design: _Design, sizes: tuple[int, ...] | None, options: Mapping[str, object]
) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """Either follows from the other, so that twins have room to exchange their sets."""
    distances = options.get(DISTANCE)
    if not isinstance(distances, tuple):
        sizes = sizes or design.variables
        farther = range(1, design.farthest + 1)
        return sizes, (0, *(d for d in farther if exchanging_variables(d) <= max(sizes)))
    if sizes is None:
        sizes = design.variables
        if max(distances) > design.farthest:  # each variable to spare gives ten times the groups
            least = exchanging_variables(max(distances))
            sizes = tuple(sorted({min(least + spare, MAX_COMPACT_VARIABLES) for spare in (2, 3)}))
    if (needed := fewest_variables(max(distances))) > max(sizes):
        remedy = "raise --variables or lower" if needed <= MAX_COMPACT_VARIABLES else "lower"
        raise InputError(
            f"Twins at distance {max(distances)} need {needed} variables, and the most here is "
            f"{max(sizes)}; {remedy} --distance."
        )
    return sizes, distances
