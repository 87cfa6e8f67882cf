"""Paired differences between two models that were scored in different runs."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from causeprobe.core.probes import ORIGINAL
from causeprobe.evaluation.comparing.comparable import held, same_items
from causeprobe.evaluation.comparing.criterion import SCORE, Criterion
from causeprobe.evaluation.statistics.ranking import lead_of
from causeprobe.evaluation.statistics.resampling import MIN_GROUPS, Estimate, Resampled, Resampler
from causeprobe.evaluation.statistics.robust import gap_of_lowest
from causeprobe.evaluation.storage.stored import StoredModel, Subset


@dataclass(frozen=True)
class Paired:
    """Two models' scores on the same items, and the first minus the second."""

    first: float
    second: float
    difference: Estimate

    @property
    def reversed(self) -> Estimate:
        """The second minus the first."""
        ends = self.difference.interval
        return Estimate(-self.difference.value, ends and (-ends[1], -ends[0]))


@dataclass(frozen=True)
class PairedDraws:
    """One figure of two runs, on the same resamples of so many shared ``items``."""

    first: Resampled
    second: Resampled
    resampler: Resampler
    items: int

    def paired(self, *, decides: bool = False) -> Paired:
        sides = self.resampler, self.first[None], self.second[None]
        gap = lead_of(*sides, 1) if decides else gap_of_lowest(*sides)
        return Paired(float(self.first[0]), float(self.second[0]), gap or Estimate(np.nan, None))


@dataclass(frozen=True)
class SharedItems:
    """Two models, and the positions in each one's run of the items that they are compared on."""

    first: StoredModel
    second: StoredModel
    ones: Subset
    others: Subset

    @classmethod
    def of(
        cls, first: StoredModel, second: StoredModel, shared: Sequence[tuple[int, int]], seed: int
    ) -> "SharedItems":
        ones = first.subset([one for one, _ in shared], seed)
        return cls(first, second, ones, Subset([other for _, other in shared], ones.groups, seed))

    def readable(self, probes: Sequence[str]) -> "SharedItems":
        """Without the items that a baseline among the two cannot read under these probes."""
        own, theirs = self.first.readable(probes), self.second.readable(probes)
        if own.all() and theirs.all():
            return self
        shared = zip(self.ones.positions, self.others.positions, strict=True)
        kept = [(one, other) for one, other in shared if own[one] and theirs[other]]
        return SharedItems.of(self.first, self.second, kept, self.ones.seed)

    def have_same_texts(self, probe: str) -> bool:
        """Whether both saw all the same texts. A part would be biased to the unchanged items."""
        own, theirs = self.first.keys.get(probe), self.second.keys.get(probe)
        if own is None or theirs is None:
            return False
        return np.array_equal(own[self.ones.positions], theirs[self.others.positions])

    def paired(self, criterion: Criterion, *, decides: bool = False) -> Paired | None:
        """Both figures and their difference. One that ``decides`` has a leaderboard's interval."""
        own = criterion.draws(self.first, self.ones)
        theirs = criterion.draws(self.second, self.others)
        if own is None or theirs is None:
            return None
        sides = self.ones.resampler, own, theirs
        gap = lead_of(*sides, criterion.width) if decides else gap_of_lowest(*sides)
        return Paired(float(own[:, 0].min()), float(theirs[:, 0].min()), gap) if gap else None


@dataclass(frozen=True)
class Comparison:
    """Two models compared. ``better`` names the one with the surely higher ``score``, if any.

    ``robust`` and ``probes`` are in ``metric``. ``unread`` shared items are not among ``items``,
    because one of the two is a baseline that cannot read them. Profiles have ``abilities``.
    """

    first: str
    second: str
    better: str | None
    verdict: str
    metric: str
    items: int = 0
    groups: int = 0
    robust: Paired | None = None
    probes: Mapping[str, Paired] = field(default_factory=dict)
    score: Paired | None = None
    unread: int = 0
    abilities: Mapping[str, Paired] = field(default_factory=dict)


def compare_models(first: StoredModel, second: StoredModel, seed: int) -> Comparison:
    def cannot_tell(reason: str) -> Comparison:
        verdict = f"Cannot tell: {reason}."
        return Comparison(first.name, second.name, None, verdict, first.results.metric)

    if lacking := " and of ".join(model.name for model in (first, second) if model.result.lacking):
        return cannot_tell(
            f"the run of {lacking} is incomplete. Get its missing replies, and compare again"
        )
    if not (shared := same_items(first, second)):
        return cannot_tell("they share no item. Evaluate both with one --data and --seed")
    matched = SharedItems.of(first, second, shared, seed).readable(first.robust_probes)
    if not (items := len(matched.ones.positions)):
        return cannot_tell("one is a baseline that reads none of the items that they share")
    headline = first.task.headline
    usable = [
        probe
        for probe in filter(first.ran, first.rows)
        if matched.have_same_texts(probe) and matched.readable([probe]) == matched
    ]
    missing = [probe for probe in first.robust_probes if probe not in usable]
    comparison = Comparison(
        first.name,
        second.name,
        better=None,
        verdict="",
        metric=first.results.metric,
        items=items,
        groups=matched.ones.resampler.groups,
        robust=None if missing else matched.paired(Criterion(headline)),
        probes={p: found for p in usable if (found := matched.paired(Criterion(headline, p)))},
        score=None if missing else matched.paired(SCORE, decides=True),
        unread=len(shared) - items,
    )
    if comparison.score:
        judged = verdict(comparison, [m.name for m in (first, second) if m.beats_baselines])
        played = (
            f" {m.name} has {e.summary}." for m in (first, second) if (e := m.result.episodes)
        )
        return replace(judged, verdict=judged.verdict + "".join(played))
    return replace(
        comparison,
        verdict="Cannot tell which reasons better: they have no score on the same items under "
        f"{', '.join(missing) or 'the same probes'}. Evaluate both with --probes all and one "
        "--data, --seed and --test-set.",
    )


def paired_scores(first: StoredModel, second: StoredModel) -> PairedDraws | None:
    """The score on the items that both answered, over the probes that gave both the same texts."""
    whole = SharedItems.of(first, second, shared := same_items(first, second), first.results.seed)
    probes = [probe for probe in first.score_probes if whole.have_same_texts(probe)]
    if not (shared and ORIGINAL.name in probes):
        return None
    first, second = (replace(m, robust_probes=probes, _latest={}) for m in (first, second))
    own, theirs = (held(model, probes, ()).lacking for model in (first, second))
    if not (shared := [(a, b) for a, b in shared if a not in own and b not in theirs]):
        return None
    both = SharedItems.of(first, second, shared, first.results.seed).readable(probes)
    one, other = SCORE.draws(first, both.ones), SCORE.draws(second, both.others)
    if one is None or other is None:
        return None
    return PairedDraws(one[0], other[0], both.ones.resampler, len(both.ones.positions))


def verdict(comparison: Comparison, beat_baselines: Collection[str]) -> Comparison:
    """The comparison of two scores, with the one that is surely better, and why in words."""
    ahead, behind, score = comparison.first, comparison.second, comparison.score
    assert score
    if (lead := score.difference).value < 0:
        ahead, behind, lead = behind, ahead, score.reversed
    evidence = (
        f"score is {max(score.first, score.second):.2f} for {ahead} and "
        f"{min(score.first, score.second):.2f} for {behind}, a difference of {lead:+.2f} on "
        f"{comparison.items:,} shared items"
    )
    if comparison.unread:
        evidence += f", without {comparison.unread:,} that the baseline cannot read"
    if comparison.groups < MIN_GROUPS:
        said = f"Cannot tell with fewer than {MIN_GROUPS} groups of related items: the"
    elif not lead.surely_above(0):
        said = "Cannot tell which reasons better: the"
    elif ahead not in beat_baselines:
        said = (
            f"Cannot tell which reasons better: {ahead} scores higher, but does not surely beat "
            "the best baseline. The"
        )
    else:
        comparison, said = replace(comparison, better=ahead), f"{ahead} reasons better: the"
    return replace(comparison, verdict=f"{said} {evidence}.")
