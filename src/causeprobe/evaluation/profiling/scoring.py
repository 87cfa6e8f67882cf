"""From a model's answers to its entry in a profile."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import cached_property, partial
from statistics import fmean

import numpy as np

from causeprobe.backends.replies import CUT_OFF
from causeprobe.core.probes import ORIGINAL, Probed
from causeprobe.core.seeds import digest
from causeprobe.core.twins import pairs_in
from causeprobe.evaluation.diagnosis.failures import failed_twins
from causeprobe.evaluation.diagnosis.habits import habits
from causeprobe.evaluation.diagnosis.verdict import NEARLY_ALL
from causeprobe.evaluation.findings import Finding, Trait, incomplete
from causeprobe.evaluation.probed import ProbedItems
from causeprobe.evaluation.profiling.asking import Answered, Answers
from causeprobe.evaluation.profiling.design import Part
from causeprobe.evaluation.profiling.verdicts import is_above, weaknesses
from causeprobe.evaluation.scoring.episodes import Judged
from causeprobe.evaluation.scoring.ladder import Ladder
from causeprobe.evaluation.scoring.samples import agreement, majority
from causeprobe.evaluation.scoring.scores import Scores
from causeprobe.evaluation.statistics import metrics
from causeprobe.evaluation.statistics.resampling import Estimate, Resampled
from causeprobe.evaluation.statistics.significance import SMALL
from causeprobe.evaluation.storage.probe_results import Margin
from causeprobe.evaluation.storage.profile_credits import Credits, mean_of
from causeprobe.evaluation.storage.profile_results import (
    AbilityScore,
    AbilitySummary,
    ModelProfile,
    ShallowRule,
)
from causeprobe.evaluation.storage.results import FailedTwins, Samples, TwinScores


def summary_of(part: Part) -> AbilitySummary:
    ability, task = part.ability, part.family.task
    return AbilitySummary(
        question=ability.question,
        task=task.name,
        chance=0 if task.is_open else 1 / len(task.classes),
        in_score=not task.is_open,
        base=ability.base,
        closer=ability.closer,
        items=len(part.items),
        text_hash=digest(each for item in part.items for each in (item.text, item.label)),
    )


@dataclass(frozen=True)
class Scoring:
    """``answers`` beside those of the ``shallow`` rules. Only a subject's failures are kept."""

    answers: Answers
    shallow: Answers
    about: Mapping[str, AbilitySummary]
    is_subject: bool

    def _credits(self, part: Part, values: Sequence[float]) -> Credits:
        by_item = np.reshape(values, (-1, len(part.items))).mean(axis=0).tolist()
        groups = tuple(str(item.group) for item in part.items)
        return Credits(groups, tuple(by_item), self.answers.design.seed)

    @cached_property
    def _own(self) -> dict[str, Answered]:
        return {each.part.name: each for each in self.answers if each.part.name in self.about}

    @cached_property
    def credits(self) -> dict[str, Credits]:
        return {name: self._credits(each.part, each.credits) for name, each in self._own.items()}

    @cached_property
    def _yes_no(self) -> list[Answered]:
        return [each for name, each in self._own.items() if self.about[name].in_score]

    @property
    def _has_score(self) -> bool:
        return all(name in self._own for name, each in self.about.items() if each.in_score)

    @cached_property
    def _lacking(self) -> int:
        return sum(each.lacking for each in self.answers)

    @cached_property
    def _weak(self) -> list[str]:
        return [] if self._lacking else weaknesses(self.credits, self.about)

    def profile(self) -> ModelProfile:
        answers, judged = self.answers, self._judged
        scored = [self.credits[each.part.name] for each in self._yes_no]
        score = mean_of(scored) if self._has_score else None
        on_ladder = answers.on_ladder if self.is_subject else []
        trials = [trial for each in on_ladder for trial in each.trials]
        has_reach = trials and not any(each.lacking for each in on_ladder)
        return ModelProfile(
            score=score.value if score else None,
            score_interval=score.interval if score else None,
            abilities={name: self._ability(name) for name in self._own},
            left_out={n: answers.left_out[n] for n in self.about if n in answers.left_out},
            weakest=next(iter(self._weak), None),
            reach=Ladder(trials).reach if has_reach else None,
            by_distance=list(self._by_distance(on_ladder)),
            too_long_from=answers.too_long_from,
            episodes=(judged.with_replays() if self.is_subject else judged.scores)
            if judged
            else None,
            samples=self._samples() if self.is_subject and answers.design.samples > 1 else None,
            incomplete=bool(self._lacking),
            findings=[incomplete(self._lacking)] if self._lacking else list(self._findings()),
            warnings=[],
        )

    def _ability(self, name: str) -> AbilityScore:
        answered, credits, about = self._own[name], self.credits[name], self.about[name]
        rule = ShallowRule(
            answered.part.ability.shallow, fmean(self.shallow.abilities[name].credits)
        )
        estimate, floor, change = mean_of([credits]), max(about.chance, rule.score), None
        if about.base in self.credits and (
            gap := credits.resampler.estimate(credits.draws - self.credits[about.base].draws)
        ):
            change = Margin(about.base, gap.value, gap.interval)
        return AbilityScore(
            score=estimate.value,
            interval=estimate.interval,
            n=len(credits.values),
            groups=len(set(credits.groups)),
            no_answer=credits.resampler.count(
                np.array([each.answer is None for each in answered.predictions])
            ),
            shallow=rule,
            is_above_chance=not self._lacking and is_above(credits, floor, len(self.about)),
            is_weak=name in self._weak,
            change=change,
            failed_twins=self._failed(answered) if self.is_subject and about.in_score else None,
        )

    def _failed(self, answered: Answered) -> list[FailedTwins] | None:
        part, voted = answered.part, majority(answered.predictions, answered.part.samples)
        if all(each.answer == item.label for each, item in zip(voted, part.items, strict=True)):
            return None
        given = {ORIGINAL.name: metrics.Answers.of(voted, len(part.family.task.classes))}
        pairs = pairs_in(part.items, part.family.twins)
        resampler = self.credits[part.name].resampler
        scores = Scores(part.family, resampler, _probed(part, 1), given, pairs=pairs)
        return failed_twins(scores, {ORIGINAL.name: voted})

    @cached_property
    def _judged(self) -> Judged | None:
        for name, each in self._own.items():
            if (part := each.part).family.task.is_open:
                probed, endings = _probed(part, part.samples), {ORIGINAL.name: each.predictions}
                resampler, share = self.credits[name].resampler, partial(self._share, part)
                return Judged(part.family, resampler, probed, endings, share)
        return None

    def _share(self, part: Part, values: Resampled) -> Estimate:
        """A figure from 0 to 1, over the episodes that have it, with an ability's interval."""
        own = self._credits(part, values[0].tolist())
        kept = (row for row in zip(own.groups, own.values, strict=True) if not np.isnan(row[1]))
        groups, known = zip(*kept, strict=True)
        return mean_of([Credits(groups, known, own.seed)])

    def _by_distance(self, answered: Sequence[Answered]) -> Iterator[TwinScores]:
        rows = [
            row
            for each in answered
            for row in zip(each.distances, each.part.items, each.credits, strict=False)
        ]
        for distance in sorted({row[0] for row in rows}):
            own = [(str(item.group), credit) for at, item, credit in rows if at == distance]
            groups, values = zip(*own, strict=True)
            accuracy = mean_of([Credits(groups, values, self.answers.design.seed)])
            yield TwinScores(distance, len(own), len(set(groups)), *astuple(accuracy))

    def _samples(self) -> Samples:
        count, voted, agreeing = self.answers.design.samples, [], []
        for each in self._yes_no:
            votes = zip(majority(each.predictions, count), each.part.items, strict=True)
            voted.append(self._credits(each.part, [p.answer == item.label for p, item in votes]))
            if not each.lacking:
                shares = np.divide(*agreement(each.predictions, count))
                agreeing.append(self._credits(each.part, shares.tolist()))
        score = astuple(mean_of(voted)) if self._has_score else (None, None)
        return Samples(count, *score, *astuple(mean_of(agreeing)) if agreeing else (None, None))

    def _findings(self) -> Iterator[Finding]:
        given = [p for each in self._yes_no for p in each.predictions]
        counts = Counter(each.answer for each in given)
        if (silent := counts.pop(None, 0)) > SMALL * len(given):
            cut = sum(each.answer is None and each.fault == CUT_OFF for each in given)
            yield Finding(
                Trait.SILENT,
                f"{silent:,} of {len(given):,} replies to yes/no questions hold no answer, and "
                f"count as wrong.{f' {cut:,} of them were cut off.' * bool(cut)}",
            )
        for answer, times in counts.most_common(1):
            if answer is not None and times >= NEARLY_ALL * len(given):
                word = self._yes_no[0].part.family.task.words[answer]
                evidence = f"It answers {word} to {times:,} of {len(given):,} yes/no questions."
                yield Finding(Trait.ONE_ANSWER, evidence)
        if self._judged and self.is_subject:
            yield from habits(self._judged)


def _probed(part: Part, samples: int) -> dict[str, ProbedItems]:
    rows = [Probed(item, False, part.family.read(item)) for item in part.items] * samples
    return {ORIGINAL.name: ProbedItems(ORIGINAL, rows, rows, part.family.task)}
