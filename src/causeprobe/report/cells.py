"""Stored figures as the cells of tables."""

from causeprobe.evaluation.statistics.resampling import Estimate
from causeprobe.evaluation.storage.probe_results import Figures, Margin, SliceScores
from causeprobe.evaluation.storage.profile_results import ModelProfile
from causeprobe.evaluation.storage.results import ModelResult
from causeprobe.evaluation.storage.stage_results import Share
from causeprobe.report.tables import Number

INTERVALS = "Brackets are 95 % intervals from resampling groups."


def figure(scores: Figures | None, metric: str, spec: str = ".2f") -> Number:
    """A metric with its interval. A slice of one group has none, as its resamples are all alike."""
    if scores is None:
        return Number(None)
    is_alone = isinstance(scores, SliceScores) and scores.groups == 1
    return Number(scores.value(metric), None if is_alone else scores.intervals.get(metric), spec)


def count(value: int | None) -> Number:
    return Number(value, spec=",")


def reach(model: ModelResult | ModelProfile) -> Number:
    """A model's reach: none if it starts below 75 %, and a lower bound if it never falls there."""
    if not (found := model.reach):
        return Number(None)
    words = "none" if found.value is None else f"{found.value:g} or more" * found.at_ceiling
    is_open = found.interval and found.interval[0] < found.interval[1]
    return Number(found.value, found.interval if is_open else None, ".1f", words)


def score(model: ModelResult) -> Number:
    return Number(model.score, model.score_interval) if has_score(model) else Number(None)


def has_score(model: ModelResult) -> bool:
    """Whether the model has a score. A run without one leads with the robust score."""
    return isinstance(model.score, float)


def estimate(found: Estimate | Margin | Share | None, spec: str = ".2f") -> Number:
    return Number(found.value, found.interval, spec) if found else Number(None)
