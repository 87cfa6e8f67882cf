"""What a leaderboard ranks by: ``--metric``."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from causeprobe.core.errors import InputError, unknown
from causeprobe.core.probes import ORIGINAL
from causeprobe.core.task import METRIC_NAMES
from causeprobe.evaluation.statistics.resampling import Resampled
from causeprobe.evaluation.storage.predictions_file import all_samples
from causeprobe.evaluation.storage.stored import StoredModel, Subset

_SCORE = "score"
_ROBUST = "robust_f1"
_NO_BEST = ("positive_rate", "agreement")
_WIDTHS = {"mcc": 2, "loss": inf}


@dataclass(frozen=True)
class Criterion:
    """``metric`` under ``probe``. Without one it is the lowest over the probes that are not
    controls, which is the robust score, or their mean if ``is_mean``. One that ``is_figure`` is a
    family's own figure of its episodes, as their mean.
    """

    metric: str
    probe: str | None = None
    is_mean: bool = False
    is_figure: bool = False

    @classmethod
    def named(
        cls, key: str, headline: str, probes: Sequence[str], figures: Sequence[str] = ()
    ) -> "Criterion":
        """``score``, ``robust_f1``, one of the ``figures``, a metric, or ``PROBE.METRIC``."""
        probe, _, metric = key.strip().rpartition(".")
        metric = metric.lower().replace("-", "_").replace(" ", "_")
        if not probe and metric in (_SCORE, *figures[:1]):  # the first figure is the credit
            return SCORE
        if not probe and metric in figures:
            return cls(metric, is_mean=True, is_figure=True)
        if not probe and metric in (_ROBUST, "robust", f"robust_{headline}"):
            return cls(headline)
        if metric in _NO_BEST:
            raise InputError(f"No value of {metric} is the best one; choose another --metric.")
        if metric not in METRIC_NAMES:
            known = [name for name in METRIC_NAMES if name not in _NO_BEST]
            raise unknown("metric", metric, known if probe else [_SCORE, *figures, _ROBUST, *known])
        if probe and probe not in probes:
            raise unknown("probe of these runs", probe, probes)
        return cls(metric, probe or ORIGINAL.name)

    @property
    def name(self) -> str:
        if self.is_figure:
            return self.metric
        name = METRIC_NAMES[self.metric]
        if self.probe is None:
            return _SCORE if self.is_mean else f"robust {name}"
        return name if self.probe == ORIGINAL.name else f"{name} under {self.probe}"

    @property
    def sign(self) -> int:
        """What turns a score into one that is better when higher."""
        return -1 if self.metric == "loss" else 1

    @property
    def width(self) -> float:
        """The width of the metric's range, which no difference can pass."""
        return inf if self.is_figure else _WIDTHS.get(self.metric, 1)

    def probes(self, model: StoredModel) -> list[str]:
        """The probes behind the figure: those that ran for the score, and all for a robust one."""
        if self.probe:
            return [self.probe]
        return model.score_probes if self.is_mean else list(model.robust_probes)

    def draws(self, model: StoredModel, subset: Subset) -> Resampled | None:
        """``[term, draw]``, whose lowest is the figure. None if the model has no such figure."""
        probes = self.probes(model)
        if not (self.probe or self.is_mean or model.task.headline == self.metric):
            return None
        if not (subset.positions and all(map(model.ran, probes))):
            return None
        if self.is_figure:
            rows = (all_samples([model.rows[p][at] for at in subset.positions]) for p in probes)
            values = np.array(
                [[(r.figures or {}).get(self.metric) for r in own] for own in rows], float
            )
            known = ~np.isnan(values)
            draws = subset.resampler.rate(np.nansum(values, axis=0), known.sum(axis=0))[None]
        elif self.is_mean:
            draws = model.score(subset)[None]
        else:
            draws = np.array([model.draws(probe, self.metric, subset) for probe in probes])
        return None if np.isnan(draws[:, 0]).any() else draws


SCORE = Criterion("balanced_accuracy", is_mean=True)
