"""Scores on parts of the items: by kind of twin, by size, by aspect, and undisputed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from causeprobe.baselines.catalogue import MAJORITY, SOLVER
from causeprobe.core.probes import ORIGINAL
from causeprobe.core.task import METRIC_NAMES
from causeprobe.evaluation.comparing.leaderboard import Leaderboard
from causeprobe.evaluation.probed import ANY
from causeprobe.evaluation.statistics.resampling import MIN_GROUPS
from causeprobe.evaluation.storage.probe_results import ProbeScores, SliceScores
from causeprobe.evaluation.storage.results import ModelResult, Results
from causeprobe.report.cells import INTERVALS, count, figure, reach
from causeprobe.report.summary import capitalised, listed
from causeprobe.report.tables import Cell, Number, Table

ALL = "all"
UNDISPUTED = "without the items whose label the solver disputes or cannot settle"
TWIN_LEVELS = {"chance": 0.5, "75 %": 0.75}
_BY_SLICE = ("accuracy", "f1", "macro_f1", "balanced_accuracy")
_CLAIM = "type of question"
_SIZE = "number of variables"

Slices = Mapping[str, SliceScores]


@dataclass(frozen=True)
class Breakdown:
    """``metric`` on each slice of the items, for the models and for the baselines beside them.

    A figure gives a model's entry of ``remarks`` with its name, and draws its other ``seeds`` too.
    """

    subject: str
    metric: str
    models: Mapping[str, Slices]
    baselines: Mapping[str, Slices]
    probe: str = ORIGINAL.name
    is_undisputed: bool = False
    remarks: Mapping[str, str] = field(default_factory=dict)
    metric_names: Mapping[str, str] = field(default_factory=dict)
    seeds: Sequence[tuple[str, Slices]] = ()

    @property
    def slices(self) -> Slices:
        """The slices as a constant answer scores on them, for their keys, counts and labels."""
        return self.baselines[MAJORITY]

    @property
    def is_ordered(self) -> bool:
        """Whether the slices are numbers, so that a line may join their scores."""
        return all(map(str.isdecimal, self.slices))

    @property
    def solver(self) -> list[Number]:
        return self.figures(self.baselines.get(SOLVER, {}))

    @property
    def measure(self) -> str:
        name = self.metric_names.get(self.metric) or METRIC_NAMES[self.metric]
        return name + f" under {self.probe}" * (self.probe != ORIGINAL.name)

    @cached_property
    def left_out(self) -> list[str]:
        """Slices whose labels are all alike. Only accuracy means there what it does elsewhere."""
        alike = [key for key, each in self.slices.items() if each.accuracy == 1 or each.f1 is None]
        return [] if self.metric == "accuracy" else alike

    @property
    def name(self) -> str:
        """What tells it from a run's other breakdowns."""
        kind = "undisputed" if self.is_undisputed else "breakdown"
        probe = "" if self.probe == ORIGINAL.name else self.probe
        return " ".join(filter(None, [kind, self.subject, probe]))

    def figure(self, slices: Slices, key: str) -> Number:
        return figure(None if key in self.left_out else slices.get(key), self.metric)

    def figures(self, slices: Slices) -> list[Number]:
        return [self.figure(slices, key) for key in self.slices]

    def best_baseline(self, key: str) -> tuple[str, Number]:
        """The best on this slice, the solver aside."""
        rivals = {n: self.figure(own, key) for n, own in self.baselines.items() if n != SOLVER}
        return max(rivals.items(), key=lambda rival: rival[1].value or 0)

    @property
    def best_baselines(self) -> list[Number]:
        return [self.best_baseline(key)[1] for key in self.slices]

    @property
    def caveats(self) -> str:
        scored = {key: each for key, each in self.slices.items() if key not in self.left_out}
        few = [key for key, each in scored.items() if each.groups < MIN_GROUPS]
        unread = [key for key in scored if any(key not in own for own in self.baselines.values())]
        notes = {
            "A baseline is left out where it cannot read every item": unread,
            "There is no score where the labels are all alike": self.left_out,
            f"Intervals are too narrow where the groups are fewer than {MIN_GROUPS}": few,
        }
        return " ".join(
            f"{note} ({'; '.join(map(self.title, keys))})." for note, keys in notes.items() if keys
        )

    def title(self, key: str) -> str:
        """A slice's heading. A word speaks for itself, and a number needs its subject."""
        if not key.isdecimal():
            return key
        return f"{key} variables" if self.subject == _SIZE else f"{self.subject} {key}"

    def table(self) -> Table:
        """A row for each model and baseline."""
        everyone = {**self.models, **self.baselines}
        rows: list[list[Cell]] = [[name, *self.figures(own)] for name, own in everyone.items()]
        caption = capitalised(self.measure) + f" by {self.subject}" * bool(self.subject)
        if self.is_undisputed:
            caption += f", {UNDISPUTED}"
        counts = listed(f"{each.n:,}" for each in self.slices.values())
        caption += f", on {counts} items. {INTERVALS} {self.caveats}"
        return Table(caption.strip(), ["model", *map(self.title, self.slices)], rows)

    def bare_table(self) -> Table:
        """The models and the best baseline, without intervals."""
        figures = {name: self.figures(own) for name, own in self.models.items()}
        rows: list[list[Cell]] = [
            [name, *(Number(each.value) for each in own)]
            for name, own in (figures | {"best baseline": self.best_baselines}).items()
        ]
        corner = self.measure + f" by {self.subject}" * bool(self.subject)
        return Table(self.caveats, [corner, *self.slices], rows)


@dataclass(frozen=True)
class Subjects:
    """Models by their titles, on the items of ``results``. ``metric`` is the user's choice."""

    models: Mapping[str, ModelResult]
    results: Results
    metric: str | None = None
    probe: str = ORIGINAL.name
    repeats: Sequence[ModelResult] = ()

    @classmethod
    def of_run(cls, results: Results) -> "Subjects":
        models = {results.title(name): m for name, m in results.tested.items()}
        return cls(models, results, repeats=[m for m in results.models.values() if m.repeat_of])

    @classmethod
    def of_board(cls, board: Leaderboard) -> "Subjects":
        """The compared models. A metric that slices lack leaves them their default."""
        models, chosen = {entry.name: entry.result for entry in board.whole_runs}, board.criterion
        if board.is_default or chosen.probe is None or chosen.metric not in _BY_SLICE:
            return cls(models, board.results)
        return cls(models, board.results, chosen.metric, chosen.probe)

    def by_twins(self) -> Breakdown | None:
        """Accuracy on each kind of twin, by distance if all kinds have one."""
        kinds = self.results.majority.by_twins or {}
        numbered = all(each.distance is not None for each in kinds.values())
        models = {name: _twins(m, numbered) for name, m in self.models.items() if m.by_twins}
        if not (models and kinds):
            return None
        rivals = self.results.baselines.items()
        beside = _on_same_items({name: _twins(model, numbered) for name, model in rivals})
        subject = "distance" if numbered else "kind of twin"
        remarks = {name: f"reach {reach(m)}" for name, m in self.models.items() if m.reach}
        seeds = [(m.repeat_of, _twins(m, numbered)) for m in self.repeats if m.repeat_of]
        return Breakdown(subject, "accuracy", models, beside, remarks=remarks, seeds=seeds)

    def by_size(self) -> Breakdown | None:
        """Scores by size, in balanced accuracy, since the share of 1s differs between sizes."""
        if not self.models:
            return None
        found = self._breakdown(_SIZE, _sizes, self.probe, "balanced_accuracy")
        return found if len(found.slices) - len(found.left_out) > 1 else None

    def by_aspect(self) -> list[Breakdown]:
        """Scores by aspect: on all items, on the undisputed ones if fewer, then a probe's own."""
        if not self.models:
            return []
        usual = self.results.majority.probes
        subjects = list(usual[self.probe].by_aspect or ())
        if subjects and list(usual[self.probe].by_claim) != [ANY]:
            subjects.append(_CLAIM)
        wanted = [(subject, self.probe, False) for subject in subjects]
        if usual[self.probe].undisputed:
            wanted += [(subject, self.probe, True) for subject in subjects or [""]]
        wanted += [
            (subject, probe, False)
            for probe, scores in usual.items()
            for subject in scores.by_aspect or ()
            if subject not in subjects and all(probe in m.probes for m in self.models.values())
        ]
        return [self._by_aspect(*each) for each in wanted]

    def _by_aspect(self, subject: str, probe: str, is_undisputed: bool) -> Breakdown:
        """One breakdown, in accuracy where the headline would leave slices without a score."""
        found = self._breakdown(subject, _aspect(subject, is_undisputed), probe, None)
        metric = "accuracy" if found.left_out and not self.metric else found.metric
        return replace(found, metric=metric, is_undisputed=is_undisputed)

    def _breakdown(
        self, subject: str, slices: Callable[[ProbeScores], Slices], probe: str, default: str | None
    ) -> Breakdown:
        models = {name: slices(model.probes[probe]) for name, model in self.models.items()}
        beside = _on_same_items(
            {
                name: slices(model.probes[probe])
                for name, model in self.results.baselines.items()
                if not model.probes[probe].counts_unread_as_wrong
            }
        )
        metric = self.metric or default or self.results.headline
        # Slices that lack the metric, as those of earlier releases may, are shown in the headline.
        stored = (s.intervals for own in (models | beside).values() for s in own.values())
        metric = metric if all(metric in each for each in stored) else self.results.headline
        names = self.results.metric_names
        return Breakdown(subject, metric, models, beside, probe, metric_names=names)


def _on_same_items(beside: Mapping[str, Slices]) -> dict[str, Slices]:
    """Each baseline's slices, without those of which it cannot read every item."""
    whole = beside[MAJORITY]
    return {
        name: {key: each for key, each in own.items() if each.n == whole[key].n}
        for name, own in beside.items()
    }


def _twins(model: ModelResult, has_distances: bool) -> Slices:
    kinds = model.by_twins or {}
    return {
        str(each.distance) if has_distances else kind: SliceScores(
            n=each.n,
            groups=each.groups,
            accuracy=each.accuracy,
            f1=None,
            macro_f1=None,
            intervals={"accuracy": each.interval},
        )
        for kind, each in kinds.items()
    }


def _sizes(scores: ProbeScores) -> Slices:
    return {key: each for key, each in scores.by_variables.items() if key.isdecimal()}


def _aspect(subject: str, is_undisputed: bool) -> Callable[[ProbeScores], Slices]:
    def slices(scores: ProbeScores) -> Slices:
        if not (whole := scores.undisputed if is_undisputed else scores):
            return {}
        parts = whole.by_claim if subject == _CLAIM else (whole.by_aspect or {}).get(subject, {})
        return {ALL: whole, **parts}

    return slices


def stacked(breakdowns: Sequence[Breakdown]) -> Table:
    """Breakdowns of the same items in one narrow table, with a row for each slice."""
    first = breakdowns[0]
    overall = [first.best_baseline(ALL)[0]] if ALL in first.slices else []
    overall = [name for name in overall if name not in first.models]
    rows: dict[str, list[Cell]] = {}
    for each in breakdowns:
        for key, counts in each.slices.items():
            rival, theirs = each.best_baseline(key)
            is_named = key == ALL or key.isdecimal() or each.subject == _CLAIM
            rows[each.title(key) if is_named else f"{each.subject}: {key}"] = [
                count(counts.n),
                *(each.figure(own, key) for own in each.models.values()),
                *(Number(each.figure(each.baselines[n], key).value) for n in overall),
                Number(theirs.value),
                "" if theirs.value is None else rival.removeprefix("baseline:"),
            ]
    header = [first.measure, "items", *first.models, *overall, "best baseline", "which is"]
    caption = " ".join(filter(None, (each.caveats for each in breakdowns)))
    return Table(caption, header, [[title, *cells] for title, cells in rows.items()])
