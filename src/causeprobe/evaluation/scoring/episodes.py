"""The figures and blames of one model's episodes, and the episodes that best show them."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import gammaincinv

from causeprobe.backends.replies import MISSING
from causeprobe.core.episodes import Episode, Played, Score
from causeprobe.core.family import TaskFamily
from causeprobe.core.offers import Judging
from causeprobe.core.predictions import Prediction
from causeprobe.core.rubric import Mistake, ReplayStep, Rubric
from causeprobe.evaluation.probed import ProbedItems
from causeprobe.evaluation.statistics.resampling import MISS, Estimate, Mask, Resampled, Resampler
from causeprobe.evaluation.storage.episode_results import EpisodeScores, Means, Replay
from causeprobe.text.replies.shown import abridged

_TELLING_TURNS = 3
"""An episode of so many replies has choices in it, and is still quick to read."""


class Ended(NamedTuple):
    episode: Episode
    score: Score
    played: Played


@dataclass(frozen=True)
class Judged:
    """How a model's episodes ended on the rows of each probe in ``probed``, the original first.

    ``share`` may estimate the figures that are 0 or 1, where episodes are too few for percentiles.
    It gets ``[probe, row]``, with NaN for the episodes that do not count.
    """

    family: TaskFamily
    resampler: Resampler
    probed: Mapping[str, ProbedItems]
    endings: Mapping[str, Sequence[Prediction]]
    share: Callable[[Resampled], Estimate] | None = None

    def __bool__(self) -> bool:
        """Whether the family says more of an episode than its credit."""
        said = (each.score.figures or each.score.blames for each in self._ended)
        return bool(self._ended) and (self.rubric != Rubric() or any(said))

    @cached_property
    def rubric(self) -> Rubric:
        return Judging(self.family).rubric

    @cached_property
    def _ended(self) -> list[Ended]:
        return [
            Ended(Episode(row.item, probe, turns=ending.turns), ending.score, ending)
            for probe, items in self.probed.items()
            for row, ending in zip(items.rows, self.endings[probe], strict=True)
            if isinstance(ending, Played) and ending.score
        ]

    @cached_property
    def mistakes(self) -> list[Mistake]:
        """The rubric's, and then any others that were blamed."""
        own = {mistake.name: mistake for mistake in self.rubric.mistakes}
        blamed = sorted({blame.mistake for each in self._ended for blame in each.score.blames})
        return [*own.values(), *(Mistake(name, "") for name in blamed if name not in own)]

    def blamed(self, *mistakes: str) -> Mask:
        """``[probe, row]``: the episodes with any of these."""
        found = [any(b.mistake in mistakes for b in each.score.blames) for each in self._ended]
        return np.reshape(found, (len(self.probed), -1))

    def mean(self, values: Resampled | Mask) -> Resampled:
        """The mean of ``[probe, row]``, without the episodes whose value is NaN."""
        return self.resampler.rate(np.nansum(values, axis=0), (~np.isnan(values)).sum(axis=0))

    @cached_property
    def _figures(self) -> dict[str, Resampled]:
        scores = [each.score for each in self._ended]
        found = {next(iter(self.rubric.figures), "credit"): [score.credit for score in scores]}
        for name in dict.fromkeys([*self.rubric.figures, *(n for s in scores for n in s.figures)]):
            found.setdefault(name, [score.figures.get(name, np.nan) for score in scores])
        return {n: np.array(v, float).reshape(len(self.probed), -1) for n, v in found.items()}

    def _estimate(self, figure: str, rows: Mask) -> Estimate | None:
        values = np.where(rows, self._figures[figure], np.nan)
        if figure in self.rubric.costs:
            return self._cost(values, self.resampler.count(rows))
        if self.share and np.isin(self._figures[figure], (0, 1)).all():
            return self.share(values)
        return self.resampler.estimate(self.mean(values))

    def _cost(self, values: Resampled, items: int) -> Estimate | None:
        """A good player's costs are mostly 0, so resamples lack the dear episodes that were not
        met. The upper end allows for one more, by the gamma interval of Fay and Feuer (1997)."""
        found = self.resampler.estimate(draws := self.mean(values))
        if not (found and found.interval) or found.value < 0:
            return found
        dear = max(1, np.nanmax(values) - found.value) / items
        mean, variance = found.value + dear, np.nanvar(draws) + dear**2
        high = float(gammaincinv(mean**2 / variance, 1 - MISS / 2) * variance / mean)
        return Estimate(found.value, (found.interval[0], max(found.interval[1], high)))

    def _means(self, rows: Mask) -> Means:
        found = {name: self._estimate(name, rows) for name in self._figures}
        known = {name: each for name, each in found.items() if each}
        is_alone = self.resampler.groups_among(rows) == 1
        return Means(
            int(rows.sum()) * len(self.probed),
            {name: each.value for name, each in known.items()},
            {name: None if is_alone else each.interval for name, each in known.items()},
        )

    @cached_property
    def scores(self) -> EpisodeScores:
        original = next(iter(self.probed.values()))
        return EpisodeScores(
            **vars(self._means(np.ones(len(original.rows), bool))),
            task=self.family.name,
            costs=list(self.rubric.costs),
            blames={each.name: int(self.blamed(each.name).sum()) for each in self.mistakes},
            meanings={**self.rubric.figures, **{m.name: m.meaning for m in self.mistakes}},
            by_aspect={
                aspect: {value: self._means(rows) for value, rows in slices.items()}
                for aspect, slices in original.aspect_slices.items()
            },
        )

    def example(self, mistakes: Collection[str]) -> Ended | None:
        """The plainest episode with any of these or, if none is named, with full credit."""

        def is_wanted(score: Score) -> bool:
            if mistakes:
                return any(blame.mistake in mistakes for blame in score.blames)
            return score.credit == 1 and not score.blames

        def clutter(ended: Ended) -> tuple[int, ...]:
            score, turns = ended.score, len(ended.episode.replies)
            kinds = len({blame.mistake for blame in score.blames})
            is_probed = ended.episode.probe != next(iter(self.probed))
            length = abs(turns - _TELLING_TURNS), is_probed, len(ended.episode.item.text)
            return score.answer is None, kinds, *length

        return min((e for e in self._ended if is_wanted(e.score)), key=clutter, default=None)

    def with_replays(self) -> EpisodeScores:
        """``scores``, with an episode for each mistake, the commonest first, and one with none."""
        names = [name for name, _ in Counter(self.scores.blames).most_common()]
        found = {name: self.example([name] if name else []) for name in [*names, None]}
        replays = [self._replay(name, ended) for name, ended in found.items() if ended]
        return replace(self.scores, replays=replays)

    def _replay(self, mistake: str | None, ended: Ended) -> Replay:
        episode, score, played = ended
        fault = played.fault or (MISSING if played.response is None else None)
        steps = list(Judging(self.family).replay(episode.unanswered if fault else episode))
        if fault:
            steps.append(ReplayStep(len(episode.replies), {"reply": fault}))
        for at, step in enumerate(steps):
            if step.turn:
                reply, thought = episode.replies[step.turn - 1], played.thoughts[step.turn - 1]
                steps[at] = replace(step, reply=abridged(reply), reasoning=thought)
        item = episode.item
        return Replay(mistake, item.id, episode.probe, item.text, steps, list(score.blames))
