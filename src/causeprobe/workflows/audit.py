"""``audit``: solve every row of a file, and say what is wrong with it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from causeprobe.analysis.shortcuts import Shortcut, score_shortcuts
from causeprobe.atomic import make_folder
from causeprobe.benchmark.files.columns import ReadOptions
from causeprobe.benchmark.files.formats import Row, format_of
from causeprobe.benchmark.files.item_file import ItemFile, read_items
from causeprobe.benchmark.items import Item, by_premise
from causeprobe.benchmark.solving import (
    Facts,
    facts_of,
    fits_of,
    group_for,
    hypothesis_of,
    literal_verdict,
    task_of,
)
from causeprobe.benchmark.sources import locate
from causeprobe.errors import InputError
from causeprobe.language.parser import parse_parts
from causeprobe.logic.claims import Verdict
from causeprobe.progress import progress
from causeprobe.workflows.solve import explain


@dataclass(frozen=True)
class Audit:
    """Rows count from 0. ``wrong``, ``inconsistent`` and ``unreadable`` share no row.

    ``ambiguous`` rows would get the other label under a literal reading of their hypothesis.
    ``duplicates`` repeat the text of an earlier row. ``later_cause`` counts the rows whose claimed
    cause sorts after its effect, and how many of them are labelled 1.
    """

    file: str
    rows: int
    has_labels: bool
    wrong: list[int]
    inconsistent: list[int]
    unreadable: list[int]
    ambiguous: list[int]
    duplicates: list[int]
    groups: int
    shortcuts: dict[str, Shortcut]
    later_cause: dict[str, int]
    reasons: dict[int, str]
    fixed: str | None = None
    group_names: frozenset[str] = field(default=frozenset(), repr=False)

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if key != "group_names"}


@dataclass(frozen=True)
class FolderAudit:
    """``shared_groups`` lists, under keys such as ``train-test``, the groups that both have."""

    splits: dict[str, Audit]
    shared_groups: dict[str, list[str]]
    rows: int
    groups: int

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"splits": {name: a.to_json() for name, a in self.splits.items()}}


def audit(
    source: str | Path, *, fix: str | Path | None = None, options: ReadOptions | None = None
) -> Audit | FolderAudit:
    """Audit a file, or each split of a folder or hub data set.

    ``fix`` names a corrected copy (a folder, for splits). Wrong and missing labels are replaced;
    inconsistent and unreadable rows, and all other columns, stay as they are.
    """
    found = locate(source)
    target = None if fix is None else Path(fix)
    if isinstance(found, Path):
        return _audit_file(found, target, options)
    if target:
        make_folder(target)
    splits = {
        split.value: _audit_file(path, target and target / path.name, options, may_be_empty=True)
        for split, path in found.items()
    }
    shared = {
        f"{one}-{other}": sorted(splits[one].group_names & splits[other].group_names)
        for one, other in combinations(splits, 2)
    }
    groups = frozenset[str]().union(*(a.group_names for a in splits.values()))
    return FolderAudit(splits, shared, sum(a.rows for a in splits.values()), len(groups))


@dataclass(frozen=True, slots=True)
class _Check:
    """The outcome for one distinct row. ``facts`` is None when it cannot be solved."""

    facts: Facts | None
    reason: str | None = None
    ambiguous: bool = False

    @property
    def verdict(self) -> Verdict | None:
        return self.facts.verdict if self.facts else None


def _audit_file(
    path: Path, fix: Path | None, options: ReadOptions | None, *, may_be_empty: bool = False
) -> Audit:
    if fix:
        format_of(fix)
        if fix.exists() and fix.samefile(path):
            raise InputError(f"--fix would overwrite {path}; choose another path for the copy.")
        make_folder(fix.parent)
    file = read_items(path, options, may_be_empty=may_be_empty)
    if file.items and task_of(file.items).is_pair:
        raise InputError(
            f"{path} holds the pair task, whose labels do not follow from its premises; audit "
            "works on entailment items."
        )
    checks = [check for _, check in sorted(_checks(file.items), key=lambda entry: entry[0])]
    reasons = {row: check.reason for row, check in enumerate(checks) if check.reason} | file.faults
    unreadable = {row for row, check in enumerate(checks) if not check.verdict} | file.faults.keys()
    inconsistent = {
        r for r, c in enumerate(checks) if c.verdict is Verdict.INCONSISTENT
    } - unreadable
    wrong = reasons.keys() - unreadable - inconsistent

    solved = [
        (replace(item, group=group_for(item, check.facts)), check.facts.alphabetical is False)
        for item, check in zip(file.items, checks, strict=True)
        if check.facts
    ]
    labelled = [(item, later) for item, later in solved if item.label is not None]
    groups = frozenset(str(item.group) for item, _ in solved)
    if fix:
        _write_fixed(file, checks, fix)
    return Audit(
        str(path),
        len(checks),
        file.columns.label is not None,
        sorted(wrong),
        sorted(inconsistent),
        sorted(unreadable),
        [row for row, check in enumerate(checks) if check.ambiguous],
        _duplicates(file.items),
        len(groups),
        score_shortcuts([item for item, _ in labelled], [later for _, later in labelled]),
        {
            "rows": sum(later for _, later in labelled),
            "labelled_1": sum(later and item.label == 1 for item, later in labelled),
        },
        dict(sorted(reasons.items())),
        fix and str(fix),
        groups,
    )


def _checks(items: list[Item]) -> Iterator[tuple[int, _Check]]:
    for rows in progress(by_premise(items), "Solving"):
        known: dict[tuple[str, int | None], _Check] = {}
        for row in rows:
            key = (items[row].hypothesis, items[row].label)
            yield row, known.get(key) or known.setdefault(key, _check(items[row]))


def _check(item: Item) -> _Check:
    try:
        problem = parse_parts(item.premise, item.hypothesis)
        hypothesis, fits = hypothesis_of(problem), fits_of(problem.passage)
    except InputError as error:
        return _Check(None, str(error))
    facts = facts_of(problem)
    verdict = facts.verdict or fits.verdict(hypothesis)
    reason = None
    if verdict is Verdict.INCONSISTENT:
        reason = explain(problem).reason
    elif item.label not in (None, verdict.label):
        reason = f"Labelled {item.label}, but the verdict is {verdict}. {explain(problem).reason}"
    literal = literal_verdict(problem)
    return _Check(facts, reason, literal is not None and literal.label != verdict.label)


def _duplicates(items: list[Item]) -> list[int]:
    first: dict[tuple[str, str], int] = {}
    rows = enumerate(items)
    return [r for r, item in rows if first.setdefault((item.premise, item.hypothesis), r) != r]


def _write_fixed(file: ItemFile, checks: list[_Check], target: Path) -> None:
    column = file.columns.label or "label"

    def corrected(row: int) -> Row:
        verdict, label = checks[row].verdict, file.items[row].label
        if verdict is None or verdict is Verdict.INCONSISTENT or verdict.label == label:
            return {}
        return {column: file.coding.write(verdict)}

    file.write_copy(target, corrected, [column])
