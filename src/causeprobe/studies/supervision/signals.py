"""Changes to training items, and the solver's steps, which methods learn from besides labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from causeprobe.core.items import Item


@dataclass(frozen=True)
class Changes:
    """The chance of each change to a premise. ``reword_claim`` applies to each hypothesis.

    An edit never leaves ``groups``, and names are drawn from ``vocabulary``.
    """

    edit: float = 0.0
    permute: float = 0.0
    swap: float = 0.0
    reorder: float = 0.0
    letters: float = 0.0
    words: float = 0.0
    reword: float = 0.0
    reword_claim: float = 0.0
    groups: Collection[str] = ()
    vocabulary: Sequence[str] = ()


@dataclass(frozen=True)
class Steps:
    """The solver's way to an item's label."""

    item: Item
    names: tuple[str, str]
    """Those of the two variables that the hypothesis is about."""
    claim: tuple[bool, ...]
    """Which kind of claim it makes."""
    evidence: tuple[int, ...] = ()
    """Sets of the ``sentences_of`` the premise that bear on those two, as bit masks."""
    facts: tuple[bool, ...] = ()
    """What follows about them."""
