"""Where the marks of graphs and curves go, on the page and in image files."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from causeprobe.core.picture import Picture
from causeprobe.report.placement import spread_out
from causeprobe.report.tables import Number

if TYPE_CHECKING:  # solve draws graphs, and must not wait for scipy
    from causeprobe.evaluation.statistics.resampling import Estimate

Point = tuple[float, float]

_SMOOTHED_POINTS = 80
_LINE_LENGTH = 16
_RADIUS = 12
_GAP = 21
_WIDEST = 400
_MOST_IN_A_RING = 6


def smoothed(losses: Sequence[float]) -> list[Point]:
    """The mean loss of each block of steps, at the block's last step."""
    blocks = np.array_split(np.arange(len(losses)), max(1, min(_SMOOTHED_POINTS, len(losses))))
    values = np.array(losses, float)
    return [(int(block[-1]) + 1, float(values[block].mean())) for block in blocks if len(block)]


@dataclass(frozen=True)
class LossCurve:
    """Losses as points in a box of 300 by 130, which spans ``steps`` and a loss of ``top``."""

    steps: int
    top: float
    training: list[Point]
    validation: list[Point]


def loss_curve(training: Mapping[str, Any]) -> LossCurve:
    series = smoothed(training["losses"]), [(v["step"], v["loss"]) for v in training["validations"]]
    steps = max((int(step) for points in series for step, _ in points), default=1)
    top = (
        math.ceil(max((loss for points in series for _, loss in points), default=0) * 5 + 0.01) / 5
    )
    own, validation = (
        [(round(300 * step / steps, 1), round(130 * (1 - loss / top), 1)) for step, loss in points]
        for points in series
    )
    return LossCurve(steps, top, own, validation)


def score_axis(scores: Iterable["Estimate | None"]) -> tuple[float, float]:
    """The ends of an axis: 0 and 1, or further in halves where MCC or a loss needs it."""
    ends = [end for score in scores if score for end in (score.value, *(score.interval or ()))]
    return math.floor(2 * min([0, *ends])) / 2, math.ceil(2 * max([1, *ends])) / 2


@dataclass(frozen=True)
class Mark:
    """A score with the ends of its interval, in a box of 300 by 130."""

    x: float
    y: float
    low: float
    high: float


def positions(keys: Sequence[str]) -> list[int]:
    """Where slices stand on an axis: numbers at their values, and words side by side."""
    return list(map(int, keys) if all(map(str.isdecimal, keys)) else range(len(keys)))


def ticks(keys: Sequence[str]) -> list[float]:
    """The slices' places in a width of 300. Words need more room at the ends than numbers do."""
    places = positions(keys)
    first, last = min(places), max(places)
    margin = 12 if all(map(str.isdecimal, keys)) else 150 / len(keys)
    shares = ((place - first) / (last - first) if last > first else 0.5 for place in places)
    return [round(margin + (300 - 2 * margin) * share, 1) for share in shares]


def between(keys: Sequence[str], values: Sequence[float]) -> list[float]:
    """The places of numbers on the axis of these slices."""
    return np.interp(values, positions(keys), ticks(keys)).round(1).tolist()


def curve(keys: Sequence[str], scores: Sequence[Number]) -> list[Mark]:
    return [
        Mark(x, *(round(130 * (1 - y), 1) for y in (own.value, *(own.bounds or [own.value] * 2))))
        for x, own in zip(ticks(keys), scores, strict=True)
        if own.value is not None
    ]


@dataclass(frozen=True)
class Node:
    """An ellipse around the lines of a name."""

    lines: list[str]
    x: int
    y: int
    half_width: int
    half_height: int
    marked: bool
    hidden: bool

    def rim(self, toward: "Node") -> Point:
        """The point just outside the ellipse in the direction of another node."""
        dx, dy = toward.x - self.x, toward.y - self.y
        scale = 1 / math.hypot(dx / (self.half_width + 2), dy / (self.half_height + 2))
        return round(self.x + dx * scale), round(self.y + dy * scale)


class Edge(NamedTuple):
    """A drawn edge. It ``stands_out`` if it is on the picture's chain, or not in the one beside."""

    kind: str
    start: Point
    end: Point
    stands_out: bool


@dataclass(frozen=True)
class GraphLayout:
    """A graph's nodes and edges, in pixels from the centre with y downwards, for type of 12."""

    half_width: int
    half_height: int
    nodes: list[Node]
    edges: list[Edge]


def lay_out_graph(picture: Picture, beside: Picture | None = None) -> GraphLayout:
    """Place a graph's nodes and edges. One that is laid out ``beside`` it gets the same places.

    Where neither has a chain, the edges in which they differ stand out.
    """
    beside = beside or picture
    labels = [textwrap.wrap(name, _LINE_LENGTH) or [""] for name in picture.names]
    widths = [max(_RADIUS, round(3.6 * max(map(len, t))) + 7 * len(t)) for t in labels]
    heights = [_RADIUS + 9 * (len(lines) - 1) for lines in labels]
    places = _places(picture, beside, max(widths), max(heights))
    nodes = {}
    for at, (name, (x, y)) in enumerate(zip(picture.names, places, strict=True)):
        style = name in picture.marked, name in picture.hidden
        nodes[name] = Node(labels[at], round(x), round(y), widths[at], heights[at], *style)
    chosen = {("arrow", u, v) for u, v in picture.chain}
    if not (picture.chain or beside.chain):
        chosen = set(_edges(picture)) - set(_edges(beside))
    edges = [
        Edge(kind, nodes[u].rim(nodes[v]), nodes[v].rim(nodes[u]), (kind, u, v) in chosen)
        for kind, u, v in _edges(picture)
    ]
    half_width = max(abs(node.x) + node.half_width for node in nodes.values()) + 2
    half_height = max(abs(node.y) + node.half_height for node in nodes.values()) + 2
    return GraphLayout(half_width, half_height, list(nodes.values()), edges)


def _places(picture: Picture, beside: Picture, half_width: int, half_height: int) -> list[Point]:
    """The centres of nodes of at most that size. A few stand on an ellipse, clockwise."""
    count, at = len(picture.names), {name: k for k, name in enumerate(picture.names)}
    both = [*_edges(picture), *(_edges(beside) if beside.names == picture.names else ())]
    joined = frozenset((min(at[u], at[v]), max(at[u], at[v])) for _, u, v in both)
    if count > _MOST_IN_A_RING and (spread := spread_out(count, joined)) is not None:
        across, down = 2 * half_width + _GAP, 2 * half_height + _GAP
        if across * np.ptp(spread.real) > _WIDEST:
            spread = spread * 1j
        x, y = (each - (each.max() + each.min()) / 2 for each in (spread.real, spread.imag))
        return list(zip((across * x).tolist(), (down * y).tolist(), strict=True))
    tall = (4 + count) * half_height // 2
    wide = tall + (half_width - _RADIUS) * max(1.3, count / 4)
    angles = (2 * math.pi * (k - 0.5) / count for k in range(count))
    return [(wide * math.sin(angle), -tall * math.cos(angle)) for angle in angles]


def _edges(picture: Picture) -> list[tuple[str, str, str]]:
    """Each edge's kind and ends. Undirected ones have their ends sorted, so they compare equal."""
    undirected = {"line": picture.lines, "possible": picture.possible}
    return [
        *(("arrow", u, v) for u, v in picture.arrows),
        *((kind, min(pair), max(pair)) for kind, pairs in undirected.items() for pair in pairs),
    ]
