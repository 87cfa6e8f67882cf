"""The text of a table's rows that is not in their questions.

Words in another column, such as an instruction, may change the question as a frame may. Unless the
user has named the text, the labels are the check on them, and no label beside them is rewritten.
"""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from causeprobe.core.errors import InputError, quote
from causeprobe.core.items import Item, by_premise
from causeprobe.core.registry import posed_by
from causeprobe.data.files.columns import VERDICT_COLUMNS, Columns, ReadOptions
from causeprobe.data.files.formats import Row, plain
from causeprobe.data.files.nesting import decoded
from causeprobe.data.frames.checking import Labels, trials

log = logging.getLogger(__name__)

Unshown = tuple[tuple[str, str], ...]
"""Texts of one row that its item lacks, each after the name of its column."""

_PROSE_LENGTH = 20
# Three words, two and an end mark, a question, or a run in a script that sets no spaces.
_WORDING = re.compile(r" .* | .*[.!:]$|[?？。]|[^\x00-\u0dff]{5}")


def _spare_texts(
    row: Row, columns: Columns, options: ReadOptions
) -> Iterator[tuple[str, list[str]]]:
    """The texts in each column that has no use, after its nested name."""
    used, spare = _spare(tuple(row), columns, options)
    found = (entry for column in spare for entry in _texts(column, row[column]))
    return (entry for entry in found if plain(entry[0]) not in used)


def wording_beside(row: Row, item: str, columns: Columns, options: ReadOptions) -> Unshown:
    """The texts that ``item`` lacks and that say something, as a name or a category does not."""
    if not any(_may_have_wording(row[name]) for name in _spare(tuple(row), columns, options)[1]):
        return ()
    return tuple(
        (path, text)
        for path, texts in _spare_texts(row, columns, options)
        for text in texts
        if _WORDING.search(text) and text not in " ".join(item.split())
    )


def _may_have_wording(cell: object) -> bool:
    """A quick look at the cell as it is stored, which most rows fail."""
    if isinstance(cell, str):
        return bool(_WORDING.search(cell)) or "\n" in cell or cell.startswith(("{", "["))
    return isinstance(cell, dict | list)


@lru_cache(maxsize=64)
def _spare(
    header: tuple[str, ...], columns: Columns, options: ReadOptions
) -> tuple[set[str], list[str]]:
    """The plain names of the columns that have a use, and the columns that have none."""
    others = (columns.label, columns.id, columns.group, options.response_column, *VERDICT_COLUMNS)
    used = {plain(name) for name in others if name}
    return used, [c for c in header if c not in columns.text and plain(c) not in used and c.strip()]


def _texts(path: str, cell: object) -> Iterator[tuple[str, list[str]]]:
    """The texts in a cell, under their nested names. Those of a list share one."""
    if isinstance(value := decoded(cell), dict):
        for key, inner in value.items():
            yield from _texts(f"{path}.{key}", inner)
    elif isinstance(value, list):
        yield path, [text for inner in value for _, texts in _texts(path, inner) for text in texts]
    elif isinstance(value, str):
        yield path, [" ".join(value.split())]


def unshown_columns(
    items: Sequence[Item], rows: Iterable[Row], columns: Columns, options: ReadOptions
) -> dict[str, bool]:
    """The columns whose text the items lack, and whether each holds more than a word or two."""
    found: dict[str, bool] = {}
    for item, row in zip(items, rows, strict=True):
        shown = " ".join(item.text.split())
        for path, texts in _spare_texts(row, columns, options) if shown else ():
            if not found.get(path) and (text := " ".join(texts)) not in shown:
                is_long = len(text) >= _PROSE_LENGTH and (" " in text or not text.isascii())
                found[path] = is_long or text.endswith(("?", "？"))
    return found


def remedy(others: Iterable[str], header: Sequence[str], columns: Columns) -> str:
    """How to say whether the ``others`` are part of the question, which only the user knows."""

    def place(path: str) -> int:
        holding = (at for at, name in enumerate(header) if f"{path}.".startswith(f"{name}."))
        return next(holding, len(header))

    whole = ",".join(sorted([*columns.text, *others], key=place))
    alone = f"--text-column {quote(','.join(columns.text))}"
    if len(columns.text) == 2 and not columns.format:
        alone = "--premise-column {} --hypothesis-column {}".format(*map(quote, columns.text))
    return (
        f"list the columns that the model should see, in order, as in --text-column {quote(whole)} "
        f"or, to leave that text out, {alone}"
    )


def check_beside(
    beside: Mapping[int, Unshown], items: Sequence[Item], source: object, remedy: str
) -> None:
    """Refuse a file whose labels, by the solver, are not those of its items alone."""
    rows, answers = list(beside), dict[Unshown, list[Labels]]()
    for shared in by_premise([items[row] for row in rows]):
        family = posed_by(items[rows[shared[0]]])
        for row in (rows[at] for at in shared):
            if family and (facts := family.read(items[row])) and facts.label is not None:
                answers.setdefault(beside[row], []).append((facts.label, items[row].label))
    if not answers:
        return
    for said, tally, among in trials(answers):
        disputed = sum(tally.disputed)
        if tally.is_excessive(among) or (disputed > 1 and not tally.is_mostly_confirmed):
            raise InputError(
                f"The solver disputes {disputed:,} of the {disputed + sum(tally.confirmed):,} "
                f"labels that {source} has beside text such as {quote(said[0][1])} in the column "
                f"{quote(said[0][0])}, so that may change the question; {remedy}."
            )
    names = ", ".join(dict.fromkeys(path for said in answers for path, _ in said))
    log.warning(
        "%s: no model is shown the text in %s, and no label beside it is rewritten; %s.",
        *(source, quote(names), remedy),
    )
