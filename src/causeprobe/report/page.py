"""One self-contained web page for one run, or for several side by side."""

import re
from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from hashlib import sha256
from html import unescape
from importlib import import_module
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from causeprobe.baselines.catalogue import SOLVER
from causeprobe.evaluation.comparing.comparison import Comparison
from causeprobe.evaluation.comparing.placings import Board, Placing
from causeprobe.evaluation.storage.profile_results import ProfileResults
from causeprobe.evaluation.storage.results import Results
from causeprobe.report.glossary import Glossary
from causeprobe.report.summary import encodable, number, span

_SIGNATURE = '<meta name="generator" content="causeprobe">'
_QUOTED = re.compile(r'<p class="text.*?</p>|<svg class="graph.*?</svg>', re.DOTALL)
_MODULES = (
    "breakdown_tables caveats cells comparison_tables examples geometry leaderboard_tables "
    "metric_tables rationale_tables reference_study score_tables stage_tables "
    "abilities episode_tables leaderboard_curves opening"
).split()
"""Those whose functions the templates call."""


def _our_words(markup: str) -> str:
    """The text of a part of the page, without the items and replies that it quotes."""
    return unescape(re.sub("<[^>]*>", "\n", _QUOTED.sub("", markup)))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("causeprobe.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = environment.get_template("filters.js").render()
    environment.filters.update(
        number=number, span=span, thousands="{:,}".format, our_words=_our_words
    )
    environment.globals.update(
        SIGNATURE=_SIGNATURE,
        SCRIPT_HASH=b64encode(sha256(script.encode()).digest()).decode(),
        SOLVER=SOLVER,
        Glossary=Glossary,
        **{name: import_module(f"causeprobe.report.{name}") for name in _MODULES},
    )
    return environment


def render_report(
    runs: Mapping[str, Results | ProfileResults],
    comparisons: Sequence[Comparison] = (),
    board: Board[Placing] | None = None,
    folders: Mapping[str, Path] | None = None,
) -> str:
    """The whole page. ``runs`` maps a run's name to its results, and ``folders`` to its place."""
    places = folders or {name: Path(name) for name in runs}
    template = _environment().get_template("page.html")
    return encodable(
        template.render(runs=runs, comparisons=comparisons, board=board, folders=places)
    )


def render_summary(results: Results | ProfileResults, report: Path) -> str:
    """The opening, the main table and the findings, as a piece of HTML for a notebook."""
    piece = _environment().get_template("notebook.html")
    return encodable(piece.render(run=results, report=report, folder=report.parent))


def is_report(path: Path) -> bool:
    with path.open(encoding="utf-8") as file:
        return _SIGNATURE in file.read(500)
