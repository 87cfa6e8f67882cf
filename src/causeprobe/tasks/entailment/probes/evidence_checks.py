"""The findings of ``hidden`` and ``experiment``.

Each compares how often a model accepts two sets of claims that have the same label and mix of
types, so the gap is 0 for a model that errs at random, at whatever rate for each label and type.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from causeprobe.core.checks import Check
from causeprobe.evaluation.diagnosis.checks import WIDE
from causeprobe.evaluation.diagnosis.paired import ORIGINAL, PairedAnswers
from causeprobe.evaluation.findings import Trait
from causeprobe.evaluation.statistics.resampling import Mask
from causeprobe.evaluation.statistics.significance import Effect
from causeprobe.tasks.entailment.probes.fates import ASPECT, Fate
from causeprobe.tasks.entailment.solver.fitting import MAX_HIDDEN_VARIABLES

OVERLOOKS_HIDDEN = "overlooks hidden causes"
DOUBTS_HIDDEN = "answers no when hidden causes are mentioned"
OVERLOOKS_EXPERIMENT = "does not use an experiment"
DOUBTS_EXPERIMENT = "answers no when an experiment is mentioned"
TRUSTS_EXPERIMENT = "answers yes when an experiment is mentioned"

MIN_GROUPS = 10
"""With fewer in a set of claims, even a model that always fails them may pass for a noisy one."""

_Claims = tuple[str, Fate]
"""The answers under a probe to the claims that have this fate."""


@dataclass(frozen=True)
class _Comparison:
    """A finding for a model that accepts ``more`` more often than ``less``."""

    probe: str
    finding: str
    more: _Claims
    less: _Claims
    evidence: str

    def run(self, paired: PairedAnswers, level: float) -> Iterator[str]:
        resampler, sides = paired.scores.resampler, (self.more, self.less)
        sets = [_among(paired, self.probe, fate) for _, fate in sides]
        weights = _same_mix(paired.scores.probed[self.probe].slices["by_claim"].values(), sets)
        sets = [weight > 0 for weight in weights]
        more, less = (
            resampler.rate(weight * (paired.given(answers) == 1), weight)
            for (answers, _), weight in zip(sides, weights, strict=True)
        )
        gap = Effect.of(resampler, more - less, *sets)
        if gap and gap.support >= MIN_GROUPS and gap.exceeds(WIDE, level):
            counts = list(map(resampler.count, sets))
            sentence = self.evidence.format(more=more[0], less=less[0], n=counts)
            yield f"{sentence}: a gap of {gap:+.0%}."


def _same_mix(claims: Iterable[Mask], sets: Sequence[Mask]) -> list[NDArray[np.float64]]:
    """Weights that give each type of claim the same share of every set."""
    weights = [np.zeros(len(among)) for among in sets]
    for claim in claims:
        cells = [among & claim for among in sets]
        if fewest := min(cell.sum() for cell in cells):
            for weight, cell in zip(weights, cells, strict=True):
                weight[cell] = fewest / cell.sum()
    return weights


def _among(paired: PairedAnswers, probe: str, fate: Fate) -> Mask:
    fates = paired.scores.probed[probe].aspects.get(ASPECT, "")
    found: Mask = paired.answered(probe) & (np.array(fates) == fate.value)
    return found


_WITHDRAWS = (
    "Of the {n[0]:,} entailed claims that still follow with %s, it accepts {more:.0%%} without "
    "that sentence and {less:.0%%} with it"
)
_COMPARISONS = (
    _Comparison(
        "hidden",
        OVERLOOKS_HIDDEN,
        ("hidden", Fate.UNDOES),
        (ORIGINAL, Fate.LEAVES),
        "Told that there may be hidden common causes, it accepts {more:.0%} of the {n[0]:,} claims "
        "that then no longer follow, where it otherwise accepts {less:.0%} of such claims",
    ),
    _Comparison(
        "hidden",
        DOUBTS_HIDDEN,
        (ORIGINAL, Fate.KEEPS),
        ("hidden", Fate.KEEPS),
        _WITHDRAWS % "hidden causes allowed",
    ),
    _Comparison(
        "experiment",
        OVERLOOKS_EXPERIMENT,
        ("experiment", Fate.KEEPS),
        ("experiment", Fate.PROVES),
        "It accepts {less:.0%} of the {n[1]:,} claims that follow only from the added result, and "
        "{more:.0%} of those that follow without it",
    ),
    _Comparison(
        "experiment",
        DOUBTS_EXPERIMENT,
        (ORIGINAL, Fate.KEEPS),
        ("experiment", Fate.KEEPS),
        _WITHDRAWS % "a result added",
    ),
    _Comparison(
        "experiment",
        TRUSTS_EXPERIMENT,
        ("experiment", Fate.LEAVES),
        (ORIGINAL, Fate.LEAVES),
        "Of the {n[0]:,} claims that the added result does not prove, it accepts {less:.0%} "
        "without that sentence and {more:.0%} with it",
    ),
)


def _cannot_tell(probe: str, paired: PairedAnswers, level: float) -> Iterator[str]:
    """No test: it says which comparisons the items are too few for."""
    fates = dict.fromkeys(f for c in _COMPARISONS if c.probe == probe for _, f in (c.more, c.less))
    groups = {f: paired.scores.resampler.groups_among(_among(paired, probe, f)) for f in fates}
    if few := [f"{fate} in {count}" for fate, count in groups.items() if count < MIN_GROUPS]:
        changed, resampler = paired.scores.probed[probe].changed, paired.scores.resampler
        limit = f" (it takes up to {MAX_HIDDEN_VARIABLES} variables)" * (probe == "hidden")
        added = f" It is added to {resampler.count(changed):,} of {resampler.items:,} items{limit}."
        yield (
            f"This run cannot tell whether the model heeds the sentence of the probe {probe}, "
            f"which {' and '.join(few)} groups of answered items, where {MIN_GROUPS} are needed."
            f"{'' if changed.all() else added} The items of --suite evidence can tell."
        )


CHECKS = {
    probe: (
        *(Check(c.finding, c.run) for c in _COMPARISONS if c.probe == probe),
        Check(Trait.TOO_FEW, partial(_cannot_tell, probe)),
    )
    for probe in ("hidden", "experiment")
}
