"""Abilities: the parts of a profile. A family offers them through ``Profiling``."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from causeprobe.core.items import Item

DEFAULT_BUDGET = 1000


@dataclass(frozen=True, kw_only=True)
class Ability:
    """One thing that a model may be able to do, with the ``question`` that it answers.

    ``share`` is its part of a profile's requests, of which each item may take ``turns``.
    ``draw(size, seed)`` gives so many items from test groups. Yes/no items are twins, side by side.
    ``closer`` are the options with which ``evaluate`` looks closer. ``shallow`` names the best of
    the baselines that do not reason, as it was found on other items.

    An ability with a ``base`` has no ``draw``. It asks that ability's items again, as
    ``vary(items, seed)`` changes them, and is blamed only for what the model loses by the change.

    ``at_distance(distance, seed)`` gives one more pair, for the ladder that finds the reach.
    """

    name: str
    question: str
    share: float = 0.08
    turns: int = 1
    closer: str
    shallow: str
    draw: Callable[[int, int], list[Item]] | None = None
    base: str | None = None
    vary: Callable[[Sequence[Item], int], list[Item]] | None = None
    at_distance: Callable[[int, int], list[Item]] | None = None
