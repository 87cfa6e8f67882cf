"""One model's score against what its settings cost, or else against the settings."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from io import StringIO
from typing import TYPE_CHECKING, Any

import numpy as np

from causeprobe.evaluation.comparing.labels import CHECKPOINT, IN_TRAINING, shown
from causeprobe.evaluation.comparing.placings import Board, Placing
from causeprobe.report.cells import estimate

if TYPE_CHECKING:  # most pages have no curve, and must not wait for matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from causeprobe.report.charts import Namer

_APART = 1.1
"""The least ratio of two runs' usage that an axis can show."""
_WIDE = 20
_TICK_ROOM = 36
_BESIDE: dict[str, Any] = {"textcoords": "offset points", "ha": "center", "va": "center"}


@dataclass(frozen=True)
class Curve:
    """The ``runs`` of one model on the same items, in the order of the settings in ``keys``."""

    runs: Sequence[Placing]
    keys: Sequence[str]

    @property
    def title(self) -> str:
        return self.runs[0].label.series

    @property
    def settings(self) -> list[str]:
        return [", ".join(shown(k, r.label.setting.get(k)) for k in self.keys) for r in self.runs]

    @property
    def spent(self) -> tuple[str, list[float]] | None:
        """The cost or else the tokens of each run, if all are known and the setting moves them."""
        for name in ("cost", "tokens") if self.keys != [CHECKPOINT] else ():
            values = [getattr(run, name) for run in self.runs]
            if all(values) and max(values) > _APART * min(values):
                return name, values
        return None

    @property
    def steps(self) -> list[float] | None:
        """The settings as numbers, if they are."""
        found = (IN_TRAINING.fullmatch(f"a/{text}") for text in self.settings)
        texts = [step[3] if step else text for step, text in zip(found, self.settings, strict=True)]
        return (
            list(map(float, texts)) if all(re.fullmatch(r"\d+\.?\d*", t) for t in texts) else None
        )


def curves_of(board: Board[Placing]) -> list[Curve]:
    series: defaultdict[tuple[str, int], dict[object, Placing]] = defaultdict(dict)
    for entry in board.entries:
        if entry.score and not entry.is_incomplete:
            series[entry.label.series, entry.items].setdefault(entry.label.contender, entry)
    found = []
    for runs in (sorted(s.values(), key=lambda run: run.label.order) for s in series.values()):
        values = {
            k: {repr(run.label.setting.get(k)) for run in runs} for k in runs[0].label.setting
        }
        found += [Curve(runs, [key for key in values if len(values[key]) > 1])] * (len(runs) > 1)
    return found


def figure(board: Board[Placing], curves: Sequence[Curve], named: "Namer" = str) -> "Figure | None":
    from causeprobe.report import charts

    if not curves:
        return None
    titles = {str(at): curve.title for at, curve in enumerate(curves)}
    drawn, panels = charts.panels_for(titles, 2.7, named, sharey=True)
    for curve, axes in zip(curves, panels.values(), strict=True):
        scores, x = [estimate(run.score) for run in curve.runs], _axis(axes, curve)
        y = [score.value or 0 for score in scores]
        axes.plot(x, y, "o-", color=charts.BLUE, ms=4, lw=1, label="model, with 95 % interval")
        axes.vlines(x, *np.transpose([s.bounds or [np.nan] * 2 for s in scores]), color=charts.BLUE)
        if (best := board.best_baseline) and best.score and not curve.runs[0].unranked:
            axes.axhline(best.score.value, color=charts.QUIET, ls="--", lw=1, label="best baseline")
        for at, (text, score) in enumerate(zip(curve.settings, scores, strict=True)):
            if curve.spent:  # by turns above and below, so that neighbours keep apart
                side = -1 if at % 2 else 1
                end = score.bounds[side > 0] if score.bounds else y[at]
                axes.annotate(
                    text, (x[at], end), (0, 7 * side), size=8, parse_math=False, **_BESIDE
                )
        axes.margins(0.12)
    drawn.axes[0].set_ylabel(board.metric, fontsize=9)
    return charts.with_legend(drawn)


def _axis(axes: "Axes", curve: Curve) -> Sequence[float]:
    """Label the axis, and give each run's place on it."""
    keys, settings = ", ".join(curve.keys), curve.settings
    name, x = curve.spent or (keys, curve.steps or [])
    axes.set_xlabel(
        f"{name} of the run, by {keys}" if curve.spent else keys, size=9, parse_math=False
    )
    if not x:
        slant = 45 * (len("".join(settings)) > _TICK_ROOM)
        axes.set_xticks(range(len(settings)), settings, parse_math=False, rotation=slant)
        return range(len(settings))
    if min(x) > 0 and max(x) > _WIDE * min(x):
        axes.set_xscale("log")
    else:
        axes.locator_params(axis="x", nbins=4)
    axes.xaxis.set_major_formatter("{x:,.10g}")
    return x


def as_svg(board: Board[Placing], curve: Curve) -> str:
    """One curve as an element of a page."""
    from matplotlib import rc_context

    drawn, text = figure(board, [curve]), StringIO()
    assert drawn
    drawn.set_size_inches(4.4, 3.2)
    with rc_context({"svg.hashsalt": "causeprobe", "svg.fonttype": "none"}):
        drawn.savefig(
            text, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
    return re.sub(
        r"(?s)^.*?<svg [^>]*(viewBox=\S+ \S+ \S+ \S+)[^>]*", r"<svg \1", text.getvalue(), count=1
    )
