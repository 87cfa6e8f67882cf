"""Commands that ask a model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import causeprobe
from causeprobe.benchmark.files.columns import ReadOptions
from causeprobe.cli.options import (
    Data,
    Relabel,
    RunFolder,
    Seed,
    Shift,
    TaskName,
    TestSize,
    reads_files,
)
from causeprobe.cli.run_text import run_lines
from causeprobe.seeds import DEFAULT_SEED


@reads_files
def evaluate(
    model: Annotated[str, Argument(help="A folder from train, or baseline:NAME.")],
    options: ReadOptions,
    out: RunFolder = Path("runs/evaluation"),
    data: Data = None,
    probes: Annotated[str, Option(help="all, or names with commas between.")] = "all",
    task: TaskName = None,
    test_size: TestSize = None,
    relabel: Relabel = False,
    shift: Shift = None,
    name: Annotated[str | None, Option(help="The model's name in the results.")] = None,
    seed: Seed = DEFAULT_SEED,
) -> None:
    """Score a model under the probes, beside the baselines."""
    run = causeprobe.evaluate(
        model,
        out,
        data=data,
        probes=probes,
        task=task,
        test_size=test_size,
        relabel=relabel,
        shift=shift,
        seed=seed,
        name=name,
        options=options,
    )
    print(*run_lines(run.results), f"\nReport: {run.report}", sep="\n")


COMMANDS = (evaluate,)
