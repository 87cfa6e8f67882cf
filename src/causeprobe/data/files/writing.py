"""Write rows in the format that the file's name asks for, atomically."""

import gzip
import io
import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from csv import writer as csv_writer
from functools import partial
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from causeprobe.core.atomic import replacing_file
from causeprobe.core.errors import InputError, first_line
from causeprobe.data.files.formats import Format, Row, format_of, guarded, is_gzipped
from causeprobe.data.files.labels import class_names

log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 8192


def write_rows(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Row],
    *,
    schema: pa.Schema | None = None,
    delimiter: str | None = None,
) -> None:
    """``schema`` and ``delimiter`` are those of the file that the rows came from, if any.

    Cells that a spreadsheet would run are guarded, unless they came from a CSV or TSV file, whose
    copy must keep them as they were.
    """
    format = format_of(path)
    # A zero timestamp keeps the bytes the same from run to run.
    opened: Any = partial(gzip.GzipFile, compresslevel=6, mtime=0) if is_gzipped(path) else open
    try:
        with replacing_file(path) as draft, opened(draft, "wb") as file:
            if format is Format.PARQUET:
                _parquet(file, header, iter(rows), schema or pa.schema([]))
                return
            # Half of a surrogate pair is no UTF-8, but JSON can hold it as an escape.
            errors = "strict" if format.is_delimited else "backslashreplace"
            with io.TextIOWrapper(file, encoding="utf-8", errors=errors, newline="") as text:
                if format.is_delimited:
                    mark = "\t" if format is Format.TSV else ";" if delimiter == ";" else ","
                    _delimited(text, header, rows, mark, guard=delimiter is None)
                else:
                    _json(text, rows, as_list=format is Format.JSON)
    except (pa.ArrowException, UnicodeError, OverflowError) as error:
        raise InputError(
            f"Cannot write these rows to {path} ({first_line(error)}); mend that value or "
            "choose another format, such as .jsonl."
        ) from error


def _delimited(
    file: IO[str], header: Sequence[str], rows: Iterable[Row], delimiter: str, *, guard: bool
) -> None:
    guards = 0

    def cell(value: object) -> object:
        nonlocal guards
        if isinstance(value, list | dict):
            return json.dumps(value, ensure_ascii=False, default=str)
        if guard and (safe := guarded(value)) is not value:
            guards += 1
            return safe
        return value

    # The writer quotes a carriage return only if its own lines end in one.
    lines = SimpleNamespace(write=lambda line: file.write(line.removesuffix("\r\n") + "\n"))
    writer = csv_writer(lines, delimiter=delimiter)
    writer.writerow(map(guarded, header))
    writer.writerows([cell(row.get(column)) for column in header] for row in rows)
    if guards:
        log.warning(
            "%d cells got a leading apostrophe so that spreadsheets do not run them as formulas; "
            "write .jsonl or .parquet to keep them as they are.",
            guards,
        )


def _json(file: IO[str], rows: Iterable[Row], *, as_list: bool) -> None:
    lines = (json.dumps(row, ensure_ascii=False, default=str) for row in rows)
    if as_list:
        file.write("[")
        file.writelines(f"{',' if number else ''}\n{line}" for number, line in enumerate(lines))
        file.write("\n]\n")
    else:
        file.writelines(f"{line}\n" for line in lines)


def _parquet(file: IO[bytes], header: Sequence[str], rows: Iterator[Row], known: pa.Schema) -> None:
    types = {field.name: field.type for field in known}
    names = class_names(known.metadata)

    def cell(row: Row, column: str) -> object:
        value, classes = row.get(column), names.get(column, [])
        return classes.index(value) if value in classes else value

    def table(batch: list[Row]) -> pa.Table:
        return pa.table({c: pa.array([cell(r, c) for r in batch], types.get(c)) for c in header})

    tables: Iterable[pa.Table] = map(table, iter(lambda: list(islice(rows, _ROWS_AT_ONCE)), []))
    if types.keys() >= set(header):
        schema = table([]).schema.with_metadata(known.metadata or {})
    else:
        # A column's type is known only once all of its values have been seen.
        tables = [pa.concat_tables([table([]), *tables], promote_options="permissive")]
        schema = tables[0].schema
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        for part in tables:
            writer.write_table(part)
