"""File formats, told from a file's name, and the guard that spreadsheet formats need."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from itertools import count
from pathlib import Path

from causeprobe.core.errors import InputError, quote

Row = dict[str, object]

LINES_ABOVE_HEADER = 20
WORKBOOKS = (".xlsx", ".xlsm")
"""Read, but never written."""
OTHER_SPREADSHEETS = (".xls", ".xlsb", ".ods", ".numbers")

UNREAD = "unread_line"
"""The column in which a copy keeps a line that is no row."""

# Apostrophes in front count too, so that taking one off always gives the cell back.
_FORMULA = re.compile(r"'*+(?:[\t\r\n]|\s*+[=+\-@＝＋－＠])")
_NUMBER = re.compile(r"-(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?")


class BrokenRow(dict[str, object]):
    """A line that cannot be cut into the file's columns. It keeps its place among the rows."""

    def __init__(self, line: str, fault: str) -> None:
        super().__init__({UNREAD: line})
        self.fault = fault


class Format(StrEnum):
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    JSONL = "jsonl"
    PARQUET = "parquet"

    @property
    def is_delimited(self) -> bool:
        return self in (Format.CSV, Format.TSV)


@dataclass(frozen=True)
class FileKind:
    """What tells one kind of file: ``is_header`` knows its columns, and ``lacking`` names them.

    Where rows may be matched ``by_order``, a row of empty cells keeps its place, a line of
    JSON Lines is always one row, and a broken line is an error. Without a ``format``, the
    file's name gives one.
    """

    name: str
    is_header: Callable[[Iterable[str]], bool]
    lacking: Callable[[Iterable[str], Path], InputError]
    by_order: bool = False
    format: Format | None = None


_SUFFIXES = {f".{format}": format for format in Format} | {
    ".ndjson": Format.JSONL,
    ".pq": Format.PARQUET,
    ".tab": Format.TSV,
    ".txt": Format.TSV,
}


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def name_parts(path: Path) -> tuple[str, str]:
    """The stem and the ending that gives the format.

    >>> name_parts(Path("v1.2.csv.gz"))
    ('v1.2', '.csv.gz')
    """
    stem = (path.with_suffix("") if is_gzipped(path) else path).stem
    return stem, path.name.removeprefix(stem)


def known_format(path: Path) -> Format | None:
    return _SUFFIXES.get((path.with_suffix("") if is_gzipped(path) else path).suffix.lower())


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS


def format_of(path: Path) -> Format:
    if format := known_format(path):
        return format
    if is_workbook(path):
        raise InputError(f"Cannot write the format of {path}; write a .csv, which Excel opens.")
    raise InputError(
        f"Cannot tell the format of {path}; use a file that ends in "
        f"{', '.join(f'.{format}' for format in Format)}, with or without .gz."
    )


@lru_cache(maxsize=1024)
def plain(column: str) -> str:
    """A column's name without regard to letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_\-\ufeff]+", "", column).casefold()


def distinct_names(header: list[str], where: object) -> list[str]:
    """Unnamed columns, such as a saved index, are told apart by runs of spaces."""
    for name, times in Counter(header).items():
        if name.strip() and times > 1:
            raise InputError(f"{where} has two columns called {quote(name)}; rename one.")
    unnamed = count()
    return [name if name.strip() else " " * next(unnamed) for name in header]


def guarded(value: object) -> object:
    """The cell with a leading apostrophe if a spreadsheet would run it as a formula.

    >>> [guarded(cell) for cell in (" =1+1", "-3", "'=1", "'tis")]
    ["' =1+1", '-3', "''=1", "'tis"]
    """
    is_risky = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if is_risky else value


def unguarded(text: str) -> str:
    """The text that ``guarded`` was given."""
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text
