"""Commands on finished runs."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import causeprobe
from causeprobe.cli.outcome import Outcome, outcome_flags

RunFolders = Annotated[
    list[Path], Argument(metavar="DIR...", help="Folders from profile, evaluate or study.")
]
Metric = Annotated[
    str | None,
    Option(
        metavar="KEY",
        help="What to rank by: score, robust_f1, a metric such as accuracy, f1, mcc or auroc, one "
        "under a probe, as rename.f1, or a profile's ability. By default, score.",
    ),
]
SharedItems = Annotated[
    bool, Option("--shared-items", help="Rank runs whose items overlap on those that they share.")
]


@outcome_flags
def report(
    runs: RunFolders,
    outcome: Outcome,
    out: Annotated[Path, Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    metric: Metric = None,
    shared_items: SharedItems = False,
) -> None:
    """Rank the models of finished runs, and write one page on them.

    Runs of one model are told apart by their items or settings, and not ranked against each other.

    Examples:
      causeprobe report runs/first runs/second --out compared.html
      causeprobe report runs/* --metric accuracy --shared-items
    """
    from causeprobe.cli.leaderboard_text import report_lines

    written = causeprobe.write_report(runs, out, metric=metric, shared_items=shared_items)
    entries = written.leaderboard.entries if written.leaderboard else ()
    ranks = {entry.name: entry.rank for entry in entries}
    outcome.show(written.runs, report_lines(written, verbose=outcome.verbose), ranks=ranks)


def export(
    runs: RunFolders,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Gets the files. By default DIR/paper, or paper for several."),
    ] = None,
    metric: Metric = None,
    shared_items: SharedItems = False,
) -> None:
    """Write figures (PNG, PDF) and tables (CSV, Markdown, LaTeX) for a paper.

    Several runs give their leaderboard, and profiles one of models by abilities.

    Examples:
      causeprobe export runs/study --out paper
      causeprobe export runs/first runs/second --metric mcc --out paper
    """
    print(*causeprobe.export(runs, out, metric=metric, shared_items=shared_items), sep="\n")
