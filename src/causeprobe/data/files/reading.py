"""Stream a file's rows as dictionaries. A line with no content is no row, and gets no number."""

import csv
import gzip
import json
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from causeprobe.core.errors import InputError, first_line, quote
from causeprobe.data.files.columns import ReadOptions, is_header, no_text_column
from causeprobe.data.files.eval_log import epoch_of, eval_rows, is_eval_log
from causeprobe.data.files.formats import (
    LINES_ABOVE_HEADER,
    OTHER_SPREADSHEETS,
    BrokenRow,
    FileKind,
    Format,
    Row,
    distinct_names,
    format_of,
    is_gzipped,
    is_workbook,
    known_format,
    plain,
    unguarded,
)
from causeprobe.data.files.labels import class_names
from causeprobe.data.files.memory import InMemory
from causeprobe.data.files.nesting import with_nested
from causeprobe.data.files.shards import Shards
from causeprobe.data.files.workbook import workbook_rows
from causeprobe.data.frames.messages import is_chat

RowSource = Path | Shards | InMemory

_DELIMITERS = ",;\t|"
_MAX_CELL = 2**31 - 1


def _items(options: ReadOptions) -> FileKind:
    return FileKind(
        "an item file",
        lambda cells: is_header(cells, options),
        lambda found, path: no_text_column(found, options, path),
    )


def files_of(source: RowSource) -> tuple[Path, ...]:
    return (source,) if isinstance(source, Path) else getattr(source, "paths", ())


def read_rows(
    source: RowSource, options: ReadOptions, kind: FileKind | None = None
) -> Iterator[Row]:
    """The rows, by default of items, each with the nested columns that ``options`` name."""
    return (row for _, row in stored_and_read(source, options, kind))


def stored_and_read(
    source: RowSource, options: ReadOptions, kind: FileKind | None = None
) -> Iterator[tuple[Row, Row]]:
    """Each row as the file holds it, and as ``read_rows`` gives it.

    A sample that Inspect asked in several epochs is one item.
    """
    are_items, seen = kind is None, set[str]()
    kind, nested = kind or _items(options), options.nested
    if isinstance(source, InMemory):
        yield from ((row, with_nested(row, nested)) for row in source.rows())
    for path in files_of(source):
        stored_as = kind.format or known_format(path)
        is_sheet = is_workbook(path) or (stored_as and stored_as.is_delimited)
        for row in _file_rows(path, options, kind):
            if are_items and epoch_of(row) and "id" in row:
                if str(row["id"]) in seen:
                    continue
                seen.add(str(row["id"]))
            if not isinstance(row, BrokenRow):
                yield row, with_nested(_unguarded(row) if is_sheet else row, nested)
            elif kind.by_order:
                raise InputError(f"{path}: {row.fault}")
            else:
                yield row, row


def _unguarded(row: Row) -> Row:
    return {unguarded(k): unguarded(v) if isinstance(v, str) else v for k, v in row.items()}


def _file_rows(path: Path, options: ReadOptions, kind: FileKind) -> Iterator[Row]:
    if path.suffix.lower() in OTHER_SPREADSHEETS:
        raise InputError(
            f"Cannot read the spreadsheet {path}; save or export it as Excel (.xlsx) or as CSV."
        )
    if not path.is_file():
        problem = "is a folder" if path.is_dir() else "does not exist"
        raise InputError(f"{path} {problem}; give the path of {kind.name}.")
    if is_eval_log(path):
        yield from eval_rows(path)
        return
    if is_workbook(path):
        yield from workbook_rows(path, kind)
        return
    format = kind.format or format_of(path)
    try:
        if format is Format.PARQUET:
            yield from _parquet(path)
        else:
            yield from (_delimited if format.is_delimited else _json)(path, options, kind)
    except UnicodeError as error:
        raise InputError(
            f"{path} is not {options.encoding.removesuffix('-sig')} text; save it as UTF-8, or "
            "name its encoding, as in --encoding cp1252 or --encoding utf-16."
        ) from error
    except (OSError, EOFError, zlib.error, pa.ArrowException, RecursionError) as error:
        raise InputError(
            f"Cannot read {path} as {format} ({first_line(error)}); check that the file is whole "
            "and that its name ends in its real format."
        ) from error


def stored_schema(source: RowSource) -> pa.Schema | None:
    """The column types of a Parquet file; other formats store none."""
    for path in files_of(source):
        if known_format(path) is Format.PARQUET:
            with _open_bytes(path) as file:
                return pq.read_schema(file)
    return None


def delimiter_of(source: RowSource, options: ReadOptions) -> str | None:
    for path in files_of(source):
        if (format := known_format(path)) and format.is_delimited:
            return _find_header(path, options, _items(options))[1]
    return None


def _open_bytes(path: Path) -> Any:
    return gzip.open(path) if is_gzipped(path) else path.open("rb")


def _open_text(path: Path, options: ReadOptions) -> IO[str]:
    opener: Any = gzip.open if is_gzipped(path) else open
    try:
        file: IO[str] = opener(path, "rt", encoding=options.encoding, newline="")
    except LookupError:
        raise InputError(
            f"Unknown encoding {quote(options.encoding)}; use a name such as utf-8 or cp1252."
        ) from None
    return file


def _parquet(path: Path) -> Iterator[Row]:
    with _open_bytes(path) as file:
        table = pq.ParquetFile(file)
        names = {c: dict(enumerate(n)) for c, n in class_names(table.schema_arrow.metadata).items()}
        if table.num_row_groups:  # pyarrow 18 raises on a file without any
            for batch in table.iter_batches(batch_size=4096):
                for row in batch.to_pylist():
                    yield row | {c: names[c].get(row[c], row[c]) for c in names.keys() & row}


def _find_header(path: Path, options: ReadOptions, kind: FileKind) -> tuple[int, str]:
    """The header is the first line that some delimiter cuts into the kind's columns."""
    csv.field_size_limit(_MAX_CELL)
    with _open_text(path, options) as file:
        lines = list(islice(file, LINES_ABOVE_HEADER))
    if lines and "\0" in lines[0]:
        raise UnicodeError
    usual = "\t" if format_of(path) is Format.TSV else ","  # all that a single column has to go by
    for number, line in enumerate(lines):
        for delimiter in sorted(usual + _DELIMITERS, key=line.count, reverse=True):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if kind.is_header(cells):
                return number, delimiter
    if not (filled := [line for line in lines if line.strip()]):
        raise InputError(f"{path} is empty; give a file with a header and rows.")
    raise kind.lacking(filled[:1], path)


def _delimited(path: Path, options: ReadOptions, kind: FileKind) -> Iterator[Row]:
    above, delimiter = _find_header(path, options, kind)
    with _open_text(path, options) as file:
        first = next(islice(file, above, None))
        spaced = f"{delimiter} " in first
        reader = csv.reader(
            chain([first], file), delimiter=delimiter, skipinitialspace=spaced, strict=True
        )
        try:
            header = distinct_names(names := next(reader), path)
            for cells in reader:
                if cells == names or not (cells if kind.by_order else any(map(str.strip, cells))):
                    continue  # files joined end to end repeat their header
                if any(map(str.strip, cells[len(header) :])):
                    yield BrokenRow(
                        delimiter.join(cells),
                        f"Line {above + reader.line_num} has {len(cells)} cells under "
                        f"{len(header)} columns; put quotes round text that holds {delimiter!r}.",
                    )
                else:
                    yield dict(zip(header, chain(cells, repeat("")), strict=False))
        except csv.Error as error:
            raise InputError(
                f"Cannot read line {above + reader.line_num} of {path} ({error}); check that the "
                f"file is whole, and put quotes round text that holds {delimiter!r}."
            ) from error


def _json(path: Path, options: ReadOptions, kind: FileKind) -> Iterator[Row]:
    """One reader for JSON and JSON Lines, since each is often saved under the other's name."""
    with _open_text(path, options) as file:
        first = [line.strip() for line in islice(filter(str.strip, file), 2)]
        file.seek(0)
        if len(first) > 1 and first[0][0] != "[" and any(x[0] + x[-1] == "{}" for x in first):
            for number, line in enumerate(file, 1):
                yield from _line_rows(line.strip(), number, kind) if line.strip() else ()
        elif first:
            try:
                value = _decoded(text := file.read())
            except json.JSONDecodeError as error:
                number = text.count("\n", 0, min(error.pos, len(text.rstrip()))) + 1
                raise InputError(f"{path}: {_not_json(number, error)}") from error
            yield from map(_as_row, _records(value, kind))


def _decoded(text: str) -> object:
    return json.loads(text, parse_constant=lambda _: None)


def _not_json(line: int, error: json.JSONDecodeError) -> str:
    return f"Line {line} is not valid JSON ({error.msg}); mend that line."


def _line_rows(line: str, number: int, kind: FileKind) -> Iterable[Row]:
    try:
        value = _decoded(line)
    except json.JSONDecodeError as error:
        return [BrokenRow(line, _not_json(number, error))]
    rows = [value] if kind.by_order else _records(value, kind)
    return map(_as_row, rows if _fits(rows, kind) else [value])


def _as_row(value: object) -> Row:
    if isinstance(value, dict):
        return value
    text = json.dumps(value, ensure_ascii=False)
    return BrokenRow(
        text,
        f"{quote(text)} stands in place of a row; give a list of objects, or one on each line.",
    )


def _records(value: object, kind: FileKind) -> list[Any]:
    """The rows of the one table that a JSON value is or wraps, or else the value as a row."""
    if isinstance(value, list):
        return value
    if isinstance(value, dict) and kind.is_header(value):
        return _by_column(value) or [value]
    tables = list(_tables(value, kind))
    fitting = [rows for rows in tables if _fits(rows, kind)]
    if len(fitting) == 1 or (tables and not fitting):  # an error then names the rows' columns
        return (fitting or tables)[0]
    return [value]


def _fits(rows: list[Any], kind: FileKind) -> bool:
    first = rows[:LINES_ABOVE_HEADER]
    return 2 * sum(isinstance(row, dict) and kind.is_header(row) for row in first) >= len(first)


def _tables(value: object, kind: FileKind) -> Iterator[list[Any]]:
    """Lists of objects, pandas's ``split`` layout, and objects whose keys are their rows' ids."""
    if isinstance(value, list) and dict in map(type, value[:2]) and not is_chat(value):
        yield value
    elif isinstance(value, dict):
        names, cells = value.get("columns"), value.get("data")
        if isinstance(names, list) and cells and _all_are(list, cells):
            yield [dict(zip(map(str, names), row, strict=False)) for row in cells]
        elif 2 * sum(isinstance(row, dict) for row in value.values()) > len(value):
            yield [_with_id(row, key) for key, row in value.items()]
        for inner in value.values():
            if not (isinstance(inner, dict) and kind.is_header(inner)):
                yield from _tables(inner, kind)


def _all_are(kind: type, values: Any) -> bool:
    return isinstance(values, Iterable) and all(isinstance(value, kind) for value in values)


def _with_id(row: object, key: str) -> object:
    return {"id": key} | row if isinstance(row, dict) and "id" not in map(plain, row) else row


def _by_column(value: dict[str, Any]) -> list[Row]:
    """The rows of an object of equally long columns, as pandas writes it; none of any other."""
    if _all_are(list, value.values()) and not any(map(is_chat, value.values())):
        value = {name: dict(enumerate(cells)) for name, cells in value.items()}
    first, *others = value.values()
    if not _all_are(dict, value.values()) or any(c.keys() != first.keys() for c in others):
        return []
    if not (others or all(str(key).isdecimal() for key in first)):
        return []
    return [{name: column[key] for name, column in value.items()} for key in first]
