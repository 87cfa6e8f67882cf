"""A run's scores and findings as text."""

import textwrap
from collections.abc import Iterator, Sequence

from causeprobe.report.summary import METRIC_NAMES, SOLVER, Results, best_rival, number, span

_WIDTH = 100


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()


def model_lines(name: str, model: Results) -> Iterator[str]:
    """One model's scores, each beside the best baseline that ignores the premise."""
    headline = model["headline"]
    metric, original = METRIC_NAMES[headline], model["probes"]["original"]
    yield f"{name}: accuracy {original['accuracy']:.3f}, robust {metric} {number(model['robust_f1'])}"
    scores = (
        f"{probe}\0{number(record[headline])}\0({number(_rival_score(record, headline))})"
        for probe, record in model["probes"].items()
    )
    line = f"{metric} (best baseline): {', '.join(scores)}"
    yield textwrap.fill(
        line, _WIDTH, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    ).replace("\0", " ")


def _rival_score(record: Results, headline: str) -> float | None:
    return record[headline] - record["lead"]["value"] if "lead" in record else None


def run_lines(results: Results) -> Iterator[str]:
    headline, data, models = results["headline"], results["data"], results["models"]
    metric, subjects = METRIC_NAMES[headline], results["subjects"]
    solver = [SOLVER] if SOLVER in models and SOLVER not in subjects else []
    yield f"{metric} with 95 % intervals, on {data['items']:,} items in {data['groups']:,} groups"
    rows = [["probe", *subjects, "best without premise", *["solver"] * len(solver)]]
    for probe, about in results["probes"].items():
        own = (models[name]["probes"][probe] for name in subjects)
        rival = best_rival(results, probe)
        rows.append(
            [
                probe + ("*" if about["kind"] == "control" else ""),
                *(f"{number(r[headline])} {span(r['intervals'][headline])}" for r in own),
                f"{number(rival[1][headline])} {rival[0].removeprefix('baseline:')}"
                if rival
                else "–",
                *(number(models[name]["probes"][probe][headline]) for name in solver),
            ]
        )
    robust = [number(models[name]["robust_f1"]) for name in (*subjects, *solver)]
    rows.append([f"robust {metric}", *robust[: len(subjects)], "", *robust[len(subjects) :]])
    yield from _table(rows)
    if any(about["kind"] == "control" for about in results["probes"].values()):
        yield "* A control keeps labels that are no longer true, so a perfect reasoner drops too."
    if ceiling := results.get("ceiling"):
        yield (
            f"The best that any model could reach: macro-F1 {ceiling['macro_f1']:.2f}, "
            f"accuracy {ceiling['accuracy']:.2f}."
        )
    for name in subjects:
        yield f"\n{name}"
        for finding in models[name]["findings"]:
            line = f"{finding['finding']}: {finding['evidence']}"
            yield textwrap.fill(line, _WIDTH, initial_indent="  - ", subsequent_indent="    ")
