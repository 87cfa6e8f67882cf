"""Baselines that answer each text by a fixed rule, the exact solver among them."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from causeprobe.core.episodes import Conversation
from causeprobe.core.items import Facts
from causeprobe.core.predictions import BaselineData, Model, Prediction


@dataclass(frozen=True)
class Rule:
    answer: Callable[[str], Prediction]

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        return list(map(self.answer, texts))


def solver(read: Callable[[str], Facts | None], classes: int = 2) -> Model:
    """Answers 0 to an inconsistent premise, and nothing to text that it cannot read or solve."""
    answers = {None: Prediction(None)} | {k: Prediction.certain(k, classes) for k in range(classes)}
    return Rule(lambda text: answers[facts.label if (facts := read(text)) else None])


def right_reply(given: BaselineData) -> Model:
    """The solver of an open task. It gives the same reply to an item at every turn."""

    def answer(text: str) -> Prediction:
        facts = given.read(Conversation.opening(text))
        return Prediction(None, response=facts.answer if facts else None)

    return Rule(answer)


def commonest_reply(given: BaselineData) -> Model:
    """The reply that is right for the most training items of an open task."""
    known = filter(None, (given.read("".join(parts)) for parts in given.train.parts))
    counts = Counter(facts.answer for facts in known)
    commonest = max(counts, key=counts.__getitem__, default=None)
    return Rule(lambda text: Prediction(None, response=commonest))
