"""One model's scores on every probe, and its paired comparisons."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import attrgetter
from typing import Any

import numpy as np

from causeprobe.baselines.catalogue import MAJORITY, SOLVER
from causeprobe.core.family import TaskFamily
from causeprobe.core.offers import Diagnosing
from causeprobe.core.probes import ORIGINAL, ProbeKind
from causeprobe.core.task import Task
from causeprobe.core.twins import Pair
from causeprobe.evaluation.probed import ProbedItems
from causeprobe.evaluation.scoring.reach import by_twins
from causeprobe.evaluation.statistics.metrics import (
    NO_ANSWER,
    Answers,
    Integers,
    Metrics,
    ProbeAnswers,
    all_metrics,
    confusion_counts,
    count_metrics,
    is_scored,
    mean_balanced_accuracy,
    mean_over_tasks,
    metrics_of,
    other_metrics,
)
from causeprobe.evaluation.statistics.resampling import (
    MIN_GROUPS,
    Estimate,
    Mask,
    Resampled,
    Resampler,
)
from causeprobe.evaluation.statistics.robust import gap_of_lowest, lowest
from causeprobe.evaluation.storage.probe_results import (
    AllFigures,
    Figures,
    Margin,
    ProbeScores,
    SliceScores,
    UndisputedScores,
    main_metrics,
)
from causeprobe.evaluation.storage.results import TwinScores


@dataclass(frozen=True)
class Lead:
    """A paired difference from the baseline ``over``, and the model's ``own`` figure.

    ``rows`` counts the items that both figures are on, if the baseline cannot read them all.
    """

    over: str
    difference: Estimate
    own: float
    rows: int | None

    @property
    def stored(self) -> Margin:
        own = None if self.rows is None else self.own
        return Margin(self.over, self.difference.value, self.difference.interval, self.rows, own)


@dataclass(frozen=True)
class Scores:
    """One model's answers, by probe, to be judged against the ``baselines``.

    ``only`` keeps every figure to some of each probe's items: those that a baseline can read.
    With several ``samples``, the rows are all the items once for each.
    """

    family: TaskFamily
    resampler: Resampler
    probed: Mapping[str, ProbedItems]
    answers: Mapping[str, Answers]
    baselines: Mapping[str, "Scores"] = field(default_factory=dict)
    pairs: Sequence[Pair] = ()
    only: Mapping[str, Mask] | None = None

    @property
    def task(self) -> Task:
        return self.family.task

    @property
    def metric(self) -> str:
        return self.task.metric

    @property
    def samples(self) -> int:
        return len(self.probed[ORIGINAL.name].rows) // self.resampler.items

    @property
    def rivals(self) -> dict[str, "Scores"]:
        """The shallow baselines, which are all but the solver and others that reason."""
        reasoners = SOLVER, *Diagnosing(self.family).reasoning_baselines
        return {name: each for name, each in self.baselines.items() if name not in reasoners}

    def among(self, probe: str) -> Mask:
        """The items that are scored."""
        return self.only[probe] if self.only else np.ones(len(self.probed[probe].rows), bool)

    @cached_property
    def ran(self) -> list[str]:
        """``original`` and the family's probes but the controls, if they changed any text."""
        present = filter(self.probed.__contains__, self.family.robust_probes)
        return [p for p in present if p == ORIGINAL.name or self.probed[p].changed.any()]

    @cached_property
    def alike(self) -> list[str]:
        """Those of ``ran`` that pose the original problems, so that twins stay twins."""
        return [p for p in self.ran if self.probed[p].probe.kind is not ProbeKind.SENSITIVE]

    @cached_property
    def _confusions(self) -> dict[str, Resampled]:
        return {
            p: confusion_counts(self.resampler, items.labels, self.answers[p], self.among(p))
            for p, items in self.probed.items()
        }

    @cached_property
    def _counted(self) -> dict[str, Metrics]:
        return {probe: metrics_of(confusion) for probe, confusion in self._confusions.items()}

    @cached_property
    def _metrics(self) -> dict[str, Metrics]:
        return {
            probe: self._counted[probe]
            | other_metrics(self.resampler, items.labels, self.answers[probe], self.among(probe))
            | {"agreement": self._agreement(probe)}
            for probe, items in self.probed.items()
        }

    def _agreement(self, probe: str) -> Resampled:
        """Undefined where an open task's right answer is worded anew, as after a renaming."""

        def is_kept(scores: Scores) -> Mask:
            return np.equal(scores.answers[probe].given, scores.answers[ORIGINAL.name].given)

        solver = self.baselines.get(SOLVER) if self.task.is_open else None
        is_defined = solver is None or is_kept(solver).all()
        return self.resampler.mean(is_kept(self), self.among(probe) & is_defined)

    def _differences(self, probe: str) -> Metrics:
        """Each metric less its value on the same original items, with labels from one source."""
        items, now, before = self.probed[probe], self._metrics[probe], self._metrics[ORIGINAL.name]
        both = self.among(probe) & self.among(ORIGINAL.name)
        if self.only:
            now = all_metrics(self.resampler, items.labels, self.answers[probe], both)
        if self.only or not np.array_equal(items.labels_before, self.probed[ORIGINAL.name].labels):
            answers = self.answers[ORIGINAL.name]
            before = all_metrics(self.resampler, items.labels_before, answers, both)
        return {m: now[m] - before[m] for m in now if m != "agreement"}

    @cached_property
    def score_probes(self) -> list[str]:
        """Those of ``ran`` with enough items of two labels; none if the originals lack them."""
        if self.task.is_open:
            return self.ran
        counts = {
            p: np.bincount(self.probed[p].labels, minlength=2) / self.samples for p in self.ran
        }
        mixed = [p for p in self.ran if is_scored(counts[p], counts[ORIGINAL.name])]
        return mixed if ORIGINAL.name in mixed else []

    @cached_property
    def _tasks(self) -> Integers:
        """A number for each row's task. All are 0 unless the run has several."""
        names = [row.item.task or "" for row in self.probed[ORIGINAL.name].rows]
        return np.unique(names, return_inverse=True)[1]

    @cached_property
    def score_draws(self) -> Resampled:
        if self._tasks.any():
            ran = [
                ProbeAnswers(
                    self.probed[p].labels, self.answers[p], self.probed[p].changed, self.among(p)
                )
                for p in self.ran
            ]
            return mean_over_tasks(self.resampler, self._tasks, ran)
        probes = self.score_probes or [ORIGINAL.name]
        return mean_balanced_accuracy([self._confusions[probe] for probe in probes], self.samples)

    @property
    def score(self) -> Estimate | None:
        return self.resampler.estimate(self.score_draws)

    @cached_property
    def lowest_of(self) -> Resampled:
        """``[probe, draw]``: the figures that the robust score is the lowest of, if all ran."""
        own = {probe: self._counted[probe][self.task.headline] for probe in self.ran}
        undefined = np.full_like(own[ORIGINAL.name], np.nan)
        return np.array([own.get(probe, undefined) for probe in self.family.robust_probes])

    @property
    def robust(self) -> Estimate | None:
        return lowest(self.resampler, self.lowest_of)

    @cached_property
    def by_twins(self) -> dict[str, TwinScores]:
        """Accuracy on each kind of twin, pooled over ``alike``, the nearest first."""
        tries = np.sum([self.among(p) for p in self.alike], axis=0)
        right = [
            self.among(p) & (self.answers[p].given == self.probed[p].labels) for p in self.alike
        ]
        return by_twins(self.resampler, self.pairs, np.sum(right, axis=0), tries)

    @cached_property
    def _beside(self) -> dict[str, tuple["Scores", "Scores"]]:
        """This model and each baseline, both on the items that both are scored on."""
        kept: dict[bytes, Scores] = {}  # most baselines that miss some rows miss the same ones

        def within(scores: Scores, only: Mapping[str, Mask]) -> Scores:
            is_same = all(np.array_equal(scores.among(p), only[p]) for p in only)
            return scores if is_same else replace(scores, only=only)

        sides = {}
        for name, other in self.baselines.items():
            both = {p: self.among(p) & other.among(p) for p in self.probed}
            key = np.array(list(both.values())).tobytes()
            sides[name] = kept.setdefault(key, within(self, both)), within(other, both)
        return sides

    def _lead(
        self, figures: Callable[["Scores"], Resampled], probe: str, over: Iterable[str]
    ) -> Lead | None:
        """The least lead over these baselines, in the lowest of ``figures``, or in the only one."""
        sides = {name: list(map(figures, self._beside[name])) for name in over}
        gaps = {n: own[..., 0].min() - other[..., 0].min() for n, (own, other) in sides.items()}
        if not (defined := [name for name, gap in gaps.items() if not np.isnan(gap)]):
            return None
        best = min(defined, key=gaps.__getitem__)
        (own, other), rows = sides[best], self._beside[best][0].among(probe)
        if own.ndim == 1:
            gap = self.resampler.estimate(own - other)
        else:
            gap = gap_of_lowest(self.resampler, own, other)
        count = None if rows.all() else self.resampler.count(rows)
        return Lead(best, gap, float(own[..., 0].min()), count) if gap else None

    def _contenders(self, probe: str) -> list[str]:
        """The rivals, but for one that reads so few of its task's items that luck may favour it."""
        groups, tasks = self.resampler.groups_among, self._tasks

        def reads_enough(name: str) -> bool:
            read = self._beside[name][0].among(probe)
            offered = self.among(probe) & np.isin(tasks, tasks[read])
            return bool(read.any()) and groups(read) >= min(MIN_GROUPS, groups(offered))

        return list(filter(reads_enough, self.rivals))

    def lead(self, probe: str, over: str | None = None, metric: str | None = None) -> Lead | None:
        """This model's lead under ``probe``; by default in the headline, over the best rival."""
        names, metric = [over] if over else self._contenders(probe), metric or self.task.headline
        return self._lead(lambda scores: scores._counted[probe][metric], probe, names)

    @cached_property
    def margin(self) -> Lead | None:
        """The robust score's lead over the best of the rivals' robust scores."""
        return self._lead(attrgetter("lowest_of"), ORIGINAL.name, self._contenders(ORIGINAL.name))

    @cached_property
    def score_margin(self) -> Lead | None:
        return self.score_lead()

    def score_lead(self, but: Collection[str] = ()) -> Lead | None:
        """The score's lead over the best of the rivals, with some left out."""
        names = [name for name in self._contenders(ORIGINAL.name) if name not in but]
        return self._lead(attrgetter("score_draws"), ORIGINAL.name, names)

    def under(self, probe: str) -> ProbeScores:
        items, answers, resampler = self.probed[probe], self.answers[probe], self.resampler
        own, majority = (side._counted[probe] for side in self._beside[MAJORITY])
        gains = {m: own[m] - majority[m] for m in main_metrics(self.task.headline)}
        partial = [name for name, each in self.baselines.items() if not each.among(probe).all()]
        leads = filter(None, (self.lead(probe, name) for name in partial))
        among, lead = self.among(probe), self.lead(probe)
        breakdowns: dict[str, Any] = self._broken_down(probe, items.slices, among)
        return ProbeScores(
            n=resampler.count(among),
            groups=resampler.groups_among(among),
            no_answer=resampler.count(answers.given == NO_ANSWER),
            difference=None
            if probe == ORIGINAL.name
            else AllFigures(**_estimated(resampler, self._differences(probe))),
            lead=lead.stored if lead else None,
            on_rows_read={each.over: each.stored for each in leads} or None,
            over_majority=Figures(**_estimated(resampler, gains)),
            **_estimated(resampler, self._metrics[probe]),
            **breakdowns,
            by_aspect=self._broken_down(probe, items.aspect_slices, among) or None,
            undisputed=self._undisputed() if probe == ORIGINAL.name else None,
        )

    def _broken_down(
        self, probe: str, breakdowns: Mapping[str, Mapping[str, Mask]], within: Mask
    ) -> dict[str, dict[str, SliceScores]]:
        labels, answers = self.probed[probe].labels, self.answers[probe]
        return {
            name: {
                key: slice_scores(self.resampler, self.task, labels, answers, among & within)
                for key, among in slices.items()
                if (among & within).any()
            }
            for name, slices in breakdowns.items()
        }

    def _undisputed(self) -> UndisputedScores | None:
        items, answers = self.probed[ORIGINAL.name], self.answers[ORIGINAL.name]
        kept = ~(items.stale | items.undetermined)
        if not self.family.has_exact_labels or kept.all():
            return None
        if not (kept := kept & self.among(ORIGINAL.name)).any():
            return None
        return UndisputedScores(
            **vars(slice_scores(self.resampler, self.task, items.labels, answers, kept)),
            by_claim=self._broken_down(ORIGINAL.name, items.slices, kept)["by_claim"],
            by_aspect=self._broken_down(ORIGINAL.name, items.aspect_slices, kept) or None,
        )


def slice_scores(
    resampler: Resampler, task: Task, labels: Integers, answers: Answers, among: Mask
) -> SliceScores:
    metrics = count_metrics(resampler, labels, answers, among)
    shown = (*main_metrics(task.headline), "balanced_accuracy")  # slices differ in their labels
    figures = _estimated(resampler, {name: metrics[name] for name in shown})
    return SliceScores(n=resampler.count(among), groups=resampler.groups_among(among), **figures)


def _estimated(resampler: Resampler, metrics: Metrics) -> dict[str, Any]:
    """The arguments of ``Figures``."""
    estimates = {name: resampler.estimate(draws) for name, draws in metrics.items()}
    return {
        **{name: estimate and estimate.value for name, estimate in estimates.items()},
        "intervals": {name: e and e.interval for name, e in estimates.items()},
    }
