"""The report's charts."""

from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from causeprobe.report.drawing import INK
from causeprobe.report.summary import METRIC_NAMES, SOLVER, Results, best_rival

_COLOURS = ("#d55e00", "#0072b2", "#cc79a7", "#e69f00", "#56b4e9")  # safe for colour blindness
_SMOOTHED_POINTS = 120


def _tidy(axes: Axes) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#e4e7eb")
    axes.set_axisbelow(True)
    axes.tick_params(labelsize=9, colors=INK)


def scores_chart(results: Results) -> Figure:
    """The headline metric under each probe, with intervals, beside the baselines."""
    metric, probes, models = results["headline"], list(results["probes"]), results["models"]
    series = [
        (name, colour, "o", [models[name]["probes"][probe] for probe in probes])
        for name, colour in zip(results["subjects"], cycle(_COLOURS), strict=False)
    ]
    rivals = [(best_rival(results, probe) or ("", None))[1] for probe in probes]
    series.append(("best baseline that ignores the premise", "#7b8794", "s", rivals))
    if SOLVER in models and SOLVER not in results["subjects"]:
        series.append(("solver", "#009e73", "D", [models[SOLVER]["probes"][p] for p in probes]))

    figure = Figure((10, 3.9), layout="constrained")
    axes = figure.subplots()
    for index, (name, colour, marker, records) in enumerate(series):
        places = np.arange(len(probes)) + (index - (len(series) - 1) / 2) * 0.7 / len(series)
        values = [np.nan if not r or r[metric] is None else r[metric] for r in records]
        bounds = np.array([(r and r["intervals"][metric]) or [np.nan] * 2 for r in records])
        axes.vlines(places, bounds[:, 0], bounds[:, 1], color=colour, linewidth=1.6)
        axes.plot(
            places, values, marker, color=colour, markersize=5, label=name.replace("$", r"\$")
        )
    kinds = [results["probes"][probe]["kind"] for probe in probes]
    for shade, kind in enumerate(dict.fromkeys(kinds)):
        start, count = kinds.index(kind) - 0.5, kinds.count(kind)
        axes.axvspan(start, start + count, color="#f5f7fa" if shade % 2 else "white", zorder=0)
        axes.text(start + count / 2, 1.06, kind, ha="center", fontsize=9, color="#52606d")
    axes.set_xticks(range(len(probes)), [probe.replace("-", "-\n", 1) for probe in probes])
    axes.set(xlim=(-0.5, len(probes) - 0.5), ylim=(-0.04, 1.13), ylabel=METRIC_NAMES[metric])
    _tidy(axes)
    figure.legend(loc="outside lower center", ncols=4, frameon=False, fontsize=9)
    return figure


def loss_chart(training: Results) -> Figure:
    losses, validations = np.array(training["losses"]), training["validations"]
    blocks = np.array_split(np.arange(len(losses)), min(_SMOOTHED_POINTS, len(losses)))
    figure = Figure((5, 2.7), layout="constrained")
    axes = figure.subplots()
    means = [losses[block].mean() for block in blocks]
    axes.plot([block[-1] + 1 for block in blocks], means, color="#0072b2", label="training")
    steps, values = ([entry[key] for entry in validations] for key in ("step", "loss"))
    axes.plot(steps, values, "o", color="#d55e00", label="validation")
    axes.set(xlabel="step", ylabel="loss", ylim=(0, None))
    axes.legend(frameon=False, fontsize=9, loc="lower left")
    _tidy(axes)
    return figure
