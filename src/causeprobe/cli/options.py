"""Options that several commands share."""

from collections.abc import Callable, Sequence
from dataclasses import Field, fields
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option

from causeprobe.backends.options import ASKING
from causeprobe.core.errors import InputError, quote
from causeprobe.data.files.columns import ReadOptions
from causeprobe.data.options import Use

AsJson = Annotated[bool, Option("--json", help="Print JSON in place of text.")]
Verbose = Annotated[
    bool, Option("--verbose", help="Print the long tables, and the evidence for each finding.")
]

Items = dict[str, Any]
"""The keywords that choose items, as the flags gave them."""
Command = Callable[..., Any]

_PARSED = (bool, int, int | None, float | None)
_NAMED_FILES = "NAME=FILE"


def with_flags(
    name: str, group: Callable[..., object], flags: Sequence[Parameter] = ()
) -> Callable[[Command], Command]:
    """Offer ``group``'s parameters, or else ``flags``; the command gets its result as ``name``."""
    flags = [p.replace(kind=p.KEYWORD_ONLY) for p in flags or signature(group).parameters.values()]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def grouped(**arguments: Any) -> Any:
            value = group(**{flag.name: arguments.pop(flag.name) for flag in flags})
            return command(**arguments, **{name: value})

        shown = [p for p in signature(command).parameters.values() if p.name != name] + flags
        grouped.__signature__ = signature(command).replace(parameters=shown)  # type: ignore[attr-defined]
        grouped.__annotations__ = {p.name: p.annotation for p in shown}
        return grouped

    return decorate


def item_flags(use: Use, *asking: str) -> Callable[[Command], Command]:
    """Offer the options of ``use``, and those named of ``ASKING``, as the command's ``items``."""
    own = [each for each in use.options if each.name != "options"]
    reading = [each for each in fields(ReadOptions) if each.metadata and own != use.options]

    def items(**given: Any) -> Items:
        if reading:
            read = {each.name: value for each in reading if (value := given.pop(each.name))}
            given["options"] = ReadOptions(**read)
        for name in (each.name for each in own if each.metadata["metavar"] == _NAMED_FILES):
            given[name] = _named_files(name, given[name] or [])
        return given

    named = [each for each in ASKING if each.name in asking]
    return with_flags("items", items, list(map(flag_of, named + own + reading)))


def keywords(arguments: dict[str, Any], *but: str) -> dict[str, Any]:
    """A command's ``locals()``, for the function whose keywords have the names of its flags."""
    own = {name: value for name, value in arguments.items() if name not in ("items", *but)}
    return own | dict(arguments["items"])


def flag_of(option: Field[Any]) -> Parameter:
    """What is no number or switch is passed on as text."""
    help, metavar = option.metadata["help"], option.metadata["metavar"]
    kind: Any = option.type if option.type in _PARSED else str | None
    if metavar == _NAMED_FILES:
        kind, help = list[str] | None, f"{help} May be repeated."
    flag = Option(f"--{option.name.replace('_', '-')}", help=help, metavar=metavar)
    return Parameter(
        option.name,
        Parameter.KEYWORD_ONLY,
        default=option.default,
        annotation=Annotated[kind, flag],
    )


def _named_files(option: str, entries: list[str]) -> dict[str, str]:
    files: dict[str, str] = {}
    for entry in entries:
        name, _, file = entry.partition("=")
        if not file or name in files:
            raise InputError(
                f"Cannot use --{option} {quote(entry)}; give each file a name of its own, as in "
                f"--{option} reworded=reworded.csv."
            )
        files[name] = file
    return files
