"""Where a model is surely worse than in an earlier run."""

from collections.abc import Iterator, Mapping

from causeprobe.evaluation.comparing.comparison import PairedDraws
from causeprobe.evaluation.statistics.ranking import lead_of
from causeprobe.evaluation.storage.results import Reach


def losses(figures: Mapping[str, PairedDraws]) -> Iterator[str]:
    """Each figure that is surely lower in the second run, allowing for their number."""
    for name, own in figures.items():
        loss = lead_of(own.resampler, own.first[None], own.second[None], 1, len(figures))
        if loss and loss.surely_above(0):
            yield (
                f"{name} fell from {own.first[0]:.2f} to {own.second[0]:.2f}, by {loss:.2f} on "
                f"{own.items:,} shared items"
            )


def lost_reach(earlier: Reach | None, now: Reach | None) -> Iterator[str]:
    """The two rest on other twins, so their intervals must lie apart."""
    if not (earlier and earlier.value and earlier.interval and now) or now.at_ceiling:
        return
    if (now.interval[1] if now.interval else 0) < earlier.interval[0]:
        left = "none" if now.value is None else f"{now.value:.1f}"
        yield f"reach fell from {earlier.value:.1f} to {left}"
