"""Probe the test items, and score and diagnose a model's answers to them."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from causeprobe.backends.base import ItemText, Queries
from causeprobe.backends.replies import LACKING
from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import InputError, quote
from causeprobe.core.family import why_unreadable
from causeprobe.core.items import Item, fingerprint, group_for
from causeprobe.core.offers import Prompting
from causeprobe.core.predictions import Prediction
from causeprobe.core.probes import ORIGINAL, Probe, Probed, ProbeKind
from causeprobe.core.prompts import Prompt
from causeprobe.core.seeds import digest
from causeprobe.core.splits import Split, split_of
from causeprobe.data.dataset import GENERATED, Dataset
from causeprobe.data.tables import PLAIN
from causeprobe.evaluation.diagnosis.failures import failed_pairs, failed_twins
from causeprobe.evaluation.diagnosis.habits import habits
from causeprobe.evaluation.diagnosis.verdict import Diagnosis, diagnose
from causeprobe.evaluation.findings import incomplete
from causeprobe.evaluation.probed import ProbedItems
from causeprobe.evaluation.running.probed_set import ByProbe, ProbedSet
from causeprobe.evaluation.running.prompting import MixedPrompt, prompt_for
from causeprobe.evaluation.scoring.episodes import Judged
from causeprobe.evaluation.scoring.reach import reach_of
from causeprobe.evaluation.scoring.samples import agreement, majority
from causeprobe.evaluation.scoring.scores import Scores
from causeprobe.evaluation.statistics.resampling import Resampled
from causeprobe.evaluation.storage.probe_results import Overlap
from causeprobe.evaluation.storage.results import (
    DataSummary,
    ModelResult,
    ProbeSummary,
    Samples,
    TaskScore,
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ScoredModel:
    """One model's predictions for each probe's rows, and its entry in ``results.json``."""

    name: str
    predictions: ByProbe
    result: ModelResult
    lowest_of: Resampled
    score_draws: Resampled

    def amended(self, **changes: Any) -> "ScoredModel":
        """With these fields of ``result`` replaced."""
        return replace(self, result=replace(self.result, **changes))


class Evaluator(ProbedSet):
    """Applies ``probes`` to the test items of ``data``, and then judges any number of models."""

    def __init__(self, data: Dataset, probes: Sequence[Probe], seed: int, *, relabel: bool) -> None:
        self.relabel = relabel
        self.family, self.task = data.family, data.family.task
        if relabel and not self.family.has_exact_labels:
            raise InputError(
                f"The {self.task} task's labels cannot be solved again; leave out --relabel."
            )
        log.info("Probing %s test items", f"{len(data.test):,}")
        originals = ORIGINAL.apply(data.test, self.family.read)
        given = ProbedItems(ORIGINAL, originals, originals, self.task)
        self.disputed = int(given.stale.sum())
        self.undetermined = int(given.undetermined.sum()) if self.family.has_exact_labels else 0
        is_read = self.family.name != PLAIN
        self.unreadable = [row.item for row in originals if row.facts is None and is_read]
        self._warn()
        if relabel:
            originals = [replace(row, item=_relabelled(row)) for row in originals]
        items = [row.item for row in originals]
        probed = {
            probe.name: ProbedItems(
                probe,
                originals if probe is ORIGINAL else probe.apply(items, self.family.read, seed),
                originals,
                self.task,
            )
            for probe in probes
        }
        super().__init__(data, probed, seed)

    def prompt(self, source: str | Path | None) -> Prompt:
        avoid = {group_for(row.item, row.facts) for row in self.probed[ORIGINAL.name].rows}
        if not self.parts:
            return prompt_for(self.family, source, avoid)
        own = {part: prompt_for(part.family, source, avoid) for part in self.parts}
        return MixedPrompt.of(self.task, {text: own[part] for part in own for text in part.texts})

    def queries(self, folder: Path, prompt: str | Path | None = None) -> Queries:
        by_probe = {
            probe: [
                ItemText(str(r.item.id), t, r.item.cells)
                for r, t in zip(each.rows, self._texts[probe], strict=True)
            ]
            for probe, each in self.probed.items()
        }
        chosen = cache(lambda: self.prompt(prompt))
        left_out = self.data.left_out
        return Queries(
            self.task,
            list(map(Conversation.of, self.texts)),
            by_probe,
            chosen,
            folder,
            self.data.is_sample,
            left_out,
            Prompting(self.family).usual_turns or self.family.max_turns,
            self.seed,
        )

    def _warn(self) -> None:
        if self.unreadable:
            first = self.unreadable[0]
            log.warning(
                "%d items cannot be read, so the task's probes leave them alone. Item %s: %s",
                *(len(self.unreadable), quote(first.id), why_unreadable(self.family, first)),
            )
        if self.disputed:
            action = "its own are used" if self.relabel else "--relabel would use its own"
            log.warning("The solver disputes %d of the test labels; %s.", self.disputed, action)
        if self.undetermined:
            log.warning("The text does not settle %d of the test labels.", self.undetermined)

    def prepare(self) -> None:
        """Do now what the first model would wait for, so that forks of this process share it."""
        _ = self.baseline_scores, self._groups

    @cached_property
    def _groups(self) -> dict[str, list[str]]:
        """The groups that the rows belong to once probed, which ``edit`` changes."""
        return {
            name: [group_for(row.item, row.facts) for row in each.rows]
            for name, each in self.probed.items()
        }

    def score_baseline(self, name: str) -> ScoredModel:
        parts = [part.baseline_scores[name] for part in self.parts if name in part.baselines]
        return _scored(name, self.baselines[name], self.baseline_scores[name], parts)

    def score(
        self,
        name: str,
        predictions: Sequence[Prediction] | ByProbe,
        trained_on: Collection[str] = (),
    ) -> ScoredModel:
        """Score and diagnose predictions for ``texts`` or, by probe, for each row of each sample.

        ``trained_on`` are groups that the model is known to have met.
        """
        if isinstance(predictions, Mapping):
            rows, count = predictions, len(predictions[ORIGINAL.name]) // len(self.data.test) or 1
            for probe, each in self.probed.items():
                _check(name, rows[probe], count * len(each.rows), len(self.task.classes))
        else:
            _check(name, predictions, len(self.texts), len(self.task.classes))
            rows, count = self.by_probe(predictions), 1
        sampled = self.repeated(count)
        scores, parts = sampled.scores(sampled.answers(rows)), sampled.by_task(rows)
        scored = _scored(name, rows, scores, [part for part, _ in parts], is_subject=True)
        if count > 1:  # the failures that are shown are the majority's
            scored = scored.amended(samples=self.samples_of(rows, count))
            rows = {probe: majority(each, count) for probe, each in rows.items()}
            scores, parts = self.scores(self.answers(rows)), self.by_task(rows)
        parts = parts or [(scores, rows)]
        probes = dict(scored.result.probes)
        if seen := self.data.trained_on.union(trained_on):
            for probe in probes:
                probes[probe] = replace(probes[probe], training_overlap=self._overlap(probe, seen))
        return scored.amended(
            probes=probes,
            examples=[pair for part in parts for pair in failed_pairs(*part)],
            failed_twins=[pair for part in parts for pair in failed_twins(*part)] or None,
        )

    def samples_of(self, rows: ByProbe, count: int) -> Samples:
        """What ``count`` samples say together, under the probes of the score."""
        voted = self.scores(self.answers({p: majority(rows[p], count) for p in rows}))
        pairs = np.sum([agreement(rows[probe], count) for probe in voted.ran], axis=0)
        score, agreeing = voted.score, self.resampler.estimate(self.resampler.rate(*pairs))
        figures = astuple(score) if score else (None, None)
        figures += astuple(agreeing) if agreeing else (None, None)
        return Samples(count, *figures)

    def _overlap(self, probe: str, seen: Collection[str]) -> Overlap:
        """A model may have met an item's group as the user named it, as a twin, or by its text."""
        met = []
        rows = zip(self.data.test, self._groups[probe], self.probed[probe].rows, strict=True)
        for item, group, row in rows:
            named = item.group if self.data.has_named_groups else None
            met += [g for g in (named, group, row.facts and row.facts.group) if g in seen][:1]
        return Overlap(len(met), len(set(met)))

    def _in_training_groups(self, probe: str) -> int | None:
        """How many generated test items have a training group's structure under ``probe``."""
        if self.data.test_source != GENERATED:
            return None
        rows = zip(self._groups[probe], self.probed[ORIGINAL.name].rows, strict=True)
        return sum(split_of(group) is Split.TRAIN for group, row in rows if row.facts)

    def warnings(self) -> Iterator[str]:
        """What bears on the scores of every model, the gravest first."""
        yield from self._why_no_verdict()
        yield from self.data.notes
        if self.data.train:  # without training items there are no baselines
            yield from self._unread_warnings()
        yield from self._probe_warnings()
        if shared := self._in_training_groups(ORIGINAL.name):
            yield (
                f"Small systems have few groups, so {shared:,} of the items come from training "
                "groups. A model that was tuned on generated items may have met their structures."
            )

    def _unread_warnings(self) -> Iterator[str]:
        by_count = defaultdict(list)
        for name, scores in self.baseline_scores.items():
            by_count[int(scores.among(ORIGINAL.name).sum())].append(name)
        for count, names in by_count.items():
            if count < len(self.data.test):
                yield (
                    f"Only {count:,} of the {len(self.data.test):,} items can be answered by "
                    f"{', '.join(names)}. Scores of these baselines, and every comparison with "
                    "them, are on those items."
                )

    def _probe_warnings(self) -> Iterator[str]:
        own = {probe.name for probe in (ORIGINAL, *self.family.probes)}
        for name, each in self.probed.items():
            if warning := each.probe.warning(list(self.probed)):
                yield warning
            if spoiled := each.spoiled.sum():
                yield (
                    f"{name} should keep the meaning, but changes the solver's answer to "
                    f"{spoiled:,} items. Its scores keep their old labels, and no finding rests "
                    "on them."
                )
            if name not in own and (unchanged := (~each.changed).sum()):
                yield (
                    f"{name} leaves {unchanged:,} of {len(each.rows):,} items as they were, and "
                    "its scores include those."
                )

    def _why_no_verdict(self) -> Iterator[str]:
        labels = self.probed[ORIGINAL.name].labels
        if len(set(labels.tolist())) == 1 and not self.task.is_open:
            cause = "give items of both labels"
            if self.data.test_source == GENERATED and len(labels) > 1:
                cause = "no held-out group with so few variables has another; raise --variables"
            yield (
                f"Every test label is {self.task.classes[labels[0]]}, so no model can be told from "
                f"a constant answer; {cause}."
            )
            return
        for probe in filter(self.probed.__contains__, self.family.robust_probes):
            each = self.probed[probe]
            if probe != ORIGINAL.name and not each.changed.any():
                yield f"{probe} could change no item, so there is no robust score."
            elif self.task.headline == "f1" and self.task.is_binary and not each.labels.any():
                yield f"No label is 1 under {probe}, so there is no robust score; use more items."

    def data_summary(self) -> DataSummary:
        data = self.data
        return DataSummary(
            source=data.test_source,
            hash=fingerprint(data.test),
            text_hash=digest(part for i in data.test for part in (i.text, i.label)),
            items=len(data.test),
            groups=self.resampler.groups,
            positives=sum(row.item.label == 1 for row in self.probed[ORIGINAL.name].rows),
            labels="solver" if self.relabel else "file",
            disputed_labels=self.disputed,
            unreadable=len(self.unreadable),
            training_source=data.train_source,
            kept_out_of_training=data.kept_out,
            undetermined=self.undetermined,
        )

    def probe_summary(self, name: str) -> ProbeSummary:
        each = self.probed[name]
        return ProbeSummary(
            kind=ProbeKind(each.probe.kind),
            summary=each.probe.summary,
            changed=int(each.changed.sum()),
            unchanged=int((~each.changed).sum()),
            labels_changed=int((each.labels != each.labels_before).sum()),
            stale=int(each.stale.sum()) if self.family.is_solvable else None,
            in_training_groups=self._in_training_groups(name),
        )


def _scored(
    name: str, rows: ByProbe, scores: Scores, parts: Sequence[Scores], *, is_subject: bool = False
) -> ScoredModel:
    """``parts`` are the scores on each family's rows, if the run has several."""
    score, robust, margin = scores.score, scores.robust, scores.margin
    lacking = sum(p.fault in LACKING for predictions in rows.values() for p in predictions)
    diagnosis = Diagnosis([incomplete(lacking)]) if lacking else diagnose(*parts or [scores])
    judged = Judged(
        scores.family, scores.resampler, {p: scores.probed[p] for p in scores.ran}, rows
    )
    if judged and not lacking:
        diagnosis = replace(diagnosis, findings=habits(judged, diagnosis.findings))
    by_twins = {kind: each for part in parts or [scores] for kind, each in part.by_twins.items()}
    result = ModelResult(
        headline=scores.task.headline,
        score=score.value if score else None,
        score_interval=score.interval if score else None,
        score_margin=scores.score_margin.stored if scores.score_margin else None,
        score_probes=scores.score_probes or None,
        episodes=(judged.with_replays() if is_subject else judged.scores) if judged else None,
        reach=reach_of(by_twins.values()),
        by_twins=by_twins or None,
        by_task={part.task.name: _task_score(part) for part in parts} or None,
        robust_f1=robust.value if robust else None,
        robust_interval=robust.interval if robust else None,
        margins={"baseline": margin.stored if margin else None},
        incomplete=bool(lacking),
        probes={probe: scores.under(probe) for probe in scores.probed},
        **vars(diagnosis),
    )
    return ScoredModel(name, rows, result, scores.lowest_of, scores.score_draws)


def _task_score(scores: Scores) -> TaskScore:
    score, margin = scores.score, scores.score_margin
    return TaskScore(
        n=scores.resampler.count(scores.among(ORIGINAL.name)),
        score=score.value if score else None,
        interval=score.interval if score else None,
        margin=margin.stored if margin else None,
    )


def _relabelled(row: Probed) -> Item:
    return row.item if row.solved_label is None else replace(row.item, label=row.solved_label)


def _check(name: str, predictions: Sequence[Prediction], count: int, classes: int) -> None:
    if len(predictions) != count:
        raise InputError(
            f"{name} made {len(predictions)} predictions for {count} texts; make one each."
        )
    answers = (None, *range(classes))
    for prediction in predictions if classes else ():
        chances = prediction.probabilities if isinstance(prediction, Prediction) else None
        if (
            not isinstance(prediction, Prediction)
            or prediction.answer not in answers
            or (chances and (len(chances) != classes or not all(0 <= p <= 1 for p in chances)))
        ):
            raise InputError(
                f"{name} returned {prediction!r}; return a Prediction with an answer from 0 to "
                f"{classes - 1} or None, and {classes} probabilities or None."
            )
