"""Write files and folders so that a failure leaves the old ones whole."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from causeprobe.errors import InputError


def make_folder(path: Path) -> None:
    """Create an output folder; call it before long work, so that a bad path fails early."""
    try:
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
    except OSError as error:
        raise InputError(
            f"Cannot write in the folder {path} ({error.strerror}); choose another output path."
        ) from error


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    make_folder(path.parent)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as scratch:
        yield Path(scratch)


@contextmanager
def replacing_file(path: Path) -> Iterator[Path]:
    """Yield a path to write to; it takes the place of ``path`` when the block succeeds."""
    if path.is_dir():
        raise InputError(f"{path} is a folder; give the name of a file to write.")
    with _scratch_beside(path) as scratch:
        yield scratch / path.name
        (scratch / path.name).replace(path)


@contextmanager
def replacing_files_in(folder: Path, *, marker: str) -> Iterator[Path]:
    """Yield a folder to fill; its files then replace their namesakes in ``folder``.

    ``marker`` names the file that says the set is whole. It is removed first and moved last, so
    an interrupted move never passes for a finished one. Other files in ``folder`` stay.
    """
    with _scratch_beside(folder / marker) as scratch:
        yield scratch
        (folder / marker).unlink(missing_ok=True)
        for file in sorted(scratch.iterdir(), key=lambda file: file.name == marker):
            shutil.move(file, folder / file.name)


def write_text(path: Path, text: str) -> None:
    with replacing_file(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")


def write_json(path: Path, value: object) -> None:
    write_text(path, json.dumps(value, indent=1, allow_nan=False) + "\n")
