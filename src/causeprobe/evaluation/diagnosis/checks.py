"""The checks that name a shortcut or a weakness.

Each check gets an equal share of the 5 % of runs in which a model that only errs at random may be
accused, and divides that share among its own tests (Bonferroni). A check yields its evidence.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from math import inf

import numpy as np

from causeprobe.core.checks import Check
from causeprobe.core.offers import Diagnosing
from causeprobe.core.probes import Probe, ProbeKind
from causeprobe.evaluation.diagnosis.length import (
    CONFIRMING,
    are_longer,
    may_be_length,
    outlasts_length,
    stretch,
    worse_when_larger,
    worse_when_longer,
)
from causeprobe.evaluation.diagnosis.paired import PairedAnswers, SliceGap
from causeprobe.evaluation.findings import Finding, Trait
from causeprobe.evaluation.statistics.resampling import MISS
from causeprobe.evaluation.statistics.significance import MIN_SUPPORT, SMALL, WIDE

__all__ = ["SMALL", "WIDE", "detectable_loss", "doubts", "run_checks"]

SCORE_METRIC = "balanced_accuracy"
_DOUBT = 0.03
"""The share of runs in which chance losses may keep a model from holding up."""

_SLICES = {
    "by_voice": (Trait.WORDING, "the {} voice"),
    "by_claim": (Trait.CLAIM, "{} claims"),
    "by_variables": (Trait.SIZE, "{} variables"),
}
_WORST_SHOWN = 4


def _unsettled_by(probes: Sequence[str], paired: PairedAnswers, level: float) -> Iterator[str]:
    """Any of ``probes`` costs score, or moves more answers than another invariant probe does."""
    level /= 2 * len(probes)
    clauses = []
    for probe in filter(paired.invariant.__contains__, probes):
        others = [other for other in paired.references if other != probe]
        gaps = filter(None, (paired.moved_beyond(probe, other) for other in others))
        loss, moved = paired.losses.get(probe), paired.moved(probe)
        if moved and (
            (loss and loss.exceeds(SMALL, level))
            or any(gap.effect.exceeds(SMALL, level / len(others)) for gap in gaps)
        ):
            finding = paired.scores.probed[probe].probe.finding
            if finding in (Trait.NAMES, Trait.WORDING) and may_be_length(paired, probe):
                continue
            noise = paired.noise
            usual = f" (the mildest probe: {noise:.0%})" if noise and noise < moved.value else ""
            clauses.append(f"{probe} changes {moved.value:.0%} of its answers{usual}")
            if loss and loss.value > 0:
                clauses[-1] += f" and costs {loss:.2f} of its {paired.scores.metric}"
    if clauses:
        yield f"With the meaning unchanged, {'; '.join(clauses)}."


def _ignores(probe: Probe, paired: PairedAnswers, level: float) -> Iterator[str]:
    """The answers stay put where ``probe`` changes the label."""
    probed = paired.scores.probed[probe.name]
    among = np.array([probe.bears_on(row.facts) for row in probed.rows])
    if (gap := paired.kept(probe.name, among)) and gap.effect.exceeds(SMALL, level):
        flipped = among & paired.answered(probe.name) & (probed.labels != probed.labels_before)
        items = paired.scores.resampler.count(flipped)
        yield (
            f"{probe.name} changes the right answer to {items:,} items. Its answer changes "
            f"on {1 - gap.first:.0%} of them, where its rate of errors would explain "
            f"{1 - gap.second:.0%}."
        )


def _own_checks(probe: Probe) -> Sequence[Check]:
    """An invariant probe without any is checked together with the others of its finding."""
    if (checks := probe.checks()) is not None:
        return checks
    is_sensitive = probe.kind is ProbeKind.SENSITIVE
    return [Check(probe.finding, partial(_ignores, probe))] if is_sensitive else []


def _loses(paired: PairedAnswers, level: float) -> Iterator[str]:
    probed = paired.scores.probed
    sensitive = [
        probe for probe in paired.losses if probed[probe].probe.kind is ProbeKind.SENSITIVE
    ]
    explained = [
        name
        for name in sensitive
        if any(any(check.run(paired, level)) for check in _own_checks(probed[name].probe))
    ]
    if clauses := [
        f"{paired.losses[probe]:.2f} under {probe}"
        for probe in sensitive
        if paired.losses[probe].exceeds(SMALL, level / len(sensitive)) and probe not in explained
    ]:
        yield (
            f"With the labels solved again, and weighted to the original share of 1s, its "
            f"{paired.scores.metric} falls by {' and by '.join(clauses)}."
        )


def _weak(breakdown: str, paired: PairedAnswers, level: float) -> Iterator[str]:
    tested = [
        gap for gap in paired.slice_gaps[breakdown] if gap.errors.effect.support >= MIN_SUPPORT
    ]
    weak = [gap for gap in tested if gap.errors.effect.exceeds(WIDE, level / len(tested))]
    if weak and (breakdown == "by_voice" or any(worse_when_longer(paired, level))):
        weak = [
            gap
            for gap in weak
            if not are_longer(gap.table, gap.inside)
            or outlasts_length(gap.table, gap.inside, CONFIRMING / len(weak), "twins")
        ]
    weak.sort(key=lambda gap: -gap.errors.effect.value)
    yield from (f"{describe_slice(breakdown, gap, paired)}." for gap in weak[:_WORST_SHOWN])
    if rest := weak[_WORST_SHOWN:]:
        names = dict.fromkeys(_SLICES[breakdown][1].format(gap.key) for gap in rest)
        yield f"Smaller gaps show with {', '.join(names)}."


def describe_slice(breakdown: str, gap: SliceGap, paired: PairedAnswers) -> str:
    elsewhere = "on other twins of the same kinds" if paired.scores.pairs else "elsewhere"
    return (
        f"With {_SLICES[breakdown][1].format(gap.key)} it is wrong on {gap.errors.first:.0%} of "
        f"the items labelled {paired.scores.task.classes[gap.label]}, against "
        f"{gap.errors.second:.0%} {elsewhere}"
    )


def doubts(paired: PairedAnswers) -> Iterator[str]:
    """Losses and weak slices that no check could name, but that are too likely to pass over."""
    scores = paired.scores
    losses = {probe: loss for probe, loss in paired.losses.items() if probe in scores.ran}
    for probe, loss in losses.items():
        if loss.exceeds(SMALL, _DOUBT / len(losses)):
            cause = f"{scores.resampler.groups} groups cannot tell from chance"
            cause += " when so many checks are made"
            if probe in paired.invariant and may_be_length(paired, probe):
                cause = f"may be due to texts {stretch(paired, probe):.1f} times as long"
            yield f"Under {probe} it loses {loss:.2f} of its {scores.metric}, which {cause}."
    for breakdown, gaps in paired.slice_gaps.items():
        for gap in gaps:
            if gap.errors.effect.value > 0.5 and gap.items >= MIN_SUPPORT:
                yield f"{describe_slice(breakdown, gap, paired)}, in too few groups to be sure."


def checks_for(paired: PairedAnswers) -> dict[str, list[Check]]:
    """By finding: the family's own checks, one for each probe, and those for slices and trends."""
    probes = [each.probe for each in paired.scores.probed.values()]
    checks = list(Diagnosing(paired.scores.family).checks())
    invariant = [p for p in probes if p.kind is ProbeKind.INVARIANT and p.checks() is None]
    for finding in dict.fromkeys(probe.finding for probe in invariant):
        names = [probe.name for probe in invariant if probe.finding == finding]
        checks.append(Check(finding, partial(_unsettled_by, names), tests=2 * len(names)))
    checks += dict.fromkeys(check for probe in probes for check in _own_checks(probe))
    checks.append(Check(Trait.LOSES, _loses))
    checks += [Check(finding, partial(_weak, by)) for by, (finding, _) in _SLICES.items()]
    checks += [Check(Trait.LENGTH, worse_when_longer), Check(Trait.LARGER, worse_when_larger)]
    by_finding: dict[str, list[Check]] = {}
    for check in checks:
        by_finding.setdefault(check.finding, []).append(check)
    return by_finding


def _level(paired: PairedAnswers) -> float:
    """Each finding's rate of false alarms.

    Half of the budget is held back, since the tests are approximate where 1s are few.
    """
    return paired.share * MISS / 2 / len(checks_for(paired))


def run_checks(paired: PairedAnswers) -> Iterator[Finding]:
    for finding, checks in checks_for(paired).items():
        level = _level(paired) / sum(check.tests for check in checks)
        if evidence := " ".join(s for c in checks for s in c.run(paired, level * c.tests)):
            yield Finding(finding, evidence)


def detectable_loss(paired: PairedAnswers) -> float | None:
    """The most balanced accuracy that one of the score's probes may truly cost, given the answers.

    That is the highest of the losses' one-sided 95 % bounds. It needs no correction for their
    number, as the costliest probe is among them. Faultless answers have no spread, but leave room
    for guessing on 3 in so many groups (the rule of three). Where a probe leaves one label too rare
    to test, plain accuracy stands in. None if even that cannot be tested.
    """
    scores, losses = paired.scores, paired.losses_in(SCORE_METRIC)
    known = {probe: loss for probe, loss in losses.items() if loss.support >= MIN_SUPPORT}
    tested = [known.get(probe) or paired.accuracy_lost(probe) for probe in scores.score_probes[1:]]
    ends = [loss.value + loss.critical(MISS) * loss.error for loss in tested if loss]
    if not ends or len(ends) < len(tested) or inf in ends:
        return None
    return min(1.0, max(SMALL, 0.5 * 3 / scores.resampler.groups, *ends))
