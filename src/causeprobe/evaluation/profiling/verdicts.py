"""Which of a model's abilities are surely above chance, and which surely below its others."""

from collections.abc import Mapping, Sequence
from math import sqrt

import numpy as np

from causeprobe.evaluation.statistics.resampling import MISS, Resampled
from causeprobe.evaluation.statistics.significance import SMALL, WIDE, Effect
from causeprobe.evaluation.storage.profile_credits import Credits, mean_of
from causeprobe.evaluation.storage.profile_results import AbilitySummary

_FALSE_ALARMS = 0.6 * MISS  # resamples of a few dozen groups spread a little too narrowly
_CONFIRMING = MISS / 2


def is_above(credits: Credits, floor: float, tests: int) -> bool:
    """Whether the score is surely above ``floor``, as one of so many ``tests`` of a model."""
    return mean_of([credits], _FALSE_ALARMS / tests).surely_above(max(floor, SMALL))


def weaknesses(credits: Mapping[str, Credits], about: Mapping[str, AbilitySummary]) -> list[str]:
    """The abilities that are surely below the mean of the others, the lowest first.

    Chance levels differ, so each score counts as its share of the way from chance to 1. An ability
    with a base must be below that base too, and is no measure for it.
    """
    level = _FALSE_ALARMS / len(credits)

    def skill(name: str) -> Resampled:
        return (credits[name].draws - about[name].chance) / (1 - about[name].chance)

    def is_below(name: str, others: Sequence[str], level: float) -> bool:
        own, chance = credits[name], about[name].chance
        usual = np.mean(list(map(skill, others)), axis=0)
        gap = Effect.of(own.resampler, usual - skill(name), np.ones(len(own.values), bool))
        # All items failing alike shows no spread, though a model as good as the others would vary.
        rate = np.clip(chance + (1 - chance) * usual[0], 0, 1)
        least = sqrt(rate * (1 - rate) / len(own.values)) / (1 - chance)
        return bool(gap and gap.with_least_error(least).exceeds(2 * WIDE, level))

    def is_below_others(name: str) -> bool:
        others = [n for n in credits if about[n].in_score and name not in (n, about[n].base)]
        return bool(others) and is_below(name, others, level)

    def is_weak(name: str) -> bool:
        if (base := about[name].base) is None:
            return is_below_others(name)
        if base not in credits:
            return False
        stands_out = is_below_others(name) and not is_below_others(base)
        return is_below(name, [base], _CONFIRMING if stands_out else level)

    return sorted(filter(is_weak, credits), key=lambda name: skill(name)[0])
