"""What the probes do to a model's answers, item by item.

Only items that were answered on both sides count here, so no answer is never taken for a shortcut.
Every effect is 0 for a model that errs at random, at whatever rates for each label.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from causeprobe.core.probes import ProbeKind
from causeprobe.evaluation.diagnosis.regressions import Errors
from causeprobe.evaluation.scoring.reach import is_at_chance, kinds_of
from causeprobe.evaluation.scoring.scores import Scores
from causeprobe.evaluation.statistics.metrics import (
    NO_ANSWER,
    Integers,
    at_label_rates,
    confusion_counts,
    metrics_of,
)
from causeprobe.evaluation.statistics.resampling import Mask, Resampled
from causeprobe.evaluation.statistics.significance import Effect

ORIGINAL = "original"
BREAKDOWNS = ("by_voice", "by_claim", "by_variables")


@dataclass(frozen=True)
class Gap:
    """Two rates, and the first less the second."""

    first: float
    second: float
    effect: Effect


@dataclass(frozen=True)
class SliceGap:
    """How often items of one label are answered wrongly in a slice, and in the others.

    ``inside`` marks the slice in the ``table`` of the answers to that label.
    """

    key: str
    label: int
    items: int
    errors: Gap
    table: Errors
    inside: Mask


@dataclass(frozen=True)
class PairedAnswers:
    """One model's answers on one task, which has this ``share`` of the rate of false findings."""

    scores: Scores
    share: float = 1

    def given(self, probe: str) -> Integers:
        return self.scores.answers[probe].given

    def answered(self, *probes: str) -> Mask:
        """The items with an answer under all of ``probes``, and as they were.

        An item whose meaning an invariant probe has changed says nothing of the model.
        """
        probed, sides = self.scores.probed, (ORIGINAL, *probes)
        found: Mask = np.all([(self.given(p) != NO_ANSWER) & ~probed[p].spoiled for p in sides], 0)
        return found

    def _gap(self, first: Resampled, second: Resampled, *sets: Mask) -> Gap | None:
        effect = Effect.of(self.scores.resampler, first - second, *sets)
        return Gap(float(first[0]), float(second[0]), effect) if effect else None

    @cached_property
    def invariant(self) -> list[str]:
        probed = self.scores.probed.items()
        return [p for p, t in probed if t.probe.kind is ProbeKind.INVARIANT and t.changed.any()]

    @property
    def references(self) -> list[str]:
        """The family's own invariant probes, by which noise is measured."""
        return [probe for probe in self.invariant if probe in self.scores.family.robust_probes]

    @cached_property
    def losses(self) -> dict[str, Effect]:
        return self.losses_in(self.scores.task.headline)

    def losses_in(self, metric: str) -> dict[str, Effect]:
        """What is lost under each probe but the controls.

        A probe's items are reweighted to the label rates of the original ones, since F1 rises and
        falls with the share of 1s.
        """
        scores, found = self.scores, {}
        for probe, items in scores.probed.items():
            if items.probe.kind not in (ProbeKind.INVARIANT, ProbeKind.SENSITIVE):
                continue
            both = self.answered(probe)
            sides = ((items.labels_before, ORIGINAL), (items.labels, probe))
            before, after = (
                confusion_counts(scores.resampler, labels, scores.answers[side], both)
                for labels, side in sides
            )
            was, now = (
                metrics_of(counts)[metric] for counts in (before, at_label_rates(after, before))
            )
            present = np.unique(items.labels_before[both])
            sets = [both & (labels == k) for labels, _ in sides for k in present]
            if sets and (loss := Effect.of(scores.resampler, was - now, *sets)):
                found[probe] = loss
        return found

    def accuracy_lost(self, probe: str) -> Effect | None:
        items, both = self.scores.probed[probe], self.answered(probe)
        was = self.scores.resampler.mean(self.given(ORIGINAL) == items.labels_before, both)
        now = self.scores.resampler.mean(self.given(probe) == items.labels, both)
        return Effect.of(self.scores.resampler, was - now, both)

    def _moved(self, probe: str, among: Mask) -> Resampled:
        return self.scores.resampler.mean(self.given(probe) != self.given(ORIGINAL), among)

    def moved(self, probe: str) -> Effect | None:
        """The share of answers that change, among the texts that do."""
        among = self.answered(probe) & self.scores.probed[probe].changed
        return Effect.of(self.scores.resampler, self._moved(probe, among), among)

    def moved_beyond(self, probe: str, other: str) -> Gap | None:
        """The shares of answers that two probes change, on the items that both change."""
        probed = self.scores.probed
        among = self.answered(probe, other) & probed[probe].changed & probed[other].changed
        return self._gap(self._moved(probe, among), self._moved(other, among), among)

    @cached_property
    def noise(self) -> float | None:
        """Answers that move under every invariant probe alike say nothing about any one."""
        shares = [moved.value for probe in self.references if (moved := self.moved(probe))]
        return min(shares) if len(shares) > 1 else None

    def acceptance(self, probe: str, first: Mask, second: Mask, *weighed: int) -> Gap | None:
        """How often it answers 1 to two sets of items; the labels ``weighed`` count equally."""
        labels, given = self.scores.probed[probe].labels, self.given(probe)
        cells = [
            [side & (labels == label) & (given != NO_ANSWER) for label in weighed]
            for side in (first, second)
        ]
        one, other = (
            np.mean([self.scores.resampler.mean(given == 1, cell) for cell in side], axis=0)
            for side in cells
        )
        return self._gap(one, other, *cells[0], *cells[1])

    def kept(self, probe: str, among: Mask) -> Gap | None:
        """How often it keeps its answer where the label changes, and how often errors would.

        Errors alone keep an answer when exactly one of the two is wrong. False alarms are measured
        on the items whose label stays 0, so that a model blind to the change cannot excuse itself.
        """
        items, mean = self.scores.probed[probe], self.scores.resampler.mean
        before, after = self.given(ORIGINAL), self.given(probe)
        among = among & self.answered(probe)
        flipped = among & (items.labels != items.labels_before)
        false = among & ~flipped & (items.labels == 0)
        hits = mean(np.where(items.labels == 1, after, before) == 1, flipped)
        alarms = mean((before + after) / 2, false)
        by_chance = hits * alarms + (1 - hits) * (1 - alarms)
        return self._gap(mean(before == after, flipped), by_chance, flipped, false)

    @cached_property
    def _keys(self) -> dict[str, list[str]]:
        """The slices of each breakdown, under any probe."""
        found: dict[str, dict[str, Mask]] = {}
        for items in self.scores.probed.values():
            for breakdown, slices in items.slices.items():
                found.setdefault(breakdown, {}).update(slices)
        return {breakdown: list(found.get(breakdown, ())) for breakdown in BREAKDOWNS}

    @cached_property
    def errors(self) -> Errors:
        """The answers under all probes but the controls. Probes and slices go by their numbers.

        ``twins`` is the kind of twin, or -1. A sensitive probe changes a twin's distance, so
        those answers are left out.
        """
        scores, size = self.scores, len(self.given(ORIGINAL))
        twins, tables = np.full(size, -1), []
        for number, inside in enumerate(kinds_of(scores.pairs, size).values()):
            twins[inside] = number
        for number, (probe, items) in enumerate(scores.probed.items()):
            if items.probe.kind is ProbeKind.CONTROL:
                continue
            table = {
                "item": np.arange(size),
                "wrong": self.given(probe) != items.labels,
                "probe": np.full(size, number),
                "label": items.labels,
                "twins": twins,
                "size": items.sizes,
                **items.lengths,
            }
            for breakdown, keys in self._keys.items():
                table[breakdown] = np.full(size, -1)
                for key, inside in items.slices.get(breakdown, {}).items():
                    table[breakdown][inside] = keys.index(key)
            kept = (self.given(probe) != NO_ANSWER) & ~items.spoiled
            kept &= (twins < 0) | (items.probe.kind is not ProbeKind.SENSITIVE)
            tables.append({name: column[kept] for name, column in table.items()})
        columns = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        return Errors(scores.resampler, size, columns)

    @cached_property
    def skilled(self) -> Errors:
        """``errors`` without the twins on which it is at chance, where a bias is no weakness."""
        kinds, found = kinds_of(self.scores.pairs, self.errors.items), self.scores.by_twins
        lost = [n for n, c in enumerate(kinds) if c.kind in found and is_at_chance(found[c.kind])]
        return self.errors.where(~np.isin(self.errors["twins"], lost))

    @cached_property
    def slice_gaps(self) -> dict[str, list[SliceGap]]:
        """By breakdown, each slice against the others, on twins of one kind."""
        labels = range(len(self.scores.task.classes))
        by_label = [self.skilled.where(self.skilled["label"] == label) for label in labels]
        return {breakdown: list(self._slice_gaps(breakdown, by_label)) for breakdown in BREAKDOWNS}

    def _slice_gaps(self, breakdown: str, by_label: list[Errors]) -> Iterator[SliceGap]:
        for label, errors in enumerate(by_label):
            for number, key in enumerate(self._keys[breakdown]):
                inside = errors[breakdown] == number
                if effect := errors.effect(inside, "twins"):
                    rate = errors.rate(inside)
                    items = len(np.unique(errors["item"][inside] % errors.resampler.items))
                    gap = Gap(rate, max(rate - effect.value, 0), effect)
                    yield SliceGap(key, label, items, gap, errors, inside)
