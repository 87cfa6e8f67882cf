"""``evaluate``: score one model under the probes, beside the baselines."""

import logging
from collections.abc import Iterable
from pathlib import Path

from causeprobe.atomic import make_folder
from causeprobe.benchmark.files.columns import ReadOptions
from causeprobe.benchmark.probes.catalogue import select_probes
from causeprobe.errors import InputError, choose, quote, unknown
from causeprobe.models.base import Model
from causeprobe.models.baselines import baseline_names
from causeprobe.models.card import Card
from causeprobe.seeds import DEFAULT_SEED
from causeprobe.tasks import Task
from causeprobe.workflows.bench import Bench
from causeprobe.workflows.data import Request, evaluation_data
from causeprobe.workflows.runs import Run, save_run
from causeprobe.workflows.trained import judge_folder

log = logging.getLogger(__name__)


def evaluate(
    model: str | Path | Model,
    out: str | Path = "runs/evaluation",
    *,
    data: str | Path | None = None,
    probes: str | Iterable[str] = "all",
    task: str | None = None,
    test_size: int | None = None,
    relabel: bool = False,
    shift: int | None = None,
    seed: int = DEFAULT_SEED,
    name: str | None = None,
    options: ReadOptions | None = None,
) -> Run:
    """Score ``model``: a folder from ``train``, ``"baseline:NAME"``, or any ``Model``.

    ``data`` is a test file, or a folder or hub name with a test split. By default the test items
    are generated. ``relabel`` puts the solver's labels in place of the file's.
    """
    probes = probes if isinstance(probes, str) else list(probes)
    select_probes(probes, Task.ENTAILMENT, shift)
    baseline = card = None
    if isinstance(model, str) and model.lower().startswith("baseline:"):
        baseline = _baseline(model, Task.ENTAILMENT)
    elif isinstance(model, str | Path):
        card = _card(Path(model), task)
        task = card.task
    if name and (baseline or name.startswith("baseline:")):
        raise InputError("Baselines keep their own names; leave out --name or choose another.")
    request = Request(data, None, task, seed, options, test_size)
    request.check()
    folder = Path(out)
    make_folder(folder)

    loaded = evaluation_data(request)
    baseline = baseline and _baseline(baseline, loaded.task)
    bench = Bench(loaded, select_probes(probes, loaded.task, shift), seed, relabel=relabel)
    if baseline:
        judged = bench.judge(baseline, bench.baselines[baseline])
    elif isinstance(model, str | Path):
        judged = judge_folder(bench, Path(model), name)
    else:
        judged = bench.judge(name or type(model).__name__, model.predict(bench.texts))
    settings = {
        "command": "evaluate",
        "model": model if isinstance(model, str | Path) else judged.name,
        "data": data,
        "test_size": test_size,
        "relabel": relabel,
        "shift": shift,
        "seed": seed,
    }
    return save_run(folder, bench, [judged], settings)


def _baseline(name: str, task: Task) -> str:
    if name.lower() not in baseline_names(task):
        raise unknown(
            "pair-task baseline" if task.is_pair else "baseline", name, baseline_names(task)
        )
    return name.lower()


def _card(folder: Path, task: str | None) -> Card:
    if not folder.is_dir():
        raise InputError(
            f"Unknown model {quote(folder)}; give a folder written by `causeprobe train`, or one "
            f"of {', '.join(baseline_names(Task.ENTAILMENT))}."
        )
    card = Card.read(folder)
    if task and choose(Task, task, "task") is not card.task:
        raise InputError(f"{folder} was trained for the {card.task} task; leave out --task.")
    return card
