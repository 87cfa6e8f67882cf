"""Pick the pairs of items that best show where a model broke."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from causeprobe.analysis.metrics import NO_ANSWER
from causeprobe.analysis.scores import Scores
from causeprobe.benchmark.probes.apply import Probed
from causeprobe.benchmark.probes.base import Kind
from causeprobe.benchmark.solving import read
from causeprobe.workflows.solve import explain


def broken_pairs(scores: Scores) -> list[dict[str, Any]]:
    """For each invariant and sensitive probe, the shortest item that went from right to wrong.

    Items whose label the solver disputes are passed over, as their "right" answer is not.
    """
    pairs = []
    before = scores.answers["original"].given
    for probe, trial in scores.trials.items():
        after = scores.answers[probe].given
        broke = trial.changed & (before == trial.labels_before) & (after != trial.labels)
        rows = [row for row in np.flatnonzero(broke).tolist() if not trial.rows[row].is_stale]
        if trial.probe.kind is Kind.CONTROL or not rows:
            continue
        row = rows[int(np.argmin([len(trial.rows[row].item.text) for row in rows]))]
        pairs.append(
            {
                "probe": probe,
                "id": trial.rows[row].item.id,
                "count": len(rows),
                "before": _side(
                    scores, trial.originals[row], trial.labels_before[row], before[row]
                ),
                "after": _side(scores, trial.rows[row], trial.labels[row], after[row]),
            }
        )
    return pairs


def _side(scores: Scores, row: Probed, label: int, answer: int) -> dict[str, Any]:
    classes = scores.task.classes
    side: dict[str, Any] = {
        "premise": row.item.premise.strip(),
        "hypothesis": row.item.hypothesis,
        "label": classes[label],
        "answer": None if answer == NO_ANSWER else classes[answer],
    }
    if row.solved_label is not None and (problem := read(row.item)) and problem.passage.lines:
        solution = explain(problem)
        queried = [solution.variables[v] for v in problem.question.sentence.variables]
        side["reason"] = solution.reason
        side["graph"] = asdict(replace(solution.pictures()[0], marked=queried))
    return side
