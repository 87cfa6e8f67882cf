"""Tables as plain values, so that the page, the terminal and the exports show the same ones."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from causeprobe.report.summary import number, span


@dataclass(frozen=True)
class Number:
    """A figure, None where it is undefined, with the two ends of its interval or range.

    ``words`` are shown in place of a figure that needs them, such as "4 or more". ``ranks``
    are those that it may have in its column.
    """

    value: float | None
    bounds: Sequence[float] | None = None
    spec: str = ".2f"
    words: str | None = None
    ranks: str = ""

    @property
    def main(self) -> str:
        return self.words or number(self.value, self.spec)

    @property
    def ends(self) -> str:
        return span(self.bounds, self.spec)

    def __str__(self) -> str:
        return f"{self.main} {self.ends}".rstrip()


Cell = str | Number
Value = str | float | None
_EMPTY = ("", number(None))


@dataclass(frozen=True)
class Table:
    """A caption over columns of text or numbers. ``ends`` names the bounds if they get columns.

    In print the ``title`` stands above it, and the caption is a note below.
    """

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    ends: tuple[str, str] = ("low", "high")
    title: str = ""

    @property
    def numeric(self) -> list[bool]:
        return [isinstance(cell, Number) for cell in self.rows[0]]

    @property
    def bounded(self) -> list[bool]:
        columns = zip(*self.rows, strict=True)
        return [any(isinstance(c, Number) and c.bounds for c in column) for column in columns]

    def without(self, *titles: str) -> "Table":
        """The table without these columns, or any that is empty."""
        kept = [
            at
            for at, title in enumerate(self.header)
            if title not in titles and any(str(row[at]) not in _EMPTY for row in self.rows)
        ]
        rows = [[row[at] for at in kept] for row in self.rows]
        return replace(self, header=[self.header[at] for at in kept], rows=rows)

    def reworded(self, change: Callable[[str], str]) -> "Table":
        rows = [[change(c) if isinstance(c, str) else c for c in row] for row in self.rows]
        header = list(map(change, self.header))
        return Table(change(self.caption), header, rows, self.ends, change(self.title))

    def flat(self) -> Iterator[list[Value]]:
        """The header and then the rows, unrounded, with a column for each end of a bound."""
        bounded = self.bounded
        yield [
            name
            for title, wide in zip(self.header, bounded, strict=True)
            for name in ([title, *(f"{title}_{end}" for end in self.ends)] if wide else [title])
        ]
        for row in self.rows:
            values: list[Value] = []
            for cell, wide in zip(row, bounded, strict=True):
                if isinstance(cell, Number):
                    values += [cell.value, *((cell.bounds or (None, None)) if wide else ())]
                else:
                    values.append(cell)
            yield values
