"""The runs that ``report`` and ``export`` are given, and the models in them."""

import logging
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

from causeprobe.api.runs import Run, any_results, load_run, reading, task_of
from causeprobe.core.errors import InputError
from causeprobe.core.items import TWIN
from causeprobe.evaluation.comparing.labels import Label, Subject, labels_of
from causeprobe.evaluation.comparing.leaderboard import Leaderboard, leaderboard
from causeprobe.evaluation.comparing.profiles import ProfileBoard, StoredProfile, profile_board
from causeprobe.evaluation.scoring.breakdowns import BREAKDOWNS_FILE, Breakdowns
from causeprobe.evaluation.storage.predictions_file import PREDICTIONS_FILE, read_answered
from causeprobe.evaluation.storage.profile_results import ProfileResults
from causeprobe.evaluation.storage.results import Results
from causeprobe.evaluation.storage.stored import StoredModel

log = logging.getLogger(__name__)

Runs = Run | str | Path | Iterable[Run | str | Path]


@dataclass(frozen=True)
class StoredRuns:
    """Runs by their folder's name or, where two have one name, by its path.

    They are all profiles, or none is.
    """

    runs: Mapping[str, Run]

    @classmethod
    def of(cls, runs: Runs) -> "StoredRuns":
        given = [runs] if isinstance(runs, Run | str | PathLike) else runs
        distinct: dict[Path, Run] = {}
        for run in (each if isinstance(each, Run) else load_run(each) for each in given):
            if (path := run.folder.resolve()) in distinct:
                log.warning("%s is given twice, and counts once.", run.folder)
            distinct[path] = run
        if not distinct:
            raise InputError("There is nothing to report on; give at least one run's folder.")
        if len(kinds := {run.is_profile: run.folder for run in distinct.values()}) > 1:
            raise InputError(
                f"{kinds[True]} is a profile and {kinds[False]} is not, so their scores do not "
                "compare; give the profiles in one command, and the other runs in another."
            )
        names = Counter(path.name for path in distinct)
        return cls(
            {p.name if names[p.name] == 1 else str(r.folder): r for p, r in distinct.items()}
        )

    @cached_property
    def results(self) -> dict[str, Results | ProfileResults]:
        return {title: any_results(run) for title, run in self.runs.items()}

    @cached_property
    def subjects(self) -> dict[Label, Subject]:
        """The models that the runs are about."""
        found = [Subject(t, key, own) for t, own in self.results.items() for key in own.subjects]
        return dict(zip(labels_of(found), found, strict=True))

    @cached_property
    def models(self) -> dict[Label, StoredModel]:
        """The subjects with their answers, unless they are those of profiles."""
        found: dict[Label, StoredModel] = {}
        for title, results in self.results.items():
            if isinstance(results, Results):
                own = {label: s.key for label, s in self.subjects.items() if s.run == title}
                names = {key: label.name for label, key in own.items()}
                found.update(zip(own, self._read(title, results, names), strict=True))
        return found

    @cached_property
    def profiles(self) -> dict[Label, StoredProfile]:
        found = {}
        for label, subject in self.subjects.items():
            if isinstance(subject.results, ProfileResults):
                with reading(self.runs[subject.run].folder / PREDICTIONS_FILE) as path:
                    found[label] = StoredProfile.read(subject.run, subject.results, path)
        return found

    def leaderboard(
        self, metric: str | None, *, shared_items: bool = False
    ) -> Leaderboard | ProfileBoard | None:
        """A single evaluation has one only if a metric is asked for."""
        if self.profiles:
            return profile_board(self.profiles, metric, shared_items=shared_items)
        if len(self.runs) == 1 and metric is None:
            return None
        return leaderboard(
            self.models, metric, self._baselines, self._twins, shared_items=shared_items
        )

    def _baselines(self, beside: StoredModel) -> list[StoredModel]:
        names = {name: name for name in beside.results.baselines}
        return self._read(beside.run, beside.results, names)

    def _twins(self, model: StoredModel) -> list[tuple[int, int]]:
        """The positions of the items that name each other as twins."""
        if not model.result.by_twins:
            return []
        with reading(self.runs[model.run].folder / BREAKDOWNS_FILE) as path:
            columns = Breakdowns.read(path).columns
            links = list(zip(map(str, columns["id"]), map(str, columns[TWIN]), strict=True))
        places = {link: at for at, link in enumerate(links)}
        return [(at, places[b, a]) for at, (a, b) in enumerate(links) if (b, a) in places]

    def _read(self, title: str, results: Results, names: Mapping[str, str]) -> list[StoredModel]:
        task = task_of(results)
        with reading(self.runs[title].folder / PREDICTIONS_FILE) as path:
            rows = read_answered(path, results, task, names)
        return [
            StoredModel(name, key, title, results, task, results.robust_probes, rows[key])
            for key, name in names.items()
        ]
