"""``profile``: every ability of one model, in one run and one folder."""

import shutil
from contextlib import suppress
from functools import partial, reduce
from itertools import chain
from operator import add
from pathlib import Path
from typing import Any

from causeprobe.api import folders
from causeprobe.api.evaluate import unless_failed
from causeprobe.api.runs import Run, reading, saving, versions
from causeprobe.backends.base import Backend, Plan
from causeprobe.backends.file.keys import profile_budget
from causeprobe.backends.hf.processes import is_main_process
from causeprobe.backends.options import ASKING, BackendOptions
from causeprobe.core.abilities import DEFAULT_BUDGET
from causeprobe.core.atomic import claimed
from causeprobe.core.errors import InputError
from causeprobe.core.options import takes
from causeprobe.core.paths import user_path
from causeprobe.core.seeds import DEFAULT_SEED
from causeprobe.data.files.lines import write_lines
from causeprobe.evaluation.profiling.design import Design
from causeprobe.evaluation.profiling.models import KEPT_FOLDER
from causeprobe.evaluation.profiling.profiler import Profiler
from causeprobe.evaluation.running.asking import AnyModel, backend_for
from causeprobe.evaluation.statistics.resampling import RESAMPLES
from causeprobe.evaluation.storage.predictions_file import PREDICTIONS_FILE, read_predictions
from causeprobe.evaluation.storage.profile_results import PROFILE, ProfileResults
from causeprobe.evaluation.storage.results_file import FORMAT


@takes(ASKING)
def profile(
    model: AnyModel,
    out: str | Path | None = None,
    budget: int = DEFAULT_BUDGET,
    *,
    seed: int = DEFAULT_SEED,
    **keywords: Any,
) -> Run:
    """Score each ability of ``model`` in at most ``budget`` requests, into the folder ``out``.

    By default that is ``runs/NAME-profile`` or, if another run is there, ``…-2`` and so on.
    ``model`` is as for ``evaluate``. A file holds the answers to ``write_prompts(profile=True)``.

    If requests fail, the profile is written with them marked, and ``RunError`` is raised.
    """
    asking = BackendOptions(**keywords)
    backend = backend_for(model, asking)
    design, first = _design(backend, asking, budget, seed), _folder(backend, out)
    if not is_main_process():
        if backend.is_shared:
            Profiler(backend, design, first).ask()
        return Run(first, {})
    folders.check_folder(first, backend.inputs, PROFILE)
    with claimed(first):
        profiler = Profiler(backend, design, first)
        if out:
            folders.check_same_run(first, backend.name, profiler.abilities)
        profiler.ask()
        settings = {
            "command": PROFILE,
            "model": model if isinstance(model, str | Path) else backend.name,
            "budget": int(design.budget),
            "seed": seed,
            "ladder": "adaptive" if profiler.is_adaptive else "fixed",
            "options": asking.recorded(model),
            "resamples": RESAMPLES,
        }
        results = ProfileResults(
            format=FORMAT,
            subjects=[backend.name],
            seed=seed,
            settings=settings,
            versions=versions(),
            test_set=design.foot.family.test_set,
            abilities=profiler.abilities,
            models=profiler.models,
        )
        is_repeated = partial(_is_repeated, profiler)
        folder = first if out else folders.folder_beside(first, is_repeated)
        keep_earlier = partial(folders.make_room, folder, is_repeated)
        with saving(folder, results, keep_earlier) as (run, draft):
            lines = chain.from_iterable(map(profiler.lines, profiler.models))
            write_lines(draft / PREDICTIONS_FILE, lines)
        shutil.rmtree(first / KEPT_FOLDER, ignore_errors=True)
    return unless_failed(run, profiler.models[backend.name])


@takes(ASKING)
def plan_profile(
    model: AnyModel,
    out: str | Path | None = None,
    budget: int = DEFAULT_BUDGET,
    *,
    seed: int = DEFAULT_SEED,
    **keywords: Any,
) -> Plan:
    """What ``profile`` would ask with the same arguments. Nothing is sent, loaded or written."""
    asking = BackendOptions(**keywords)
    backend = backend_for(model, asking)
    profiler = Profiler(backend, _design(backend, asking, budget, seed), _folder(backend, out))
    return reduce(add, map(backend.plan, profiler.expected()), Plan(0, 0, 0))


def _folder(backend: Backend, out: str | Path | None) -> Path:
    return user_path(out or folders.default_folder(backend.name, PROFILE))


def _design(backend: Backend, asking: BackendOptions, budget: int, seed: int) -> Design:
    """A file of answers says which budget its prompts had."""
    if backend.probes is not None:
        source = backend.inputs[0]
        if not (held := profile_budget(backend.probes, source)):
            raise InputError(
                f"{source} answers no profile's prompts; score it with `causeprobe evaluate`, or "
                "answer those of `causeprobe prompts --profile` and keep each custom_id."
            )
        if budget not in (held, DEFAULT_BUDGET):
            raise InputError(f"{source} answers a budget of {held}; leave out --budget.")
        budget = held
    return Design(budget, backend.samples, seed, asking.prompt)


def _is_repeated(profiler: Profiler, folder: Path) -> bool:
    """Whether the model was asked as in the profile in ``folder``, and gives all its answers."""
    name = profiler.name
    if not folders.same_run_in(folder, name, profiler.abilities, profiler.models[name]):
        return False

    def answer(line: Any) -> tuple[object, ...]:
        return line["text_hash"], line.get("sample"), line["prediction"]

    now = set(map(answer, profiler.lines(name)))
    with suppress(InputError), reading(folder / PREDICTIONS_FILE) as path:
        own = (line for line in read_predictions(path) if line["model"] == name)
        return all(answer(line) in now for line in own if line["prediction"] is not None)
    return True  # its predictions are damaged, and this mends them
