"""From the rows of one file to its items."""

import re
from collections.abc import Hashable
from functools import lru_cache
from itertools import islice

from causeprobe.core.errors import InputError
from causeprobe.core.items import TWIN, Item
from causeprobe.core.row_formats import RowFormat, RowReader, WholeFileError
from causeprobe.data.files.cells import TextCells, read_name
from causeprobe.data.files.columns import (
    Columns,
    ReadOptions,
    class_columns,
    find_columns,
    has_text,
    plain,
)
from causeprobe.data.files.formats import BrokenRow, Row
from causeprobe.data.files.labels import is_two, read_class, read_label
from causeprobe.data.files.reading import RowSource, files_of, read_rows
from causeprobe.data.files.unshown import Unshown, wording_beside

# A column with one of these names would contradict the item, or go stale under a probe.
_OWN_NAMES = ("input", "premise", "hypothesis", "label", "id", "group", "")


class ItemReader:
    """Turns rows into items, and notes the columns, label spellings and faults that it meets."""

    def __init__(self, source: RowSource, options: ReadOptions, keep_cells: bool = False) -> None:
        self.source, self.options, self._keeps_cells = source, options, keep_cells
        self.header: dict[str, None] = {}
        self.sound_header: dict[str, None] = {}
        """That of the rows in which no two columns clash."""
        self.beside: dict[int, Unshown] = {}
        self.labels: list[object] = []
        self.faults: dict[int, str] = {}
        self.twos: set[int] = set()
        self._read_labels: dict[str, tuple[int | None, bool]] = {}
        self._layouts: dict[tuple[str, ...], Columns] = {}
        self._classes = {plain(column): names for column, names in class_columns().items()}
        self._texts: dict[str, str] = {}
        self.cells = TextCells(options.item_pattern)
        self._readers: dict[RowFormat, RowReader] = {}

    def items(self, count: int | None = None) -> list[Item]:
        """Those of the first ``count`` rows, or of all."""
        rows = islice(read_rows(self.source, self.options), count)
        return [self._item(number, row) for number, row in enumerate(rows)]

    def _item(self, number: int, row: Row) -> Item:
        if isinstance(row, BrokenRow):
            self.faults[number] = row.fault
            return Item(number, "", "", None)
        keys = tuple(row)  # each row of a JSON file has its own
        try:
            columns = self.columns_of(keys)
        except InputError as error:
            self.faults[number] = str(error)
            return Item(number, "", "", None)
        premise = hypothesis = ""
        label = class_name = legend = None
        try:
            premise, hypothesis, legend = self._text(row, columns)
            label, class_name = self._labels(number, row, columns)
        except WholeFileError:
            raise
        except InputError as error:
            self.faults[number] = str(error)
        if hypothesis and not (self.options.names_text or columns.is_published):
            beside = wording_beside(row, premise + hypothesis, columns, self.options)
            self.beside |= {number: beside} if beside else {}
        id = _name(row.get(columns.id)) if columns.id else None
        group = _name(row.get(columns.group)) if columns.group else None
        if group is None and self.options.group_column:
            self.faults.setdefault(number, "The group is empty; fill it in or remove the row.")
        cells = {c: row[c] for c in _other_columns(keys, columns)} if self._keeps_cells else None
        if column := _twin_column(keys):  # it is read as ids are, and groups depend on it
            cells = {c: v for c, v in (cells or {}).items() if c != column}
            cells[TWIN] = _name(row[column])
        return Item(
            number if id is None else id,
            self._shared(premise),
            self._shared(hypothesis),
            label,
            None if group is None else self._shared(str(group)),
            class_name=class_name,
            cells=cells,
            legend=legend,
        )

    def _text(self, row: Row, columns: Columns) -> tuple[str, str, Hashable]:
        if not (format := columns.format):
            return *self.cells.read(row, columns.text), None
        if format not in self._readers:
            self._readers[format] = format.reader(next(iter(files_of(self.source)), None))
        text, legend = self._readers[format]({name: row.get(c) for name, c in columns.fields})
        return *self.cells.read({columns.text[-1]: text}, columns.text[-1:]), legend

    def _shared(self, text: str) -> str:
        """One copy of each text: about ninety rows of Corr2Cause repeat each long premise."""
        return self._texts.setdefault(text, text)

    def columns_of(self, keys: tuple[str, ...]) -> Columns:
        """What the columns of a row with these ``keys`` hold."""
        if keys not in self._layouts:
            self.header.update(dict.fromkeys(keys))
            self._layouts[keys] = self._layout(keys)
            self.sound_header.update(dict.fromkeys(keys))
        return self._layouts[keys]

    def _layout(self, keys: tuple[str, ...]) -> Columns:
        """A column that one row lacks is a fault of that row, unless the whole file lacks it."""
        if not has_text(keys, self.options):
            keys = tuple(self.sound_header | dict.fromkeys(keys))
        if not has_text(keys, self.options):
            return Columns((), None, None, None, None)
        present = set(map(plain, keys))
        named = (self.options.label_column, self.options.id_column, self.options.group_column)
        absent = [column for column in named if column and plain(column) not in present]
        return find_columns((*keys, *absent), self.options, str(self.source))

    def _labels(self, number: int, row: Row, columns: Columns) -> tuple[int | None, str | None]:
        label = None
        if columns.label:
            key = repr(value := row.get(columns.label))
            if key not in self._read_labels:
                self._read_labels[key] = read_label(value), is_two(value)
                self.labels.append(value)
            label, two = self._read_labels[key]
            if two:
                self.twos.add(number)
        if not columns.class_name:
            return label, None
        labels = self._classes[plain(columns.class_name)]
        name = read_class(row.get(columns.class_name), labels)
        return labels[name] if name and label is None else label, name


def _name(cell: object) -> str | int | None:
    """A data frame saves the 7 of a column with gaps as 7.0."""
    name = read_name(cell)
    return name[:-2] if isinstance(name, str) and re.fullmatch(r"\d+\.0", name) else name


@lru_cache(maxsize=64)
def _other_columns(header: tuple[str, ...], columns: Columns) -> list[str]:
    read = (*columns.text, columns.label, columns.id, columns.class_name)
    return [column for column in header if column not in read and plain(column) not in _OWN_NAMES]


@lru_cache(maxsize=64)
def _twin_column(header: tuple[str, ...]) -> str | None:
    return next((column for column in header if plain(column) == TWIN), None)
