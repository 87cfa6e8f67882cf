"""What every model offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from causeprobe.core.items import Facts, Item
from causeprobe.core.task import Task
from causeprobe.core.text import split_text


@dataclass(frozen=True, slots=True)
class Prediction:
    """``answer`` indexes the task's classes, and is None when the model gave none."""

    answer: int | None
    probabilities: tuple[float, ...] | None = None
    response: str | None = None
    fault: str | None = None
    """Why the reply is missing or partial: "too long", "cut off", "failed" or "missing"."""
    reasoning: str | None = field(default=None, kw_only=True)
    """What the model thought before its ``response``, where that came apart from it."""
    reading: Callable[[Task], int | None] | None = field(
        default=None, compare=False, repr=False, kw_only=True
    )
    """If ``answer`` was read from the reply: that reading, to be made by another task's words."""

    @classmethod
    def most_likely(cls, probabilities: Sequence[float]) -> "Prediction":
        answer = max(range(len(probabilities)), key=probabilities.__getitem__)
        return cls(answer, tuple(probabilities))

    @classmethod
    def certain(cls, answer: int, classes: int = 2) -> "Prediction":
        return cls(answer, tuple(float(k == answer) for k in range(classes)))


class Model(Protocol):
    """A model receives text and nothing else, so it cannot see a label."""

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        """One prediction for each text, in order."""


@dataclass(frozen=True)
class Examples:
    """Labelled texts to learn from. A text is the two parts that ``split_text`` gives."""

    parts: Sequence[tuple[str, str]]
    targets: Sequence[int]

    @classmethod
    def of(cls, items: Sequence[Item], task: Task) -> "Examples":
        return cls(list(map(_parts, items)), [item.target(task) for item in items])


def _parts(item: Item) -> tuple[str, str]:
    """Cut as at test time. Where the item is cut there too, its shared premise is not copied."""
    parts = split_text(item.text)
    return (item.premise, item.hypothesis) if parts[1] == item.hypothesis else parts


@dataclass(frozen=True)
class BaselineData:
    """What a baseline is made from. ``read`` gives the facts about a text, if it can be read."""

    train: Examples
    dev: Examples
    task: Task
    seed: int
    read: Callable[[str], Facts | None]
