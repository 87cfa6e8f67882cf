"""A Python function as a model."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, cast

from causeprobe.backends.base import Backend, Plan, Queries, Responses
from causeprobe.backends.options import BackendOptions
from causeprobe.backends.reading import read_reply
from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import InputError, quote
from causeprobe.core.predictions import Prediction
from causeprobe.core.task import Task

Function = Callable[[list[str]], Iterable[Any]]
"""Takes a list of texts, and gives for each a value that ``as_prediction`` can read."""

_ROUNDING = 0.02  # probabilities in half precision do not sum to 1 exactly


def ask_function(
    function: Function, texts: Sequence[str], task: Task, pattern: str | None = None
) -> list[Prediction]:
    values = function(list(texts))
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise InputError(
            f"The function returned {quote(repr(values))}; it is given a list of texts, and must "
            "return a list with an answer for each."
        )
    predictions = [as_prediction(value, task, pattern) for value in values]
    if len(predictions) != len(texts):
        raise InputError(
            f"The function returned {len(predictions):,} answers for {len(texts):,} texts; return "
            "one for each."
        )
    return predictions


def as_prediction(value: Any, task: Task, pattern: str | None = None) -> Prediction:
    """Read a class's number, a reply, the probability of 1, a probability for each class, or None.

    >>> [as_prediction(v, Task("any")).answer for v in (True, "No.", 0.8, [0.9, 0.1], None)]
    [1, 0, 1, 0, None]
    """
    classes = len(task.classes)
    match value.tolist() if hasattr(value, "tolist") else value:
        case Prediction() as prediction:
            return prediction
        case gap if gap is None or _is_missing(gap):
            return Prediction(None)
        case str(reply):
            return read_reply(reply, task, pattern=pattern)
        case int(number) | float(number) if task.is_open:
            return Prediction(None, response=str(number))
        case int(answer) if 0 <= answer < classes:
            return Prediction(int(answer))
        case float(answer) if classes > 2 and answer in range(classes):
            return Prediction(int(answer))
        case float(chance) | [float(chance)] if classes == 2 and 0 <= chance <= 1:
            return Prediction.most_likely((1 - chance, chance))
        case [*row] if len(row) == classes and all(hasattr(p, "__float__") for p in row):
            chances = [float(p) for p in row]
            if all(0 <= p <= 1 for p in chances) and abs(sum(chances) - 1) < _ROUNDING:
                return Prediction.most_likely(chances)
    raise InputError(
        f"Cannot read {quote(repr(value))} as an answer; give one of "
        f"{', '.join(map(str, task.classes))}, a reply as text, "
        f"{'the probability of 1, ' * (classes == 2)}"
        f"{classes} probabilities that sum to 1, or None."
    )


def _is_missing(value: object) -> bool:
    """Whether it is NaN or NA, as which an array or a data frame stores None."""
    return math.isnan(value) if isinstance(value, float) else type(value).__name__ == "NAType"


class FunctionBackend(Backend):
    """A function, or an object with ``predict``, which ``make`` gives when it is first needed."""

    OPTIONS = ("prompt", "answer_pattern")
    is_shared = True

    def __init__(self, name: str, make: Callable[[], object], options: BackendOptions) -> None:
        self.name, self.make, self.options = name, make, options

    @cached_property
    def _function(self) -> Function:
        model = self.make()
        if not callable(function := getattr(model, "predict", model)):
            raise InputError(
                f"Cannot ask {quote(repr(model))}; give a model's name, or a function that takes "
                "a list of texts."
            )
        return cast(Function, function)

    def _asked(self, queries: Queries) -> Sequence[Conversation]:
        return queries.prompted() if self.options.prompt else queries.conversations

    def plan(self, queries: Queries) -> Plan:
        return Plan.of(asked := self._asked(queries), asked)

    def answer(self, queries: Queries) -> Responses:
        texts = list(map(str, self._asked(queries)))
        predictions = ask_function(self._function, texts, queries.task, self.options.answer_pattern)
        prompt = queries.prompt() if self.options.prompt else None
        return Responses(predictions, {"kind": "function"}, prompt)
