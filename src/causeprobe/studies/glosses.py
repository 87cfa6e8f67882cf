"""Sentences with what they state, from which a model learns to read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from random import Random
from typing import NamedTuple, Protocol

ROLES = 8
INDEPENDENT, DEPENDENT = 0, 1
"""The first two meanings."""


class Place(IntEnum):
    """Where a sentence stands. ``FIRST``: no name comes before it, and it has them all."""

    FIRST = 0
    LATER = 1
    HYPOTHESIS = 2


class Cue(IntEnum):
    """What a sentence may say of its whole premise. A ``COMPACT`` list has independences only."""

    HIDDEN = 0
    COMPLETE = 1
    COMPACT = 2


class Fact(NamedTuple):
    """A numbered meaning that holds from ``x`` to ``y``, given some others.

    Where the meaning has no direction, ``x`` is the one that is mentioned first.
    """

    meaning: int
    x: int
    y: int
    given: tuple[int, ...] = ()


@dataclass(frozen=True)
class Gloss:
    """A sentence with its ``facts``, in which a variable is the offset of its name in ``text``.

    ``roles`` numbers the part that some of those mentions play, such as cause or effect, from 1 to
    ``ROLES - 1``. Meanings share roles, so what is learned for one serves the others.
    """

    text: str
    names: tuple[str, ...]
    facts: tuple[Fact, ...]
    roles: Mapping[int, int]
    place: Place
    cues: tuple[Cue, ...] = ()


class GlossSource(Protocol):
    """An endless supply of wordings."""

    @property
    def meanings(self) -> Sequence[str]:
        """What a report calls each."""

    def fingerprint(self) -> str:
        """A hash of all that its draws depend on."""

    def sentences(self, rng: Random) -> list[Gloss]:
        """One sentence, or two that differ in few words and in meaning."""

    def premise(self, rng: Random) -> tuple[str, tuple[str, ...]]:
        """A short premise, and the names of its variables."""


@dataclass(frozen=True)
class UnsureReading:
    """A sentence that a model is unsure of, what it took it to state, and the items that have it.

    The facts number ``names``. ``template`` is the sentence without them.
    """

    sentence: str
    template: str
    confidence: float
    facts: tuple[Fact, ...]
    names: tuple[str, ...]
    items: tuple[int, ...]
