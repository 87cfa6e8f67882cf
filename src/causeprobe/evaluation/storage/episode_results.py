"""What ``results.json`` holds on the episodes of a task whose scores have figures or blames."""

from dataclasses import dataclass

from causeprobe.core.episodes import Blame
from causeprobe.core.rubric import ReplayStep
from causeprobe.evaluation.statistics.resampling import Estimate
from causeprobe.evaluation.storage.probe_results import Interval


@dataclass(frozen=True)
class Means:
    """The mean of each figure over ``n`` episodes."""

    n: int
    means: dict[str, float]
    intervals: dict[str, Interval]


@dataclass(frozen=True)
class Replay:
    """An episode that shows one ``mistake``, or none."""

    mistake: str | None
    id: str | int
    probe: str
    text: str
    steps: list[ReplayStep]
    blames: list[Blame]


@dataclass(frozen=True)
class EpisodeScores(Means):
    """A model's episodes of one ``task``, under all the probes that its score covers.

    ``blames`` counts the episodes with each mistake. ``meanings`` explain figures and mistakes.
    """

    task: str
    costs: list[str]
    blames: dict[str, int]
    meanings: dict[str, str]
    by_aspect: dict[str, dict[str, Means]]
    replays: list[Replay] | None = None

    @property
    def credit(self) -> str:
        """The name of the figure that is the score."""
        return next(iter(self.means))

    @property
    def summary(self) -> str:
        """The credit and the first cost, with their intervals."""
        shown = [name for name in (self.credit, *self.costs[:1]) if name in self.means]
        return ", ".join(f"{n} {Estimate(self.means[n], self.intervals[n]):.2f}" for n in shown)
