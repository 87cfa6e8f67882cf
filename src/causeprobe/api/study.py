"""``study``: train each method, run every probe, and write the report."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any

from causeprobe.api.folders import make_room_for_study
from causeprobe.api.runs import Run, check_run_folder, save_run
from causeprobe.backends.hf.devices import on_device
from causeprobe.backends.options import BackendOptions
from causeprobe.core.atomic import claimed
from causeprobe.core.errors import InputError, RunError, first_line, unknown
from causeprobe.core.extras import require_torch
from causeprobe.core.forks import release_memory
from causeprobe.core.options import takes
from causeprobe.core.paths import user_path
from causeprobe.core.registry import select_probes
from causeprobe.data.dataset import training_data
from causeprobe.data.options import Use
from causeprobe.data.request import DataRequest
from causeprobe.evaluation.running.asking import backend_for, score_backend
from causeprobe.evaluation.running.evaluator import Evaluator, ScoredModel
from causeprobe.evaluation.storage.results_file import as_stored
from causeprobe.report.reference_study import TWINS_FOLDER
from causeprobe.studies.catalogue import METHODS, ON_TWINS, method_name, recipe_for, suited
from causeprobe.studies.twins import gain, twins_beside, twins_to_train_on

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Preset:
    """``test_size`` applies to generated items; ``changes`` replace parts of a method's recipe."""

    methods: tuple[str, ...]
    test_size: int
    seeds: int = 1
    changes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)


_ON_TWINS = ("score", "score_interval", "reach")
_SETTINGS = ("data", "test", "test_size", "relabel", "seed")
# Methods that are compared share a training budget, so a preset shortens it for all or none.
_PLAIN = ("causal-rationale", "invariant-rationale", "irm", "converged", ON_TWINS)
_MATCHING = ("privileged", "augmented")
_LONGEST_FIRST = ("structured", "reference", *_MATCHING, *_PLAIN, "rationale")
_BRIEF = {"dev_size": 1500, "epochs": 2, "target": None, "extra_epochs": 0}
# Twins have equal labels and few claims to a premise. This is as many steps as converged takes.
_FOR_TWINS = {"epoch_size": 800, "dev_size": 400, "positive_weight": 1.0, "extra_epochs": 0}
PRESETS = {
    "quick": Preset(
        ("reference", "converged"),
        400,
        changes={
            "reference": {"train_size": 480, "dev_size": 160},
            **dict.fromkeys(_PLAIN + _MATCHING, _BRIEF),
        },
    ),
    "default": Preset(
        ("reference", "converged", "rationale", "privileged", "structured"),
        2000,
        changes={method: {"epochs": 6} for method in _PLAIN},
    ),
    "full": Preset((*METHODS, ON_TWINS), 2000, seeds=3),
}


@takes(Use.STUDY.options)
def study(
    out: str | Path = "runs/study",
    *,
    preset: str = "default",
    methods: str | Iterable[str] | None = None,
    base_model: str | Path | None = None,
    exact: bool = False,
    log_with: str | None = None,
    on_model: Callable[[str, dict[str, Any]], None] | None = None,
    jobs: int | None = None,
    device: str | None = None,
    **items: Any,
) -> Run:
    """Run the study into the folder ``out``, reusing whatever is finished there and still valid.

    The run on twins, if the task has any, is in the subfolder ``twins``. If a method fails, the
    others are finished and written before the error is raised.

    ``methods`` replace the preset's own. ``on_model`` is called with each model's name and its
    entry of the results as soon as it is scored. ``jobs`` models are trained at a time: by default
    one for each core, up to eight, or only one if there is a ``base_model``, which may need much
    memory. ``device`` is as in ``train``.
    """
    require_torch("Training")
    from causeprobe.studies.jobs import run_all
    from causeprobe.studies.run import TrainingRun, check_encoder, model_folder
    from causeprobe.studies.tracking import check_tracker

    if (plan := PRESETS.get(preset.strip().lower())) is None:
        raise unknown("preset", preset, PRESETS)
    if os.environ.get("WORLD_SIZE", "1") != "1":
        raise InputError("study runs in one process; use `accelerate launch` with train instead.")
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs is {jobs}; give 1 or more.")
    chosen = None if methods is None else _method_names(methods)
    check_tracker(log_with)
    distance = items.pop("distance", None)
    request = DataRequest(**items)
    if not (request.test_size or request.data or request.test):
        request = replace(request, test_size=plan.test_size)
    folder, seed = user_path(out), request.seed
    check_run_folder(folder)
    check_run_folder(folder / TWINS_FOLDER)
    with on_device(device), claimed(folder):
        if base_model:
            check_encoder(base_model)
        loaded = training_data(request, with_test=True)
        family, wanted = loaded.family, DataRequest(distance=distance, seed=seed)
        twins = twins_beside(loaded, wanted, request.test_size or plan.test_size)
        if not twins and ON_TWINS in (chosen or ()):
            raise InputError(f"This task or test set has no twins; leave out {ON_TWINS}.")
        rows = chosen or suited((m for m in plan.methods if twins or m != ON_TWINS), family)
        recipes = {
            row: replace(
                recipe_for(row, family, exact=exact and row == "reference").on(base_model),
                **{**(_FOR_TWINS if row == ON_TWINS else {}), **plan.changes.get(row, {})},
            )
            for row in rows
        }
        for encoder in {recipe.encoder for recipe in recipes.values()} - {str(base_model)}:
            check_encoder(encoder)
        release_memory()
        tests = {
            folder: Evaluator(loaded, select_probes("all", family), seed, relabel=request.relabel)
        }
        if twins:
            probes = select_probes("all", family, controls=False)
            tests[folder / TWINS_FOLDER] = Evaluator(twins, probes, seed, relabel=False)

        def trained(name: str, row: str, own_seed: int) -> list[ScoredModel]:
            home, recipe, data = folder / "models" / name, recipes[row], loaded
            if row == ON_TWINS:
                data = twins_to_train_on([t.data for t in tests.values()], recipe.train_size, seed)
            with model_folder(home):
                TrainingRun(row, replace(recipe, seed=own_seed), data, home, log_with).run()
            release_memory()
            backend = backend_for(home, BackendOptions(name=name))
            scored = [score_backend(test, backend, test.queries(at)) for at, test in tests.items()]
            if name != row:
                scored = [each.amended(repeat_of=row, seed=own_seed) for each in scored]
            for other in scored[1:]:
                on_twins = {k: as_stored(other.result).get(k) for k in _ON_TWINS}
                scored[0] = _noted(scored[0], twins=on_twins)
            return scored

        runs = {
            row if own == seed else f"{row}@{own}": (row, own)
            for own in range(seed, seed + plan.seeds)
            for row in rows
        }
        order = sorted(runs, key=lambda name: _LONGEST_FIRST.index(runs[name][0]))
        work = {name: partial(trained, name, *runs[name]) for name in order}
        for test in tests.values():
            test.prepare()
        done, errors = {}, {}
        with closing(run_all(work, jobs or (1 if base_model else None))) as finished:
            for name, outcome in finished:
                if isinstance(outcome, Exception):
                    errors[name] = outcome
                    log.warning("%s", _failure(name, outcome))
                    continue
                done[name] = outcome
                if on_model:
                    on_model(name, as_stored(outcome[0].result))
        failed, failures = {runs[name][0] for name in errors}, [*starmap(_failure, errors.items())]
        if not (kept := [done[name] for name in runs if runs[name][0] not in failed]):
            first = next(iter(errors.values()))
            kind = InputError if isinstance(first, InputError) else RunError
            raise kind(" ".join(failures)) from first
        settings = {
            "command": "study",
            "preset": preset.strip().lower(),
            "methods": rows,
            "base_model": base_model,
            "exact": exact,
            **{name: getattr(request, name) for name in _SETTINGS},
            "distance": wanted.distance,
            "test_set": family.test_set,
        }
        run = _saved(tests, kept, settings, failures)
    if errors:
        raise RunError(
            f"{' '.join(failures)} The other methods are in {run.report}; run the same command "
            "again to add what is missing."
        ) from next(iter(errors.values()))
    return run


def _saved(
    tests: Mapping[Path, Evaluator],
    scored: Sequence[Sequence[ScoredModel]],
    settings: Mapping[str, Any],
    failures: Sequence[str],
) -> Run:
    """Write each test's run, the main one last. ``scored`` has each model's results on each."""

    def save(folder: Path, models: Sequence[ScoredModel], own: Mapping[str, Any]) -> Run:
        test, own = tests[folder], {**settings, **own, **({"failed": failures} if failures else {})}
        test.data = replace(test.data, notes=[*failures, *test.data.notes])
        return save_run(folder, test, models, own, partial(make_room_for_study, folder, test, own))

    (folder, *others), models = tests, [each[0] for each in scored]
    for other in others:
        paired = [each[1] for each in scored]
        sides = [[m for m in paired if m.name.partition("@")[0] == row] for row in _MATCHING]
        if all(sides) and (found := gain(tests[other], *sides)):
            lead = {"over_augmented": asdict(found)}
            models = [_noted(m, **lead) if m.name == _MATCHING[0] else m for m in models]
        best = max((m for m in paired if not m.result.repeat_of), key=lambda m: m.result.score or 0)
        model = {"model": str(folder / "models" / best.name)}  # for the command to run next
        save(other, paired, {"command": "study on twins", "options": model})
    return save(folder, models, {})


def _noted(model: ScoredModel, **notes: object) -> ScoredModel:
    """The model with more entries in its training record."""
    return model.amended(training={**(model.result.training or {}), **notes})


def _failure(name: str, error: Exception) -> str:
    kind = "" if isinstance(error, InputError | RunError) else f"{type(error).__name__}: "
    return f"{name} failed. {kind}{first_line(error)}."


def _method_names(methods: str | Iterable[str]) -> list[str]:
    names = methods.split(",") if isinstance(methods, str) else list(methods)
    return list(dict.fromkeys(method_name(name, ON_TWINS) for name in names or [""]))
