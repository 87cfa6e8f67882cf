"""``perturb``: write a file's rows again under one probe."""

import logging
from dataclasses import dataclass
from pathlib import Path

from causeprobe.benchmark.files.columns import ReadOptions
from causeprobe.benchmark.files.formats import Row, format_of
from causeprobe.benchmark.files.item_file import ItemFile, read_items
from causeprobe.benchmark.probes.apply import Probed, apply_probe
from causeprobe.benchmark.probes.base import Kind, Probe
from causeprobe.benchmark.probes.catalogue import select_probes
from causeprobe.benchmark.solving import task_of, why_unreadable
from causeprobe.errors import InputError
from causeprobe.graphs.groups import is_group_name
from causeprobe.seeds import DEFAULT_SEED
from causeprobe.tasks import Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Perturbed:
    """``stale`` counts the labels in the new file that the solver disputes."""

    path: Path
    probe: str
    rows: int
    changed: int
    unreadable: int
    relabelled: int
    stale: int


def perturb(
    file: str | Path,
    probe: str,
    out: str | Path | None = None,
    *,
    seed: int = DEFAULT_SEED,
    shift: int | None = None,
    options: ReadOptions | None = None,
) -> Perturbed:
    """Write the same rows, in order and with all their columns, to ``out``.

    The columns ``probe`` and ``changed`` are added, and ``stale`` for a control. ``out`` defaults
    to ``NAME.PROBE.EXT`` in the current folder.
    """
    path = Path(file)
    chosen = _one_probe(probe, Task.ENTAILMENT, shift)
    stem, _, suffixes = path.name.partition(".")
    target = Path(out or f"{stem}.{chosen.name}.{suffixes}")
    source = read_items(path, options)
    format_of(target)
    if target.exists() and target.samefile(path):
        raise InputError(f"--out would overwrite {path}; choose another file.")
    chosen = _one_probe(probe, task_of(source.items), shift)
    probed = apply_probe(chosen, source.items, seed)

    unreadable = [row for row, result in enumerate(probed) if result.facts is None]
    if unreadable:
        first = f"Row {unreadable[0]}: {why_unreadable(source.items[unreadable[0]])}"
        if len(unreadable) == len(probed):
            raise InputError(f"No row of {path} can be read. {first}")
        log.warning(
            "%d rows cannot be read, and pass through unchanged. %s", len(unreadable), first
        )
    added = [source.columns.label or "label"] if chosen.kind is Kind.SENSITIVE else []
    added += map(source.column, ["probe", "changed", *["stale"] * (chosen.kind is Kind.CONTROL)])
    source.write_copy(target, lambda row: _changes(source, chosen, probed[row]), added)
    return Perturbed(
        target,
        chosen.name,
        rows=len(probed),
        changed=sum(result.changed for result in probed),
        unreadable=len(unreadable),
        relabelled=sum(
            old.label not in (None, new.item.label)
            for old, new in zip(source.items, probed, strict=True)
        ),
        stale=sum(result.is_stale for result in probed),
    )


def _one_probe(name: str, task: Task, shift: int | None) -> Probe:
    _, *others = probes = select_probes([name], task, shift)
    if len(others) > 1:
        raise InputError("perturb applies one probe at a time; name one with --probe.")
    return probes[-1]


def _changes(source: ItemFile, probe: Probe, result: Probed) -> Row:
    changes = source.text_cells(result.item) if result.changed else {}
    verdict = result.facts.verdict if result.facts else None
    if probe.kind is Kind.SENSITIVE and verdict:
        changes[source.columns.label or "label"] = source.coding.write(verdict)
        if result.facts and source.columns.group and is_group_name(result.item.group):
            changes[source.columns.group] = result.facts.group or result.item.group
    column = source.column("verdict")
    new_meaning = result.changed and probe.kind is not Kind.INVARIANT
    if new_meaning and column in source.header and column != source.columns.label:
        changes[column] = verdict
    changes |= {source.column("probe"): probe.name, source.column("changed"): result.changed}
    if probe.kind is Kind.CONTROL:
        changes[source.column("stale")] = result.is_stale if verdict else None
    return changes
