"""Commands that train: study and train."""

from pathlib import Path
from typing import Annotated

from typer import Option

import causeprobe
from causeprobe.backends.hf.processes import is_main_process
from causeprobe.cli.options import Items, Verbose, item_flags, keywords
from causeprobe.data.options import Use
from causeprobe.studies.catalogue import METHODS, ON_TWINS

BaseModel = Annotated[
    str | None,
    Option("--base-model", help="A hub encoder's name or folder, in place of the method's own."),
]
Exact = Annotated[
    bool,
    Option("--exact", help="Run the reference recipe with no departure; several times slower."),
]
LogWith = Annotated[
    str | None, Option(metavar="TRACKER", help="Also log training to tensorboard or wandb.")
]
_METHODS = ", ".join(METHODS)


@item_flags(Use.STUDY, "device")
def study(
    items: Items,
    out: Annotated[
        Path, Option(metavar="DIR", help="Gets the report, the results and the predictions.")
    ] = Path("runs/study"),
    preset: Annotated[
        str,
        Option(help="quick: two methods on little data. default: five. full: all, three seeds."),
    ] = "default",
    methods: Annotated[
        str | None,
        Option(metavar="NAME,...", help=f"In place of the preset's own: {_METHODS}, {ON_TWINS}."),
    ] = None,
    base_model: BaseModel = None,
    exact: Exact = False,
    log_with: LogWith = None,
    jobs: Annotated[
        int | None,
        Option(
            help="Models to train at a time; by default one for each core, up to 8, or one with "
            "--base-model."
        ),
    ] = None,
    verbose: Verbose = False,
) -> None:
    """Train each method, test it under every probe and on twins, and write the report.

    A rerun into the same folder reuses every model and prediction that is still valid.

    Examples:
      causeprobe study --preset quick
      causeprobe study --data causal-nlp/corr2cause --out runs/corr2cause
    """
    given = keywords(locals(), "verbose")
    from causeprobe.api.runs import results_of
    from causeprobe.cli.run_text import model_line, run_lines
    from causeprobe.cli.table_text import table_lines, wrapped
    from causeprobe.report.reference_study import on_twins

    run = causeprobe.study(
        **given, on_model=lambda name, model: print(model_line(name, model), flush=True)
    )
    print("", *run_lines(run.results, run.folder, verbose), sep="\n")
    if table := on_twins(results_of(run)):
        print("", *table_lines(table), wrapped(table.caption), sep="\n")
    print(f"Report: {run.report}")


@item_flags(Use.TRAIN, "device")
def train(
    method: Annotated[str, Option(metavar="NAME", help=f"{_METHODS}.")],
    items: Items,
    out: Annotated[Path | None, Option(metavar="DIR", help="By default runs/METHOD.")] = None,
    base_model: BaseModel = None,
    exact: Exact = False,
    size: Annotated[int | None, Option(help="The most items to train on.")] = None,
    epochs: Annotated[int | None, Option(help="In place of the method's own.")] = None,
    learning_rate: Annotated[float | None, Option(help="In place of the method's own.")] = None,
    writer: Annotated[
        str | None,
        Option(metavar="MODEL", help="For rationale: the hf: or api: model that writes sentences."),
    ] = None,
    base_url: Annotated[
        str | None, Option(metavar="URL", help="Where an api: writer is served.")
    ] = None,
    rationale_column: Annotated[
        str | None, Option(help="For rationale: the column of --data that holds the sentences.")
    ] = None,
    log_with: LogWith = None,
) -> None:
    """Fine-tune an encoder and save it as a model folder.

    After a kill, the same command goes on from the last checkpoint.

    Examples:
      causeprobe train --method structured --out runs/structured
      causeprobe train --method converged --data fixed.csv --base-model distilbert-base-uncased
    """
    trained = causeprobe.train(**keywords(locals()))
    from causeprobe.core.registry import family_named

    if not is_main_process():
        return
    card, record = trained.card, trained.card.training
    last, lengths = record["validations"][-1], record["train_lengths"]
    metric = family_named(card.task).task.metric
    headline = "" if metric == "accuracy" else f"{metric} {last['score']:.3f}, "
    print(
        f"{card.method}: validation accuracy {last['accuracy']:.3f} (majority "
        f"{record['dev_majority']:.3f}), {headline}loss {last['loss']:.3f}, after epoch "
        f"{last['epoch']}",
        f"Of that epoch's {lengths['items']:,} items, {lengths['too_long']:,} pass 512 tokens; "
        f"{lengths['hypothesis_cut']:,} lost some of their hypothesis, "
        f"{lengths['hypothesis_lost']:,} all of it",
        f"Model: {trained.folder}",
        sep="\n",
    )
