"""The table of paired differences between models of different runs."""

from typing import TYPE_CHECKING

from causeprobe.report.tables import Cell, Number, Table

if TYPE_CHECKING:  # the command line imports this module, and must not wait for numpy
    from causeprobe.analysis.comparison import Comparison


def differences(comparison: "Comparison") -> Table | None:
    paired = {**comparison.probes, "robust": comparison.robust}
    rows: list[list[Cell]] = [
        [
            probe,
            Number(scores.first),
            Number(scores.second),
            Number(scores.difference.value, scores.difference.interval, "+.2f"),
        ]
        for probe, scores in paired.items()
        if scores
    ]
    caption = (
        f"{comparison.metric} on the {comparison.items:,} items that both runs hold, in "
        f"{comparison.groups:,} groups, with paired 95 % intervals."
    )
    header = ["probe", comparison.first, comparison.second, "difference"]
    return Table(caption, header, rows) if rows else None
