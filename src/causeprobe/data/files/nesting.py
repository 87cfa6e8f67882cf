"""Values inside a cell, which a name such as ``reward.answer`` or ``turns.0.text`` reaches."""

import ast
import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from causeprobe.data.files.formats import Row, plain

MISSING = object()

_JSON = json.JSONDecoder(strict=False)
_ARRAY_GAP = re.compile(r"\}\n\s*\{")  # NumPy prints an array without commas


def decoded(cell: object) -> Any:
    """The object or list that a table holds as JSON or, when pandas wrote it, as Python."""
    if isinstance(cell, str) and (text := cell.strip()).startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            return _JSON.decode(text)
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if isinstance(value := ast.literal_eval(_ARRAY_GAP.sub("}, {", text)), list | dict):
                return value
    return cell


def stored_like(cell: object, value: object) -> Any:
    """``value`` in the form that ``cell`` had before it was ``decoded``."""
    if not isinstance(cell, str):
        return value
    is_python = cell.lstrip("{[ \t\r\n").startswith("'")
    return repr(value) if is_python else json.dumps(value, ensure_ascii=False)


def _key(holder: object, step: str) -> str | int | None:
    if isinstance(holder, dict):
        alike = (key for key in holder if plain(str(key)) == plain(step))
        return step if step in holder else next(alike, None)
    is_index = isinstance(holder, list) and step.isdecimal() and int(step) < len(holder)
    return int(step) if is_index else None


def value_at(value: Any, path: str, missing: object = None) -> Any:
    """The value that ``path`` leads to, however its names are spelled, or else ``missing``.

    >>> value_at({"turns": '[{"Text": "Is it?"}]'}, "turns.0.text")
    'Is it?'
    """
    for step in path.split("."):
        if (key := _key(value := decoded(value), step)) is None:
            return missing
        value = value[key]
    return value


def with_nested(row: Row, paths: Iterable[str]) -> Row:
    """``row`` with a column for each of ``paths`` that leads to a value and is no column yet."""
    found = ((path, value_at(row, path, MISSING)) for path in paths if _key(row, path) is None)
    added = {path: value for path, value in found if value is not MISSING}
    return row | added if added else row


def placed(cell: Any, steps: Sequence[str], new: object) -> Any:
    """A copy of ``cell``, stored in the same way, with ``new`` at the end of ``steps``.

    >>> placed({"gold": '{"answer": "no", "p": 1}'}, ["gold", "answer"], "yes")
    {'gold': '{"answer": "yes", "p": 1}'}
    """
    if not steps:
        return new
    holder = decoded(cell)
    if (key := _key(holder, steps[0])) is None:
        holder = dict(holder) if isinstance(holder, dict) else {"value": cell} if cell else {}
        holder[steps[0]] = placed(None, steps[1:], new)
    else:
        holder = holder.copy()
        holder[key] = placed(holder[key], steps[1:], new)
    return stored_like(cell, holder)
