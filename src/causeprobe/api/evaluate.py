"""``evaluate``: score one model under the probes, beside the baselines."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from causeprobe.api import folders
from causeprobe.api.runs import IncompleteError, Run, save_run
from causeprobe.backends.api.backend import REPLIES_FILE
from causeprobe.backends.base import Backend, Plan
from causeprobe.backends.hf.processes import is_main_process
from causeprobe.backends.options import ASKING, BackendOptions
from causeprobe.backends.replies import FAILED
from causeprobe.core.atomic import claimed
from causeprobe.core.errors import InputError
from causeprobe.core.family import TaskFamily
from causeprobe.core.offers import Prompting
from causeprobe.core.options import takes
from causeprobe.core.paths import user_path
from causeprobe.core.registry import family_named
from causeprobe.data.options import Use
from causeprobe.evaluation.running.asking import AnyModel, ask_backend, backend_for, score_backend
from causeprobe.evaluation.running.prompting import check_prompt
from causeprobe.evaluation.running.selection import ItemSelection
from causeprobe.evaluation.storage.profile_results import ModelProfile
from causeprobe.evaluation.storage.results import ModelResult, Results

log = logging.getLogger(__name__)


@takes([*ASKING, *Use.TEST.options])
def evaluate(model: AnyModel, out: str | Path | None = None, **keywords: Any) -> Run:
    """Score and diagnose ``model``, into the folder ``out``.

    By default that is ``runs/NAME-evaluation`` or, if another run is there, ``…-2`` and so on. An
    ``out`` that holds a run of another model or of other items is refused.

    ``model`` is a folder from ``train``, ``"baseline:NAME"``, ``"hf:NAME"``, ``"api:NAME"`` with a
    ``base_url``, ``"file:PATH"``, or a function from a list of texts to answers, replies or
    probabilities. Without a ``prompt``, a function gets the items' own texts. A file of answers may
    be ``data`` too, with its replies in ``ReadOptions(response_column=...)``.

    If requests fail, the run is written with them marked, and ``RunError`` is raised. At
    ``max_cost`` that is raised with only the replies stored. Under a distributed launcher only the
    main process writes, and the others get a run with no results.

    A pandas frame, a Hugging Face ``Dataset`` or a list of dicts serves wherever a file does, and a
    mapping of them wherever a folder does.
    """
    asking, items = BackendOptions.apart(keywords)
    backend, selection, folder = _prepared(model, out, asking, items)
    if not is_main_process():
        if backend.is_shared:
            evaluator = selection.evaluator()
            ask_backend(evaluator, backend, evaluator.queries(folder, asking.prompt))
        return Run(folder, {})
    folders.check_folder(folder, [*backend.inputs, *selection.files])
    with claimed(folder):
        evaluator = selection.evaluator()
        _check_for_task(evaluator.family, asking)
        if out:
            folders.check_same_run(folder, backend.name, evaluator)
        scored = score_backend(evaluator, backend, evaluator.queries(folder, asking.prompt))
        is_guessed = backend.probes and not (backend.test_set or items.get("test_set"))
        if is_guessed and selection.test_set and selection.has_other_versions(evaluator.family):
            guess = (
                "The answers name no test set, so they are taken to be for set 1; if their prompts "
                "had a test_set, keep that key or give --test-set."
            )
            scored = scored.amended(warnings=[*(scored.result.warnings or ()), guess])
        given = model if isinstance(model, str | Path) else backend.name
        settings = {"command": "evaluate", "model": given, **selection.settings(evaluator.family)}
        settings |= {"answer_pattern": asking.answer_pattern, "options": asking.recorded(model)}
        is_repeated = partial(folders.repeats, evaluator, scored)
        folder = folder if out else folders.folder_beside(folder, is_repeated)
        keep_earlier = partial(folders.make_room, folder, is_repeated)
        run = save_run(folder, evaluator, [scored], settings, keep_earlier)
    return unless_failed(run, scored.result)


def unless_failed(run: Run, model: ModelResult | ModelProfile) -> Run:
    """Raise ``IncompleteError`` if a server failed some of the run's requests."""
    usage, faults, how = model.usage, model.faults, model.asking
    if usage and faults and how and "first_failure" in how and (failed := faults.get(FAILED)):
        error = IncompleteError(
            f"{failed:,} of {usage.requests:,} requests failed "
            f"({how['first_failure']}), so the run in {run.folder} is incomplete; "
            "run the same command again to ask only for those."
        )
        error.run = run
        raise error
    return run


@takes([*ASKING, *Use.TEST.options])
def dry_run(model: AnyModel, out: str | Path | None = None, **keywords: Any) -> Plan:
    """What ``evaluate`` would ask with the same arguments. Nothing is sent, loaded or written."""
    asking, items = BackendOptions.apart(keywords)
    backend, selection, folder = _prepared(model, out, asking, items)
    evaluator = selection.evaluator(with_baselines=False)
    _check_for_task(evaluator.family, asking)
    plan = backend.plan(evaluator.queries(folder, asking.prompt).repeated(backend.samples))
    return replace(plan, turns=evaluator.family.max_turns)


def _prepared(
    model: AnyModel, out: str | Path | None, asking: BackendOptions, items: Mapping[str, Any]
) -> tuple[Backend, ItemSelection, Path]:
    """The model, the items and the first choice of folder, with every quick check made."""
    check_prompt(asking.prompt)
    backend = backend_for(model, asking)
    folder = user_path(out or folders.default_folder(backend.name))
    return backend, _resumed(ItemSelection(**items).narrowed(backend), backend, folder), folder


def _check_for_task(family: TaskFamily, asking: BackendOptions) -> None:
    if asking.tools and not Prompting(family).tools:
        raise InputError(f"The {family.name} task has no tools; leave out --tools.")
    if asking.answer_pattern and family.task.is_open and family.max_turns > 1:
        raise InputError(f"The {family.name} task reads its own moves; leave out --answer-pattern.")


def _resumed(selection: ItemSelection, backend: Backend, folder: Path) -> ItemSelection:
    """A run whose replies were paid for goes on in its own test set, unless another is named."""
    is_settled = selection.test_set or selection.distance is not None or backend.probes is not None
    may_resume = not is_settled and (folder / REPLIES_FILE).exists()
    if not (may_resume and isinstance(earlier := folders.run_in(folder), Results)):
        return selection
    with suppress(InputError):  # that test set has no such items
        test_set, latest = earlier.test_set, family_named(earlier.task).test_set
        resumed = replace(selection, test_set=test_set)
        if test_set != latest and not folders.other_run(
            earlier, backend.name, resumed.evaluator(with_baselines=False)
        ):
            log.warning(
                "%s holds replies to test set %d, so the run goes on with it; for the latest, "
                "give --test-set %d.",
                *(folder, test_set, latest),
            )
            return resumed
    return selection
