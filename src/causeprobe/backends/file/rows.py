"""The rows of a file of answers: what each says, and what it says it is about."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from causeprobe.backends.file.keys import Key
from causeprobe.backends.file.shapes import Content, content_of, failed, shaped, unquoted
from causeprobe.backends.replies import EMPTY, Reply
from causeprobe.core.errors import InputError, quote
from causeprobe.data.files.cells import read_name
from causeprobe.data.files.columns import ReadOptions, find_columns, holds, is_header, plain
from causeprobe.data.files.eval_log import epoch_of
from causeprobe.data.files.formats import BrokenRow, FileKind, Format, Row, known_format
from causeprobe.data.files.nesting import decoded
from causeprobe.data.files.reading import read_rows

UNREAD = -1
"""What many scripts store for a reply that they could not read."""

_ANSWERS = ("response", "prediction")
_FIGURES = (*_ANSWERS, "score", "probabilities", "fault")
_HEADERS = (*_ANSWERS, "customid", "resps", "epoch", "candidates", "stopreason")
_PARTS = ("resps", "filteredresps", "output", "choices", "candidates", "content")
_KEYS = ("customid", "key")
_REQUESTS = ("body", "params", "request")
_TEXTS = ("prompt", "input", "query", "messages", "conversations")
_ABOUT = (*_KEYS, *_TEXTS, "id", "probe", "testset", "premise", "hypothesis", "turns")
_RUN_COLUMNS = {"model", "texthash", "changed", "prediction"}
PROVIDERS_ID = re.compile(r"(?:batch_req|resp|msg|chatcmpl|cmpl|gen)(?:[_-].*)?")


@dataclass(frozen=True)
class AnswerRow:
    """One row, counted from 0. The names of ``fields`` are ``plain``.

    ``key``, ``id`` and ``shown``, the text that the model was given, each tell its item if the row
    has them. ``is_logged`` says that a batch or a harness wrote it, which may answer twice.
    ``clues`` are its cells besides the reply, whose values may tell its item too.
    """

    path: Path
    number: int
    fields: Row
    content: Content
    key: Key | None = None
    id: str | None = None
    shown: str | None = None
    is_logged: bool = False
    clues: Row = field(default_factory=dict)

    def text(self, name: str) -> str | None:
        return cell_text(self.fields.get(plain(name)))

    @property
    def probe(self) -> str:
        return (self.key.probe if self.key else self.text("probe") or "original").lower()

    @property
    def sample(self) -> int:
        """Which of its text's samples it is, by its key, its epoch, or the column that we write."""
        if self.key and self.key.sample:
            return self.key.sample
        if epoch := epoch_of(self.fields):
            return epoch - 1
        own = self.fields.keys() >= {"probe", "testset"} and self.text("sample")
        return int(own) if own and own.isdecimal() else 0

    @property
    def fault(self) -> str | None:
        return self.text("fault") or self.content.reply.fault

    @property
    def is_empty(self) -> bool:
        return not any(map(cell_text, self.fields.values()))

    @property
    def is_from_run(self) -> bool:
        return self.fields.keys() >= _RUN_COLUMNS

    def error(self, message: str) -> InputError:
        return InputError(f"Row {self.number} of {self.path}: {message.rstrip('.')}.")


def cell_text(cell: object) -> str | None:
    is_nan = isinstance(cell, float) and math.isnan(cell)
    return None if is_nan or (name := read_name(cell)) is None else str(name)


def read_answers(path: Path, options: ReadOptions, *, is_data: bool = False) -> list[AnswerRow]:
    """A file's rows. With ``is_data`` each is a test item too, and answers that item."""
    rows, named = _stored_rows(path, options, is_data=is_data), options.response_column
    columns = dict.fromkeys(column for row in rows for column in row)
    if rows and named and plain(named) not in map(plain, columns):
        raise _lacking(columns, path, named)
    if rows and is_data:
        options = replace(options, id_column=find_columns(tuple(columns), options, str(path)).id)
    answers = []
    for number, row in enumerate(rows):
        if isinstance(row, BrokenRow):  # its item is left out, and counted there
            continue
        answer = AnswerRow(
            path, number, {plain(c) or c: cell for c, cell in row.items()}, Content()
        )
        try:
            answered = _with_content(answer, plain(named or ""))
        except InputError as error:
            raise answer.error(str(error)) from None
        if not answered:
            raise _lacking(row, f"Row {number} of {path}", None)
        if is_data:
            id = answer.text(options.id_column or "id") or str(number)
            answers.append(replace(answered, id=id, fields=answered.fields | {"probe": None}))
        else:
            answers.append(_with_item(answered, options))
    return answers


def _with_content(answer: AnswerRow, named: str) -> AnswerRow | None:
    """The row with its reply or figure, or None if it has neither.

    A named column alone answers: a prediction or a score beside it may be another model's.
    """
    fields, stated = answer.fields, None
    if named:
        others = set(_FIGURES) - {named, named == "response" and "fault"}
        answer = replace(answer, fields={c: v for c, v in fields.items() if c not in others})
        # The rest of a provider's or a harness's row tells how its reply ended.
        is_part = named in _PARTS and isinstance(decoded(fields.get(named)), list | dict)
        content = shaped(fields) if is_part else None
        if not content or (named == "filteredresps" and not content.choices):
            content = content_of(fields.get(named), figures=True)
    elif answer.is_from_run:
        reply = Reply(text if isinstance(text := fields.get("response"), str) else None)
        return replace(answer, content=Content(reply, unquoted(fields["prediction"])))
    elif "response" in fields:
        content, stated = content_of(fields["response"]), unquoted(fields.get("prediction"))
    elif "prediction" in fields:
        stated = unquoted(fields["prediction"])
        if not isinstance(stated, dict | list | str) or str(stated).isidentifier():
            return replace(answer, content=Content(figure=stated))
        content, stated = content_of(stated), None
    else:
        content = shaped(fields) or _failure(fields)
    if content is None:
        if not (fields.keys().isdisjoint(_KEYS) or fields.keys().isdisjoint(_REQUESTS)):
            raise InputError("the file holds a batch's requests; send them, and give the output")
        return None
    if stated not in (None, UNREAD):
        content = replace(content, figure=stated, reply=replace(content.reply, fault=None))
    reply = content.reply
    if not ((reply.text or "").strip() or reply.fault or content.choices or answer.text("fault")):
        silence = _failure(fields) or replace(content, reply=replace(reply, fault=EMPTY))
        content = silence if content.figure is None else content
    return replace(answer, content=content)


def _failure(fields: Row) -> Content | None:
    """The error that a row records, which Gemini's batches put under ``status``."""
    is_status = "request" in fields or isinstance(fields.get("status"), dict)
    error = unquoted(fields.get("error")) or (is_status and fields.get("status"))
    return failed(error) if error else None


def _with_item(answer: AnswerRow, options: ReadOptions) -> AnswerRow:
    """The row with its key, id and prompt, which a harness keeps under ``doc`` or ``metadata``."""
    fields = dict(answer.fields)
    is_sample = {"epoch", "output"} <= fields.keys() or {"doc", "resps"} <= fields.keys()
    own = cell_text(fields.get("id")) or ""
    if is_sample or (answer.content.sent is not None and PROVIDERS_ID.fullmatch(own)):
        fields["id"] = None
    for given in (decoded(fields.get(column)) for column in ("doc", "metadata")):
        for name, cell in given.items() if isinstance(given, dict) else ():
            if (name := plain(str(name))) in _ABOUT and fields.get(name) is None:
                fields[name] = cell
    key = next(filter(None, map(Key.read, fields.values())), None)
    custom_id = next(filter(None, (cell_text(fields.get(name)) for name in _KEYS)), None)
    is_batch = bool(custom_id or key) and answer.content.sent is not None
    ids = [cell_text(fields.get(plain(options.id_column or "id"))), cell_text(fields.get("id"))]
    ids.insert(0 if is_batch and "customid" in fields else 2, None if key else custom_id)
    id, shown = next(filter(None, ids), None), _shown(fields, options)
    reply = (*_FIGURES, *_PARTS, plain(options.response_column or "response"))
    clues = {name: cell for name, cell in fields.items() if name not in reply}
    is_logged = is_batch or is_sample
    return replace(
        answer, fields=fields, key=key, id=id, shown=shown, is_logged=is_logged, clues=clues
    )


def _shown(fields: Row, options: ReadOptions) -> str | None:
    parts = options.premise_column or "premise", options.hypothesis_column or "hypothesis"
    cells = [fields.get(plain(name)) for name in ("prompt", options.text_column, *_TEXTS) if name]
    cells += [both] if all(both := [fields.get(plain(name)) for name in parts]) else []
    cells += [c for n in ("request", "arguments") if isinstance(c := decoded(fields.get(n)), dict)]
    return next(filter(str.strip, ("\n".join(_texts_in(cell)) for cell in cells)), None)


def _texts_in(cell: object) -> Iterator[str]:
    """All that a prompt, a chat or a request says, without the names of the speakers."""
    if isinstance(value := decoded(cell), dict):
        value = [part for name, part in value.items() if name not in ("role", "from", "type")]
    if isinstance(value, str):
        yield value
    for part in value if isinstance(value, list) else ():
        yield from _texts_in(part)


def _stored_rows(path: Path, options: ReadOptions, *, is_data: bool) -> Sequence[Row]:
    """The rows, read as UTF-8 if they are: the encoding in ``options`` may be the items'."""
    named = options.response_column
    kind = FileKind(
        "a file of answers",
        lambda cells: any(holds(cells, name) for name in ([named] if named else _HEADERS)),
        lambda found, where: _lacking(found, where, named),
        by_order=not is_data,  # or else they are numbered as the items are
        format=_format(path),
    )
    try:
        return list(read_rows(path, replace(options, encoding="utf-8-sig"), kind))
    except InputError as error:
        if not isinstance(error.__cause__, UnicodeError):
            raise
        return list(read_rows(path, options, kind))


def _lacking(found: Iterable[str], where: object, named: str | None) -> InputError:
    columns = quote(", ".join(found := list(found)))
    if named:
        return InputError(
            f"{where} has no column {quote(named)} (it has {columns}); correct --response-column."
        )
    also = ", and give the file as --data too" if is_header(found, ReadOptions()) else ""
    return InputError(
        f'{where} has no "response" or "prediction" (it has {columns}); name the column of '
        f"replies with --response-column{also}."
    )


def _format(path: Path) -> Format:
    """A file's format. Other tools write JSON Lines under any name, ``.txt`` included."""
    if path.suffix.lower() == ".txt" and path.is_file():
        with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
            return Format.JSONL if file.read(100).lstrip().startswith(("{", "[")) else Format.TSV
    return known_format(path) or Format.JSONL
