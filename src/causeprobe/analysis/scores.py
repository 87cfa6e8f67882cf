"""One model's scores on every probe, and its paired comparisons."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from causeprobe.analysis.metrics import NO_ANSWER, Answers, Metrics, all_metrics, count_metrics
from causeprobe.analysis.resampling import Draws, Estimate, Resampler
from causeprobe.analysis.trials import Trial
from causeprobe.benchmark.probes.base import Kind
from causeprobe.benchmark.probes.catalogue import ORIGINAL, applicable
from causeprobe.models.baselines import MAJORITY
from causeprobe.tasks import Task

_MAIN = ("accuracy", "f1", "macro_f1")


@dataclass(frozen=True)
class Lead:
    """A paired difference from the best of several rivals."""

    over: str
    difference: Estimate

    @classmethod
    def of(cls, own: Draws, rivals: Mapping[str, Draws]) -> "Lead | None":
        if not rivals:
            return None
        best = max(rivals, key=lambda name: rivals[name][0])
        difference = Estimate.of(own - rivals[best])
        return cls(best, difference) if difference else None

    def record(self) -> dict[str, Any]:
        return {"over": self.over, **asdict(self.difference)}


@dataclass(frozen=True)
class Scores:
    """``rivals`` are the baselines that ignore the premise."""

    task: Task
    resampler: Resampler
    trials: Mapping[str, Trial]
    answers: Mapping[str, Answers]
    rivals: Mapping[str, "Scores"] = field(default_factory=dict)

    @cached_property
    def _metrics(self) -> dict[str, Metrics]:
        before = self.answers[ORIGINAL.name].given
        return {
            probe: all_metrics(self.resampler, trial.labels, self.answers[probe])
            | {"agreement": self.resampler.mean(self.answers[probe].given == before)}
            for probe, trial in self.trials.items()
        }

    @cached_property
    def _differences(self) -> dict[str, Metrics]:
        """Each metric minus its value on the original items, with labels from one source."""
        found = {}
        for probe, trial in self.trials.items():
            now, before = self._metrics[probe], self._metrics[ORIGINAL.name]
            if not np.array_equal(trial.labels_before, self.trials[ORIGINAL.name].labels):
                answers = self.answers[ORIGINAL.name]
                before = all_metrics(self.resampler, trial.labels_before, answers)
            found[probe] = {m: now[m] - before[m] for m in now if m != "agreement"}
        return found

    @property
    def metric(self) -> str:
        return headline_name(self.task)

    def _headline(self, probe: str) -> Draws:
        return self._metrics[probe][self.task.headline]

    def headline(self, probe: str) -> Estimate | None:
        return Estimate.of(self._headline(probe))

    def change(self, probe: str, metric: str | None = None) -> Estimate | None:
        """A metric, by default the headline, under ``probe`` minus that on the original items."""
        return Estimate.of(self._differences[probe][metric or self.task.headline])

    def lead(self, probe: str) -> Lead | None:
        """This model's lead under ``probe`` over the best rival there."""
        rivals = {name: rival._headline(probe) for name, rival in self.rivals.items()}
        return Lead.of(self._headline(probe), rivals)

    @cached_property
    def robust(self) -> Draws:
        """The lowest headline score over the required probes, taken afresh on each resample."""
        required = required_probes(self.task)
        if not self.trials.keys() >= set(required):
            return np.full_like(self._headline(ORIGINAL.name), np.nan)
        lowest: Draws = np.min([self._headline(probe) for probe in required], axis=0)
        return lowest

    @property
    def margin(self) -> Lead | None:
        """The robust score's lead over the best of the rivals' robust scores."""
        return Lead.of(self.robust, {name: rival.robust for name, rival in self.rivals.items()})

    def record(self, probe: str) -> dict[str, Any]:
        """A probe's figures as ``results.json`` holds them."""
        trial, answers = self.trials[probe], self.answers[probe]
        record: dict[str, Any] = {
            "n": len(trial.rows),
            "groups": self.resampler.groups,
            "no_answer": int((answers.given == NO_ANSWER).sum()),
            **_figures(self._metrics[probe]),
        }
        if probe != ORIGINAL.name:
            record["difference"] = _figures(self._differences[probe])
        if lead := self.lead(probe):
            record["lead"] = lead.record()
        if majority := self.rivals.get(MAJORITY):
            own, other = self._metrics[probe], majority._metrics[probe]
            record["over_majority"] = _figures({m: own[m] - other[m] for m in _MAIN})
        for breakdown, slices in trial.slices.items():
            record[breakdown] = {}
            for key, among in slices.items():
                metrics = count_metrics(self.resampler, trial.labels, answers, among)
                record[breakdown][key] = {
                    "n": int(among.sum()),
                    "groups": self.resampler.groups_among(among),
                    **_figures({name: metrics[name] for name in _MAIN}),
                }
        return record


def headline_name(task: Task) -> str:
    return "macro-F1" if task.is_pair else "F1"


def required_probes(task: Task) -> list[str]:
    """The probes that the robust score is taken over."""
    return [probe.name for probe in applicable(task) if probe.kind is not Kind.CONTROL]


def _figures(metrics: Metrics) -> dict[str, Any]:
    estimates = {name: Estimate.of(draws) for name, draws in metrics.items()}
    return {
        **{name: estimate and estimate.value for name, estimate in estimates.items()},
        "intervals": {name: e and e.interval for name, e in estimates.items()},
    }
