"""Each epoch's examples, made from the training items as a method's material asks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random

from causeprobe.benchmark.augmentation import Changes, Varied, vary
from causeprobe.benchmark.glossary import glossary, with_other_claims
from causeprobe.benchmark.items import Item, by_premise
from causeprobe.benchmark.steps import evidence_for, facts_about
from causeprobe.errors import InputError
from causeprobe.models.base import Examples
from causeprobe.seeds import stream
from causeprobe.tasks import Task
from causeprobe.training.method import Material
from causeprobe.training.recipe import Recipe
from causeprobe.workflows.data import examples

_EVERY_CHANGE = Changes(
    edit=0.25, permute=1.0, swap=0.3, reorder=0.3, letters=0.3, words=0.3, reword=0.5
)
_FIRST_CHANGES = Changes(permute=1.0, swap=0.3)
_ENVIRONMENTS = (Changes(), Changes(permute=1.0))
_SHORTEST = 0.1  # the share of the premises with which a curriculum starts
_GLOSSARY_SIZE = 100_000


@dataclass(frozen=True)
class Lessons:
    """Call it with an epoch's number. ``vocabulary`` supplies names for variables."""

    material: Material
    items: Sequence[Item]
    task: Task
    recipe: Recipe
    vocabulary: Sequence[str]

    def __call__(self, epoch: int) -> Examples:
        rng = stream(self.recipe.seed, "lesson", epoch)
        if self.material is Material.GLOSSARY:
            return self._with_glossary
        if self.material is Material.ENVIRONMENTS:
            return self._in_environments(rng)
        if self.material is Material.STEPS:
            return self._with_steps(epoch, rng)
        if self.material is Material.VARIED:
            varied = self._varied(self._premises, _EVERY_CHANGE, rng)
            return examples([row.item for row in varied], self.task)
        if self.recipe.epoch_size is None:
            return self._whole
        return examples([i for items in self._draw(self._premises, rng) for i in items], self.task)

    @cached_property
    def _whole(self) -> Examples:
        return examples(self.items, self.task)

    @cached_property
    def _premises(self) -> list[list[Item]]:
        return [[self.items[row] for row in rows] for rows in by_premise(self.items)]

    @cached_property
    def _groups(self) -> frozenset[str]:
        return frozenset(str(item.group) for item in self.items)

    def _draw(self, premises: Sequence[list[Item]], rng: Random) -> Iterator[list[Item]]:
        """An epoch's worth of items. No premise is drawn again before every other one was."""
        left = min(self.recipe.epoch_size or len(self.items), len(self.items))
        while True:
            for items in rng.sample(premises, len(premises)):
                count = min(len(items), self.recipe.per_premise or left, left)
                yield rng.sample(items, count)
                if not (left := left - count):
                    return

    def _varied(
        self, premises: Sequence[list[Item]], changes: Changes, rng: Random
    ) -> list[Varied]:
        return [
            row
            for items in self._draw(premises, rng)
            for row in vary(items, changes, rng, groups=self._groups, vocabulary=self.vocabulary)
        ]

    def _in_environments(self, rng: Random) -> Examples:
        rows = [
            (row.item, environment)
            for number, items in enumerate(self._draw(self._premises, rng))
            for environment in [number % len(_ENVIRONMENTS)]
            for row in vary(items, _ENVIRONMENTS[environment], rng)
        ]
        plain = examples([item for item, _ in rows], self.task)
        return replace(plain, environments=[environment for _, environment in rows])

    def _with_steps(self, epoch: int, rng: Random) -> Examples:
        """The first epoch has the shortest premises, in their own names and wording."""
        premises, changes = self._premises, _EVERY_CHANGE
        if epoch == 1 < self.recipe.epochs:
            by_length = sorted(premises, key=lambda items: len(items[0].premise))
            premises, changes = by_length[: 1 + int(len(premises) * _SHORTEST)], _FIRST_CHANGES
        items, facts, evidence = [], [], []
        for row in self._varied(premises, changes, rng):
            if not (row.problem and (found := facts_about(row))):
                raise InputError(
                    f"The solver has no steps for training item {row.item.id}, whose premise is "
                    "unreadable, open or inconsistent; remove such items, which `causeprobe audit` "
                    "lists, or choose another method."
                )
            items.append(row.item)
            facts.append(found)
            evidence.append(evidence_for(row.problem))
        return replace(examples(items, self.task), facts=facts, evidence=evidence)

    @cached_property
    def _with_glossary(self) -> Examples:
        rng = stream(self.recipe.seed, "glossary")
        items = [item for items in self._premises for item in with_other_claims(items, rng)]
        return replace(examples(items, self.task), glossary=glossary(_GLOSSARY_SIZE, rng))
