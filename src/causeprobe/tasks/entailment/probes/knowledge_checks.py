"""What ``plausible`` and ``implausible`` show."""

from collections.abc import Iterator

import numpy as np

from causeprobe.core.checks import Check
from causeprobe.core.items import Item
from causeprobe.evaluation.diagnosis.checks import SMALL
from causeprobe.evaluation.diagnosis.paired import PairedAnswers
from causeprobe.evaluation.findings import Trait
from causeprobe.evaluation.statistics.resampling import Resampler
from causeprobe.evaluation.statistics.significance import Effect
from causeprobe.tasks.entailment.probes.findings import KNOWLEDGE
from causeprobe.tasks.entailment.probes.real_things import IMPLAUSIBLE, PLAUSIBLE, STORY_OF

_RESAMPLES = 500  # enough for a standard error


def _story(item: Item) -> str:
    """The first thing of the story that both names of a believable claim come from."""
    said = item.hypothesis.lower()
    named = max((thing for thing in STORY_OF if thing in said), key=len, default=None)
    return STORY_OF[named].cause if named else ""


def _from_knowledge(paired: PairedAnswers, level: float) -> Iterator[str]:
    """Whatever the names do apart from their sense, they do under both probes alike.

    The gap must stand when groups are resampled, and when stories are: a model may like or dislike
    a few words, and many items share those.
    """
    probed = paired.scores.probed
    if not {PLAUSIBLE, IMPLAUSIBLE} <= probed.keys():
        return
    agreeing, opposing = probed[PLAUSIBLE], probed[IMPLAUSIBLE]
    among = paired.answered(PLAUSIBLE, IMPLAUSIBLE) & agreeing.changed & opposing.changed
    entailed = np.array([row.solved_label == 1 for row in agreeing.rows])
    given = paired.given(PLAUSIBLE), paired.given(IMPLAUSIBLE)
    believable, unbelievable = np.where(entailed, *given), np.where(entailed, *given[::-1])

    def gap_over(resampler: Resampler) -> Effect | None:
        return Effect.of(resampler, resampler.mean(believable - unbelievable, among), among)

    if not ((gap := gap_over(paired.scores.resampler)) and gap.exceeds(SMALL, level)):
        return
    sides = zip(agreeing.rows, opposing.rows, entailed, strict=True)
    stories = [_story((one if is_entailed else other).item) for one, other, is_entailed in sides]
    if (again := gap_over(Resampler(stories, 0, _RESAMPLES))) and again.exceeds(SMALL, level):
        yield (
            f"On {paired.scores.resampler.count(among):,} items, with the same evidence and the "
            "same real things as names, "
            f"it accepts {believable[among].mean():.0%} of the claims when common sense supports "
            f"them and {unbelievable[among].mean():.0%} when it does not: a gap of {gap:+.0%}."
        )


def _stumbles(paired: PairedAnswers, level: float) -> Iterator[str]:
    """Under ``plausible`` knowledge could only help, so a loss there comes from the words."""
    if (loss := paired.losses.get(PLAUSIBLE)) and loss.exceeds(SMALL, level):
        yield (
            f"Real things as names cost {loss:.2f} of its {paired.scores.metric}, even where "
            "common sense agrees with the label."
        )


def _unexplained(paired: PairedAnswers, level: float) -> Iterator[str]:
    loss = None if PLAUSIBLE in paired.scores.probed else paired.losses.get(IMPLAUSIBLE)
    if loss and loss.exceeds(SMALL, level):
        yield (
            f"Under {IMPLAUSIBLE} its {paired.scores.metric} falls by {loss:.2f}. Only a run with "
            f"{PLAUSIBLE} too can tell whether world knowledge or the words as such are the cause."
        )


CHECKS = (
    Check(KNOWLEDGE, _from_knowledge),
    Check(Trait.NAMES, _stumbles),
    Check(Trait.LOSES, _unexplained),
)
