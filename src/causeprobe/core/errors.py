"""Errors that a user can mend. Each message is one line: the cause, then the remedy."""

import difflib
from collections.abc import Iterable
from enum import StrEnum
from typing import TypeVar

_QUOTE_LIMIT = 240
_Option = TypeVar("_Option", bound=StrEnum)


class InputError(ValueError):
    """Bad input or usage. The command line prints it and exits with status 2."""


class ParseError(InputError):
    """Text that is in none of the known wordings."""


class LimitError(InputError):
    """Input past a stated limit."""


class UnsuitedError(InputError):
    """A task that this model cannot be asked. A profile goes on with the others."""


class RunError(RuntimeError):
    """A failure that is not the input's fault, such as a full disk. The exit status is 1."""


def quote(value: object) -> str:
    """Show a user's text on one line, without control characters, and mark any cut."""
    text = " ".join(str(value).split())
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:_QUOTE_LIMIT])
    return f'"{shown}…"' if len(text) > _QUOTE_LIMIT else f'"{shown}"'


def counted(number: int, noun: str) -> str:
    """A number with its noun, for a message.

    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{number:,} {noun}{'s' * (number != 1)}"


def first_line(error: BaseException) -> str:
    """The gist of a library's error, for use inside a one-line message."""
    return next(iter(str(error).strip().splitlines()), type(error).__name__).rstrip(".")


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that is not one of ``known``."""
    names = list(known)
    close = difflib.get_close_matches(name, names, n=1)
    hint = f" (did you mean {close[0]}?)" if close else ""
    return InputError(f"Unknown {kind} {quote(name)}{hint}; choose from {', '.join(names)}.")


def choose(options: type[_Option], name: str, kind: str) -> _Option:
    """Look up an option by name, in any letter case."""
    try:
        return options(name.strip().lower())
    except ValueError:
        raise unknown(kind, name, options) from None
