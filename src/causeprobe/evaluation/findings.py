"""What can be said of a model."""

from dataclasses import dataclass
from enum import StrEnum


class Trait(StrEnum):
    """The findings that any family can get. Its own checks and probes may name others."""

    INCOMPLETE = "incomplete run"
    ONE_ANSWER = "always gives one answer"
    SILENT = "often gives no answer"
    NO_BETTER = "no better than ignoring the premise"
    SHALLOW = "no better than a shallow baseline"
    UNREAD = "cannot read every item"
    AT_CHANCE = "no better than chance on twins"
    FALLS = "falls to chance on some twins"
    PARTLY = "beats the baselines on some probes only"
    NAMES = "depends on variable names"
    SENTENCE_ORDER = "depends on sentence order"
    WORDING = "depends on wording"
    EVIDENCE = "does not follow the evidence"
    LOSES = "loses score under a probe"
    CLAIM = "weak on a type of claim"
    SIZE = "weak at a number of variables"
    LARGER = "worse with more variables"
    LENGTH = "worse on longer texts"
    NOT_CLEARED = "these items cannot clear it"
    HOLDS_UP = "holds up"
    SOUND = "plays soundly"
    SLIPS = "slips, with no sure habit"
    TOO_FEW = "too few groups to tell"
    UNTESTED = "not fully probed"


@dataclass(frozen=True)
class Finding:
    """A trait of a model in a few words, and the figures that show it."""

    finding: str
    evidence: str


def incomplete(lacking: int) -> Finding:
    """The only finding of a run that lacks replies."""
    return Finding(
        Trait.INCOMPLETE,
        f"{lacking:,} replies are lacking. They count as wrong in the scores, so the scores are "
        "too low, and no verdict is given.",
    )


def unsure_of(loss: float | None) -> Finding:
    """What stands for "holds up" where a large ``loss`` under one probe is not ruled out."""
    size = "any share" if loss is None else f"up to {loss:.2f}"
    return Finding(
        Trait.TOO_FEW,
        f"No shortcut showed, but on so few items one probe could still cost {size} of its score.",
    )
