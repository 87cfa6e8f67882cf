"""What every model offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Prediction:
    """``answer`` indexes the task's classes, and is None when the model gave none."""

    answer: int | None
    probabilities: tuple[float, ...] | None = None
    response: str | None = None
    fault: str | None = None
    """Why the reply is missing or partial: "too long", "cut off", "failed" or "missing"."""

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
    """Labelled texts to learn from. A text is the two parts that ``split_text`` gives.

    The fields after ``targets`` are filled for the training methods that need them.
    """

    parts: Sequence[tuple[str, str]]
    targets: Sequence[int]
    environments: Sequence[int] = ()
    """For each text, the number of the setting that it comes from."""
    facts: Sequence[Sequence[bool]] = ()
    """For each text, what the solver found on its way to the label."""
    evidence: Sequence[Sequence[int]] = ()
    """For each text, sets of the premise's sentences worth looking at, as bit masks."""
    glossary: Sequence[tuple[str, int]] = ()
    """Single sentences about the variables A to J, each with the number of its meaning."""
