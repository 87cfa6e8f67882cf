"""From the blames of a model's episodes to its habits, or to the verdict that it has none."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import betainc

from causeprobe.core.rubric import Mistake
from causeprobe.evaluation.findings import Finding, Trait
from causeprobe.evaluation.scoring.episodes import Judged
from causeprobe.evaluation.statistics.resampling import MIN_GROUPS, MISS, Mask

SOUND_CREDIT = 0.8
_COMMONEST = 3


def habits(judged: Judged, others: Sequence[Finding] = ()) -> list[Finding]:
    """The habits that are sure, gravest first, and then the ``others`` that still stand."""
    if judged.resampler.groups < MIN_GROUPS:
        return list(others)
    named = list(_habits(judged))
    sure = [found for found, is_sure in named if is_sure]
    if sure or judged.rubric.proof:
        others = [found for found in others if found.finding != Trait.NOT_CLEARED]
    overall = f"Overall: {judged.scores.summary}."
    if sure:
        return [replace(sure[0], evidence=f"{sure[0].evidence} {overall}"), *sure[1:], *others]
    if not judged.rubric.proof:
        return list(others)
    scores = judged.scores
    if named or scores.means[scores.credit] < SOUND_CREDIT:
        counts = Counter(scores.blames).most_common(_COMMONEST)
        common = ", ".join(f"{name} in {count / scores.n:.0%}" for name, count in counts if count)
        evidence = f"Of {scores.n:,} episodes: {common}. None is surely a habit. {overall}"
        return [Finding(Trait.SLIPS, evidence), *others]
    probes = ", ".join(list(judged.probed)[1:])
    steady = f", and no change in its score showed under {probes}" if probes else ""
    evidence = f"No kind of mistake is a habit{steady}. {overall} {judged.rubric.proof}"
    return list(others) or [Finding(Trait.SOUND, evidence)]


def _habits(judged: Judged) -> Iterator[tuple[Finding, bool]]:
    """Each finding whose mistakes are commoner than is tolerated, and whether that is sure."""
    named = [mistake for mistake in judged.mistakes if mistake.finding]
    kinds = {f: [m for m in named if m.finding == f] for f in (m.finding for m in named)}
    for finding, mistakes in kinds.items():
        blamed = judged.blamed(*(mistake.name for mistake in mistakes))
        if blamed.mean() > (tolerated := mistakes[0].tolerated):
            is_sure = _chance_of(judged, blamed, tolerated) < MISS / len(kinds)
            yield Finding(finding, _evidence(judged, blamed, mistakes)), is_sure


def _chance_of(judged: Judged, blamed: Mask, rate: float) -> float:
    """The chance of so many blamed episodes at this ``rate``, by the binomial distribution.

    Episodes of one group are alike, so they count as the number of independent ones that would
    spread as much over the resamples. Where all are blamed, that is taken to be the groups'.
    """
    share, variance = blamed.mean(), np.var(judged.mean(blamed))
    count = share * (1 - share) / variance if variance > 1e-12 else judged.resampler.groups
    count = min(count, len(blamed) * judged.resampler.items)
    return float(betainc(share * count, (1 - share) * count + 1, rate))


def _evidence(judged: Judged, blamed: Mask, mistakes: Sequence[Mistake]) -> str:
    names = [mistake.name for mistake in mistakes]
    found = judged.example(names)
    assert found
    blame = next(blame for blame in found.score.blames if blame.mistake in names)
    return (
        f"In {blamed.sum():,} of {blamed.size:,} episodes it {mistakes[0].meaning}. "
        f"One is item {found.episode.item.id}, at turn {blame.turn}: {blame.reason}"
    )
