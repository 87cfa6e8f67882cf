"""Files of items: read them, write generated ones, and write changed copies."""

import filecmp
import logging
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import pyarrow as pa

from causeprobe.core.atomic import replacing_file
from causeprobe.core.errors import InputError, quote
from causeprobe.core.items import Item
from causeprobe.core.registry import family_of
from causeprobe.data.files.columns import Columns, ReadOptions, class_columns, find_columns, plain
from causeprobe.data.files.formats import UNREAD, BrokenRow, Row, format_of, guarded
from causeprobe.data.files.item_reader import ItemReader
from causeprobe.data.files.labels import Coding, relabelled
from causeprobe.data.files.nesting import placed
from causeprobe.data.files.reading import (
    RowSource,
    delimiter_of,
    files_of,
    read_rows,
    stored_and_read,
    stored_schema,
)
from causeprobe.data.files.unshown import Unshown, check_beside, remedy, unshown_columns
from causeprobe.data.files.writing import write_rows
from causeprobe.data.frames.checking import Frames, checked

log = logging.getLogger(__name__)

NO_LABEL = "The label is missing; fill it in or remove the row."
_TWO = "The label 2 is neither yes nor no; use 0 and 1, or entailment, neutral and contradiction."
_ROWS_TRIED = 20
_ODD_ROWS, _ODD_SHARE = 3, 0.2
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
    """The items of one table, and how it holds them.

    By row number, ``faults`` says why a text or a label is unusable, and ``beside`` has the words
    in other columns that may be part of the question.
    """

    source: RowSource
    options: ReadOptions
    header: tuple[str, ...]
    columns: Columns
    coding: Coding
    items: list[Item]
    faults: dict[int, str]
    frames: Frames
    beside: Mapping[int, Unshown]

    def labelled(self, *, needs_labels: bool = True) -> list[Item]:
        """The items that can be scored or trained on: all but the ``odd_rows``.

        Many odd rows are a fault of the file or of the options, and the rest would be no fair
        sample of it.
        """
        if self.frames.leak:
            raise InputError(self.frames.leak)
        if needs_labels:
            _require_labels(self.source, self.header, self.columns)
        self.check_beside()
        odd, rows = self.odd_rows(needs_labels=needs_labels), len(self.items)
        if odd and (len(odd) == rows or len(odd) > max(_ODD_ROWS, _ODD_SHARE * rows)):
            row, fault = next(iter(odd.items()))
            raise InputError(
                f"{len(odd):,} of the {rows:,} rows of {self.source} cannot be used, too many to "
                f"leave out. Row {row}: {fault}"
            )
        return [item for row, item in enumerate(self.items) if row not in odd]

    def odd_rows(self, *, needs_labels: bool = True) -> dict[int, str]:
        """Why each row lacks a text, a label or an id of its own."""
        odd = {
            row: f"It and row {earlier} share the id {quote(self.items[row].id)}; make the ids "
            "distinct, or remove the column to number the rows."
            for row, earlier in self.repeated_ids()
        }
        spared = () if needs_labels else (NO_LABEL, _TWO)
        odd |= {row: why for row, why in self.faults.items() if why not in spared}
        return dict(sorted(odd.items()))

    def repeated_ids(self) -> Iterator[tuple[int, int]]:
        """Each row whose id an earlier row has, with that row."""
        seen: dict[str, int] = {}
        for row, item in enumerate(self.items):
            if item.text and (earlier := seen.setdefault(str(item.id), row)) != row:
                yield row, earlier

    def checked_unshown(self) -> list[str]:
        """The columns whose text the items lack.

        Prose is refused unless the user named the text, since only the user knows whether it is
        part of the question or gives it away.
        """
        rows = read_rows(self.source, self.options)
        found = unshown_columns(self.items, rows, self.columns, self.options)
        if not self.options.names_text and (prose := list(filter(found.get, found))):
            raise InputError(
                f"The questions of {self.source} may not be whole in "
                f"{quote(','.join(self.columns.text))}, since there is more text in "
                f"{quote(', '.join(prose))}; {remedy(prose, self.header, self.columns)}."
            )
        return list(found)

    def check_beside(self) -> None:
        """Refuse words in other columns that the labels speak against, and warn of the rest."""
        if names := dict.fromkeys(name for said in self.beside.values() for name, _ in said):
            items = self.frames.taken_out(self.items)
            check_beside(self.beside, items, self.source, remedy(names, self.header, self.columns))

    def keeps_label(self, row: int) -> bool:
        """Whether the row has words round or beside its item that nobody has vouched for."""
        return row in self.beside or self.frames.keeps_label(row)

    def column(self, name: str) -> str:
        """The file's own spelling of a column, or ``name`` if it has no such column."""
        return next((column for column in self.header if plain(column) == plain(name)), name)

    def write_copy(
        self, path: Path, changes: Callable[[int, Row], Row], added: Sequence[str]
    ) -> None:
        """Copy the file with ``changes(number, row)`` applied, and with the columns ``added``.

        From one CSV file to another, the cells that do not change are copied as they are.
        """
        delimiter, label = delimiter_of(self.source, self.options), self.columns.label
        is_verbatim = bool(delimiter and format_of(path).is_delimited)
        header = dict.fromkeys([*self.header, *added])
        if self.options.nested or self.faults:
            stored = (row for row, _ in stored_and_read(self.source, self.options))
            names = dict.fromkeys(column for row in stored for column in row)
            nested = set(self.options.nested) - names.keys()
            header = dict.fromkeys(
                c for c in (*header, *names.keys() & {UNREAD}) if c not in nested
            )

        def changed(number: int, stored: Row, row: Row) -> Row:
            if isinstance(row, BrokenRow):
                return {UNREAD: guarded(row[UNREAD]) if is_verbatim else row[UNREAD]}
            kept = stored.values() if is_verbatim else row.values()
            new = dict(zip(islice(row, len(stored)), kept, strict=False))  # nested ones come last
            for column, value in changes(number, row).items():
                value = relabelled(row.get(column), value) if column == label else value
                if column in row and column not in new:
                    new = placed(new, column.split("."), value)
                else:
                    new[column] = guarded(value) if is_verbatim else value
            if delimiter and not is_verbatim and label and new.get(label) in ("0", "1", "2", ""):
                new[label] = int(str(new[label])) if new[label] else None  # CSV has no types
            return new

        rows = enumerate(stored_and_read(self.source, self.options))
        copied = (changed(number, stored, row) for number, (stored, row) in rows)
        write_rows(path, [*header], copied, schema=stored_schema(self.source), delimiter=delimiter)
        for source in files_of(self.source)[:1]:
            for companion in self.columns.format.companions(source) if self.columns.format else ():
                _copy_beside(path, companion)


def _copy_beside(path: Path, companion: Path) -> None:
    target = path.with_name(companion.name)
    if not target.exists():
        with replacing_file(target) as draft:
            shutil.copyfile(companion, draft)
        log.info("Copied %s beside %s, whose rows refer to it.", companion.name, path)
    elif not filecmp.cmp(companion, target, shallow=False):
        log.warning("%s needs %s, but another file of that name lies beside it.", path, companion)


def check_columns(source: RowSource, options: ReadOptions | None) -> None:
    """Raise now what reading the whole file for its labels would raise about its columns."""
    reader = ItemReader(source, options or ReadOptions())
    for row in islice(read_rows(source, reader.options), _ROWS_TRIED):
        if not isinstance(row, BrokenRow):
            with suppress(InputError):
                reader.columns_of(tuple(row))
    if header := tuple(reader.sound_header or reader.header):
        _require_labels(source, header, find_columns(header, reader.options, str(source)))


def _require_labels(source: RowSource, header: Sequence[str], columns: Columns) -> None:
    if columns.label is None and columns.class_name is None:
        raise InputError(
            f"{source} has no label column (it has {quote(', '.join(header))}); name it with "
            "--label-column, or add exact labels with `causeprobe audit --fix`."
        )


def first_items(source: RowSource, options: ReadOptions, count: int) -> list[Item]:
    return ItemReader(source, options).items(count)


def read_items(
    source: RowSource,
    options: ReadOptions | None = None,
    *,
    may_be_empty: bool = False,
    keep_cells: bool = False,
) -> ItemFile:
    """``may_be_empty`` is for a split that no group of a small sample fell into.

    ``keep_cells`` puts each row's other columns in ``Item.cells``.
    """
    reader = ItemReader(source, options or ReadOptions(), keep_cells=keep_cells)
    items = reader.items()
    header, options, faults = tuple(reader.header), reader.options, reader.faults
    if not items:
        if not may_be_empty:
            raise InputError(f"{source} has no rows; give a file with at least one item.")
        header, options = tuple(_GENERATED), ReadOptions(encoding=options.encoding)
    if not header and faults:
        raise InputError(f"{source}: {faults[0]}")
    columns = find_columns(tuple(reader.sound_header or header), options, str(source))
    if columns.label or columns.class_name:
        for number in (n for n, item in enumerate(items) if item.label is None):
            faults.setdefault(number, NO_LABEL)
    items, frames = checked(items, reader.cells.frames(items), source)
    coding = Coding.of(reader.labels)
    if reader.twos and not _is_entailment_one(items, reader.twos, source):
        faults |= dict.fromkeys(reader.twos, _TWO)
        items = [replace(i, label=None) if n in reader.twos else i for n, i in enumerate(items)]
        coding = Coding({word: cell for word, cell in coding.spellings.items() if word != "2"})
    file = ItemFile(source, options, header, columns, coding, items, faults, frames, reader.beside)
    if columns.is_question and not options.names_text:
        file.checked_unshown()
    return file


def _is_entailment_one(items: Sequence[Item], twos: Set[int], source: RowSource) -> bool:
    """Whether the solver confirms that labels 0, 1 and 2 are neutral, entailment and contradiction.

    Corr2Cause's paraphrase files are so, but in MNLI's coding 0 is entailment and 1 is neutral.
    """
    family, entailed = family_of(items[:_ROWS_TRIED]), {}
    for label in (0, 1, 2):
        rows = (i for n, i in enumerate(items) if label == (2 if n in twos else i.label))
        read = filter(None, map(family.read, islice(rows, _ROWS_TRIED)))
        if solved := [facts.label for facts in read if facts.verdict]:
            entailed[label] = 2 * solved.count(1) > len(solved)
    if 2 in entailed and (entailed.get(0) or not entailed.get(1, True)):
        raise InputError(
            f"The labels of {source} are 0, 1 and 2, and by the solver 1 does not stand for "
            "entailment; replace the numbers with entailment, neutral and contradiction."
        )
    if is_confirmed := not entailed.get(2, True):
        log.warning("%s: reading labels as 0 neutral, 1 entailment, 2 contradiction.", source)
    return is_confirmed


def further_columns(items: Iterable[Item]) -> list[str]:
    """The columns that a family's ``Item.cells`` add to a generated file."""
    return list(dict.fromkeys(column for item in items if item.cells for column in item.cells))


def is_generated(path: Path, further: Collection[str] | None = ()) -> bool:
    """Whether the file has no rows, or just the columns that ``write_items`` gives it.

    While the ``further`` columns are not known, any are allowed.
    """
    for row in islice(read_rows(path, ReadOptions()), 1):
        others = row.keys() - _GENERATED.keys() - class_columns().keys()
        return row.keys() >= _GENERATED.keys() and (further is None or others <= set(further))
    return True


def write_items(
    path: Path, items: Iterable[Item], class_column: str | None = None, further: Sequence[str] = ()
) -> None:
    types = _GENERATED | ({class_column: pa.string()} if class_column else {})
    rows = (item.row(class_column) | {"id": str(item.id)} for item in items)
    write_rows(path, list(dict.fromkeys([*types, *further])), rows, schema=pa.schema(types))
