"""``study``: train each method, run every probe, and write the report."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from causeprobe.benchmark.files.columns import ReadOptions
from causeprobe.benchmark.probes.catalogue import select_probes
from causeprobe.errors import unknown
from causeprobe.seeds import DEFAULT_SEED
from causeprobe.training.methods import METHODS, recipe_for
from causeprobe.training.recipe import DEFAULT_ENCODER
from causeprobe.workflows.bench import Bench
from causeprobe.workflows.data import Request, training_data
from causeprobe.workflows.runs import Run, save_run
from causeprobe.workflows.train import check_encoder, prepare_folder, train_stage
from causeprobe.workflows.trained import judge_folder


@dataclass(frozen=True)
class Preset:
    """``test_size`` applies to generated items; ``changes`` replace parts of a method's recipe."""

    test_size: int
    changes: dict[str, dict[str, Any]] = field(default_factory=dict)


PRESETS = {
    "quick": Preset(
        400,
        {
            "reference": {"train_size": 480, "dev_size": 160},
            "converged": {"train_size": 9000, "dev_size": 1500, "epochs": 1, "target": None},
        },
    ),
    "default": Preset(2000),
    "full": Preset(25_000, {"converged": {"train_size": None, "epochs": 4}}),
}


def study(
    out: str | Path = "runs/study",
    *,
    preset: str = "default",
    data: str | Path | None = None,
    test: str | Path | None = None,
    task: str | None = None,
    encoder: str | Path = DEFAULT_ENCODER,
    test_size: int | None = None,
    relabel: bool = False,
    exact: bool = False,
    seed: int = DEFAULT_SEED,
    options: ReadOptions | None = None,
    on_model: Callable[[str, dict[str, Any]], None] | None = None,
) -> Run:
    """Run the study into the folder ``out``, reusing whatever is finished there and still valid.

    ``test`` replaces the test split, and its groups are kept out of training. ``on_model`` is
    called with each model's name and its entry of the results as soon as it is scored.
    """
    if (plan := PRESETS.get(preset.lower())) is None:
        raise unknown("preset", preset, PRESETS)
    size = plan.test_size if test_size is None and not (data or test) else test_size
    request = Request(data, test, task, seed, options, size)
    request.check()
    folder = Path(out)
    for method in METHODS:
        prepare_folder(folder / "models" / method)
    check_encoder(encoder)

    loaded = training_data(request, with_test=True)
    bench = Bench(loaded, select_probes("all", loaded.task), seed, relabel=relabel)
    models = []
    for method in METHODS:
        recipe = recipe_for(method, loaded.task, exact=exact and method == "reference")
        recipe = replace(recipe, encoder=str(encoder), seed=seed, **plan.changes.get(method, {}))
        trained = train_stage(method, recipe, loaded, folder / "models" / method, reuse=True)
        models.append(
            judge_folder(bench, trained.folder, method, folder / "cache" / f"{method}.json")
        )
        if on_model:
            on_model(method, models[-1].record)
    settings = {
        "command": "study",
        "preset": preset.lower(),
        "data": data,
        "test": test,
        "encoder": encoder,
        "test_size": size,
        "relabel": relabel,
        "exact": exact,
        "seed": seed,
    }
    return save_run(folder, bench, models, settings)
