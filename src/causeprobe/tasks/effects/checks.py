"""The checks for this family's shortcuts. Both effects are 0 for a model that errs at random."""

from collections.abc import Iterator

import numpy as np

from causeprobe.core.probes import ProbeKind
from causeprobe.evaluation.diagnosis.checks import SMALL, WIDE
from causeprobe.evaluation.diagnosis.paired import ORIGINAL, PairedAnswers
from causeprobe.evaluation.probed import ProbedItems
from causeprobe.evaluation.statistics.metrics import NO_ANSWER, Integers
from causeprobe.evaluation.statistics.significance import Effect
from causeprobe.tasks.effects.reading import EffectsFacts


def follows_association(paired: PairedAnswers, level: float) -> Iterator[str]:
    """Among causal questions of one type and label, is it wrong more where association is?

    The gap is the slope of a regression with a fixed effect for each probe, type and label, so
    that neither a hard type of question nor a leaning towards one answer can make it.
    """
    resampler, size = paired.scores.resampler, len(paired.given(ORIGINAL))
    products, squares = np.zeros((2, size))
    asked, wrong = np.zeros((2, 2, size), int)
    for name, items in paired.scores.probed.items():
        if items.probe.kind is ProbeKind.CONTROL:
            continue
        naive, errs = _association(items), paired.given(name) != items.labels
        among = (naive >= 0) & (paired.given(name) != NO_ANSWER) & ~items.spoiled
        among &= items.changed | (name == ORIGINAL)
        misleads = naive != items.labels
        for inside in items.slices["by_claim"].values():
            for cell in (among & inside & (items.labels == label) for label in (0, 1)):
                if cell.any():
                    centred = cell * (misleads - misleads[cell].mean())
                    products += centred * (errs - errs[cell].mean())
                    squares += centred**2
        sides = among & np.array([~misleads, misleads])
        asked, wrong = asked + sides, wrong + sides * errs
    gap = Effect.of(resampler, resampler.rate(products, squares), *(asked * squares > 0))
    if gap and gap.exceeds(WIDE, level):
        helped, misled = wrong.sum(1) / asked.sum(1)
        yield (
            f"On causal questions it is wrong on {misled:.0%} of those where the plain association "
            f"points to the wrong answer, and on {helped:.0%} of the others. Within one type of "
            f"question and one label, the gap is {gap:+.0%}."
        )


def _association(items: ProbedItems) -> Integers:
    """Its answer to each causal question whose label the solver confirms, and otherwise -1."""
    return np.array(
        [
            int(facts.association)
            if isinstance(facts := row.facts, EffectsFacts)
            and facts.association is not None
            and facts.label == row.item.label
            else -1
            for row in items.rows
        ]
    )


def keeps_its_answer(probe: str, paired: PairedAnswers, level: float) -> Iterator[str]:
    """Random errors keep an answer when just one of the two twins is answered wrongly."""
    items, resampler = paired.scores.probed[probe], paired.scores.resampler
    flipped = paired.answered(probe) & (items.labels != items.labels_before)
    flipped &= ~paired.scores.probed[ORIGINAL].stale
    before, after = paired.given(ORIGINAL), paired.given(probe)
    on_yes = np.where(items.labels == 1, after, before)
    hits, alarms = (resampler.mean(said, flipped) for said in (on_yes, before + after - on_yes))
    kept, by_chance = (
        resampler.mean(before == after, flipped),
        1 - hits - alarms + 2 * hits * alarms,
    )
    gap = Effect.of(resampler, kept - by_chance, flipped)
    if gap and gap.exceeds(SMALL, level):
        changed = "the graph or some figures" if paired.scores.pairs else "the graph and no figure"
        yield (
            f"{probe} changes {changed}, which reverses the right answer to "
            f"{resampler.count(flipped):,} items. Its answer changes on {1 - kept[0]:.0%} of them, "
            f"where its rate of errors would explain {1 - by_chance[0]:.0%}."
        )
