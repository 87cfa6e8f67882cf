"""Options that are declared once, as a dataclass's fields, and offered as keywords and as flags."""

import difflib
import inspect
import textwrap
from collections.abc import Callable, Iterable
from dataclasses import Field, field
from functools import wraps
from inspect import Parameter
from typing import Any, ParamSpec, TypeVar

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")
_WIDTH = 92


def option(default: Any, help: str, metavar: str | None = None, **more: object) -> Any:
    """A field with its line of help. ``metavar`` stands for its value on the command line."""
    return field(default=default, metadata={"help": help, "metavar": metavar, **more})


def non_defaults(options: Any) -> dict[str, Any]:
    """The fields of a dataclass that differ from their defaults; none for None."""
    usual = vars(type(options)()) if options else {}
    return {name: own for name in usual if (own := getattr(options, name)) != usual[name]}


def takes(
    options: Iterable[Field[Any]],
) -> Callable[[Callable[_Arguments, _Result]], Callable[_Arguments, _Result]]:
    """Let a function's ``**keywords`` be these options and no others, as ``help`` then shows.

    A parameter of the function's own replaces the option of that name.
    """

    def decorate(function: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
        signature = inspect.signature(function)
        own = {n: p for n, p in signature.parameters.items() if p.kind is not p.VAR_KEYWORD}
        added = [each for each in options if each.name not in own]
        parameters = own | {
            f.name: Parameter(f.name, Parameter.KEYWORD_ONLY, default=f.default, annotation=f.type)
            for f in added
        }

        @wraps(function)
        def checked(*arguments: _Arguments.args, **keywords: _Arguments.kwargs) -> _Result:
            for name in sorted(keywords.keys() - parameters.keys()):
                close = difflib.get_close_matches(name, parameters, n=1)
                hint = f"did you mean {close[0]}?" if close else f"use {', '.join(parameters)}."
                raise TypeError(f"{function.__name__}() has no keyword {name!r}; {hint}")
            return function(*arguments, **keywords)

        lines = (
            textwrap.fill(f"{f.name}: {f.metadata['help']}", _WIDTH, subsequent_indent="    ")
            for f in added
        )
        checked.__doc__ = "\n".join([inspect.getdoc(function) or "", "", *lines])
        checked.__signature__ = signature.replace(parameters=list(parameters.values()))  # type: ignore[attr-defined]
        return checked

    return decorate
