"""File formats, told from a file's name."""

from enum import StrEnum
from pathlib import Path

from causeprobe.errors import InputError

Row = dict[str, object]

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first."""


class Format(StrEnum):
    CSV = "csv"
    TSV = "tsv"
    JSON = "json"
    JSONL = "jsonl"
    PARQUET = "parquet"

    @property
    def is_delimited(self) -> bool:
        return self in (Format.CSV, Format.TSV)


_SUFFIXES = {f".{format}": format for format in Format} | {
    ".ndjson": Format.JSONL,
    ".pq": Format.PARQUET,
    ".tab": Format.TSV,
    ".txt": Format.TSV,
}


def is_gzipped(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def known_format(path: Path) -> Format | None:
    return _SUFFIXES.get((path.with_suffix("") if is_gzipped(path) else path).suffix.lower())


def format_of(path: Path) -> Format:
    if format := known_format(path):
        return format
    raise InputError(
        f"Cannot tell the format of {path}; use a file that ends in "
        f"{', '.join(f'.{format}' for format in Format)}, with or without .gz."
    )
