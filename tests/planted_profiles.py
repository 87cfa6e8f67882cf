"""Models whose abilities are known, and their profiles."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import causeprobe
from causeprobe.core.episodes import Conversation
from causeprobe.core.items import Item
from causeprobe.core.seeds import stream
from causeprobe.evaluation.profiling.design import Design, Part
from causeprobe.evaluation.profiling.models import by_baseline
from causeprobe.evaluation.scoring.ladder import FARTHEST

SMALLEST = 125


@cache
def _ladder_pair(design: Design, distance: int, number: int) -> Part:
    return design.round({distance: 1}, {distance: number})


@dataclass
class Planted:
    """Right at ``rate`` or, on an ability in ``rates``, at that one. In discovery it plays the
    best policy in that share of the episodes, and otherwise guesses.

    ``by_distance`` gives the rate on plain twins. It finds its item inside any prompt.
    """

    design: Design = field(default_factory=lambda: Design(SMALLEST))
    rate: float = 1
    rates: Mapping[str, float] = field(default_factory=dict)
    by_distance: Callable[[int], float] | None = None
    seed: int = 0
    asked: Counter[str] = field(default_factory=Counter)

    def predict(self, texts: list[str]) -> list[str]:
        return list(map(self.reply, texts))

    def reply(self, text: str) -> str:
        part, item = self.find(text)
        name, rate = part.ability.name, self.rates.get(part.ability.name, self.rate)
        if self.by_distance and part.ability.at_distance:
            rate = self.by_distance(item.cells["distance"])
        if part.family.task.is_open:
            is_right = stream(self.seed, item.text).random() < rate
            player = "baseline:solver" if is_right else part.ability.shallow
            played = Conversation.of(text[text.index(item.text) :])
            reply = by_baseline(player, part, [played])[0].response
        else:
            is_right = stream(self.seed, name, text, self.asked[text]).random() < rate
            reply = "Yes" if item.label == is_right else "No"
        self.asked[text] += 1
        return reply

    def find(self, text: str) -> tuple[Part, Item]:
        """A ladder's text shows its distance by its number of variables, unless that is least."""
        for part in self.design.parts.values():
            for item in part.items:
                if item.hypothesis in text and item.premise in text:
                    return part, item
        size = int(text.partition("system of ")[2].split()[0])
        nearest = self.design.foot.items[0].num_variables
        distances = range(5) if size == nearest else [min(FARTHEST, size - nearest + 4)]
        for number in range(self.design.ladder_pairs):
            for distance in distances:
                for item in (part := _ladder_pair(self.design, distance, number)).items:
                    if item.text in text:
                        return part, item
        raise LookupError(text)


def planted_profile(
    out: Path | None, name: str = "planted", budget: int = SMALLEST, samples: int = 1, **skill
) -> causeprobe.Run:
    """``skill`` are the fields of ``Planted``. The first profile of a process takes seconds."""
    model = Planted(Design(budget, samples), **skill)
    return causeprobe.profile(model, out, budget, name=name, samples=samples)
