"""A task family: everything that is particular to one kind of question.

The rest of the package handles items, texts and predictions, and never asks which family it has.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from itertools import islice
from types import MappingProxyType
from typing import Self

from causeprobe.core.episodes import Episode, Score
from causeprobe.core.errors import InputError, quote
from causeprobe.core.items import Facts, Item, by_premise, group_for
from causeprobe.core.predictions import BaselineData, Model
from causeprobe.core.probes import ORIGINAL, Probe, ProbeKind
from causeprobe.core.spec import Spec
from causeprobe.core.task import Task
from causeprobe.core.twins import Twins

_ITEMS_TRIED = 20


class TaskFamily(ABC):
    """A subclass sets ``task`` and ``definitions``, and writes ``generate`` and ``facts``.

    Everything else here has a default that is built on those. ``core.offers`` lists what a family
    may offer besides, and ``core.generator`` how its items are drawn for each use.
    """

    task: Task
    definitions: str
    """Opens each built-in prompt: the setting, the terms and the question."""
    probes: Sequence[Probe] = ()
    """What ``--probes all`` runs. The robust score covers the invariant and sensitive ones."""
    named_probes: Sequence[Probe] = ()
    """Further probes, which run only when they are named and leave the robust score alone."""
    baselines: Mapping[str, Callable[[BaselineData], Model]] = MappingProxyType({})
    """Further baselines that do not reason, by names such as ``baseline:length``."""
    is_solvable: bool = True
    """Whether the label follows from the text."""
    max_turns: int = 1
    """The most replies in an episode."""
    test_set: int = 3
    """The version of its texts. Any change to those of a seed raises it: see ``in_test_set``."""
    twins: Twins | None = None
    """Makes the items of the ``standard``, ``screen`` and ``scaling`` suites."""

    @property
    def name(self) -> str:
        return self.task.name

    @property
    def has_exact_labels(self) -> bool:
        """Whether the solver can check and replace an item's 0 or 1."""
        return self.is_solvable and self.task.is_binary

    def in_test_set(self, test_set: int | None) -> Self:
        """This family with the texts that it had in ``test_set``; None stands for the latest.

        An override sets, on the copy that this gives, the members that were different then.
        """
        latest = type(self).test_set
        if test_set not in (None, *range(1, latest + 1)):
            known = f"1 to {latest}" if latest > 1 else "1"
            raise InputError(f"There is no test set {quote(test_set)}; give --test-set {known}.")
        family = copy(self)
        family.test_set = test_set or latest
        return family

    # Items

    @abstractmethod
    def generate(self, spec: Spec) -> Iterable[Item]:
        """``spec.size`` labelled items with distinct ids, each with its group."""

    # Reading and solving

    @abstractmethod
    def facts(self, item: Item) -> Facts:
        """Read and solve the item's text. Raise ``InputError``, with the cause, if it cannot."""

    def read(self, item: Item) -> Facts | None:
        """``facts``, or None for a text that it cannot read."""
        try:
            return self.facts(item)
        except InputError:
            return None

    def recognises(self, items: Sequence[Item]) -> bool:
        """Whether a file with these items poses this task."""
        return any(map(self.read, islice(items, _ITEMS_TRIED)))

    def with_groups(self, items: Sequence[Item]) -> list[Item]:
        """The items of a file, each with its group."""
        grouped = list(items)
        for positions in by_premise(items):
            facts = next(filter(None, (self.read(items[position]) for position in positions)), None)
            for at in positions:
                grouped[at] = replace(items[at], group=group_for(items[at], facts))
            if self.twins and (paired := [at for at in positions if items[at].twin]):
                group = self.twins.group(items[paired[0]]) or grouped[paired[0]].group
                for at in paired:
                    grouped[at] = replace(items[at], group=group)
        return grouped

    # Episodes

    def turns_for(self, item: Item) -> int:
        """The most replies on this item, where ``respond`` ends some before ``max_turns``."""
        return self.max_turns

    def respond(self, episode: Episode) -> str | None:
        """The next message to the model, after its latest reply; None ends the episode."""
        return None

    def score(self, episode: Episode) -> Score:
        """The answer in a finished episode, and its credit. Only an open task needs this."""
        raise NotImplementedError

    # Scoring

    @property
    def robust_probes(self) -> list[str]:
        """The probes that the robust score is taken over."""
        return [p.name for p in (ORIGINAL, *self.probes) if p.kind is not ProbeKind.CONTROL]


def why_unreadable(family: TaskFamily, item: Item) -> str | None:
    """The cause for which ``family`` cannot read ``item``; None if it can."""
    try:
        family.facts(item)
    except InputError as error:
        return str(error)
    return None


def check_one_turn(family: TaskFamily, needer: str) -> None:
    """Refuse what ``needer`` names, which can carry only one question and its reply."""
    if family.max_turns > 1:
        raise InputError(
            f"The {family.name} task takes several turns, and {needer} holds only one; evaluate "
            "an api: or hf: model or a function."
        )
