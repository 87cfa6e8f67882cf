"""A run's folder: ``results.json``, ``predictions.jsonl``, ``breakdowns.json`` and the page."""

import json
import platform
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from importlib.metadata import distributions
from pathlib import Path
from typing import TYPE_CHECKING, Any

from causeprobe.baselines.catalogue import SOLVER
from causeprobe.core.atomic import check_replaceable, replacing_files_in, write_json, write_text
from causeprobe.core.errors import InputError, RunError, first_line
from causeprobe.core.offers import Diagnosing, Formats
from causeprobe.core.paths import user_path
from causeprobe.core.task import Task
from causeprobe.evaluation.running.evaluator import Evaluator, ScoredModel
from causeprobe.evaluation.running.margins import related_results
from causeprobe.evaluation.scoring.breakdowns import (
    BREAKDOWNS_FILE,
    Breakdowns,
    SliceRow,
    checked_names,
    is_breakdowns,
    scored_slices,
    stored_slices,
)
from causeprobe.evaluation.statistics.resampling import RESAMPLES
from causeprobe.evaluation.storage.predictions_file import (
    PREDICTIONS_FILE,
    read_answered,
    read_predictions,
    write_predictions,
)
from causeprobe.evaluation.storage.profile_results import PROFILE, ProfileResults
from causeprobe.evaluation.storage.results import Results
from causeprobe.evaluation.storage.results_file import (
    FORMAT,
    RESULTS_FILE,
    as_stored,
    from_stored,
    results_from,
)
from causeprobe.report.metric_tables import all_scores, by_slice
from causeprobe.report.page import is_report, render_report, render_summary
from causeprobe.version import __version__

if TYPE_CHECKING:
    import pandas

REPORT_FILE = "report.html"
RUN_FILES = (RESULTS_FILE, PREDICTIONS_FILE, BREAKDOWNS_FILE, REPORT_FILE)
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError)
_LIBRARIES = ("numpy", "scikit-learn", "torch", "transformers")


@dataclass(frozen=True)
class Run:
    """A finished run. ``results`` is the content of ``results.json``."""

    folder: Path
    results: dict[str, Any] = field(repr=False)

    @property
    def report(self) -> Path:
        return self.folder / REPORT_FILE

    @property
    def is_profile(self) -> bool:
        return bool(self.results["settings"].get("command") == PROFILE)

    def to_frame(self, by: str | Sequence[str] | None = None) -> "pandas.DataFrame":
        """A row for each model and probe, with each metric and the ends of its interval.

        ``by`` splits each row by ``"claim"``, ``"size"``, ``"voice"``, a column of the data, or a
        list of those. The rows then have the main metrics.

        A profile has a row for each model and ability.
        """
        if self.is_profile:
            return _pandas().DataFrame(_ability_rows(profile_of(self), by))
        results, pandas = results_of(self), _pandas()
        if not by:
            header, *rows = all_scores(results).flat()
            return pandas.DataFrame(rows, columns=header)
        names = checked_names(results, by)
        slices = stored_slices(results, names) or self._scored_slices(results, names)
        header, *rows = by_slice(results, [(m, p, scores) for m, p, _, scores in slices]).flat()
        frame = pandas.DataFrame(rows, columns=header)
        for place, name in enumerate(names):
            frame.insert(header.index("n") + place, name, [key[place] for _, _, key, _ in slices])
        return frame

    def _scored_slices(self, results: Results, by: Sequence[str]) -> list[SliceRow]:
        with reading(self.folder / BREAKDOWNS_FILE) as path:
            breakdowns = Breakdowns.read(path)
            slices = {p: breakdowns.slices(p, by, results.data.items) for p in results.probes}
        with reading(self.folder / PREDICTIONS_FILE) as path:
            answered = read_answered(path, results, task := task_of(results), results.models)
        return list(scored_slices(answered, slices, task, results.seed))

    def predictions(self) -> "pandas.DataFrame":
        """A row for each model, probe and item: the lines of ``predictions.jsonl``."""
        with reading(self.folder / PREDICTIONS_FILE) as path:
            lines = list(read_predictions(path))
        return _pandas().DataFrame(lines)

    def _repr_html_(self) -> str:
        return render_summary(any_results(self), self.report)


class IncompleteError(RunError):
    """Some requests failed, and the ``run`` was written without their replies."""

    run: Run


def _ability_rows(results: ProfileResults, by: object) -> Iterator[dict[str, object]]:
    if by:
        raise InputError("A profile is split by ability alone; leave out by.")
    for name, model in results.models.items():
        for ability, own in model.abilities.items():
            low, high = own.interval or (None, None)
            row = {"model": name, "ability": ability, "n": own.n, "score": own.score}
            yield row | {"score_low": low, "score_high": high, "shallow_rule": own.shallow.score}


def results_of(run: Run) -> Results:
    with _explaining_damage(run.folder / RESULTS_FILE):
        return results_from(run.results)


def profile_of(run: Run) -> ProfileResults:
    with _explaining_damage(run.folder / RESULTS_FILE):
        return from_stored(ProfileResults, run.results)


def any_results(run: Run) -> Results | ProfileResults:
    return profile_of(run) if run.is_profile else results_of(run)


def task_of(results: Results) -> Task:
    """As much of a run's task as scoring needs."""
    return Task(results.task, results.classes, results.headline)


def _pandas() -> Any:
    try:
        import pandas
    except ImportError:
        raise InputError("Data frames need pandas; run: pip install pandas") from None
    return pandas


def check_run_folder(folder: Path) -> None:
    """Refuse a folder whose files a run would replace, unless an earlier run wrote them."""
    check_replaceable(
        folder / RESULTS_FILE, _is_results, f"a run of this causeprobe (format {FORMAT})"
    )
    check_replaceable(folder / BREAKDOWNS_FILE, is_breakdowns, "a part of a causeprobe run")
    if (folder / RESULTS_FILE).exists():
        return
    check_replaceable(folder / REPORT_FILE, is_report, "a causeprobe report")
    check_replaceable(
        folder / PREDICTIONS_FILE,
        lambda path: "text_hash" in next(read_predictions(path)),
        "the predictions of a causeprobe run",
    )


def _is_results(path: Path) -> bool:
    """Judged by the opening alone, so that a damaged run can be made again in its place."""
    with path.open(encoding="utf-8") as file:
        return "".join(file.read(100).split()).startswith(f'{{"format":{FORMAT},"subjects":')


def versions() -> dict[str, str]:
    return {
        "causeprobe": __version__,
        "python": platform.python_version(),
        **{each.name: each.version for name in _LIBRARIES for each in distributions(name=name)},
    }


def save_run(
    folder: Path,
    evaluator: Evaluator,
    models: Sequence[ScoredModel],
    settings: Mapping[str, Any],
    before_replacing: Callable[[], None] = lambda: None,
) -> Run:
    """Write ``models``, which the report is about, and beside them the other baselines."""
    check_run_folder(folder)
    names = [model.name for model in models]
    everyone = [
        *models,
        *(evaluator.score_baseline(n) for n in evaluator.baselines if n not in names),
    ]
    family, task = evaluator.family, evaluator.task
    breakdowns = Breakdowns.of(evaluator.probed, Formats(family).class_column)
    results = Results(
        format=FORMAT,
        subjects=[model.name for model in models if not model.result.repeat_of],
        seed=evaluator.seed,
        settings={**settings, "resamples": RESAMPLES},
        versions=versions(),
        task=task.name,
        headline=task.headline,
        classes=tuple(task.classes),
        test_set=family.test_set,
        robust_probes=family.robust_probes,
        warnings=list(evaluator.warnings()),
        columns=list(breakdowns.columns),
        reasoners=tuple(dict.fromkeys([SOLVER, *Diagnosing(family).reasoning_baselines])),
        data=evaluator.data_summary(),
        probes={name: evaluator.probe_summary(name) for name in evaluator.probed},
        models=related_results(everyone, evaluator.resampler, evaluator.seed),
    )
    if not family.is_solvable:
        facts = (row.facts for row in evaluator.probed["original"].rows)
        sizes = Counter(each.size for each in facts if each and each.size)
        results = replace(results, ceiling=Diagnosing(family).ceiling(sizes, evaluator.seed))
    with saving(folder, results, before_replacing) as (run, draft):
        predictions = {model.name: model.predictions for model in everyone}
        write_predictions(
            draft / PREDICTIONS_FILE, task, evaluator.probed, predictions, family.test_set
        )
        breakdowns.write(draft / BREAKDOWNS_FILE)
    return run


@contextmanager
def saving(
    folder: Path, results: Results | ProfileResults, before_replacing: Callable[[], None]
) -> Iterator[tuple[Run, Path]]:
    """Yield the run and a folder for its answers. They, its page and its results move in whole."""
    run, title = Run(folder, as_stored(results)), folder.resolve().name
    with replacing_files_in(folder, marker=RESULTS_FILE) as draft:
        yield run, draft
        page = render_report({title: any_results(run)}, folders={title: folder})
        write_text(draft / REPORT_FILE, page)
        write_json(draft / RESULTS_FILE, run.results)
        before_replacing()


@contextmanager
def _explaining_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE as error:
        cause = f"no entry {error}" if isinstance(error, KeyError) else first_line(error)
        raise InputError(
            f"{path} is damaged ({cause}); repeat the command that wrote it."
        ) from error


@contextmanager
def reading(path: Path) -> Iterator[Path]:
    """Turn a failure to make sense of a run's file into a one-line error."""
    if not path.is_file():
        raise InputError(f"{path} does not exist; give a folder written by evaluate or study.")
    with _explaining_damage(path):
        yield path


def load_run(folder: str | Path) -> Run:
    """Open a folder written by ``profile``, ``evaluate`` or ``study``."""
    path = user_path(folder)
    with reading(path if path.is_file() else path / RESULTS_FILE) as path:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["format"] != FORMAT:
            raise InputError(
                f"{path} has format {stored['format']:d}, and this causeprobe reads format "
                f"{FORMAT}; upgrade causeprobe."
            )
        run = Run(path.parent, stored)
        any_results(run)
    return run
