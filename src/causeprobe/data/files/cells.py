"""An item's text and id as the cells of a row hold them."""

import re
from collections.abc import Sequence

from causeprobe.core.errors import InputError, quote
from causeprobe.core.items import Item
from causeprobe.core.text import split_text
from causeprobe.data.files.formats import Row
from causeprobe.data.frames.checking import Frames
from causeprobe.data.frames.finder import frames_in
from causeprobe.data.frames.frame import Frame, Parts, with_plain_breaks
from causeprobe.data.frames.messages import Messages
from causeprobe.data.frames.pattern import WHOLE, compiled

_LEADS = (
    re.compile(r"\s*premise\s*:\s*", re.IGNORECASE),
    re.compile(r"\s*hypothesis\s*:\s*", re.IGNORECASE),
)


class TextCells:
    """Reads the texts of one file, which may be prompts or chat messages with an item inside."""

    def __init__(self, pattern: str | None = None) -> None:
        self._pattern = None if pattern is None else compiled(pattern)
        self._may_be_prompts = False
        self._stored: dict[Parts, str] = {}

    def read(self, row: Row, columns: tuple[str, ...]) -> Parts:
        """Every word of the row's text. Of a chat, only a last reply is left out."""
        parts = read_parts(row, columns)
        if len(columns) == 1:
            self._may_be_prompts, cell = True, row[columns[0]]
            if Messages.are_in(cell):
                self._stored[parts] = Messages(cell).transcript
            elif len(text := str(cell)) != len(parts[0]) + len(parts[1]):
                self._stored[parts] = text
        return parts

    def frames(self, items: Sequence[Item]) -> Frames:
        """Those of the items that were ``read``, before their labels have checked them."""
        if not self._may_be_prompts or (self._pattern and self._pattern.pattern == WHOLE):
            return Frames()
        found, unclear = frames_in(items, self._stored, self._pattern)
        return Frames(found, unclear, is_marked=self._pattern is not None)


def written(row: Row, columns: tuple[str, ...], item: Item, frame: Frame | None) -> Row:
    """New cells for ``columns``. Only the item changes, and not its ``frame``."""
    if len(columns) != 1:
        return _part_cells(row, columns, item)
    text = frame.filled(item.premise, item.hypothesis) if frame else item.text
    if not Messages.are_in(cell := row[columns[0]]):
        return {columns[0]: text}
    return {columns[0]: Messages(cell).rewritten(text) if frame else Messages(cell).asking(text)}


def has_reply(row: Row, columns: tuple[str, ...]) -> bool:
    """Whether the row's text is a chat that ends in a reply."""
    cell = row.get(columns[-1])
    return Messages.are_in(cell) and bool(Messages(cell).reply.strip())


def read_parts(row: Row, columns: tuple[str, ...]) -> Parts:
    """Premise and hypothesis, from one column or two, in the layout that models are given.

    >>> read_parts({"p": "A ⊥ B.", "h": "A causes B. "}, ("p", "h"))
    ('Premise: A ⊥ B.\\n', 'Hypothesis: A causes B.')
    """
    *others, last = [_text(row, column) for column in columns] or [""]
    if not last:
        name = columns[-1].strip() if columns else "text"
        raise InputError(f"The {name} is empty; fill it in or remove the row.")
    if not others:
        parts = split_text(last)
    else:
        parts = (
            f"{others[0]}\n" if _LEADS[0].match(others[0]) else f"Premise: {others[0]}\n",
            last if _LEADS[1].match(last) else f"Hypothesis: {last}",
        )
    if _LEADS[0].fullmatch(parts[0]) and _LEADS[1].match(parts[1]):
        raise InputError("The premise is blank; fill it in or remove the row.")
    return parts


def _text(row: Row, column: str) -> str:
    if (value := row.get(column)) is None:
        return ""
    if Messages.are_in(value):
        value = Messages(value).asked
    if not isinstance(value, str):
        raise InputError(f"The {column.strip()} is not text but {quote(value)}; store it as text.")
    return with_plain_breaks(value).strip()


def _part_cells(row: Row, columns: tuple[str, ...], item: Item) -> Row:
    """A cell of two starts with "Premise:" only if it did in ``row``."""
    cells: Row = {}
    for column, lead, part in zip(columns, _LEADS, (item.premise, item.hypothesis), strict=True):
        unwanted = None if lead.match(str(row.get(column))) else lead.match(part)
        cells[column] = part[unwanted.end() if unwanted else 0 :].strip()
    return cells


def read_name(value: object) -> str | int | None:
    """An id or a group. A whole number is the same whether it was stored as 7 or as 7.0."""
    if value is None or type(value) is int:
        return value
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return str(value).strip() or None
