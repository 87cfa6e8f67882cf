"""One model's scores on every probe, and its paired comparisons."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from causeprobe.analysis.metrics import Answers, all_metrics, count_metrics
from causeprobe.analysis.resampling import Draws, Estimate, Resampler
from causeprobe.analysis.trials import Trial
from causeprobe.benchmark.probes.base import Kind
from causeprobe.benchmark.probes.catalogue import ORIGINAL, applicable
from causeprobe.models.baselines import MAJORITY
from causeprobe.tasks import Task

_MAIN = ("accuracy", "f1", "macro_f1")


@dataclass(frozen=True)
class Scores:
    """``rivals`` are the baselines that ignore the premise."""

    task: Task
    resampler: Resampler
    trials: Mapping[str, Trial]
    answers: Mapping[str, Answers]
    rivals: Mapping[str, "Scores"] = field(default_factory=dict)

    @cached_property
    def _metrics(self) -> dict[str, dict[str, Draws]]:
        before = self.answers[ORIGINAL.name].given
        return {
            probe: all_metrics(self.resampler, trial.labels, self.answers[probe])
            | {"agreement": self.resampler.mean(self.answers[probe].given == before)}
            for probe, trial in self.trials.items()
        }

    @cached_property
    def _differences(self) -> dict[str, dict[str, Draws]]:
        """Each metric minus its value on the original items."""
        found = {}
        for probe, trial in self.trials.items():
            before = self._metrics[ORIGINAL.name]
            if trial.probe.kind is Kind.SENSITIVE:
                before = all_metrics(
                    self.resampler, trial.labels_before, self.answers[ORIGINAL.name]
                )
            now = self._metrics[probe]
            found[probe] = {m: now[m] - before[m] for m in now if m != "agreement"}
        return found

    def headline(self, probe: str) -> Estimate | None:
        return Estimate.of(self._metrics[probe][self.task.headline])

    def change(self, probe: str) -> Estimate | None:
        """The headline metric under ``probe`` minus that on the original items."""
        return Estimate.of(self._differences[probe][self.task.headline])

    def lead(self, probe: str) -> tuple[str, Estimate] | None:
        """The best rival under ``probe``, and this model's paired lead over it."""
        if not self.rivals or self.headline(probe) is None:
            return None
        draws = {name: s._metrics[probe][self.task.headline] for name, s in self.rivals.items()}
        best = max(draws, key=lambda name: draws[name][0])
        lead = Estimate.of(self._metrics[probe][self.task.headline] - draws[best])
        return (best, lead) if lead else None

    @property
    def required(self) -> list[str]:
        """The probes that the robust score is taken over."""
        return [probe.name for probe in applicable(self.task) if probe.kind is not Kind.CONTROL]

    @property
    def robust(self) -> float | None:
        estimates = [self.headline(p) if p in self.trials else None for p in self.required]
        return None if None in estimates else min(e.value for e in estimates if e)

    def record(self, probe: str) -> dict[str, Any]:
        """A probe's figures as ``results.json`` holds them."""
        record = {"n": len(self.trials[probe].rows), "groups": self.resampler.groups}
        record |= _figures(self._metrics[probe])
        extras: dict[str, Any] = {}
        if probe != ORIGINAL.name:
            extras["difference"] = _figures(self._differences[probe])
        if lead := self.lead(probe):
            extras["lead"] = {"over": lead[0], "value": lead[1].value, "interval": lead[1].interval}
        if majority := self.rivals.get(MAJORITY):
            own, other = self._metrics[probe], majority._metrics[probe]
            extras["over_majority"] = _figures({m: own[m] - other[m] for m in _MAIN})
        trial = self.trials[probe]
        for breakdown, slices in trial.slices.items():
            extras[breakdown] = {}
            for key, among in slices.items():
                metrics = count_metrics(self.resampler, trial.labels, self.answers[probe], among)
                extras[breakdown][key] = {
                    "n": int(among.sum()),
                    "groups": self.resampler.groups_among(among),
                    **_figures({name: metrics[name] for name in _MAIN}),
                }
        return record | extras


def _figures(metrics: Mapping[str, Draws]) -> dict[str, Any]:
    estimates = {name: Estimate.of(draws) for name, draws in metrics.items()}
    return {
        **{name: estimate and estimate.value for name, estimate in estimates.items()},
        "intervals": {name: e and e.interval for name, e in estimates.items()},
    }
