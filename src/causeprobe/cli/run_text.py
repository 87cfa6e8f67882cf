"""A run's scores and findings as text."""

from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

from causeprobe.api.runs import Run, profile_of, results_of
from causeprobe.cli.profile_text import profile_lines
from causeprobe.cli.table_text import (
    aligned,
    breakdown_lines,
    captioned,
    framed,
    plain,
    table_lines,
    wrapped,
)
from causeprobe.core.errors import counted
from causeprobe.core.spec import Suite
from causeprobe.evaluation.storage.results import ModelResult, Results
from causeprobe.evaluation.storage.results_file import from_stored
from causeprobe.report import cells, episode_tables, score_tables, stage_tables
from causeprobe.report.breakdown_tables import Subjects
from causeprobe.report.caveats import how_asked, warnings
from causeprobe.report.glossary import Glossary
from causeprobe.report.summary import capitalised
from causeprobe.report.tables import Cell, Number

_FEW_MODELS = 2
_MOST_COLUMNS = 12


def model_line(name: str, stored: Mapping[str, Any]) -> str:
    """What a study says of a model as soon as it is scored."""
    model = from_stored(ModelResult, stored)
    parameters = (model.training or {}).get("parameters")
    size = f" ({parameters / 1e6:.1f} million parameters)" if parameters else ""
    return f"{name}: score {cells.score(model)}{size}"


def _by_change(results: Results, model: ModelResult) -> Iterator[str]:
    """One model's score under each probe but the controls."""
    metric, meanings = score_tables.score_metric(results), Glossary.of(results).own
    items = counted(results.data.items, "item")
    rows: list[list[Cell]] = [[f"score on {items}, with 95 % interval", "model", "best baseline"]]
    for probe in (each for each in results.probes if each not in results.controls):
        _, rival = score_tables.best_rival(results, probe, metric) or ("", None)
        title = f"{probe}: {meanings[probe]}" if meanings.get(probe) else probe
        figures = (cells.figure(own, metric) for own in (model.probes[probe], rival))
        rows.append([title, next(figures), next(figures).main])
    rows += [
        [f"the {task} items, overall", Number(own.score, own.interval), ""]
        for task, own in (model.by_task or {}).items()
    ]
    return aligned(rows)


def _short_lines(results: Results) -> Iterator[str]:
    subjects, (first, *others) = Subjects.of_run(results), results.tested.values()
    if others:
        table = score_tables.summary(results)
        yield from table_lines(table.without(*table.header[3:]))
    elif first.episodes:
        tables = episode_tables.tables(results.models, results.subjects, brief=True)
        yield from islice(captioned(tables[:2]), 1, None)
    else:
        yield from _by_change(results, first)
    is_scaling = results.settings.get("suite") == Suite.SCALING
    main = subjects.by_size() if is_scaling else subjects.by_twins()
    aspects = [each for each in subjects.by_aspect()[:1] if not (others or first.episodes)]
    for table in (each.bare_table() for each in [main, *aspects] if each):
        rows = [[str(cell) for cell in row] for row in [table.header, *table.rows]]
        rows[1][0] = rows[1][0] if others else "model"
        for start in range(1, len(table.header), _MOST_COLUMNS):
            yield from ("", *aligned([[r[0], *r[start : start + _MOST_COLUMNS]] for r in rows]))
    yield ""
    for name, model in results.tested.items():
        traits = "; ".join(finding.finding for finding in model.findings)
        yield wrapped(
            f"{name if others else 'Findings (evidence with --verbose)'}: {traits}", "", "  "
        )


def _summary_lines(results: Results) -> Iterator[str]:
    """The headline metric on the original items is left to the table of probes."""
    yield from table_lines(score_tables.summary(results).without(results.metric))
    best = results.models[results.subjects[0]].score_margin
    if best and best.rows:
        yield wrapped(f"The margin is on the {best.rows:,} items that {best.over} reads.")
    if fewer := score_tables.like_with_like(results, ["original"]):
        yield from ("", wrapped(fewer.caption), *table_lines(fewer.without("probe")))


def _probe_lines(results: Results) -> Iterator[str]:
    """With many models the table is turned, and leaves intervals and controls to the report."""
    table, spoiled = score_tables.by_probe(results), results.controls
    if len(results.subjects) > _FEW_MODELS:
        kept = [row[:-1] for row in table.rows if row[0] not in spoiled]
        bare = [[c.main if isinstance(c, Number) else c for c in row] for row in kept]
        yield from aligned(list(zip([results.metric, *table.header[1:-1]], *bare, strict=True)))
        return
    own = 1 + len(results.subjects)
    rows = [
        [
            f"{row[0]}{'*' * (row[0] in spoiled)}",
            *row[1:own],
            *(c.main if isinstance(c, Number) else c for c in row[own:]),
        ]
        for row in table.rows
    ]
    yield from aligned([[results.metric, *table.header[1:]], *rows])
    if spoiled:
        yield "* A control keeps labels that no longer follow, so a perfect reasoner drops too."
    if caveats := score_tables.probe_caveats(results):
        yield wrapped(caveats)


def _stage_lines(results: Results) -> Iterator[str]:
    for name, model in results.tested.items():
        if checked := stage_tables.coverage(model):
            yield f"\n{wrapped(f'Stages of {name}: {checked}')}"
            for table in stage_tables.main_tables(model):
                yield from ("", *table_lines(table))


def _long_lines(results: Results) -> Iterator[str]:
    data = results.data
    size = f"{counted(data.items, 'item')} in {counted(data.groups, 'group')}"
    yield f"{size}; brackets are 95 % intervals.\n"
    yield from _summary_lines(results)
    yield from captioned(episode_tables.tables(results.models, results.subjects, brief=True))
    yield from breakdown_lines(Subjects.of_run(results))
    yield from ("", *_probe_lines(results))
    if seeds := score_tables.seeds(results):
        name = capitalised(score_tables.leading_name(results))
        yield f"\n{name} over training seeds; all else shows the first seed."
        yield from table_lines(seeds)
    for name, model in results.tested.items():
        yield f"\n{plain(name)}"
        yield from (wrapped(f"{f.finding}: {f.evidence}", "  - ", "    ") for f in model.findings)


def _lines(results: Results, verbose: bool) -> Iterator[str]:
    yield from _long_lines(results) if verbose else _short_lines(results)
    if ceiling := results.ceiling:
        yield (
            f"The best that any model could reach: macro-F1 {ceiling.macro_f1:.2f}, "
            f"accuracy {ceiling.accuracy:.0%}."
        )
    yield from _stage_lines(results)
    yield from map(wrapped, how_asked(results.models[results.subjects[0]]))
    yield from (wrapped(warning, "Warning: ", "  ") for warning in warnings(results))


def run_lines(stored: Mapping[str, Any], folder: Path, verbose: bool = False) -> list[str]:
    """Of any ``Run.results``. The long tables and the findings' evidence are ``verbose``."""
    if (run := Run(folder, dict(stored))).is_profile:
        return profile_lines(profile_of(run), folder, verbose)
    results = results_of(run)
    return framed(results, folder, _lines(results, verbose))
