"""The rows of an Excel workbook, at a cost in proportion to the cells that it stores."""

import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from causeprobe.core.errors import InputError, first_line, quote
from causeprobe.data.files.formats import LINES_ABOVE_HEADER, FileKind, Row, distinct_names

_Line = dict[int, object]
_Sheet = dict[int, _Line]
"""The filled cells, by the numbers of their rows and columns."""


def workbook_rows(path: Path, kind: FileKind) -> Iterator[Row]:
    """The rows below the header of the one sheet that has one."""
    sheets = _sheets(path)
    starts = {}
    for title, lines in sheets.items():
        first = list(lines)[:LINES_ABOVE_HEADER]
        if found := [number for number in first if kind.is_header(_names(lines[number]))]:
            starts[title] = found[0]
    if not starts:
        filled = (line for lines in sheets.values() for line in lines.values())
        raise kind.lacking(_names(next(filled, {})), path)
    if len(starts) > 1:
        raise InputError(
            f"{path} has rows on several sheets, {quote(', '.join(starts))}; save the one that you "
            "want as a file of its own."
        )
    ((title, start),) = starts.items()
    lines, names = sheets[title], sheets[title][start]
    used = sorted({column for number, line in lines.items() if number >= start for column in line})
    named = distinct_names([str(names.get(column, "")) for column in used], path)
    header = dict(zip(used, named, strict=True))
    empty: Row = {header[column]: None for column in names}
    for number in range(max(lines) + 1) if kind.by_order else lines:
        if number > start and (line := lines.get(number, {})) != names:
            yield empty | {header[column]: value for column, value in line.items()}


def _names(line: _Line) -> list[str]:
    return list(map(str, line.values()))


def _sheets(path: Path) -> dict[str, _Sheet]:
    from openpyxl import load_workbook

    try:
        with (
            warnings.catch_warnings(action="ignore"),  # about styles, which are not read
            closing(load_workbook(path, read_only=True)) as workbook,
        ):
            return {sheet.title: _filled(sheet, workbook) for sheet in workbook.worksheets}
    except Exception as error:  # the errors of the zip and XML readers share no narrower base
        raise InputError(
            f"Cannot read {path} as a workbook ({first_line(error)}); save it again, without a "
            "password, as .xlsx or as CSV."
        ) from error


def _filled(sheet: Any, workbook: Any) -> _Sheet:
    """A formula gives the value that was saved with it.

    openpyxl's ``iter_rows`` makes up every empty row and cell before a stored one, so this takes
    the cells from the parser beneath it.
    """
    from openpyxl.utils.escape import unescape
    from openpyxl.worksheet._reader import WorkSheetParser

    lines: _Sheet = {}
    with sheet._get_source() as source:
        dates = workbook.epoch, workbook._date_formats, workbook._timedelta_formats
        for number, cells in WorkSheetParser(source, sheet._shared_strings, True, *dates).parse():
            for cell in cells:
                if (value := cell["value"]) is not None and str(value).strip():
                    value = unescape(value) if isinstance(value, str) else value
                    lines.setdefault(number, {})[cell["column"]] = value
    return lines
