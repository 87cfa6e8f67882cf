"""Files of items: read them, write generated ones, and write changed copies."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pyarrow as pa

from causeprobe.benchmark.files.columns import Columns, ReadOptions, find_columns, is_header, plain
from causeprobe.benchmark.files.formats import FORMULA_STARTS, Row
from causeprobe.benchmark.files.labels import Coding, read_label, read_pair_label
from causeprobe.benchmark.files.reading import delimiter_of, read_rows, stored_schema
from causeprobe.benchmark.files.writing import write_rows
from causeprobe.benchmark.items import Item
from causeprobe.errors import InputError, quote
from causeprobe.tasks import Task
from causeprobe.text import split_text

_PREMISE = re.compile(r"\s*premise\s*:\s*", re.IGNORECASE)
_HYPOTHESIS = re.compile(r"\s*hypothesis\s*:\s*", re.IGNORECASE)
_GENERATED = {
    "input": pa.string(),
    "label": pa.int64(),
    "num_variables": pa.int64(),
    "template": pa.string(),
    "id": pa.string(),
    "verdict": pa.string(),
    "group": pa.string(),
}


@dataclass(frozen=True)
class ItemFile:
    """``faults`` says, by row number, why a row's text or label is unusable."""

    path: Path
    options: ReadOptions
    header: tuple[str, ...]
    columns: Columns
    coding: Coding
    items: list[Item]
    faults: dict[int, str]

    def labelled(self) -> list[Item]:
        """The items, for scoring or training, which need every label and distinct ids."""
        _require_labels(self.path, self.header, self.columns)
        for row, fault in self.faults.items():
            raise InputError(f"Row {row} of {self.path}: {fault}")
        seen: dict[str, int] = {}
        for row, item in enumerate(self.items):
            if (earlier := seen.setdefault(str(item.id), row)) != row:
                raise InputError(
                    f"Rows {earlier} and {row} of {self.path} share the id {quote(item.id)}; "
                    "make the ids distinct, or remove the column to number the rows."
                )
        return self.items

    def column(self, name: str) -> str:
        """The file's own spelling of a column, or ``name`` if it has no such column."""
        return next((column for column in self.header if plain(column) == plain(name)), name)

    def text_cells(self, item: Item) -> Row:
        if len(self.columns.text) == 1:
            return {self.columns.text[0]: item.text}
        parts = _PREMISE.sub("", item.premise, 1), _HYPOTHESIS.sub("", item.hypothesis, 1)
        return {c: part.strip() for c, part in zip(self.columns.text, parts, strict=True)}

    def write_copy(self, path: Path, changes: Callable[[int], Row], added: Sequence[str]) -> None:
        """Copy the file with ``changes(row)`` applied, and the columns ``added`` if it lacks them."""
        rows = enumerate(read_rows(self.path, self.options))
        write_rows(
            path,
            list(dict.fromkeys([*self.header, *added])),
            (row | changes(number) for number, row in rows),
            schema=stored_schema(self.path),
            delimiter=delimiter_of(self.path, self.options),
        )


def check_columns(path: Path, options: ReadOptions | None) -> None:
    """Raise now what reading the whole file for its labels would raise about its first row."""
    options = options or ReadOptions()
    for row in islice(read_rows(path, options), 1):
        _require_labels(path, tuple(row), find_columns(tuple(row), options, str(path)))


def _require_labels(path: Path, header: Sequence[str], columns: Columns) -> None:
    if columns.label is None and columns.pair_label is None:
        raise InputError(
            f"{path} has no label column (it has {quote(', '.join(header))}); name it with "
            "--label-column, or add exact labels with `causeprobe audit --fix`."
        )


def read_items(
    path: Path, options: ReadOptions | None = None, *, may_be_empty: bool = False
) -> ItemFile:
    """``may_be_empty`` is for a split that no group of a small sample fell into."""
    options = options or ReadOptions()
    header: dict[str, None] = {}
    shared: dict[str, str] = {}
    spellings: dict[str, object] = {}
    items: list[Item] = []
    faults: dict[int, str] = {}
    keys: tuple[str, ...] = ()
    columns = None
    for number, row in enumerate(read_rows(path, options)):
        if columns is None or tuple(row) != keys:  # each row of a JSON file has its own keys
            keys = tuple(row)
            header.update(dict.fromkeys(keys))
            usable = keys if is_header(keys, options) else tuple(header)
            columns = find_columns((*usable, *_named(options, usable)), options, str(path))
        premise, hypothesis = (shared.setdefault(part, part) for part in _parts(row, columns))
        label = pair_label = None
        try:
            if columns.label:
                label = read_label(value := row.get(columns.label))
                spellings.setdefault(repr(value), value)
            if columns.pair_label and (pair_label := read_pair_label(row.get(columns.pair_label))):
                label = pair_label.binary if label is None else label
        except InputError as error:
            faults[number] = str(error)
        if not (premise.strip() or hypothesis.strip()):
            faults[number] = "The text is empty; fill it in or remove the row."
        id, group = (_scalar(row, column) for column in (columns.id, columns.group))
        group = None if group is None else shared.setdefault(str(group), str(group))
        items.append(
            Item(
                number if id is None else id,
                premise,
                hypothesis,
                label,
                group,
                pair_label=pair_label,
            )
        )
    if not items:
        if not may_be_empty:
            raise InputError(f"{path} has no rows; give a file with at least one item.")
        header, options = dict.fromkeys(_GENERATED), ReadOptions(encoding=options.encoding)
    columns = find_columns(tuple(header), options, str(path))
    if columns.label or columns.pair_label:
        for number in (n for n, item in enumerate(items) if item.label is None):
            faults.setdefault(number, "The label is missing; fill it in or remove the row.")
    coding = Coding.of(spellings.values())
    return ItemFile(
        path, options, tuple(header), columns, coding, items, dict(sorted(faults.items()))
    )


def _named(options: ReadOptions, keys: Sequence[str]) -> Iterator[str]:
    """Columns that the user named and one row lacks; whether the file has them shows at its end."""
    present = set(map(plain, keys))
    return (c for c in (options.label_column, options.id_column) if c and plain(c) not in present)


def _scalar(row: Row, column: str | None) -> str | int | None:
    value = row.get(column) if column else None
    if value is None or type(value) is int:
        return value
    return _unguarded(str(value)).strip() or None


def _unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and text.startswith(FORMULA_STARTS, 1) else text


def _parts(row: Row, columns: Columns) -> tuple[str, str]:
    cells = ["" if row.get(c) is None else _unguarded(str(row[c])) for c in columns.text]
    cells = [cell.replace("\r\n", "\n") if "\r" in cell else cell for cell in cells]
    if len(cells) == 1:
        return split_text(cells[0].strip())
    premise, hypothesis = (cell.strip() for cell in cells)
    return (
        f"{premise}\n" if _PREMISE.match(premise) else f"Premise: {premise}\n",
        hypothesis if _HYPOTHESIS.match(hypothesis) else f"Hypothesis: {hypothesis}",
    )


def write_items(path: Path, items: Iterable[Item], task: Task) -> None:
    types = _GENERATED | ({"pair_label": pa.string()} if task.is_pair else {})
    write_rows(path, list(types), (item.row() for item in items), schema=pa.schema(types))
