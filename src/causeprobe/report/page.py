"""One self-contained web page for one run, or for several side by side."""

from collections.abc import Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined

from causeprobe.report import charts, reference_study, summary
from causeprobe.report.drawing import data_uri, draw_pictures
from causeprobe.report.picture import Picture


def render_report(runs: Mapping[str, summary.Results]) -> str:
    """``runs`` maps a run's name to its results."""
    environment = Environment(
        loader=PackageLoader("causeprobe.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(number=summary.number, span=summary.span, thousands="{:,}".format)
    environment.globals.update(
        METRICS=summary.METRIC_NAMES,
        SOLVER=summary.SOLVER,
        best_rival=summary.best_rival,
        reference_study=reference_study,
        scores_chart=lambda results: data_uri(charts.scores_chart(results)),
        loss_chart=lambda training: data_uri(charts.loss_chart(training)),
        graph=lambda picture: data_uri(draw_pictures([Picture(**picture)])),
    )
    return environment.get_template("page.html").render(runs=runs)
