"""The item that a stored answer is about, judged by the values in its row.

A column of any name, nested or not, counts if it holds the items' texts, their ids, or one of
their own columns. All such columns must agree. Order serves only rows that have none.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from causeprobe.backends.base import ItemText
from causeprobe.backends.file.keys import text_hash
from causeprobe.backends.file.rows import PROVIDERS_ID, AnswerRow, cell_text
from causeprobe.core.errors import InputError, quote
from causeprobe.core.items import TWIN
from causeprobe.core.prompts import bare_parts
from causeprobe.core.text import split_text
from causeprobe.data.files.columns import plain
from causeprobe.data.files.nesting import decoded

_LIKE_AN_ID = re.compile(r".*(?:id|idx|index|key|number)|unnamed:[0-9]+|\s*|#|no|nr|row|item")
_DEEPEST = 4
_REMEDY = "give each row its item's id in a column called id, or remove the column if it is no key"

_Column = list[str]
_Parts = tuple[str, ...]


def identified(answers: Sequence[AnswerRow], queries: Sequence[ItemText]) -> Sequence[AnswerRow]:
    """The answers, with the id of its item on each that has neither id nor key."""
    answers = _with_texts(answers, texts := _TextIndex(queries))
    _check_ids([answer for answer in answers if answer.id and not answer.key], queries)
    bare = [answer for answer in answers if not (answer.key or answer.id)]
    if len(bare) < len(answers) or len(bare) != len(queries):  # then empty rows are no gaps
        answers, bare = ([a for a in each if not a.is_empty] for each in (answers, bare))
    if not bare:
        return answers
    if all(answer.shown or answer.text("text_hash") for answer in bare):
        if len(bare) != len(queries) or not all(map(is_about, bare, queries)):
            return [*(a for a in answers if a.key or a.id), *_by_text(bare, texts)]
    elif len(bare) < len(answers):
        raise bare[0].error("it has no id, though others do; add it")
    elif bare[0].path != bare[-1].path:
        raise bare[-1].error("answers without ids cannot be in several files; join them")
    elif len(bare) != len(queries):
        raise InputError(
            f"{bare[0].path} has {len(bare):,} answers without ids for the {len(queries):,} items "
            f"of {bare[0].probe}; give one for each, in order, or keep each prompt's custom_id. If "
            "the file holds its items, give it as --data."
        )
    else:
        queries = _by_columns(bare, queries)
    return [replace(answer, id=query.id) for answer, query in zip(bare, queries, strict=True)]


def is_about(answer: AnswerRow, query: ItemText) -> bool:
    """Whether what a row says of its item's text, if anything, is true of this one."""
    if (hash := answer.text("text_hash")) and not text_hash(query.text).startswith(hash[:12]):
        return False
    shown = "".join((answer.shown or "").split())
    return not shown or all(part in shown for part in _parts(query.text))


class _TextIndex:
    """Finds the items' texts in a prompt."""

    def __init__(self, queries: Sequence[ItemText]) -> None:
        self.queries = queries

    @cached_property
    def parts(self) -> list[_Parts]:
        return [_parts(query.text) for query in self.queries]

    @cached_property
    def _filed(self) -> dict[str, dict[str, set[str]]]:
        """Each premise's claims, under its rarest whole sentence, so a prompt is tried on few."""
        claims = defaultdict(set)
        for premise, claim in self.parts:
            claims[premise].add(claim)
        counts = Counter(sentence for premise in claims for sentence in set(premise.split(".")))
        filed: defaultdict[str, dict[str, set[str]]] = defaultdict(dict)
        for premise, own in claims.items():
            filed[min(premise.split(".")[1:-1], key=counts.__getitem__, default="")][premise] = own
        return filed

    def held_in(self, prompt: str) -> list[_Parts]:
        """The items that it holds, the longest first."""
        shown = "".join(prompt.split())
        filed = (each for s in {"", *shown.split(".")} for each in self._filed.get(s, {}).items())
        held = [(p, claim) for p, own in filed if p in shown for claim in own if claim in shown]
        return sorted(held, key=lambda parts: -len("".join(parts)))


def _with_texts(answers: Sequence[AnswerRow], texts: _TextIndex) -> Sequence[AnswerRow]:
    """The answers, with the column that mostly holds the items' texts as what was ``shown``."""
    rows = [at for at, a in enumerate(answers) if not (a.key or a.shown or a.text("text_hash"))]
    found = {}
    for name, cells in _columns([answers[at].clues for at in rows]).items():
        if any(" " in cell for cell in cells):
            held = [next(iter(texts.held_in(cell)), None) for cell in cells]
            if 2 * len(set(held) - {None}) > min(len(rows), len(set(texts.parts))):
                found[name] = cells, held
    if not found:
        return answers
    (name, (cells, held)), *others = found.items()
    for other, (_, theirs) in others:
        if any(a and b and a != b for a, b in zip(held, theirs, strict=True)):
            raise _unclear(answers[0], [name, other], "hold the texts of different items")
    answers = list(answers)
    for at, cell, item in zip(rows, cells, held, strict=True):
        if cell and (item or not answers[at].id):
            answers[at] = replace(answers[at], shown=cell)
    return answers


def _check_ids(answers: Sequence[AnswerRow], queries: Sequence[ItemText]) -> None:
    """Refuse a row whose id names one item, while a key of the items' file names another."""
    own = _columns([answer.clues for answer in answers])
    for name, theirs in _columns([query.cells or {} for query in queries if own]).items():
        cells, theirs = (list(map(_squeezed, each)) for each in (own.get(name, ()), theirs))
        if name != "id" and cells and _is_unique(theirs) and not _counts_rows(cells, theirs):
            ids = dict(zip(theirs, (query.id for query in queries), strict=True))
            for answer, cell in zip(answers, cells, strict=True):
                if cell in ids and _squeezed(ids[cell]) != _squeezed(answer.id or ""):
                    raise answer.error(
                        f"its id is {quote(answer.id)}, and its {quote(name)} that of item "
                        f"{quote(ids[cell])}; remove the column that is not the items'"
                    )


def _by_text(answers: Sequence[AnswerRow], texts: _TextIndex) -> Iterator[AnswerRow]:
    """The answers, with the ids of the items whose texts they show."""
    ids, hashes = defaultdict(list), {}
    for query, parts in zip(reversed(texts.queries), reversed(texts.parts), strict=True):
        ids[parts].append(query.id)
        hashes[text_hash(query.text)] = parts
    for answer in answers:
        longest = next(iter(held := texts.held_in(answer.shown or "")), None)
        if hash := answer.text("text_hash"):
            longest = hashes.get(hash[:12])
        elif longest and not all(part in "".join(longest) for parts in held for part in parts):
            raise answer.error("its prompt holds several test items; give the row an id")
        free = ids[longest] if longest else []
        yield replace(answer, id=free.pop() if len(free) > 1 else free[0]) if free else answer


def _by_columns(answers: Sequence[AnswerRow], queries: Sequence[ItemText]) -> Sequence[ItemText]:
    """Each answer's item: the one with the same values in every column that the two files share."""
    items, shared, doubtful = _ItemColumns(queries), [], []
    for name, cells in _columns([answer.clues for answer in answers]).items():
        cells = list(map(_squeezed, cells))
        if own := items.like(name, cells):
            shared += [(name, cells, theirs) for theirs in own if not _counts_rows(cells, theirs)]
        elif items.may_be_named_by(name, cells):
            doubtful.append(name)
    names = list(dict.fromkeys(name for name, _, _ in shared))
    wanted = [tuple(cells[at] for _, cells, _ in shared) for at in range(len(answers))]
    offered = [tuple(theirs[at] for _, _, theirs in shared) for at in range(len(answers))]
    alike = defaultdict(list)
    for values, query in zip(offered[::-1], queries[::-1], strict=True):
        alike[values].append(query)
    is_key = all(len({query.text for query in each}) == 1 for each in alike.values())
    if doubtful and not is_key:
        raise _unclear(answers[0], doubtful[:1], "names its rows, so their order is no guide")
    if wanted == offered:
        return queries
    if not is_key or Counter(wanted) != Counter(offered):
        raise _unclear(answers[0], names, "fits the items, but not in their order nor one to one")
    return [alike[values].pop() for values in wanted]


class _ItemColumns:
    """What a file of answers may have copied from the items: ids, texts' parts, other columns."""

    def __init__(self, queries: Sequence[ItemText]) -> None:
        rows = [{**(query.cells or {}), "id": query.id} for query in queries]
        self._named = {n: list(map(_squeezed, cells)) for n, cells in _columns(rows).items()}
        self._keys = [c for name, c in self._named.items() if name != TWIN and _is_unique(c)]
        parts = ([*map(_squeezed, split_text(q.text)), *_parts(q.text)] for q in queries)
        self._parts = [list(column) for column in zip(*parts, strict=True)]

    def like(self, name: str, cells: _Column) -> list[_Column]:
        """The items' columns that have just these values: the one of that name, else any key.

        Under another name, numbers that run from 0 or 1 may as well be places in the items' file.
        Unless both readings agree, or the order bears the key out, the column is of no use.
        """
        counts = Counter(cells)
        named = self._named.get(name) or self._named.get(name.rpartition(".")[2])
        if named and Counter(named) == counts:
            return [named]
        found = [column for column in (*self._keys, *self._parts) if Counter(column) == counts]
        if all(map(str.isdecimal, cells)) and _are_places(numbers := _numbers(cells)):
            in_places = [cell for _, cell in sorted(zip(numbers, cells, strict=True))]
            return found if all(column in (cells, in_places) for column in found) else []
        return found

    def may_be_named_by(self, name: str, cells: _Column) -> bool:
        """Whether a column that is ``like`` none looks like a key all the same."""
        values, numbers = set(cells), _numbers(cells)
        if any(2 * len(values.intersection(column)) > len(values) for column in self._parts):
            return len(values) > 1
        if not _is_unique(cells) or all(map(PROVIDERS_ID.fullmatch, cells)):
            return False
        keys = [own for own in map(_numbers, self._keys) if own and sorted(own) == sorted(numbers)]
        if keys:
            return any(own != numbers for own in keys)
        if _is_count(numbers):
            return False
        return bool(
            _are_places(numbers)
            or _LIKE_AN_ID.fullmatch(name.rpartition(".")[2])
            or any(2 * len(values.intersection(key)) > len(values) for key in self._keys)
        )


def _unclear(answer: AnswerRow, columns: Sequence[str], fault: str) -> InputError:
    names = " with ".join(map(quote, columns))
    return InputError(f"The column {names} of {answer.path} {fault}; {_REMEDY}.")


def _columns(rows: Sequence[Mapping[str, object]]) -> dict[str, _Column]:
    """The values at each path of the first row that has any, as text; "" where a row lacks one."""
    flat = [dict(_leaves(row, ())) for row in rows]
    return {name: [row.get(name, "") for row in flat] for name in next(filter(None, flat), ())}


def _leaves(cell: object, path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    value = decoded(cell)
    if not isinstance(value, Mapping | list):
        if text := cell_text(value):
            yield ".".join(path), text
    elif len(path) < _DEEPEST:
        for name, part in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _leaves(part, (*path, plain(str(name)) or str(name)))


def _squeezed(text: str) -> str:
    """Text without spaces or a last full stop. A data frame's 7.0 is 7."""
    return "".join(text.split()).rstrip(".").removesuffix(".0")


def _parts(text: str) -> _Parts:
    """Premise and claim without spaces or a last full stop, in which a prompt may differ."""
    return tuple("".join(part.split()).rstrip(".") for part in bare_parts(text))


def _is_unique(cells: _Column) -> bool:
    return len(set(cells) - {""}) == len(cells)


def _numbers(cells: _Column) -> list[int]:
    """The number in each cell, as in "q7"; empty unless all have one."""
    digits = [re.sub(r"[^0-9]", "", cell)[-18:] for cell in cells]
    return list(map(int, digits)) if all(digits) else []


def _is_count(numbers: Sequence[int]) -> bool:
    return bool(numbers) and all(b == a + 1 for a, b in pairwise(numbers))


def _are_places(numbers: Sequence[int]) -> bool:
    """Whether they are the places of a file's rows, counted from 0 or 1, in any order."""
    return _is_count(sorted(numbers)) and min(numbers) <= 1


def _counts_rows(cells: _Column, theirs: _Column) -> bool:
    """Whether both files merely number their rows there, which says no more than the order."""
    return cells[0] == theirs[0] and _is_count(_numbers(cells)) and _is_count(_numbers(theirs))
