"""Twins of every type and kind in turn, from the groups of one split."""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np

from causeprobe.core.items import Item
from causeprobe.core.seeds import digest, stream
from causeprobe.core.spec import Spec
from causeprobe.core.splits import Split, split_of
from causeprobe.core.twins import linked
from causeprobe.tasks.effects.generation.boolean import boolean_twins
from causeprobe.tasks.effects.generation.designs import Design, draw_design, draw_size
from causeprobe.tasks.effects.generation.drafts import Draft, item_of
from causeprobe.tasks.effects.generation.number_twins import may_need_sums, number_twins
from causeprobe.tasks.effects.generation.numeric import numeric_drafts
from causeprobe.tasks.effects.graphs import group_of, twin_group
from causeprobe.tasks.effects.language.writing import EffectsStyle
from causeprobe.tasks.effects.problem import QueryType, check_sizes
from causeprobe.tasks.effects.twin_kinds import GRAPH_TWINS, KIND, NUMBER_TWINS, SEEING_TWINS

Turn = tuple[QueryType, str]

_GRAPH = "ate backadj ett collider_bias nde ate backadj nie collider_bias ate"
_NUMBER = "ate ett det-counterfactual nie ate ett nde det-counterfactual ate ett"
_SEEING = "marginal correlation exp_away"
_STYLE = EffectsStyle(single_arrows=True)
_DRAWS_AT_ONE_SIZE = 150
_PATIENCE = 20  # sizes drawn in vain before a turn asks for less, or is given up
_MOST_WORLDS = 12  # of one design; a small set takes fewer, to have more groups
_ITEMS_PER_WORLD = 420


def twin_items(
    spec: Spec, split: Split, avoid: Collection[str], mix: Sequence[Turn] = ()
) -> list[Item]:
    """``spec.size`` items, rounded down to whole pairs. A type that has no twins is left out."""
    check_sizes(spec.variables)
    sampler, turns = _TwinSampler(spec, split, avoid), deque(mix or _turns())
    pairs = {turn: sampler.pairs(*turn) for turn in turns}
    items: list[Item] = []
    while turns and len(items) + 2 <= (spec.size or 0):
        if drafts := next(pairs[turn := turns.popleft()], None):
            items += _written(drafts, turn[1], sampler.rng)
            turns.append(turn)
    return items


def _turns() -> Iterator[Turn]:
    """Graph twins and number twins alternate, with six questions about seeing to twenty."""
    seeing = iter(2 * _SEEING.split())
    for place, (graph, number) in enumerate(zip(_GRAPH.split(), _NUMBER.split(), strict=True)):
        yield QueryType(graph), GRAPH_TWINS
        yield QueryType(number), NUMBER_TWINS
        if place % 5 % 2 == 0:
            yield QueryType(next(seeing)), SEEING_TWINS


def _written(drafts: Sequence[Draft], kind: str, rng: Random) -> list[Item]:
    """One stream of choices gives both the same names, wording, order and direction of question."""
    choices, is_upward = rng.getrandbits(64), rng.getrandbits(1)
    items = [item_of(d, 0, int(d.holds == is_upward), Random(choices), _STYLE) for d in drafts]
    one, other = (replace(item, cells={KIND: kind, **(item.cells or {})}) for item in items)
    return linked(one, other, digest([choices])[:12], rng)


class _TwinSampler:
    def __init__(self, spec: Spec, split: Split, avoid: Collection[str]) -> None:
        self.rng = stream(spec.seed, "effects twins", split, spec.variables)
        self._numbers = np.random.default_rng(self.rng.getrandbits(64))
        self._sizes, self._split, self._avoid = spec.variables, split, avoid
        self._worlds = min(_MOST_WORLDS, 1 + (spec.size or 0) // _ITEMS_PER_WORLD)

    def pairs(self, query: QueryType, kind: str) -> Iterator[list[Draft]]:
        """Test twins have no training group's graph, until the sizes prove too small for that."""
        for unseen in (True, False) if self._split is Split.TEST else (False,):
            in_vain = 0
            while (in_vain := in_vain + 1) <= _PATIENCE:
                for drafts in self._pairs_of_a_design(query, kind, unseen):
                    in_vain = 0
                    yield drafts

    def _pairs_of_a_design(self, query: QueryType, kind: str, unseen: bool) -> list[list[Draft]]:
        size = draw_size(self._sizes, self.rng)
        for _ in range(_DRAWS_AT_ONE_SIZE):
            design = draw_design(query, size, self.rng, alone=kind != GRAPH_TWINS)
            if not design or (kind == NUMBER_TWINS and not may_need_sums(design)):
                continue
            if not (group := self._group(design, unseen)):
                continue
            if kind == GRAPH_TWINS:
                pairs = numeric_drafts(design, [group, group], self.rng, self._numbers)
            elif query is QueryType.COUNTERFACTUAL:
                pairs = boolean_twins(design, group, self.rng)
            else:
                pairs = number_twins(design, group, self.rng, self._numbers)
            if found := list(islice(pairs, self._worlds)):
                return found
        return []

    def _group(self, design: Design, unseen: bool) -> str | None:
        """None unless it is wanted."""
        for own in (group_of(dag, design.x, design.y) for dag in design.dags):
            if own in self._avoid or (unseen and split_of(own) is Split.TRAIN):
                return None
        group = twin_group(design.type, design.dags[0], design.x, design.y)
        return group if split_of(group) is self._split and group not in self._avoid else None
