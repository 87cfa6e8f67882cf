"""The leaderboard as a figure for a paper."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from causeprobe.baselines.catalogue import SOLVER
from causeprobe.evaluation.comparing.leaderboard import Entry, Leaderboard
from causeprobe.evaluation.comparing.placings import Board, Placing
from causeprobe.evaluation.comparing.profiles import ProfileBoard
from causeprobe.report.charts import BLUE, GREY, QUIET, VERMILLION, Namer
from causeprobe.report.drawing import INK
from causeprobe.report.episode_tables import IDLE
from causeprobe.report.geometry import score_axis
from causeprobe.report.leaderboard_tables import baselines, figures, is_set_aside
from causeprobe.report.tables import Number

_FEW_LINES = 12
_LEGEND: dict[str, Any] = {
    "loc": "outside lower center",
    "ncols": 3,
    "frameon": False,
    "fontsize": 8,
}
_BLANK = {"facecolor": "white", "linewidth": 0, "pad": 1}
_MODEL = "model, with 95 % interval", "o", BLUE
_UNRANKED = "not ranked", "X", VERMILLION
_BASELINE = "baseline", "s", QUIET
_SOLVER = "exact solver", "D", INK


def leaderboard(board: Leaderboard, named: Namer = str) -> Figure:
    """A row for each model and baseline. A bracket joins neighbours that cannot be told apart."""
    rows = [*board.entries, *sorted(baselines(board), key=lambda each: each.name == SOLVER)]
    labels, places, height = _rows(board, rows, named, 36)
    figure = Figure((5.6, 1.1 + 0.23 * height), layout="constrained")
    axes = figure.subplots()
    _dots(axes, board, rows, [figures(board, row)[board.metric] for row in rows], places)
    if baselines(board) and board.best_baseline and (best := board.best_baseline.score):
        axes.axvline(best.value, color=QUIET, ls="--", linewidth=0.8, label="best baseline")
    elif not baselines(board):
        own = [
            e.score.value - e.margin.value if e.score and e.margin else np.nan
            for e in board.entries
        ]
        axes.plot(own, places, "|", color=INK, ms=9, label="best baseline on its items")
    low, high = score_axis(entry.score for entry in rows)
    axes.set_yticks(places, labels, parse_math=False)
    axes.set(xlim=(low - (high - low) / 30, high + (high - low) / 30), ylim=(height, 0))
    axes.set_xlabel(board.metric + " (lower is better)" * (board.criterion.sign < 0), fontsize=9)
    handles = [*axes.get_legend_handles_labels()[0], *_brackets(axes, board, places)]
    figure.legend(handles=handles, **_LEGEND)
    return figure


def abilities(board: ProfileBoard, named: Namer = str) -> Figure:
    """A row for each model, through a panel for the score, each ability and the reach."""
    labels, places, height = _rows(board, board.entries, named, 30)
    rows = [figures(board, entry) for entry in board.entries]
    across = 4 if height <= _FEW_LINES else 6  # so that the page's width and height both suffice
    down = math.ceil(len(rows[0]) / across)
    figure = Figure((2.4 + 0.8 * across, 0.5 + down * (0.55 + 0.15 * height)), layout="constrained")
    grid = figure.subplots(down, across, sharey=True, squeeze=False).ravel()
    for axes in grid[len(rows[0]) :]:
        axes.remove()
    for column, axes in zip(rows[0], grid, strict=False):
        own = board.columns.get(column, board)
        placings = [board.placing(own.metric, entry.name) for entry in board.entries]
        _dots(axes, own, placings, [row[column] for row in rows], places)
        axes.set_title(column, fontsize=9)
        axes.set_yticks(places, labels, parse_math=False)
        axes.grid(axis="y", color=GREY, linewidth=0.3)
        axes.set(ylim=(height, 0), axisbelow=True)
        if column in board.columns:
            axes.set_xticks((0, 0.5, 1), ("0", "0.5", "1"))
            axes.set_xlim(-0.06, 1.06)
            if own.best_baseline and (best := own.best_baseline.score):
                axes.axvline(best.value, color=QUIET, ls="--", lw=0.8, label="best shallow rule")
        else:
            axes.set_xlim(-0.06 * (far := max(1, axes.get_xlim()[1])), far)
    keys = {h.get_label(): h for axes in figure.axes for h in axes.get_legend_handles_labels()[0]}
    idle = IDLE * any("*" in cell.main for row in rows for cell in row.values())
    figure.legend(handles=list(keys.values()), title=idle, title_fontsize=7, **_LEGEND)
    return figure


def _rows(
    board: Board[Placing], rows: Sequence[Placing], named: Namer, width: int
) -> tuple[list[str], list[float], float]:
    """Each row's label and place, and the height of all."""
    labels = []
    for entry in rows:
        name = "".join(c if c.isprintable() else " " for c in named(entry.name))
        is_ranked = entry.rank and len(board.entries) > 1
        lines = textwrap.wrap(f"{entry.rank}. {name}" if is_ranked else name, width)
        if isinstance(entry, Entry) and not entry.reads_all:
            lines.append(f"(on the {entry.items:,} items that it reads)")
        elif _kind(board, entry) == _UNRANKED:
            lines.append(textwrap.shorten(f"({str(entry.unranked).partition(' (')[0]})", width))
        labels.append("\n".join(lines))
    heights = np.array([1 + 0.7 * label.count("\n") for label in labels])
    return labels, (heights.cumsum() - heights / 2).tolist(), heights.sum()


def _kind(board: Board[Placing], entry: Placing) -> tuple[str, str, str]:
    if entry.is_beside:
        return _SOLVER if entry.name == SOLVER else _BASELINE
    return _UNRANKED if is_set_aside(board, entry) else _MODEL


def _dots(
    axes: Axes,
    board: Board[Placing],
    rows: Sequence[Placing],
    cells: Sequence[Number],
    places: Sequence[float],
) -> None:
    """A mark for each figure. One that needs words, such as "not asked", gets those instead."""
    kinds: dict[tuple[str, str, str], list[tuple[float, ...]]] = defaultdict(list)
    for row, cell, y in zip(rows, cells, places, strict=True):
        if cell.words:
            style = {"ha": "center", "va": "center", "size": 7, "bbox": _BLANK}
            axes.text(0.5, y, cell.words, style, transform=axes.get_yaxis_transform())
        elif cell.value is not None:
            kinds[_kind(board, row)].append((y, cell.value, *(cell.bounds or [np.nan] * 2)))
    for (label, marker, colour), marks in kinds.items():
        heights, values, *ends = np.transpose(marks)
        axes.hlines(heights, *ends, color=colour, linewidth=1.2)
        axes.plot(values, heights, marker, color=colour, ms=4, label=label)
    axes.spines[["top", "right"]].set_visible(False)
    axes.tick_params(labelsize=8)


def _brackets(axes: Axes, board: Leaderboard, places: Sequence[float]) -> list[Line2D]:
    """Draw a bracket for each tie, apart from the next: two ties need not make a third."""
    joined = [row for row, entry in enumerate(board.ranked) if entry.is_ahead is False]
    for row in joined:
        top, bottom = places[row] + 0.1, places[row + 1] - 0.1
        outline = [1.005, 1.02, 1.02, 1.005], [top, top, bottom, bottom]
        axes.add_line(
            Line2D(*outline, color=INK, lw=1, transform=axes.get_yaxis_transform(), clip_on=False)
        )
    key = Line2D([], [], color=INK, ls="", marker="$]$", ms=8, mew=0, label="cannot be told apart")
    return [key] if joined else []
