"""Scores by claim, size, voice or the data's own columns, from a stored run.

``breakdowns.json`` holds each item's value for each of those, in the order of the predictions.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from causeprobe.core.errors import InputError, unknown
from causeprobe.core.items import Item
from causeprobe.core.probes import ORIGINAL
from causeprobe.core.task import METRIC_NAMES, Task
from causeprobe.evaluation.probed import NO_VOICE, ProbedItems
from causeprobe.evaluation.scoring.scores import slice_scores
from causeprobe.evaluation.statistics.resampling import Resampler
from causeprobe.evaluation.storage.predictions_file import AnsweredRows, labels_and_answers
from causeprobe.evaluation.storage.probe_results import SliceScores
from causeprobe.evaluation.storage.results import Results

BREAKDOWNS_FILE = "breakdowns.json"
_FACTS = {"claim": "by_claim", "size": "by_variables", "voice": "by_voice"}
_TAKEN = {*_FACTS, "model", "probe", "kind", "n", "groups", "lacking_replies"} | {
    metric + end for metric in METRIC_NAMES for end in ("", "_low", "_high")
}

Key = str | int | float | bool | None
SliceRow = tuple[str, str, tuple[Key, ...], SliceScores]
"""A model, a probe, the values that the slice's items share, and its scores."""


@dataclass(frozen=True)
class Breakdowns:
    """The values that items can be split by. ``facts`` are by probe, which may change them."""

    facts: dict[str, dict[str, list[Key]]]
    columns: dict[str, list[Key]]

    @classmethod
    def of(cls, probed: Mapping[str, ProbedItems], class_column: str | None) -> "Breakdowns":
        facts = {
            probe: {fact: list(map(_fact_key, each.keys[part])) for fact, part in _FACTS.items()}
            for probe, each in probed.items()
        }
        original = probed[ORIGINAL.name]
        aspects = {name: list(map(_fact_key, keys)) for name, keys in original.aspects.items()}
        return cls(facts, _columns([row.item for row in original.rows], class_column) | aspects)

    def write(self, path: Path) -> None:
        stored = {"breakdowns": vars(self)}
        path.write_text(json.dumps(stored, separators=(",", ":")), encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> "Breakdowns":
        return cls(**json.loads(path.read_text(encoding="utf-8"))["breakdowns"])

    def slices(self, probe: str, by: Sequence[str], items: int) -> dict[tuple[Key, ...], list[int]]:
        """The positions of the items that have each combination of values, in its order."""
        values, found = self.facts[probe] | self.columns, defaultdict(list)
        for position, *key in zip(range(items), *(values[name] for name in by), strict=True):
            found[tuple(key)].append(position)
        ordered = sorted(found, key=lambda key: [(v is None, isinstance(v, str), v) for v in key])
        return {key: found[key] for key in ordered}


def is_breakdowns(path: Path) -> bool:
    with path.open(encoding="utf-8") as file:
        return file.read(30).startswith('{"breakdowns":{"facts":')


def _fact_key(key: str) -> Key:
    return int(key) if key.isdecimal() else key


def _columns(items: Sequence[Item], class_column: str | None) -> dict[str, list[Key]]:
    """The items' columns. One with the name of a fact or of a score is called ``data.NAME``."""
    rows = [item.row(class_column) for item in items]
    names = dict.fromkeys(n for row in rows for n, cell in row.items() if cell is not None)
    return {
        f"data.{name}" if name in _TAKEN else str(name): [_cell_key(row.get(name)) for row in rows]
        for name in names
        if name != "input"
    }


def _cell_key(cell: object) -> Key:
    if isinstance(cell, np.generic):
        cell = cell.item()
    if isinstance(cell, float) and not np.isfinite(cell):
        return None if np.isnan(cell) else str(cell)
    return cell if isinstance(cell, Key) else str(cell)


def checked_names(results: Results, by: str | Sequence[str]) -> list[str]:
    names = list(dict.fromkeys([by] if isinstance(by, str) else by))
    known = [*_FACTS, *(results.columns or ())]
    for name in names:
        if name not in known:
            raise unknown("column", str(name), known)
    if results.columns is None and len(names) > 1:
        raise InputError(
            f"An earlier causeprobe wrote this run, with scores by {names[0]} and by {names[1]} "
            "apart; ask for one of them, or evaluate again."
        )
    return names


def stored_slices(results: Results, by: Sequence[str]) -> list[SliceRow] | None:
    """The slices that the results hold themselves: those of a single fact."""
    if len(by) > 1 or by[0] not in _FACTS:
        return None
    return [
        (name, probe, (_fact_key(key),), scores)
        for name, model in results.models.items()
        for probe, whole in model.probes.items()
        for key, scores in (getattr(whole, _FACTS[by[0]]) or {NO_VOICE: whole}).items()
    ]


def scored_slices(
    answered: Mapping[str, AnsweredRows],
    slices: Mapping[str, Mapping[tuple[Key, ...], list[int]]],
    task: Task,
    seed: int,
) -> Iterator[SliceRow]:
    """Each slice's scores, on the run's own resamples, so the intervals agree with its results."""
    groups = [str(row.group) for row in next(iter(answered.values()))[ORIGINAL.name]]
    resampler = Resampler(groups, seed)
    for name, probes in answered.items():
        for probe, rows in probes.items():
            labels, answers = labels_and_answers(rows, task)
            for key, positions in slices[probe].items():
                among = np.resize(np.bincount(positions, minlength=len(rows)) > 0, len(labels))
                yield name, probe, key, slice_scores(resampler, task, labels, answers, among)
