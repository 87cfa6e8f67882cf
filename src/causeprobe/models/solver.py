"""The exact solver as a model: what a perfect reasoner would answer from the text."""

from collections.abc import Sequence

from causeprobe.benchmark.solving import facts_of
from causeprobe.errors import InputError
from causeprobe.language.parser import parse
from causeprobe.models.base import Prediction


class Solver:
    """Answers 0 to an inconsistent premise, and nothing to text that it cannot read or solve."""

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        # In sorted order, texts with one premise meet it while it is still cached.
        answers = {text: self._answer(text) for text in sorted(texts)}
        return [answers[text] for text in texts]

    @staticmethod
    def _answer(text: str) -> Prediction:
        try:
            verdict = facts_of(parse(text)).verdict
        except InputError:
            verdict = None
        return Prediction.certain(verdict.label) if verdict else Prediction(None)
