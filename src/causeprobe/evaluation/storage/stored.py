"""A model of a finished run, whose answers can be scored again on any of its items."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from causeprobe.core.probes import ORIGINAL
from causeprobe.core.task import Task
from causeprobe.evaluation.statistics.metrics import (
    NO_ANSWER,
    Answers,
    Integers,
    ProbeAnswers,
    confusion_counts,
    count_metrics,
    defined_score,
    mean_over_tasks,
    other_metrics,
)
from causeprobe.evaluation.statistics.resampling import MIN_GROUPS, Resampled, Resampler
from causeprobe.evaluation.storage.predictions_file import (
    AnsweredRows,
    all_samples,
    labels_and_answers,
)
from causeprobe.evaluation.storage.results import ModelResult, Results, is_baseline

_resampler = lru_cache(maxsize=4)(Resampler)


@dataclass(frozen=True)
class Subset:
    """Items by their positions in one run, and their groups.

    Subsets with the same groups and seed are resampled alike, so their differences are paired.
    """

    positions: list[int]
    groups: tuple[str, ...]
    seed: int

    @property
    def resampler(self) -> Resampler:
        return _resampler(self.groups, self.seed)


@dataclass(frozen=True, eq=False)
class StoredModel:
    """A model with its stored answers.

    ``key`` is its name in ``results``, and ``name`` tells it from the models of other runs.
    """

    name: str
    key: str
    run: str
    results: Results
    task: Task
    robust_probes: Sequence[str]
    rows: AnsweredRows
    _latest: dict[tuple[str, ...], tuple[Subset, Resampled]] = field(default_factory=dict)

    @property
    def result(self) -> ModelResult:
        return self.results.models[self.key]

    @property
    def beats_baselines(self) -> bool:
        """Whether it surely beat the best baseline in its own run; in an old one, robustly."""
        margin = self.result.score_margin or self.result.margins.get("baseline")
        enough = self.results.data.groups >= MIN_GROUPS
        return bool(enough and margin and margin.interval and margin.interval[0] > 0)

    @cached_property
    def keys(self) -> dict[str, NDArray[np.str_]]:
        """By probe, what identifies each item in any run: its text and label."""
        return {
            probe: np.array([f"{row.text_hash} {row.label}" for row in rows])
            for probe, rows in self.rows.items()
        }

    def ran(self, probe: str) -> bool:
        """Whether the model was asked under ``probe``, and that changed some item."""
        return probe == ORIGINAL.name or any(row.changed for row in self.rows.get(probe, ()))

    def readable(self, probes: Iterable[str]) -> NDArray[np.bool_]:
        """The items on which it may be compared under these probes.

        A baseline gives no answer where it cannot read an item, which says nothing of what its rule
        achieves. A model that gives none is wrong.
        """
        found = np.ones(self.results.data.items, bool)
        for probe in filter(self.rows.__contains__, probes) if is_baseline(self.key) else ():
            found &= [row.given != NO_ANSWER for row in self.rows[probe]]
        return found

    def subset(self, positions: list[int], seed: int) -> Subset:
        rows = self.rows[ORIGINAL.name]
        return Subset(positions, tuple(rows[at].group for at in positions), seed)

    @cached_property
    def whole(self) -> Subset:
        """All items on the run's own resamples, so the intervals agree with its results."""
        return self.subset(list(range(self.results.data.items)), self.results.seed)

    @cached_property
    def score_probes(self) -> list[str]:
        return list(filter(self.ran, self.robust_probes))

    def score(self, subset: Subset) -> Resampled:
        """The score on ``subset``, as in a run's results: undefined if its items have one label."""

        def scored() -> Resampled:
            if not self.result.by_task:
                samples = self.result.samples.count if self.result.samples else 1
                answered = (self._answered(probe, subset) for probe in self.score_probes)
                return defined_score(
                    [confusion_counts(subset.resampler, *each) for each in answered], samples
                )
            rows = [[self.rows[p][at] for at in subset.positions] for p in self.score_probes]
            tasks = np.array([row.task for row in all_samples(rows[0])])
            probes = [
                ProbeAnswers(
                    *labels_and_answers(own, self.task),
                    np.array([row.changed for row in all_samples(own)]),
                    np.ones(len(tasks), bool),
                )
                for own in rows
            ]
            return mean_over_tasks(subset.resampler, tasks, probes)

        return self._kept(("score",), subset, scored)

    def draws(self, probe: str, metric: str, subset: Subset) -> Resampled:
        def scored() -> Resampled:
            answered = subset.resampler, *self._answered(probe, subset)
            counted = count_metrics(*answered)
            return counted[metric] if metric in counted else other_metrics(*answered)[metric]

        return self._kept((probe, metric), subset, scored)

    def _kept(
        self, key: tuple[str, ...], subset: Subset, scored: Callable[[], Resampled]
    ) -> Resampled:
        """``scored()``, cached for the latest subset, which most pairs of runs ask for again."""
        latest = self._latest.get(key)
        if latest is None or latest[0] != subset:
            latest = self._latest[key] = subset, scored()
        return latest[1]

    def _answered(self, probe: str, subset: Subset) -> tuple[Integers, Answers]:
        return labels_and_answers([self.rows[probe][at] for at in subset.positions], self.task)
