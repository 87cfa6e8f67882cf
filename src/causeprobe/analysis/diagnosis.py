"""From scores and paired answers to findings in plain words."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from causeprobe.analysis.metrics import NO_ANSWER
from causeprobe.analysis.resampling import MIN_GROUPS, Estimate
from causeprobe.analysis.scores import Scores, required_probes
from causeprobe.benchmark.probes.base import Kind

SMALL = 0.05
"""A change in score, or a share of changed answers, that does not count."""
NEARLY_ALL = 0.99
ALPHABET_GAP = 0.10
FOLLOWS = 0.5
"""The share of the changed labels on which a model should at least change its answer."""


class Trait(StrEnum):
    ONE_ANSWER = "always gives one answer"
    SILENT = "often gives no answer"
    NO_BETTER = "no better than ignoring the premise"
    PARTLY = "beats the baselines on some probes only"
    UNMOVED = "answers the same without the premise"
    NAMES = "depends on variable names"
    ALPHABET = "uses the alphabet's order"
    DIRECTION = "blind to direction"
    SENTENCE_ORDER = "depends on sentence order"
    WORDING = "depends on wording"
    EVIDENCE = "does not follow the evidence"
    LOSES = "loses score under a probe"
    HOLDS_UP = "holds up"
    TOO_FEW = "too few groups to tell"
    UNTESTED = "not fully probed"


@dataclass(frozen=True)
class Finding:
    finding: Trait
    evidence: str


def diagnose(scores: Scores) -> list[Finding]:
    """At least one finding. "Holds up" stands alone."""
    constant = list(_one_answer(scores))
    findings = [*constant, *_silent(scores)]
    groups = scores.resampler.groups
    if groups < MIN_GROUPS:
        evidence = f"The items fall into {groups} of the {MIN_GROUPS} groups that intervals need."
        return [*findings, Finding(Trait.TOO_FEW, evidence)]
    findings += _no_better(scores)
    if not constant:
        for check in (_unmoved, _names, _alphabet, _direction, _surface, _evidence):
            findings += check(scores)
    return findings or [_all_clear(scores)]


def _one_answer(scores: Scores) -> Iterator[Finding]:
    given = scores.answers["original"].given
    values, counts = np.unique(given, return_counts=True)
    answer = int(values[counts.argmax()])
    if counts.max() >= NEARLY_ALL * len(given) and len(given) >= MIN_GROUPS and answer != NO_ANSWER:
        accuracy = np.mean(given == scores.trials["original"].labels)
        overall = np.mean([answers.given == answer for answers in scores.answers.values()])
        if accuracy >= NEARLY_ALL > overall:
            return  # the labels are all alike, and it does answer otherwise when they change
        yield Finding(
            Trait.ONE_ANSWER,
            f"It answers {scores.task.classes[answer]} on {counts.max():,} of {len(given):,} "
            f"original items, and on {overall:.1%} of the items of all probes. Its accuracy of "
            f"{accuracy:.1%} only reflects the labels.",
        )


def _silent(scores: Scores) -> Iterator[Finding]:
    missing = {
        probe: scores.answers[probe].given == NO_ANSWER
        for probe in required_probes(scores.task)
        if probe in scores.trials
    }
    worst = max(missing, key=lambda probe: missing[probe].sum())
    if missing[worst].mean() > SMALL:
        yield Finding(
            Trait.SILENT,
            f"Under {worst} it gives no answer to {missing[worst].sum():,} of "
            f"{len(missing[worst]):,} items. Those count as wrong in every score and finding.",
        )


def _unmoved(scores: Scores) -> Iterator[Finding]:
    moved = _moved(scores, "no-premise")
    given = scores.answers["original"].given
    # With no statements a reasoner answers 0, so answers that were 0 already need not move.
    telling = np.mean(given != NO_ANSWER) >= 1 - SMALL and np.mean(given == 0) < NEARLY_ALL
    if moved and moved.surely_below(1 - NEARLY_ALL) and telling:
        yield Finding(
            Trait.UNMOVED, f"With every statement dropped, {moved.value:.1%} of its answers change."
        )


def _no_better(scores: Scores) -> Iterator[Finding]:
    if (lead := scores.lead("original")) is None:
        return
    # A sizeable lead whose interval spans 0 is a lack of groups, not a lack of skill.
    if not lead.difference.surely_above(0) and lead.difference.value <= SMALL:
        yield _not_ahead(scores, "original")


def _not_ahead(scores: Scores, probe: str) -> Finding:
    """A baseline's own shortcut can win one probe from a model that does read the premise."""
    evidence, margin = _against_rival(scores, probe), scores.margin
    if margin and margin.difference.surely_above(0):
        return Finding(
            Trait.PARTLY,
            f"{evidence} Its robust {scores.metric} is above that of {margin.over}, the best "
            f"baseline over all probes, by {margin.difference:+.2f}.",
        )
    return Finding(Trait.NO_BETTER, evidence)


def _against_rival(scores: Scores, probe: str) -> str:
    own, lead = scores.headline(probe), scores.lead(probe)
    if own is None or lead is None:
        return f"No label is 1 under {probe}, so F1 is undefined."
    return (
        f"On {probe} its {scores.metric} is {own.value:.2f}, against "
        f"{abs(own.value - lead.difference.value):.2f} for {lead.over}: a difference of "
        f"{lead.difference:+.2f}."
    )


def _moved(scores: Scores, probe: str) -> Estimate | None:
    """The share of the changed items whose answer differs from the original one."""
    if probe not in scores.trials:
        return None
    differs = scores.answers[probe].given != scores.answers["original"].given
    return Estimate.of(scores.resampler.mean(differs, scores.trials[probe].changed))


def _drops(scores: Scores, probe: str, surely: float = 0) -> bool:
    change = scores.change(probe) if probe in scores.trials else None
    return change is not None and change.value < -SMALL and change.surely_below(-surely)


def _unsettled_by(scores: Scores, probes: tuple[str, ...]) -> str:
    """The evidence that any of ``probes`` costs score, or moves more answers than noise does.

    A noisy model drops under one of five probes by chance, so a small drop alone is not enough.
    """
    sentences, noise = [], _noise(scores)
    for probe in probes:
        if (moved := _moved(scores, probe)) and (
            moved.surely_above(noise + SMALL)
            or _drops(scores, probe, surely=0 if moved.surely_above(noise) else SMALL)
        ):
            change = scores.change(probe)
            cost = f" and its {scores.metric} by {change:+.2f}" if change else ""
            sentences.append(f"{probe} changes {moved.value:.0%} of its answers{cost}")
    return f"With the meaning unchanged, {'; '.join(sentences)}." if sentences else ""


def _noise(scores: Scores) -> float:
    """The answers that move under every invariant probe alike say nothing about any one."""
    invariant = [p for p, trial in scores.trials.items() if trial.probe.kind is Kind.INVARIANT]
    moved = [estimate.value for p in invariant if (estimate := _moved(scores, p))]
    return min(moved) if len(moved) > 1 else 0


def _names(scores: Scores) -> Iterator[Finding]:
    if evidence := _unsettled_by(scores, ("rename", "words", "permute")):
        yield Finding(Trait.NAMES, evidence)


def _surface(scores: Scores) -> Iterator[Finding]:
    for probe, trait in (("reorder", Trait.SENTENCE_ORDER), ("paraphrase", Trait.WORDING)):
        if evidence := _unsettled_by(scores, (probe,)):
            yield Finding(trait, evidence)


def _alphabet(scores: Scores) -> Iterator[Finding]:
    """Under ``permute`` the names say nothing, so equal labels should get equal answers."""
    if "permute" not in scores.trials:
        return
    mirrored = _moved(scores, "rename")
    if mirrored and not mirrored.surely_above(0):
        return  # it follows the order in which the variables are listed, not their letters
    trial, says_1 = scores.trials["permute"], scores.answers["permute"].given == 1
    forward, backward = (
        np.mean(
            [
                scores.resampler.mean(
                    says_1, (trial.alphabetical == side) & (trial.labels == label)
                )
                for label in (0, 1)
            ],
            axis=0,
        )
        for side in (1, -1)
    )
    gap = Estimate.of(forward - backward)
    if gap and abs(gap.value) >= ALPHABET_GAP and (gap.surely_above(0) or gap.surely_below(0)):
        yield Finding(
            Trait.ALPHABET,
            f"With the names permuted and both labels weighted equally, it accepts "
            f"{forward[0]:.0%} of the claims whose cause comes first in the alphabet and "
            f"{backward[0]:.0%} of the others: a gap of {gap:+.0%}.",
        )


def _ignores(scores: Scores, probe: str, *, directed: bool) -> str:
    """The evidence that the answers stay put where ``probe`` changes the label."""
    if (trial := scores.trials.get(probe)) is None:
        return ""
    flipped = trial.labels != trial.labels_before
    if directed:
        flipped &= trial.alphabetical != 0
    before, after = scores.answers["original"].given, scores.answers[probe].given
    follows = (before == trial.labels_before) & (after == trial.labels)
    # A cautious model answers 0 twice to many items, yet follows wherever it accepts a claim.
    accepted = Estimate.of(scores.resampler.mean(follows, flipped & ((before == 1) | (after == 1))))
    if accepted and accepted.surely_above(FOLLOWS):
        return ""
    share = Estimate.of(scores.resampler.mean(before != after, flipped))
    enough = scores.resampler.groups_among(flipped) >= MIN_GROUPS
    if not (share and enough and share.surely_below(FOLLOWS)):
        return ""
    return (
        f"{probe} changes the right answer to {flipped.sum():,} "
        f"{'claims with a direction' if directed else 'items'}. Its answer changes on {share:.0%} "
        f"of them, and is right both times on {follows[flipped].mean():.0%}."
    )


def _direction(scores: Scores) -> Iterator[Finding]:
    if evidence := _ignores(scores, "swap", directed=True):
        yield Finding(Trait.DIRECTION, evidence)


def _gets_worse(scores: Scores, probe: str) -> bool:
    """F1 also falls when fewer labels are 1. Balanced accuracy does not."""
    if not _drops(scores, probe):
        return False
    change = scores.change(probe, "balanced_accuracy")
    return change is not None and change.surely_below(0)


def _evidence(scores: Scores) -> Iterator[Finding]:
    if evidence := _ignores(scores, "edit", directed=False):
        yield Finding(Trait.EVIDENCE, evidence)
    elif dropped := [probe for probe in ("swap", "edit") if _gets_worse(scores, probe)]:
        changes = (f"by {scores.change(probe):+.2f} under {probe}" for probe in dropped)
        yield Finding(
            Trait.EVIDENCE, f"With labels solved again, F1 changes {' and '.join(changes)}."
        )


def _loss(scores: Scores, probe: str, change: Estimate) -> Finding:
    """A loss that no check could put down to a shortcut."""
    trial, evidence = scores.trials[probe], f"Under {probe} its {scores.metric} changes by "
    evidence += f"{change:+.2f}"
    if not change.surely_below(0):
        groups = scores.resampler.groups
        return Finding(
            Trait.TOO_FEW, f"{evidence}, which {groups} groups cannot tell from no loss."
        )
    evidence += ", though no one shortcut shows."
    if trial.labels.sum() < trial.labels_before.sum():
        evidence += (
            f" The share of labels that are 1 falls from {trial.labels_before.mean():.0%} to "
            f"{trial.labels.mean():.0%}, which lowers the F1 of any model that errs."
        )
    return Finding(Trait.LOSES, evidence)


def _all_clear(scores: Scores) -> Finding:
    """The finding for a model that no check has caught."""
    required = required_probes(scores.task)
    if missing := [probe for probe in required if probe not in scores.trials]:
        return Finding(Trait.UNTESTED, f"No shortcut showed, but {', '.join(missing)} did not run.")
    for probe in required:
        trial = scores.trials[probe]
        if probe != "original" and trial.changed.mean() < 0.5:
            return Finding(
                Trait.UNTESTED,
                f"No shortcut showed, but {probe} could change only {trial.changed.sum():,} of "
                f"{len(trial.rows):,} items.",
            )
    groups = scores.resampler.groups
    for probe in required:
        lead, change = scores.lead(probe), scores.change(probe)
        if lead is None or not lead.difference.surely_above(0):
            if lead and lead.difference.value <= SMALL:
                return _not_ahead(scores, probe)
            return Finding(Trait.TOO_FEW, _against_rival(scores, probe))
        if change and change.value < -SMALL:
            return _loss(scores, probe, change)
    noise = _noise(scores)
    unsteady = f" It is noisy: each invariant probe changes {noise:.0%} or more of its answers."
    return Finding(
        Trait.HOLDS_UP,
        f"On each of {', '.join(required)} it beats the best baseline that ignores the "
        f"premise, by a paired interval over {groups} groups, and loses at most {SMALL} "
        f"{scores.metric}. Its lowest {scores.metric} is {scores.robust[0]:.2f}."
        f"{unsteady if noise > SMALL else ''}",
    )
