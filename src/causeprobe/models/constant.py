"""Baselines that do not read the text."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from causeprobe.models.base import Prediction
from causeprobe.seeds import stream


@dataclass(frozen=True)
class Constant:
    prediction: Prediction

    @classmethod
    def majority(cls, targets: Sequence[int], classes: int) -> "Constant":
        """The most common answer, with the base rates as its probabilities."""
        counts = Counter(targets)
        return cls(Prediction.most_likely([counts[k] / len(targets) for k in range(classes)]))

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        return [self.prediction] * len(texts)


@dataclass(frozen=True)
class Chance:
    """Every answer equally often. The text only seeds the draw, so that runs repeat."""

    classes: int
    seed: int

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        return [self._draw(text) for text in texts]

    def _draw(self, text: str) -> Prediction:
        rng = stream(self.seed, "chance", text)
        weights = [rng.expovariate(1) for _ in range(self.classes)]
        return Prediction.most_likely([weight / sum(weights) for weight in weights])
