"""The items that a method learns from, and the examples that it makes of them."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from random import Random

from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Item, by_premise
from causeprobe.core.predictions import Examples
from causeprobe.core.seeds import stream
from causeprobe.studies.recipe import Recipe
from causeprobe.studies.supervision.supervisor import Supervision

EpochExamples = Callable[[int], Examples]
"""The examples of an epoch, counted from 1. The same epoch always gets the same ones."""


@dataclass(frozen=True)
class TrainingSet:
    """The items as they are. A method that learns from more than that overrides ``for_epoch``.

    ``vocabulary`` holds the words that the encoder reads as single tokens. Nothing may be learned
    from the groups that are ``held_out``.
    """

    family: TaskFamily
    train: Sequence[Item]
    dev: Sequence[Item]
    recipe: Recipe
    vocabulary: Sequence[str]
    held_out: Collection[str] = field(default=(), kw_only=True)

    def for_epoch(self, epoch: int) -> Examples:
        """An epoch's examples. If the last epoch got the same object, it is not laid out again."""
        if self.recipe.epoch_size is None:
            return self._whole
        drawn = self.draw(self.premises, self.rng(epoch))
        return Examples.of([item for items in drawn for item in items], self.family.task)

    def for_validation(self) -> Examples:
        return Examples.of(self.dev, self.family.task)

    def outside_texts(self) -> Sequence[object]:
        """Whatever is learned from that the items and the recipe do not fix, for the run's key."""
        return ()

    def other_groups(self) -> Collection[str]:
        """Those that are learned from besides the items' own."""
        return ()

    @property
    def writer(self) -> str | None:
        """The model that wrote those texts, if one did."""
        return None

    @property
    def supervision(self) -> Supervision:
        """What the family offers besides labels, for a method that needs it."""
        return Supervision()

    @cached_property
    def premises(self) -> list[list[Item]]:
        """The training items that share each premise."""
        return [[self.train[row] for row in rows] for rows in by_premise(self.train)]

    def rng(self, epoch: int) -> Random:
        return stream(self.recipe.seed, "lesson", epoch)  # another word would give other weights

    def draw(self, premises: Sequence[list[Item]], rng: Random) -> Iterator[list[Item]]:
        """An epoch's worth of items. No premise is drawn again before every other one was."""
        left = min(self.recipe.epoch_size or len(self.train), len(self.train))
        while True:
            for items in rng.sample(premises, len(premises)):
                count = min(len(items), self.recipe.per_premise or left, left)
                yield rng.sample(items, count)
                if not (left := left - count):
                    return

    @cached_property
    def _whole(self) -> Examples:
        return Examples.of(self.train, self.family.task)
