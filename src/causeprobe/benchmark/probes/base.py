"""What a probe is."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from random import Random

from causeprobe.language.document import Passage, Problem, Question

Change = Callable[[Question], Problem]
"""Gives the changed item for one hypothesis."""

Plan = Callable[[Passage, Random], Change | None]
"""Makes a probe's random choices for one premise; None when it cannot change that premise."""


class Kind(StrEnum):
    """What a model that reasons would do."""

    ORIGINAL = "original"
    INVARIANT = "invariant"  # keep its answer
    SENSITIVE = "sensitive"  # follow the evidence; the label is solved again
    CONTROL = "control"  # the evidence is spoiled and the label kept


@dataclass(frozen=True)
class Probe:
    name: str
    kind: Kind
    summary: str
    plan: Plan


def new_premise(passage: Passage) -> Change:
    """The change that puts every hypothesis behind ``passage``."""
    return lambda question: Problem(passage, question)
