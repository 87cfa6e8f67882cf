"""A profile as text."""

from collections.abc import Iterator
from pathlib import Path

from causeprobe.cli.table_text import aligned, captioned, framed, wrapped
from causeprobe.evaluation.storage.profile_results import ModelProfile, ProfileResults
from causeprobe.report import abilities, episode_tables
from causeprobe.report.tables import Cell, Number


def _ability_lines(results: ProfileResults, model: ModelProfile) -> Iterator[str]:
    rows: list[list[Cell]] = []
    for standing, names in abilities.by_standing(results, model).items():
        rows.append([standing, *(["", ""] if rows else ["score", "rule"])])
        for name in names:
            own = model.abilities[name]
            skill = f"  {abilities.skill(results, name)} ({name})"
            rows.append([skill, Number(own.score, own.interval), Number(own.shallow.score)])
    yield from aligned(rows)
    yield wrapped(
        f"{abilities.scale(results, model)} Under “rule” is what a rule that does not reason gets."
    )
    yield from map(wrapped, abilities.not_asked(model))


def _lines(results: ProfileResults, verbose: bool) -> Iterator[str]:
    name = results.subjects[0]
    model = results.models[name]
    yield from (*_ability_lines(results, model), "", *map(wrapped, abilities.notes(model)))
    if verbose:
        tables = [abilities.beside_baselines(results), abilities.distances(model)]
        yield from captioned([*tables, *episode_tables.tables(results.models, [name], brief=True)])
        yield from (wrapped(f"{f.finding}: {f.evidence}", "  - ", "    ") for f in model.findings)
    yield from (wrapped(warning, "Warning: ", "  ") for warning in model.warnings)


def profile_lines(results: ProfileResults, folder: Path, verbose: bool = False) -> list[str]:
    return framed(results, folder, _lines(results, verbose))
