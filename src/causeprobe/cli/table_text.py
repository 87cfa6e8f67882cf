"""Tables and paragraphs for the terminal."""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from causeprobe.core.spec import Suite
from causeprobe.evaluation.storage.profile_results import ProfileResults
from causeprobe.evaluation.storage.results import Results
from causeprobe.report.breakdown_tables import UNDISPUTED, Subjects, stacked
from causeprobe.report.glossary import Glossary
from causeprobe.report.opening import opening
from causeprobe.report.tables import Cell, Table

GLUE = "\N{NO-BREAK SPACE}"
_WIDTH = 100
_INSIDE_FIGURE = re.compile(r"(?<=[\d%]) (?=\[)|(?<=[\d%],) (?=[-+\d.%]+\])")
_MOST_SIDE_BY_SIDE = 2


def plain(text: str) -> str:
    """A name from someone's file must not steer the terminal."""
    return "".join(c if c.isprintable() or c == GLUE else ascii(c)[1:-1] for c in text)


def aligned(rows: Sequence[Sequence[Cell]]) -> Iterator[str]:
    texts = [[plain(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def table_lines(table: Table) -> Iterator[str]:
    return aligned([table.header, *table.rows])


def captioned(tables: Iterable[Table | None]) -> Iterator[str]:
    """Each table under an empty line."""
    for table in filter(None, tables):
        yield from ("", *table_lines(table), *map(wrapped, filter(None, [table.caption])))


def wrapped(text: str, first: str = "", rest: str = "") -> str:
    glued = _INSIDE_FIGURE.sub(GLUE, plain(text))
    return textwrap.fill(
        glued, _WIDTH, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    ).replace(GLUE, " ")


def key_lines(glossary: Glossary, lines: Iterable[str]) -> list[str]:
    """The meaning of each word of ours in these lines."""
    key = glossary.key("\n".join(lines))
    return [wrapped(f"{term}: {meaning}", "  ", "    ") for term, meaning in key.items()]


def framed(results: Results | ProfileResults, folder: Path, body: Iterable[str]) -> list[str]:
    """The opening, the ``body`` and its key. The command is not wrapped, so it can be copied."""
    first, margin = opening(results, folder), " " * len("How good: ")
    said = [
        wrapped(first.verdict, "How good: ", margin),
        wrapped(first.weakness, "Weakness: ", margin),
        wrapped(first.advice + (":" if first.command else "."), "Run next: ", margin),
    ]
    command, lines = [margin + plain(first.command)] if first.command else [], ["", *body]
    ours = re.sub(r'"[^"]*"', "", "\n".join([*said, *lines]))  # quotes are a model's words
    key = key_lines(Glossary.of(results), [ours])
    return [*said, *command, *lines, *(["Words used here:", *key] if key else [])]


def breakdown_lines(subjects: Subjects) -> Iterator[str]:
    """Scores by kind of twin, by aspect and, for the suite that is about them, by size.

    With many models the tables are turned, and leave intervals to the report.
    """
    alike = groupby(subjects.by_aspect(), lambda each: (each.is_undisputed, each.measure))
    groups = [list(breakdowns) for _, breakdowns in alike]
    if twins := subjects.by_twins():
        groups.insert(0, [twins])
    if subjects.results.settings.get("suite") == Suite.SCALING and (sizes := subjects.by_size()):
        groups.append([sizes])
    for breakdowns in groups:
        if breakdowns[0].is_undisputed:
            yield f"\nAgain, {UNDISPUTED}:"
        is_few = len(subjects.models) <= _MOST_SIDE_BY_SIDE
        tables = [stacked(breakdowns)] if is_few else [b.bare_table() for b in breakdowns]
        yield from captioned(tables)
