"""Rows that are already in memory: a pandas frame, a Hugging Face data set, or a list of dicts."""

import math
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from causeprobe.core.errors import InputError
from causeprobe.data.files.formats import Row, distinct_names

_PANDAS_GAPS = ("NAType", "NaTType")


class InMemory:
    """A table, or a mapping of splits. Unlike a frame it is always true, and prints as its name.

    It is no dataclass, since a serialiser would then write its rows into a run's settings.
    """

    def __init__(self, name: str, value: Any) -> None:
        self.name, self.value = name, value

    def __str__(self) -> str:
        return self.name

    def rows(self) -> Iterator[Row]:
        records = self._frame_rows(self.value) if hasattr(self.value, "itertuples") else self.value
        for row in self._dataset_rows(records) if hasattr(records, "features") else records:
            if not isinstance(row, Mapping):
                raise InputError(
                    f"{self} holds a {type(row).__name__} in place of a row; give a pandas frame, "
                    "a Hugging Face Dataset or a list of dicts."
                )
            yield {str(column): _plain_value(value) for column, value in row.items()}

    def _frame_rows(self, frame: Any) -> Iterator[Row]:
        """An index counts as a column if it has a name, as after ``set_index("id")``."""
        named = [n for n in frame.index.names if n is not None and n not in frame.columns]
        frame = frame.reset_index(named) if named else frame
        header = distinct_names(list(map(str, frame.columns)), self)
        for cells in frame.itertuples(index=False, name=None):
            yield dict(zip(header, cells, strict=True))

    @staticmethod
    def _dataset_rows(dataset: Any) -> Iterator[Row]:
        """A ``ClassLabel`` is read by its name: 0 is entailment in many data sets, and -1 a gap."""
        names = {
            column: dict(enumerate(feature.names))
            for column, feature in (dataset.features or {}).items()
            if hasattr(feature, "names")
        }
        for row in dataset.with_format(None):
            yield row | {column: names[column].get(row[column]) for column in names}


DataSource = str | Path | Iterable[Any] | InMemory
"""A path or a hub name, a table in memory, or a mapping of splits to either."""


def as_source(given: DataSource | None) -> str | Path | InMemory | None:
    """What a user gave, in a form that can be tested for truth, shown, and read more than once."""
    if given is None or isinstance(given, str | Path | InMemory):
        return given
    if isinstance(given, PathLike):
        return Path(fspath(given))
    if not isinstance(given, Iterable):
        raise InputError(
            f"A {type(given).__name__} holds no items; give a path, a pandas frame, a Hugging Face "
            "Dataset or a list of dicts."
        )
    name = f"<{type(given).__name__}>"
    if isinstance(given, Mapping):
        return InMemory(
            name, {key: list(v) if isinstance(v, Iterator) else v for key, v in given.items()}
        )
    return InMemory(name, list(given) if isinstance(given, Iterator) else given)


def _plain_value(value: Any) -> object:
    """Python's own types in place of NumPy's, and None for each kind of gap."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    is_nan = isinstance(value, float) and math.isnan(value)
    return None if is_nan or type(value).__name__ in _PANDAS_GAPS else value
