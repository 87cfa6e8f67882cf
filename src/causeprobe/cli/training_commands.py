"""Commands that train: study and train."""

from pathlib import Path
from typing import Annotated

from typer import Option

import causeprobe
from causeprobe.benchmark.files.columns import ReadOptions
from causeprobe.cli.options import (
    Data,
    Encoder,
    Exact,
    Relabel,
    RunFolder,
    Seed,
    TaskName,
    TestFile,
    TestSize,
    reads_files,
)
from causeprobe.cli.run_text import model_lines, run_lines
from causeprobe.report.summary import METRIC_NAMES
from causeprobe.seeds import DEFAULT_SEED
from causeprobe.training.recipe import DEFAULT_ENCODER


@reads_files
def study(
    options: ReadOptions,
    out: RunFolder = Path("runs/study"),
    preset: Annotated[str, Option(help="quick, default or full.")] = "default",
    data: Data = None,
    test: TestFile = None,
    task: TaskName = None,
    encoder: Encoder = DEFAULT_ENCODER,
    test_size: TestSize = None,
    relabel: Relabel = False,
    exact: Exact = False,
    seed: Seed = DEFAULT_SEED,
) -> None:
    """Train both methods, run every probe and write the report."""
    run = causeprobe.study(
        out,
        preset=preset,
        data=data,
        test=test,
        task=task,
        encoder=encoder,
        test_size=test_size,
        relabel=relabel,
        exact=exact,
        seed=seed,
        options=options,
        on_model=lambda name, model: print(*model_lines(name, model), "", sep="\n", flush=True),
    )
    print(*run_lines(run.results), f"\nReport: {run.report}", sep="\n")


@reads_files
def train(
    method: Annotated[str, Option(help="reference or converged.")],
    options: ReadOptions,
    out: Annotated[Path | None, Option(metavar="DIR", help="By default runs/METHOD.")] = None,
    data: Data = None,
    test: TestFile = None,
    task: TaskName = None,
    encoder: Encoder = DEFAULT_ENCODER,
    exact: Exact = False,
    size: Annotated[int | None, Option(help="The most items to train on.")] = None,
    epochs: Annotated[int | None, Option(help="In place of the method's own.")] = None,
    learning_rate: Annotated[float | None, Option(help="In place of the method's own.")] = None,
    seed: Seed = DEFAULT_SEED,
) -> None:
    """Fine-tune an encoder and save it as a model folder."""
    trained = causeprobe.train(
        method,
        out,
        data=data,
        test=test,
        task=task,
        encoder=encoder,
        seed=seed,
        exact=exact,
        size=size,
        epochs=epochs,
        learning_rate=learning_rate,
        options=options,
    )
    record = trained.card.training
    kept, lengths = record["validations"][record["kept_epoch"] - 1], record["train_lengths"]
    print(
        f"{method}: validation accuracy {kept['accuracy']:.3f} (majority "
        f"{record['dev_majority']:.3f}), {METRIC_NAMES[trained.card.task.headline]} "
        f"{kept['score']:.3f}, loss {kept['loss']:.3f}, after epoch {kept['epoch']}",
        f"{lengths['too_long']:,} of {lengths['items']:,} training items pass 512 tokens; "
        f"{lengths['hypothesis_cut']:,} lost some of their hypothesis, "
        f"{lengths['hypothesis_lost']:,} all of it",
        f"Model: {trained.folder}",
        sep="\n",
    )


COMMANDS = (
    study,
    train,
)
