"""What a model earned on each item of a profile, which is all that scores and comparisons need."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import sqrt
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.special import stdtrit

from causeprobe.core.seeds import stream
from causeprobe.evaluation.statistics.resampling import (
    MIN_GROUPS,
    MISS,
    Estimate,
    Resampled,
    Resampler,
)
from causeprobe.evaluation.storage.predictions_file import read_predictions
from causeprobe.evaluation.storage.profile_results import ProfileResults

LADDER = "ladder"
"""Stands for the ability in the lines of the twins that serve only the reach."""
_NO_SPREAD = 1e-12


@lru_cache(maxsize=32)
def _resampler(groups: tuple[str, ...], seed: int) -> Resampler:
    """With too few groups each pair of twins is one, and the interval holds for those groups."""
    if len(set(groups)) < MIN_GROUPS:
        groups = tuple(f"{groups[0]} {at // 2}" for at in range(len(groups)))
    return Resampler(groups, stream(seed, *groups).getrandbits(64))


@dataclass(frozen=True)
class Credits:
    """The credit for each of an ability's items, as the mean over its samples.

    The same groups are always resampled alike, and others independently. So ``draws`` may be
    averaged over abilities, and their difference between models or from a base is paired.
    """

    groups: tuple[str, ...]
    values: tuple[float, ...]
    seed: int

    @property
    def resampler(self) -> Resampler:
        return _resampler(self.groups, self.seed)

    @cached_property
    def draws(self) -> Resampled:
        return self.resampler.mean(np.array(self.values))


def mean_draws(abilities: Iterable[Credits]) -> Resampled:
    draws: Resampled = np.mean([each.draws for each in abilities], axis=0)
    return draws


def mean_of(abilities: Sequence[Credits], tail: float = MISS / 2) -> Estimate:
    """The mean score, with Wilson's interval for as many independent items as would vary so much.

    Percentiles would be too narrow near 0 and 1, and have no width for a model that never fails.
    """
    draws = mean_draws(abilities)
    groups = sum({each.groups: each.resampler.groups for each in abilities}.values())
    value, n = float(draws[0]), float(sum(len(each.values) for each in abilities))
    if groups < 2:
        return Estimate(value, None)
    if (variance := float(draws[1:].var()) * groups / (groups - 1)) > _NO_SPREAD:
        n = min(n, value * (1 - value) / variance)
    spare = float(stdtrit(max(groups, MIN_GROUPS) - 1, tail)) ** 2 / n
    middle, half = value + spare / 2, sqrt(spare * value * (1 - value) + spare**2 / 4)
    low, high = (round((middle + side * half) / (1 + spare), 12) for side in (-1, 1))
    return Estimate(value, (low, high))


def read_credits(path: Path, results: ProfileResults) -> dict[str, dict[str, Credits]]:
    """From ``predictions.jsonl``: by model, the credits for each ability that it has a score for.

    Two profiles have the same items for an ability if its ``text_hash`` is the same in both.
    """
    lines: dict[tuple[str, str], dict[tuple[str, str], list[float]]] = defaultdict(dict)
    for line in read_predictions(path):
        items = lines[line["model"], line["ability"]]
        items.setdefault((line["id"], line["group"]), []).append(line["credit"])

    def credits(model: str, ability: str) -> Credits:
        if len(items := lines[model, ability]) != (n := results.abilities[ability].items):
            raise ValueError(f"{len(items)} of {n} items of {ability} for {model}")
        groups = tuple(group for _, group in items)
        return Credits(groups, tuple(map(fmean, items.values())), results.seed)

    return {
        name: {ability: credits(name, ability) for ability in model.abilities}
        for name, model in results.models.items()
    }
