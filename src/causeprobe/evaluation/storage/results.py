"""A run's results. The fields are the keys of ``results.json``, in format 1.

A field that has its default is left out of the file, so one that must be there has no default.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from causeprobe.backends.base import Usage
from causeprobe.backends.replies import LACKING
from causeprobe.baselines.catalogue import MAJORITY, SOLVER
from causeprobe.core.offers import Ceiling
from causeprobe.core.picture import Picture
from causeprobe.core.probes import ORIGINAL, ProbeKind
from causeprobe.core.task import HEADLINES, METRIC_NAMES
from causeprobe.evaluation.findings import Finding
from causeprobe.evaluation.storage.episode_results import EpisodeScores
from causeprobe.evaluation.storage.probe_results import Interval, Margin, ProbeScores
from causeprobe.evaluation.storage.stage_results import Derivations, StageScores
from causeprobe.evaluation.storage.study_results import SelectionScores, Spread, UnsureSentences

_OPEN_METRIC_NAMES = {"accuracy": "mean credit", "answered": "answered", "agreement": "agreement"}
_ABSENT: Any = ()
"""The default of a key that some files lack and others set to null. Like None, it is false."""


@dataclass(frozen=True)
class AnsweredText:
    """An item with the model's ``reasoning`` and ``response``, and the solver's ``reason``."""

    premise: str
    hypothesis: str
    label: int | str
    answer: int | str | None
    response: str | None = None
    fault: str | None = None
    reason: str | None = None
    graph: Picture | None = _ABSENT
    reasoning: str | None = None


@dataclass(frozen=True)
class FailedPair:
    """One of the ``count`` items with this claim that ``probe`` turned from right to wrong."""

    probe: str
    claim: str
    id: str | int
    count: int
    before: AnsweredText
    after: AnsweredText


@dataclass(frozen=True)
class FailedTwins:
    """One of the ``count`` pairs of this kind of which the model got at least one twin wrong."""

    kind: str
    ids: tuple[str | int, str | int]
    count: int
    entailed: AnsweredText
    other: AnsweredText


@dataclass(frozen=True)
class TwinScores:
    """The accuracy on the ``n`` items of one kind of twin, such as those at one ``distance``."""

    distance: int | None
    n: int
    groups: int
    accuracy: float
    interval: Interval


@dataclass(frozen=True)
class TaskScore:
    """The score on the ``n`` items of one task in a mixed run, over that task's own probes."""

    n: int
    score: float | None
    interval: Interval
    margin: Margin | None


@dataclass(frozen=True)
class Reach:
    """The distance at which accuracy falls to 75 %; None for a model that starts below that."""

    value: float | None
    interval: Interval
    at_ceiling: bool


@dataclass(frozen=True)
class Samples:
    """Each text was asked ``count`` times, and all other figures count each sample alike.

    ``majority`` is the score of each text's commonest answer. ``agreement`` is how often two
    samples of one text give the same answer.
    """

    count: int
    majority: float | None
    majority_interval: Interval
    agreement: float | None
    agreement_interval: Interval


@dataclass(frozen=True)
class UsedPrompt:
    """A run's prompt. ``other_templates`` served the items that need other definitions."""

    name: str
    template: str
    other_templates: list[str] | None = None


@dataclass(frozen=True, kw_only=True)
class ModelResult:
    """One model's entry in the results.

    ``score`` is its mean balanced accuracy over ``score_probes``, or in an open task its mean
    credit.

    ``score_margin`` is its lead over the best baseline's, and ``score_over_converged`` over that
    method's. ``robust_f1`` is the lowest figure over the family's probes but the controls, in the
    task's ``headline`` metric, whichever that is. ``margins`` are its leads.
    """

    headline: str
    score: float | None = _ABSENT
    score_interval: Interval = _ABSENT
    score_margin: Margin | None = None
    score_over_converged: Margin | None = None
    score_probes: list[str] | None = None
    samples: Samples | None = None
    episodes: EpisodeScores | None = None
    reach: Reach | None = None
    by_twins: dict[str, TwinScores] | None = None
    by_task: dict[str, TaskScore] | None = None
    failed_twins: list[FailedTwins] | None = None
    robust_f1: float | None
    robust_interval: Interval
    margins: dict[str, Margin | None]
    incomplete: bool | None = None
    findings: list[Finding]
    noise: float | None = _ABSENT
    detectable_loss: float | None = _ABSENT
    detectable_in: str | None = None
    probes: dict[str, ProbeScores]
    examples: list[FailedPair] | None = None
    asking: dict[str, Any] | None = None
    faults: dict[str, int] | None = None
    warnings: list[str] | None = None
    prompt: UsedPrompt | None = None
    usage: Usage | None = None
    training: dict[str, Any] | None = None
    leak: dict[str, dict[str, float | None]] | None = None
    selection: SelectionScores | None = None
    stages: dict[str, StageScores] | None = None
    derivations: Derivations | None = None
    unsure: UnsureSentences | None = None
    repeat_of: str | None = None
    seed: int | None = None
    spread: Spread | None = None

    @property
    def original(self) -> ProbeScores:
        return self.probes[ORIGINAL.name]

    @property
    def lacking(self) -> int:
        """The replies that the run lacks. Runs of every release record their faults."""
        return sum(count for fault, count in (self.faults or {}).items() if fault in LACKING)


@dataclass(frozen=True)
class DataSummary:
    source: str
    hash: str
    text_hash: str
    items: int
    groups: int
    positives: int
    labels: str
    disputed_labels: int
    unreadable: int
    training_source: str
    kept_out_of_training: int
    undetermined: int = 0


@dataclass(frozen=True)
class ProbeSummary:
    """What a probe did to the items."""

    kind: ProbeKind
    summary: str
    changed: int
    unchanged: int
    labels_changed: int
    stale: int | None
    in_training_groups: int | None = _ABSENT


@dataclass(frozen=True, kw_only=True)
class Results:
    """A run's results.

    ``subjects`` name the models that it is about; the rest are baselines and repeats.

    This is all that a report needs, so a run outlives the family and the probes that made it.
    ``columns`` name the data's own columns, and ``reasoners`` the baselines that are not shallow.
    ``migration_notes`` are in no file: they say what is amiss in a run of an earlier release.
    """

    format: int
    subjects: list[str]
    seed: int
    settings: dict[str, Any]
    versions: dict[str, str]
    task: str
    headline: str
    classes: tuple[int | str, ...]
    test_set: int
    robust_probes: list[str]
    warnings: list[str]
    migration_notes: tuple[str, ...] = ()
    columns: list[str] | None = None
    reasoners: tuple[str, ...] = (SOLVER,)
    data: DataSummary
    probes: dict[str, ProbeSummary]
    models: dict[str, ModelResult]
    ceiling: Ceiling | None = _ABSENT

    def __post_init__(self) -> None:
        """Each name that one part gives must be found in the other."""
        if not (self.subjects and self.data.items > 0 and self.headline in HEADLINES):
            raise ValueError("it has no model, no items or no known headline")
        models, probes = {MAJORITY, *self.subjects}, {ORIGINAL.name, *self.probes}
        for model in self.models.values():
            margins = [*model.margins.values(), *(own.lead for own in model.probes.values())]
            margins += [model.score_margin, model.score_over_converged]
            models.update(margin.over for margin in margins if margin)
            probes.update(model.probes, model.leak or (), (e.probe for e in model.examples or ()))
        missing = (models - self.models.keys()) | (probes - self.probes.keys())
        missing.update(*(probes - model.probes.keys() for model in self.models.values()))
        if missing:
            raise ValueError(f"no entry {min(missing)!r}")

    @property
    def metric_names(self) -> Mapping[str, str]:
        """The metrics that the task has, with what a report calls them."""
        if episodes := self.majority.episodes:
            return _OPEN_METRIC_NAMES | {"accuracy": episodes.credit}
        return METRIC_NAMES if self.classes else _OPEN_METRIC_NAMES

    @property
    def metric(self) -> str:
        return self.metric_names.get(self.headline, self.headline)

    @property
    def tested(self) -> dict[str, ModelResult]:
        return {name: self.models[name] for name in self.subjects}

    @property
    def majority(self) -> ModelResult:
        return self.models[MAJORITY]

    @property
    def solver(self) -> dict[str, ModelResult]:
        """The solver, to set beside the subjects; empty if it is one of them or does not apply."""
        beside = SOLVER in self.models and SOLVER not in self.subjects
        return {SOLVER: self.models[SOLVER]} if beside else {}

    @property
    def baselines(self) -> dict[str, ModelResult]:
        return {name: model for name, model in self.models.items() if is_baseline(name)}

    @property
    def controls(self) -> list[str]:
        return [name for name, probe in self.probes.items() if probe.kind is ProbeKind.CONTROL]

    def title(self, name: str) -> str:
        """A model's name, as it stands beside its figures."""
        return f"{name} (incomplete)" if self.models[name].lacking else name


def is_baseline(name: str) -> bool:
    """Whether a model of this name is a baseline, as the solver is too."""
    return name.startswith("baseline:")
