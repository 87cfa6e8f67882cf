"""Inspect AI's ``.eval`` logs: a ZIP archive with a JSON file for each sample and epoch."""

import json
import zlib
from collections.abc import Iterator
from copy import copy
from pathlib import Path
from zipfile import ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import pyarrow as pa

from causeprobe.core.errors import InputError, LimitError, first_line
from causeprobe.data.files.formats import Row

MAX_SAMPLE_BYTES = 200_000_000

_ZSTANDARD = 93
_TRANSCRIPT = ("events", "events_data", "attachments")  # most of a sample, and of no use here
_DAMAGED = (OSError, EOFError, ValueError, RuntimeError, BadZipFile, zlib.error, pa.ArrowException)


def is_eval_log(path: Path) -> bool:
    return path.suffix.lower() == ".eval"


def epoch_of(row: Row) -> int | None:
    """The epoch, counted from 1, if the row is a sample of a log in either of Inspect's formats."""
    epoch = row.get("epoch")
    return epoch if isinstance(epoch, int) and isinstance(row.get("output"), dict) else None


def eval_rows(path: Path) -> Iterator[Row]:
    """The samples, as a log in JSON lists them. One that was written again is read as it ended."""
    try:
        with ZipFile(path) as archive:
            for name in dict.fromkeys(archive.namelist()):
                if name.startswith("samples/") and name.endswith(".json"):
                    sample = dict(json.loads(_member(archive, archive.getinfo(name))))
                    yield {key: value for key, value in sample.items() if key not in _TRANSCRIPT}
    except InputError:
        raise
    except (*_DAMAGED, TypeError) as error:
        raise InputError(
            f"Cannot read {path} as a log of Inspect ({first_line(error)}); check that the file is "
            "whole."
        ) from error


def _member(archive: ZipFile, info: ZipInfo) -> bytes:
    if info.file_size > MAX_SAMPLE_BYTES:
        raise LimitError(
            f"A sample in {archive.filename} is above the limit of {MAX_SAMPLE_BYTES:,} bytes; "
            "save its id and output in a table."
        )
    if info.compress_type != _ZSTANDARD:
        return archive.read(info)
    # Before Python 3.14, zipfile can only hand over these bytes as they are stored.
    stored = copy(info)
    stored.compress_type, stored.file_size = ZIP_STORED, info.compress_size
    del stored.CRC
    content: bytes = pa.decompress(archive.read(stored), info.file_size, "zstd", asbytes=True)
    if zlib.crc32(content) != info.CRC:
        raise BadZipFile(f"bad checksum for {info.filename}")
    return content
