"""Pick the pairs of items that best show where a model broke."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import lru_cache
from typing import Any

import numpy as np

from causeprobe.analysis.scores import Scores
from causeprobe.benchmark.items import Item
from causeprobe.benchmark.probes.apply import Probed
from causeprobe.benchmark.probes.base import Kind
from causeprobe.benchmark.solving import read
from causeprobe.models.base import Prediction
from causeprobe.tasks import Task
from causeprobe.workflows.solve import explain

_REPLY_END = 400


def broken_pairs(
    scores: Scores, predictions: Mapping[str, Sequence[Prediction]]
) -> list[dict[str, Any]]:
    """For each claim and each probe but the controls, the shortest item gone from right to wrong.

    Items whose label the solver disputes are passed over, as their "right" answer is not.
    """
    pairs = []
    before = scores.answers["original"].given
    for probe, trial in scores.trials.items():
        if trial.probe.kind is Kind.CONTROL:
            continue
        after = scores.answers[probe].given
        broke = trial.changed & (before == trial.labels_before) & (after != trial.labels)
        by_claim = defaultdict(list)
        for row in np.flatnonzero(broke).tolist():
            if (facts := trial.rows[row].facts) and not trial.rows[row].is_stale:
                by_claim[str(facts.claim)].append((len(trial.originals[row].item.premise), row))
        for claim, rows in sorted(by_claim.items()):
            _, row = min(rows)
            sides = {
                "before": (trial.originals[row], trial.labels_before[row], predictions["original"]),
                "after": (trial.rows[row], trial.labels[row], predictions[probe]),
            }
            pairs.append(
                {"probe": probe, "claim": claim, "id": trial.rows[row].item.id, "count": len(rows)}
                | {
                    side: _side(scores.task, probed, label, answers[row])
                    for side, (probed, label, answers) in sides.items()
                }
            )
    return pairs


def _side(task: Task, row: Probed, label: int, prediction: Prediction) -> dict[str, Any]:
    side: dict[str, Any] = {
        "premise": row.item.premise.strip(),
        "hypothesis": row.item.hypothesis,
        "label": task.classes[label],
        "answer": None if prediction.answer is None else task.classes[prediction.answer],
    }
    if prediction.response is not None:
        side["response"] = _abridged(prediction.response)
    if prediction.fault:
        side["fault"] = prediction.fault
    return side if row.solved_label is None else side | _explained(row.item)


@lru_cache(maxsize=1024)
def _explained(item: Item) -> dict[str, Any]:
    """Cached, because the models of one study break on many of the same items."""
    if not (problem := read(item)) or not problem.passage.lines:
        return {}
    solution = explain(problem)
    return {"reason": solution.reason, "graph": asdict(solution.pictures()[0])}


def _abridged(reply: str) -> str:
    if (left_out := len(reply) - 2 * _REPLY_END) < _REPLY_END:
        return reply
    note = f"[… {left_out:,} more characters in predictions.jsonl …]"
    return f"{reply[:_REPLY_END]}\n{note}\n{reply[-_REPLY_END:]}"
