"""The exact solver as a model: what a perfect reasoner would answer from the text."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from causeprobe.benchmark.solving import Facts, facts_of
from causeprobe.errors import InputError
from causeprobe.language.parser import parse
from causeprobe.models.base import Prediction

Reader = Callable[[str], Facts | None]
"""What the parser and the solver make of a text."""

_ANSWERS = (Prediction.certain(0), Prediction.certain(1))


def facts_in(text: str) -> Facts | None:
    try:
        return facts_of(parse(text))
    except InputError:
        return None


@dataclass(frozen=True)
class Solver:
    """Answers 0 to an inconsistent premise, and nothing to text that it cannot read or solve."""

    read: Reader = facts_in

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        return [
            _ANSWERS[facts.verdict.label] if facts and facts.verdict else Prediction(None)
            for facts in map(self.read, texts)
        ]
