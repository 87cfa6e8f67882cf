"""``predictions.jsonl``: a line for each model, probe, sample and item."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from causeprobe.core.episodes import Played, Score
from causeprobe.core.predictions import Prediction
from causeprobe.core.seeds import digest
from causeprobe.core.task import Task
from causeprobe.evaluation.probed import ProbedItems
from causeprobe.evaluation.statistics.metrics import NO_ANSWER, Answers, Integers
from causeprobe.evaluation.storage.results import Results

PREDICTIONS_FILE = "predictions.jsonl"


@dataclass(frozen=True, slots=True)
class Answered:
    """One item under one probe."""

    text_hash: str
    group: str
    label: int
    given: int
    changed: bool
    probabilities: tuple[float, ...] | None = None
    credit: float = 0
    task: str = ""
    """Its own, in a run of several."""
    fault: str | None = None
    figures: Mapping[str, float] | None = None
    others: tuple["Answered", ...] = ()
    """The later samples of its text."""


def all_samples(rows: Sequence[Answered]) -> list[Answered]:
    """The rows once for each sample, in the order that a ``Resampler`` takes."""
    return [*rows, *chain.from_iterable(zip(*(row.others for row in rows), strict=True))]


def labels_and_answers(rows: Sequence[Answered], task: Task) -> tuple[Integers, Answers]:
    rows = all_samples(rows)
    chances = [row.probabilities for row in rows]
    return np.array([row.label for row in rows]), Answers(
        np.array([row.given for row in rows]),
        np.array(chances, float) if all(chances) else None,
        len(task.classes),
        np.array([row.credit for row in rows]) if task.is_open else None,
    )


AnsweredRows = dict[str, list[Answered]]
"""One model's, by probe."""


def write_predictions(
    path: Path,
    task: Task,
    probed: Mapping[str, ProbedItems],
    models: Mapping[str, Mapping[str, Sequence[Prediction]]],
    test_set: int,
) -> None:
    """Write every prediction. A study has up to a million, so recurring parts are encoded once."""

    @cache
    def answer_part(prediction: Prediction) -> str:
        return _members(answer_fields(prediction, task))

    item_parts = {probe: list(map(_members, _items(each))) for probe, each in probed.items()}
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for name, predictions in models.items():
            model_part = _members({"model": name, "test_set": test_set})
            for probe, parts in item_parts.items():
                if (samples := len(predictions[probe]) // len(parts)) > 1:
                    parts = [f'{part}, "sample": {k}' for k in range(samples) for part in parts]
                file.writelines(
                    f"{{{model_part}, {item_part}, {answer_part(prediction)}}}\n"
                    for item_part, prediction in zip(parts, predictions[probe], strict=True)
                )
            answer_part.cache_clear()


def _members(fields: Mapping[str, object]) -> str:
    return json.dumps(fields)[1:-1]


def _items(each: ProbedItems) -> Iterator[dict[str, object]]:
    for row, label in zip(each.rows, each.labels.tolist(), strict=True):
        shown = row.facts and row.facts.answer if each.task.is_open else each.task.classes[label]
        yield {
            "probe": each.probe.name,
            "id": row.item.id,
            "group": row.item.group,
            "text_hash": digest([row.item.text])[:16],
            "changed": row.changed,
            "label": shown,
        } | ({"task": row.item.task} if row.item.task else {})


def answer_fields(prediction: Prediction, task: Task) -> dict[str, object]:
    classes, chances = task.classes, list(map(float, prediction.probabilities or ()))
    played = prediction if isinstance(prediction, Played) else Played(None)
    fields: dict[str, object]
    if played.score:
        fields = {"prediction": played.score.answer, "credit": float(played.score.credit)}
        if played.score.figures or played.score.blames:
            fields["figures"] = played.score.figures
            fields["blames"] = list(map(asdict, played.score.blames))
    else:
        fields = {
            "prediction": None if prediction.answer is None else classes[prediction.answer],
            "score": chances[1] if len(chances) == 2 else None,
        }
    if len(played.turns) > 1:
        fields["turns"] = played.turns
    if len(chances) > 2:
        fields["probabilities"] = dict(zip(classes, chances, strict=True))
    if prediction.response is not None:
        fields["response"] = prediction.response
    if prediction.fault:
        fields["fault"] = prediction.fault
    return fields


def read_predictions(path: Path) -> Iterator[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        yield from map(json.loads, file)


def read_answered(
    path: Path, results: Results, task: Task, models: Iterable[str]
) -> dict[str, AnsweredRows]:
    """The lines of ``models``, checked to be as many as ``results`` says."""
    rows: dict[str, AnsweredRows] = {name: {p: [] for p in results.probes} for name in models}
    index = {None: NO_ANSWER} | {answer: k for k, answer in enumerate(task.classes)}
    # Most lines are the baselines', and their opening shows that without decoding them.
    others = tuple(f"{{{_members({'model': name})}," for name in results.models.keys() - rows)
    with path.open(encoding="utf-8") as file:
        for line in (json.loads(text) for text in file if not text.startswith(others)):
            if line["model"] in rows:
                if task.is_open:
                    label, code = 0, Score(line["prediction"], 0).code
                    given = NO_ANSWER if code is None else code
                else:
                    label, given = index[line["label"]], index[line["prediction"]]
                item = line["text_hash"], line["group"], label
                more = _chances(line, task), line.get("credit", 0), line.get("task", "")
                rest = line.get("fault"), line.get("figures")
                answered = Answered(*item, given, line["changed"], *more, *rest)
                rows[line["model"]][line["probe"]].append(answered)
    for name, probes in rows.items():
        items, samples = results.data.items, results.models[name].samples
        for probe, found in probes.items():
            if len(found) != (lines := items * (samples.count if samples else 1)):
                raise ValueError(f"{len(found)} of {lines} lines for {name} under {probe}")
            if samples:
                later = (tuple(found[at + items :: items]) for at in range(items))
                probes[probe] = [replace(found[at], others=own) for at, own in enumerate(later)]
    return rows


def _chances(line: Mapping[str, Any], task: Task) -> tuple[float, ...] | None:
    if each := line.get("probabilities"):
        return tuple(float(each[str(answer)]) for answer in task.classes)
    return None if (score := line.get("score")) is None else (1 - score, score)
