"""A profile's results. The fields are the keys of its ``results.json``, in format 1.

A field that has its default is left out of the file, so one that must be there has no default.
"""

from dataclasses import dataclass
from typing import Any

from causeprobe.backends.base import Usage
from causeprobe.evaluation.findings import Finding
from causeprobe.evaluation.storage.episode_results import EpisodeScores
from causeprobe.evaluation.storage.probe_results import Interval, Margin
from causeprobe.evaluation.storage.results import (
    FailedTwins,
    Reach,
    Samples,
    TwinScores,
    UsedPrompt,
)

PROFILE = "profile"
"""A profile's ``settings.command``."""


@dataclass(frozen=True, kw_only=True)
class AbilitySummary:
    """An ability's ``question`` in plain words, and its items, which every model gets.

    ``closer`` are the options with which ``evaluate`` looks closer. Only yes/no abilities are
    ``in_score``. One with a ``base`` asks that ability's items in another form.
    """

    question: str
    task: str
    chance: float
    in_score: bool
    base: str | None
    closer: str
    items: int
    text_hash: str


@dataclass(frozen=True)
class ShallowRule:
    """A baseline that does not reason, and its score on the same items."""

    name: str
    score: float


@dataclass(frozen=True, kw_only=True)
class AbilityScore:
    """The mean credit on an ability's ``n`` items, which for yes/no answers is the accuracy.

    ``is_above_chance`` says that it surely beats chance and the shallow rule, and ``is_weak`` that
    it is surely below the model's other abilities. ``change`` is the paired difference from its
    base. ``failed_twins`` has a pair with a wrong answer for each kind of twin.
    """

    score: float
    interval: Interval
    n: int
    groups: int
    no_answer: int
    shallow: ShallowRule
    is_above_chance: bool
    is_weak: bool
    change: Margin | None = None
    failed_twins: list[FailedTwins] | None = None


@dataclass(frozen=True, kw_only=True)
class ModelProfile:
    """One model's entry in a profile.

    ``score`` is the mean over all the abilities that are ``in_score``, and None if one of those is
    ``left_out``. That has the reason, as a sentence, for each ability that could not be asked.
    ``weakest`` is the lowest of the weak abilities. An ``incomplete`` profile lacks replies, which
    count as wrong, so it has no verdicts: nothing is weak or above chance.

    ``by_distance`` is the accuracy on all the twins that ``reach`` rests on. The ladder ends before
    the distance ``too_long_from``, where prompts no longer fit the model.
    """

    score: float | None
    score_interval: Interval
    abilities: dict[str, AbilityScore]
    left_out: dict[str, str]
    weakest: str | None
    reach: Reach | None
    by_distance: list[TwinScores]
    too_long_from: int | None = None
    episodes: EpisodeScores | None = None
    samples: Samples | None = None
    incomplete: bool
    findings: list[Finding]
    warnings: list[str]
    faults: dict[str, int] | None = None
    asking: dict[str, Any] | None = None
    prompt: UsedPrompt | None = None
    usage: Usage | None = None


@dataclass(frozen=True, kw_only=True)
class ProfileResults:
    """``subjects`` names the model that the profile is about; the other ``models`` are baselines.

    ``settings`` has the ``command``, the ``model`` as it was given, the ``budget`` and the
    ``ladder``, which is "adaptive" or, for answers from a file, "fixed".
    """

    format: int
    subjects: list[str]
    seed: int
    settings: dict[str, Any]
    versions: dict[str, str]
    test_set: int
    abilities: dict[str, AbilitySummary]
    models: dict[str, ModelProfile]

    def __post_init__(self) -> None:
        """Each name that one part gives must be found in the other."""
        named = {name for model in self.models.values() for name in model.abilities}
        missing = ({*self.subjects} - self.models.keys()) | (named - self.abilities.keys())
        if missing or not self.subjects:
            raise ValueError(f"no entry {min(missing, default='subjects')!r}")

    @property
    def tested(self) -> dict[str, ModelProfile]:
        return {name: self.models[name] for name in self.subjects}
