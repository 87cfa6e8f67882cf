"""A table as CSV, Markdown or LaTeX. Text stays text in each."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import accumulate, takewhile

from causeprobe.data.files.formats import guarded
from causeprobe.report.tables import Cell, Number, Table

_MARKDOWN = re.compile(r"[\\`*_\[\]<>|&~$#!]")
_SYMBOLS = "to leftarrow geq leq times pm alpha beta gamma delta lambda mu tau"
_LATEX = str.maketrans(
    {
        **{character: f"\\{character}" for character in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these would be read as part of the line break before it.
        "[": "{[}",
        "*": "{*}",
        **dict(zip('–—“”"‘’', ("--", "---", "``", "''", "''", "`", "'"), strict=True)),
        **{c: f"$\\{name}$" for c, name in zip("→←≥≤×±αβγδλμτ", _SYMBOLS.split(), strict=True)},
    }
)
_UNSET = re.compile("[^ -~ß-ïñ-ýÀ-ÏÑ-ÝćčěłńřśšźżžŁŠŽğıİşőű]")
"""What pdflatex cannot set with its default fonts."""
_NAME, _SHORT = 22, 14
_COLUMN, _PAGE = 280, 430
"""The widths in points that shrink to 80 % in one of an article's two columns, and in its page."""


def as_csv(table: Table) -> str:
    """The table with unrounded figures. Text that a spreadsheet would run gets an apostrophe."""
    text = io.StringIO()
    csv.writer(text).writerows(map(guarded, row) for row in table.flat())
    return text.getvalue()


def as_markdown(table: Table) -> str:
    def escaped(cell: Cell) -> str:
        if isinstance(cell, Number):
            return str(cell) + f" (rank {cell.ranks})" * bool(cell.ranks)
        return _MARKDOWN.sub(r"\\\g<0>", _one_line(cell))

    header, *rows = ([escaped(cell) for cell in row] for row in (table.header, *table.rows))
    rule = ["---:" if numeric else "---" for numeric in table.numeric]
    lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
    return "\n".join([*lines, "", escaped(f"{table.title} {table.caption}"), ""])


def as_latex(table: Table, label: str = "") -> str:
    """A ``table`` for booktabs and adjustbox. Without a title, the caption's opening is one.

    If it is too wide, intervals go under their figures, and then columns into continued tables.
    """
    table = table.without()
    title, _, note = table.caption.replace(", on ", ". On ", 1).partition(". ")
    title, note = (table.title, table.caption) if table.title else (title, note)
    width = sum(_widths(table, is_stacked=False))
    kind, is_stacked = "table" + "*" * (width > _COLUMN), width > _PAGE
    parts, lines = list(_parts(table)), [r"% Needs \usepackage{booktabs,adjustbox}."]
    first = rf"\caption{{{_set(title.rstrip('.'))}.}}" + rf"\label{{tab:{label}}}" * bool(label)
    for at, part in enumerate(parts, 1):
        lines += [
            rf"\begin{{{kind}}}",
            r"\centering",
            first if at == 1 else r"\addtocounter{table}{-1}\caption[]{Continued.}",
            *[r"\setlength{\tabcolsep}{3pt}"] * is_stacked,
            r"\begin{adjustbox}{max width=\linewidth, max totalheight=0.75\textheight}",
            *_tabular(part, is_stacked=is_stacked),
            r"\end{adjustbox}",
            *[rf"\par\smallskip{{\footnotesize\raggedright {_set(note)}\par}}"]
            * bool(note and at == len(parts)),
            rf"\end{{{kind}}}",
        ]
    return "\n".join([*lines, ""])


def _widths(table: Table, *, is_stacked: bool) -> Iterator[float]:
    """About how many points each column takes."""

    def points(cell: Cell) -> float:
        if isinstance(cell, str):
            return 5.3 * min(len(cell), _NAME if is_stacked else len(cell))
        main = 4.7 * len(cell.main) + 3 * len(cell.ranks[:3])
        return max(main, 2.8 * len(cell.ends)) if is_stacked else main + 3.6 * len(cell.ends)

    for title, *cells in zip(table.header, *table.rows, strict=True):
        is_turned = is_stacked and isinstance(cells[0], Number) and len(title) < _SHORT
        head = points(title[:_SHORT]) / (2 if is_turned else 1)
        yield max(head, *map(points, cells)) + (6 if is_stacked else 12)


def _parts(table: Table) -> Iterator[Table]:
    """Its columns in parts of about one width that fit a page. Each has the rows' names."""
    names = max(1, len(list(takewhile(lambda is_number: not is_number, table.numeric))))
    widths = list(_widths(table, is_stacked=True))
    whole, room = sum(rest := widths[names:]), max(_PAGE - sum(widths[:names]), _PAGE / 2)
    count = max(1, round(whole / room + 0.2))  # a little more shrinking beats one more part
    first = widths[0] * (table.header[0] == "rank")  # which the other parts do without
    middles = (first + end - own / 2 for end, own in zip(accumulate(rest), rest, strict=True))
    places = [middle * count // (first + whole) for middle in middles]
    for part in dict.fromkeys(places or [0]):
        others = (t for t, at in zip(table.header[names:], places, strict=True) if at != part)
        yield table.without(*others, *["rank"] * bool(part))


def _tabular(table: Table, *, is_stacked: bool) -> list[str]:
    def escaped(cell: Cell) -> str:
        if isinstance(cell, str):
            return _boxed(cell, _NAME, "t") if is_stacked else _set(cell)
        if cell.value is None and not cell.words:
            return "--"
        main, ends = (part.replace("%", r"\%") for part in (cell.main, cell.ends))
        main = _set(cell.words) if cell.words else f"${main.replace(',', '{,}')}$"
        main += rf"\textsuperscript{{{cell.ranks.replace(' to ', '--')}}}" * bool(cell.ranks)
        if ends and is_stacked:
            ends = re.sub(r"\b0\.", ".", ends).replace(",", "{,}")
            both = rf"{main}\\[-2pt]{{\scriptsize ${ends}$}}"
            return rf"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{both}\end{{tabular}}"
        return main + rf" {{\scriptsize ${ends}$}}" * bool(ends)

    sides = "".join("r" if numeric else "l" for numeric in table.numeric)
    header = (
        rf"\rotatebox{{60}}{{{_set(text)}}}"
        if is_stacked and side == "r" and len(text) < _SHORT
        else _boxed(text, _SHORT if is_stacked else _NAME - 4, "b")
        for text, side in zip(table.header, sides, strict=True)
    )
    first, *rows = (
        " & ".join(r) + r" \\" for r in (header, *(map(escaped, r) for r in table.rows))
    )
    body = r"\toprule", first, r"\midrule", *rows, r"\bottomrule"
    return [rf"\begin{{tabular}}{{{sides}}}", *body, r"\end{tabular}"]


def latex_figure(name: str, caption: str) -> str:
    """A ``figure`` of the PDF of that name, which lies beside the file that holds this."""
    lines = [
        r"\begin{figure*}",
        r"\centering\graphicspath{{\CurrentFilePath/}}",
        rf"\adjustbox{{max width=\linewidth, max totalheight=0.85\textheight}}"
        rf"{{\includegraphics{{{name}}}}}",
        rf"\caption{{{_set(caption)}}}\label{{fig:{name}}}",
        r"\end{figure*}",
    ]
    return "\n".join([*lines, ""])


def _set(text: str) -> str:
    """Text that LaTeX prints as it is. A character that it lacks is given by its number."""
    escaped = _one_line(text).replace("--", "-\0-").translate(_LATEX).replace("\0", "{}")
    escaped = re.sub(r"(?<=\d) \\%", r"\\,\\%", escaped)
    return _UNSET.sub(lambda found: f"(U+{ord(found[0]):04X})", escaped)


def _boxed(text: str, width: int, aligned: str) -> str:
    """The text in lines of about so many characters, or as many as its longest word has."""
    if len(text) <= (width := max(width, *map(len, re.split("[- ]", text)))):
        return _set(text)
    side = "left" if aligned == "b" else "right"
    return rf"\parbox[{aligned}]{{{0.55 * width:.1f}em}}{{\ragged{side} {_set(text)}\strut}}"


def _one_line(text: str) -> str:
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())
