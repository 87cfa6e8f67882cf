"""How a family's episodes are judged, beyond their credit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from causeprobe.core.picture import Picture


@dataclass(frozen=True)
class Mistake:
    """A kind of blame. ``meaning`` says what the model did, as in "guessed".

    A model gets ``finding`` if it surely errs so in more than the ``tolerated`` share of episodes.
    Mistakes with one finding count together, under the first one's meaning and share.
    """

    name: str
    meaning: str
    finding: str = ""
    tolerated: float = 0.15


@dataclass(frozen=True)
class Rubric:
    """The meaning of each of a score's ``figures``, of which the first is the credit itself.

    ``costs`` are the figures that count effort, which a model can also keep low by giving up. The
    first is shown wherever the score is. ``mistakes`` come gravest first. ``proof`` is a sentence
    on why no shortcut can earn the credit; only with one can a model be said to play soundly.
    """

    figures: Mapping[str, str] = field(default_factory=dict)
    costs: Sequence[str] = ()
    mistakes: Sequence[Mistake] = ()
    proof: str = ""


@dataclass(frozen=True)
class ReplayStep:
    """A moment of an episode as the report shows it: labelled ``notes``, and any ``picture``.

    ``turn`` counts replies from 1. The run adds the ``reply`` and ``reasoning`` of that turn.
    """

    turn: int | None
    notes: Mapping[str, str]
    picture: Picture | None = None
    reply: str | None = None
    reasoning: str | None = None
