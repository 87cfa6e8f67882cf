"""Figures for a paper: a panel for each model, so that none depends on telling colours apart."""

import math
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import cycle, pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from causeprobe.baselines.catalogue import SOLVER
from causeprobe.evaluation.storage.results import ModelResult, Results
from causeprobe.report.breakdown_tables import Breakdown
from causeprobe.report.cells import figure as figure_of
from causeprobe.report.drawing import INK
from causeprobe.report.geometry import positions, smoothed
from causeprobe.report.score_tables import best_rival, on_all_items
from causeprobe.report.tables import Number

BLUE, VERMILLION, GREY, QUIET = "#0072b2", "#d55e00", "#c9d0d8", "#7b8794"

Namer = Callable[[str], str]
"""Gives a model's name as it is printed."""


def panels_for(
    titles: Mapping[str, str], height: float, named: Namer, *, sharey: bool, narrow: bool = False
) -> tuple[Figure, dict[str, Axes]]:
    """A figure with a titled panel for each name in ``titles``."""
    most, width, letters = (5, 1.6, 20) if narrow else (3, 2.4, 30)
    rows = math.ceil(len(titles) / max(most, math.isqrt(len(titles))))
    columns = math.ceil(len(titles) / rows)
    figure = Figure((max(5.5, 1.7 + width * columns), 0.5 + height * rows), layout="constrained")
    grid = figure.subplots(rows, columns, squeeze=False, sharey=sharey).ravel()
    for axes in grid[len(titles) :]:
        axes.remove()
    for name, axes in zip(titles, grid, strict=False):
        title = "\n".join(textwrap.fill(line, letters) for line in named(titles[name]).splitlines())
        axes.set_title(title, fontsize=10, parse_math=False)
        axes.spines[["top", "right"]].set_visible(False)
        axes.tick_params(labelsize=8)
    return figure, dict(zip(titles, grid, strict=False))


def _titles(results: Results, names: Iterable[str]) -> dict[str, str]:
    return {name: results.title(name) for name in names}


def with_legend(figure: Figure) -> Figure:
    entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=3, frameon=False, fontsize=8)
    return figure


def _values(figures: Iterable[Number]) -> Sequence[float]:
    return [np.nan if figure.value is None else figure.value for figure in figures]


def _dots(
    axes: Axes,
    label: str,
    own: Mapping[str, Number],
    rivals: tuple[str, Iterable[Number]],
    perfect: Iterable[Mapping[str, Number]],
) -> None:
    """A row for each entry of ``own``, over a bar for the rival and with a ring for the solver."""
    rows = range(len(own))
    axes.barh(rows, _values(rivals[1]), 0.65, color=GREY, label=rivals[0])
    for figures in perfect:
        rings = _values(figures.get(row, Number(None)) for row in own)
        axes.plot(rings, rows, "o", mfc="none", mec=INK, ms=7, mew=0.8, label="exact solver")
    bounds = [figure.bounds or [np.nan] * 2 for figure in own.values()]
    axes.hlines(rows, *np.transpose(bounds), color=BLUE)
    values = _values(own.values())
    axes.plot(values, rows, "o", color=BLUE, ms=4, label="model, with 95 % interval")
    axes.set_yticks(rows, list(own))
    axes.set(xlim=(-0.04, 1.04), ylim=(len(own) - 0.4, -0.6))
    axes.set_xlabel(label, fontsize=9)


def _figures(model: ModelResult, metric: str, rows: Mapping[str, str]) -> dict[str, Number]:
    """A model's figure for each row. ``rows`` maps the name of a row to its probe."""
    return {row: figure_of(model.probes[p], metric) for row, p in rows.items() if p in model.probes}


def _solver(results: Results, metric: str, rows: Mapping[str, str]) -> list[dict[str, Number]]:
    """The solver's figures, under the probes where it reads every item."""
    read = {
        r: p for r, p in rows.items() if p in results.probes and on_all_items(results, SOLVER, p)
    }
    return [_figures(model, metric, read) for model in results.solver.values() if read]


def scores_by_probe(results: Results, named: Namer = str) -> Figure:
    probes, headline, rows = results.probes, results.headline, {p: p for p in results.probes}
    rivals = [figure_of(r[1] if (r := best_rival(results, p)) else None, headline) for p in probes]
    perfect = _solver(results, headline, rows)
    figure, panels = panels_for(
        _titles(results, results.subjects), 0.8 + 0.18 * max(3, len(probes)), named, sharey=True
    )
    for name, axes in panels.items():
        own = _figures(results.models[name], headline, rows)
        _dots(axes, results.metric, own, ("best baseline", rivals), perfect)
        axes.set_yticklabels([f"{p} (control)" if p in results.controls else p for p in probes])
        for row, (above, below) in enumerate(pairwise(probes.values())):
            if above.kind != below.kind:
                axes.axhline(row + 0.5, color=GREY, linewidth=0.6)
    return with_legend(figure)


def accuracy_by_split(results: Results, named: Namer = str) -> Figure:
    """The reference study's splits: validation, test, and test under its two probes."""
    rows = {"test": "original", "rename": "rename", "swap-keep-label": "swap-keep-label"}
    perfect = _solver(results, "accuracy", rows)
    figure, panels = panels_for(_titles(results, results.subjects), 1.8, named, sharey=True)
    for name, axes in panels.items():
        own = _figures(results.models[name], "accuracy", rows)
        bars = list(_figures(results.majority, "accuracy", rows).values())
        if any(model.training for model in results.tested.values()):
            training = results.models[name].training or {}
            # The weights that were kept are the last epoch's.
            kept = [None, *(check["accuracy"] for check in training.get("validations", ()))][-1]
            own = {"validation": Number(kept)} | own
            bars.insert(0, Number(training.get("dev_majority")))
        _dots(axes, results.metric_names["accuracy"], own, ("majority baseline", bars), perfect)
    return with_legend(figure)


def curves(
    scores: Breakdown, levels: Mapping[str, float] | None = None, named: Namer = str
) -> Figure:
    """Score against size or distance. ``levels`` names scores at which a line is drawn."""
    titles = {
        name: "\n".join([name, scores.remarks.get(name, "")]).strip() for name in scores.models
    }
    narrow = scores.is_ordered and len(scores.slices) <= 6 < len(titles)
    figure, panels = panels_for(titles, 2.3, named, sharey=True, narrow=narrow)
    x, joined = positions(list(scores.slices)), scores.is_ordered
    scored = {
        at: key for at, key in zip(x, scores.slices, strict=True) if key not in scores.left_out
    }
    for name, axes in panels.items():
        own, rival = scores.figures(scores.models[name]), _values(scores.best_baselines)
        axes.plot(x, rival, "s" + "--" * joined, color=QUIET, ms=4, lw=1.2, label="best baseline")
        for at, seed in enumerate(each for of, each in scores.seeds if of == name):
            label = "_" * at + "other seeds"  # the legend leaves out what starts with "_"
            axes.plot(x, _values(scores.figures(seed)), color=BLUE, alpha=0.4, lw=1, label=label)
        axes.vlines(x, *np.transpose([each.bounds or [np.nan] * 2 for each in own]), color=BLUE)
        label = "model, with 95 % interval"
        axes.plot(x, _values(own), "o" + "-" * joined, color=BLUE, ms=4, lw=1, label=label)
        if any(each.value is not None for each in scores.solver):
            perfect = _values(scores.solver)
            axes.plot(x, perfect, "o", mfc="none", mec=INK, ms=7, mew=0.8, label="exact solver")
        for (words, level), dashes in zip((levels or {}).items(), cycle([":", "-."])):
            axes.axhline(level, color=VERMILLION, ls=dashes, lw=0.7, label=words, zorder=1)
        axes.set_xticks(list(scored), list(scored.values()), parse_math=False)
        axes.set(xlim=(min(x) - 0.5, max(x) + 0.5), yticks=(0, 0.5, 1), ylim=(-0.04, 1.06))
        axes.set_xlabel(scores.subject, fontsize=9)
        if axes.get_position().x0 == figure.axes[0].get_position().x0:
            axes.set_ylabel(scores.measure, fontsize=9)
    return with_legend(figure)


def loss_by_step(results: Results, named: Namer = str) -> Figure | None:
    if not (trained := {name: m.training for name, m in results.tested.items() if m.training}):
        return None
    figure, panels = panels_for(_titles(results, trained), 2.2, named, sharey=False)
    for name, axes in panels.items():
        training = trained[name]
        checks = [(entry["step"], entry["loss"]) for entry in training["validations"]]
        axes.plot(*np.transpose(smoothed(training["losses"])), color=BLUE, label="training")
        axes.plot(*np.transpose(checks), "s", color=VERMILLION, ms=4, label="validation")
        axes.set_xlabel("step", fontsize=9)
        axes.set_ylabel("loss", fontsize=9)
        axes.set(xlim=(0, None), ylim=(0, None))
    return with_legend(figure)
