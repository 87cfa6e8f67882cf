"""The tables of paired differences between models of different runs."""

from collections.abc import Sequence

from causeprobe.evaluation.comparing.comparison import Comparison, Paired
from causeprobe.evaluation.statistics.ranking import WRONG_ORDER
from causeprobe.report.cells import count, estimate
from causeprobe.report.tables import Cell, Number, Table

_DIFFERENCE = (
    "A difference is the first less the second, with its paired 95 % interval "
    f"({100 * (1 - WRONG_ORDER):.0f} % for the score, which decides)."
)
_FEW = 3
MOST_IN_FULL = 15
"""With more pairs, the page has only the overview."""


def overview(comparisons: Sequence[Comparison]) -> Table | None:
    """A row for each pair of models, when they are too many for a sentence each."""
    if len(comparisons) <= _FEW:
        return None
    rows: list[list[Cell]] = [
        [
            comparison.first,
            comparison.second,
            *(paired_cells(comparison.score) if comparison.score else [Number(None)] * 3),
            count(comparison.items),
            comparison.better or "cannot tell",
        ]
        for comparison in comparisons
    ]
    header = ["first", "second", "first's", "second's", "difference", "items", "reasons better"]
    caption = f"Scores on the items that both runs hold. {_DIFFERENCE}"
    return Table(caption, header, rows)


def paired_cells(scores: Paired) -> list[Number]:
    return [Number(scores.first), Number(scores.second), estimate(scores.difference, "+.2f")]


def differences(comparison: Comparison) -> Table | None:
    part = "ability" if comparison.abilities else "probe"
    paired = [
        ("score", comparison.score),
        *comparison.abilities.items(),
        *comparison.probes.items(),
        ("robust", comparison.robust),
    ]
    rows: list[list[Cell]] = [[probe, *paired_cells(scores)] for probe, scores in paired if scores]
    caption = (
        f"Each model's {'score, and then its ' * bool(comparison.score)}{comparison.metric} by "
        f"{part}, on the {comparison.items:,} items that both runs hold"
        f"{' and the baseline reads' * bool(comparison.unread)}. {_DIFFERENCE}"
    )
    header = [part, comparison.first, comparison.second, "difference"]
    return Table(caption, header, rows) if rows else None
