"""The test items under every probe, with the baselines scored, ready to judge models."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from causeprobe.analysis.diagnosis import diagnose
from causeprobe.analysis.metrics import Answers
from causeprobe.analysis.resampling import Resampler
from causeprobe.analysis.scores import Scores
from causeprobe.analysis.trials import Trial
from causeprobe.benchmark.items import Item, fingerprint
from causeprobe.benchmark.probes.apply import Probed, apply_probe
from causeprobe.benchmark.probes.base import Probe
from causeprobe.benchmark.probes.catalogue import ORIGINAL
from causeprobe.benchmark.solving import group_for, why_unreadable
from causeprobe.errors import InputError
from causeprobe.models.base import Prediction
from causeprobe.models.baselines import SOLVER, build_baselines
from causeprobe.models.card import Card
from causeprobe.seeds import digest
from causeprobe.workflows.breaks import broken_pairs
from causeprobe.workflows.data import Data, examples

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Judged:
    """One model's predictions, by text, and its entry in ``results.json``."""

    name: str
    predictions: dict[str, Prediction]
    record: dict[str, Any]


class Bench:
    def __init__(self, data: Data, probes: Sequence[Probe], seed: int, *, relabel: bool) -> None:
        self.data, self.task, self.relabel = data, data.task, relabel
        if relabel and self.task.is_pair:
            raise InputError("The pair task's labels cannot be solved again; leave out --relabel.")
        log.info("Applying %d probes to %s test items", len(probes) - 1, f"{len(data.test):,}")
        originals = apply_probe(ORIGINAL, data.test, seed)
        self.disputed = sum(row.is_stale for row in originals)
        self.unreadable = [row.item for row in originals if row.facts is None]
        self._warn()
        if relabel:
            originals = [replace(row, item=_relabelled(row)) for row in originals]
        items = [row.item for row in originals]
        self.trials = {
            probe.name: Trial(
                probe,
                originals if probe is ORIGINAL else apply_probe(probe, items, seed),
                originals,
                self.task,
            )
            for probe in probes
        }
        # A model is asked each distinct text once, whichever probes wrote it.
        rows = (row for trial in self.trials.values() for row in trial.rows)
        self.texts = list(dict.fromkeys(row.item.text for row in rows))
        self.resampler = Resampler([str(item.group) for item in items], seed)

        train, dev = examples(data.train, self.task), examples(data.dev, self.task)
        self.baselines = {
            name: model.predict(self.texts)
            for name, model in build_baselines(train, dev, self.task, seed).items()
        }
        self._rivals = {
            name: self._scores(dict(zip(self.texts, predictions, strict=True)))
            for name, predictions in self.baselines.items()
            if name != SOLVER
        }

    def _warn(self) -> None:
        if self.unreadable:
            log.warning(
                "%d items cannot be read, so no probe changes them. Item %s: %s",
                *(len(self.unreadable), self.unreadable[0].id, why_unreadable(self.unreadable[0])),
            )
        if self.disputed:
            action = "its own are used" if self.relabel else "--relabel would use its own"
            log.warning("The solver disputes %d of the test labels; %s.", self.disputed, action)

    def _scores(self, by_text: dict[str, Prediction]) -> Scores:
        classes = len(self.task.classes)
        answers = {
            name: Answers.of([by_text[row.item.text] for row in trial.rows], classes)
            for name, trial in self.trials.items()
        }
        return Scores(self.task, self.resampler, self.trials, answers)

    def judge(
        self, name: str, predictions: Sequence[Prediction], card: Card | None = None
    ) -> Judged:
        """Score and diagnose a model from its predictions for ``texts``."""
        _check(name, predictions, len(self.texts), len(self.task.classes))
        by_text = dict(zip(self.texts, predictions, strict=True))
        scores = replace(self._scores(by_text), rivals=self._rivals)
        record: dict[str, Any] = {
            "headline": self.task.headline,
            "robust_f1": scores.robust,
            "findings": [asdict(finding) for finding in diagnose(scores)],
            "probes": {probe: scores.record(probe) for probe in self.trials},
        }
        if name not in self.baselines:
            record["examples"] = broken_pairs(scores)
        if card:
            record["training"] = {"method": card.method, **card.training}
            seen = set(card.groups)
            for probe, trial in self.trials.items():
                groups = [group_for(row.item, row.facts) for row in trial.rows]
                record["probes"][probe]["training_overlap"] = {
                    "items": sum(group in seen for group in groups),
                    "groups": len(seen.intersection(groups)),
                }
        return Judged(name, by_text, record)

    def describe(self) -> dict[str, Any]:
        """The entries of ``results.json`` that do not depend on a model."""
        data = self.data
        return {
            "task": self.task,
            "headline": self.task.headline,
            "data": {
                "source": data.test_source,
                "hash": fingerprint(data.test),
                "text_hash": digest(part for i in data.test for part in (i.text, i.label)),
                "items": len(data.test),
                "groups": self.resampler.groups,
                "positives": sum(row.item.label == 1 for row in self.trials[ORIGINAL.name].rows),
                "labels": "solver" if self.relabel else "file",
                "disputed_labels": self.disputed,
                "unreadable": len(self.unreadable),
                "training_source": data.train_source,
                "kept_out_of_training": data.kept_out,
            },
            "probes": {
                name: {
                    "kind": trial.probe.kind,
                    "summary": trial.probe.summary,
                    "changed": int(trial.changed.sum()),
                    "unchanged": int((~trial.changed).sum()),
                    "labels_changed": int((trial.labels != trial.labels_before).sum()),
                    "stale": None if self.task.is_pair else sum(r.is_stale for r in trial.rows),
                }
                for name, trial in self.trials.items()
            },
        }

    def lines(self, judged: Judged) -> Iterator[dict[str, object]]:
        """A model's lines of ``predictions.jsonl``."""
        classes = self.task.classes
        for probe, trial in self.trials.items():
            for row, label in zip(trial.rows, trial.labels.tolist(), strict=True):
                prediction = judged.predictions[row.item.text]
                chances = prediction.probabilities
                line: dict[str, object] = {
                    "model": judged.name,
                    "probe": probe,
                    "id": row.item.id,
                    "label": classes[label],
                    "prediction": None if prediction.answer is None else classes[prediction.answer],
                    "score": chances[1] if chances and len(classes) == 2 else None,
                    "group": row.item.group,
                    "changed": row.changed,
                }
                if chances and len(classes) > 2:
                    line["probabilities"] = dict(zip(classes, chances, strict=True))
                if prediction.response is not None:
                    line["response"] = prediction.response
                yield line


def _relabelled(row: Probed) -> Item:
    return row.item if row.solved_label is None else replace(row.item, label=row.solved_label)


def _check(name: str, predictions: Sequence[Prediction], count: int, classes: int) -> None:
    if len(predictions) != count:
        raise InputError(
            f"{name} made {len(predictions)} predictions for {count} texts; make one each."
        )
    for prediction in predictions:
        chances = prediction.probabilities if isinstance(prediction, Prediction) else None
        if (
            not isinstance(prediction, Prediction)
            or prediction.answer not in (None, *range(classes))
            or (chances and (len(chances) != classes or not all(0 <= p <= 1 for p in chances)))
        ):
            raise InputError(
                f"{name} returned {prediction!r}; return a Prediction with an answer from 0 to "
                f"{classes - 1} or None, and {classes} probabilities or None."
            )
