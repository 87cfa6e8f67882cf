"""``export``: the figures and tables of a run, or of a leaderboard, as files for a paper."""

import json
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from matplotlib.figure import Figure

from causeprobe.api.runs import load_run, results_of
from causeprobe.api.stored import Runs, StoredRuns
from causeprobe.core.atomic import check_replaceable, claimed, replacing_files_in, write_json
from causeprobe.core.paths import user_path
from causeprobe.evaluation.comparing.leaderboard import Leaderboard
from causeprobe.evaluation.storage.results import Results
from causeprobe.report import (
    charts,
    leaderboard_chart,
    leaderboard_curves,
    leaderboard_tables,
    rationale_tables,
    reference_study,
    score_tables,
    stage_tables,
)
from causeprobe.report.breakdown_tables import TWIN_LEVELS, Subjects
from causeprobe.report.drawing import save_figure
from causeprobe.report.metric_tables import all_scores
from causeprobe.report.printed_names import namer
from causeprobe.report.summary import capitalised, encodable
from causeprobe.report.table_files import as_csv, as_latex, as_markdown, latex_figure
from causeprobe.report.tables import Table

INDEX_FILE = "exported.json"
_FIGURES = {
    "accuracy-by-split": charts.accuracy_by_split,
    "loss-by-step": charts.loss_by_step,
    "scores-by-probe": charts.scores_by_probe,
}
_TABLES = {
    "summary": score_tables.summary,
    "scores-by-probe": score_tables.by_probe,
    "scores-by-voice": score_tables.by_voice,
    "like-with-like-by-probe": score_tables.like_with_like,
    "controls": score_tables.unmoved,
    "seeds": score_tables.seeds,
    "seeds-by-probe": score_tables.seeds_by_probe,
    "reference-study": reference_study.table,
    "both-tests": reference_study.on_twins,
    "leak": rationale_tables.leak,
    "selection": rationale_tables.selection,
}
_ON_TWINS = ("summary", "seeds")
_STAGE_TABLES = {
    "stages": stage_tables.by_stage,
    "stages-by-probe": stage_tables.by_probe,
    "faithfulness": stage_tables.faithfulness,
}
_TITLES = {
    "summary": "Main scores beside the baselines.",
    "like-with-like": "Scores on the items that a baseline reads.",
    "like-with-like-by-probe": "Scores by probe on the items that a baseline reads.",
    "scores-by-twins": "Accuracy on twins, which are nearly equal items with opposite answers.",
    "seeds": "Spread over training seeds.",
    "both-tests": "Each method on its training items, on test items like them, and on twins.",
    "leak": "Gain from a stated label.",
    "stages": "Stages of the reasoning.",
    "stages-by-probe": "Stages of the reasoning by probe.",
    "faithfulness": "Whether answers follow from their reasoning.",
    "score-by-setting": "Each model's results by its setting.",
}
"""For print, where the caption's first sentence does not serve."""


def export(
    run: Runs,
    out: str | Path | None = None,
    *,
    metric: str | None = None,
    shared_items: bool = False,
) -> list[Path]:
    """Write PNG and PDF figures, and CSV, Markdown and LaTeX tables; return their paths.

    Profiles, or several other runs, give their leaderboard, ranked as in ``write_report``. One
    evaluation gives its own figures and tables, and a leaderboard too if ``metric`` is given.

    ``out`` is a folder, by default ``paper``: inside the run's, or here if there are several. What
    an earlier export wrote there is replaced, and nothing else is.
    """
    stored = StoredRuns.of(run)
    (title, results), *others = stored.results.items()
    figures: dict[str, Figure | None] = {}
    tables: dict[str, Table | None] = {}
    texts: dict[str, str] = {}
    titles, named = dict(_TITLES), namer(stored.subjects.values())
    subjects = Subjects.of_run(results) if isinstance(results, Results) else None
    if board := stored.leaderboard(metric, shared_items=shared_items):
        tables["leaderboard"] = printed = leaderboard_tables.for_print(board)
        titles["leaderboard"] = printed.title
        texts["leaderboard.csv"] = as_csv(leaderboard_tables.with_ranks(board))
        texts["leaderboard.md"] = as_markdown(leaderboard_tables.table(board).without())
        if isinstance(board, Leaderboard):
            figures["leaderboard"] = leaderboard_chart.leaderboard(board, named)
            tables["like-with-like"] = leaderboard_tables.like_with_like(board)
            subjects = Subjects.of_board(board)
        else:
            figures["leaderboard"] = leaderboard_chart.abilities(board, named)
        curves = leaderboard_curves.curves_of(board)
        figures["score-by-setting"] = leaderboard_curves.figure(board, curves, named)
    if isinstance(results, Results) and not others:
        figures |= {name: draw(results, named) for name, draw in _FIGURES.items()}
        tables |= {name: build(results) for name, build in _TABLES.items()}
        first = results.models[results.subjects[0]]  # a study's models write no stages
        tables |= {name: build(first) for name, build in _STAGE_TABLES.items()}
        texts["all-scores.csv"] = as_csv(all_scores(results))
        inner = stored.runs[title].folder / reference_study.TWINS_FOLDER
        if tables["both-tests"] and inner.is_dir():
            paired = results_of(load_run(inner))
            tables |= {f"twins-{name}": _TABLES[name](paired) for name in _ON_TWINS}
            titles |= {f"twins-{name}": f"On twins. {titles.get(name, '')}" for name in _ON_TWINS}
            if by_distance := Subjects.of_run(paired).by_twins():
                figures["score-by-distance"] = charts.curves(by_distance, TWIN_LEVELS, named)
                tables["score-by-distance"] = by_distance.table()
    if twins := subjects and subjects.by_twins():
        figures["scores-by-twins"] = charts.curves(twins, TWIN_LEVELS, named)
        tables["scores-by-twins"] = twins.table()
    if sizes := subjects and subjects.by_size():
        figures["scores-by-size"] = charts.curves(sizes, None, named)
        tables["scores-by-size"] = sizes.table()
    for each in subjects.by_aspect() if subjects else ():
        tables[re.sub(r"\W+", "-", each.name)] = each.table()
    for name, table in tables.items():
        if table:
            texts.setdefault(f"{name}.csv", as_csv(table))
            texts.setdefault(f"{name}.md", as_markdown(table))
            titled = replace(table, title=titles.get(name, "")).reworded(named)
            texts[f"{name}.tex"] = as_latex(titled, name)
    drawn = {name: figure for name, figure in figures.items() if figure}
    texts["figures.tex"] = "\n".join(
        latex_figure(name, named(titles.get(name, capitalised(name.replace("-", " ") + "."))))
        for name in drawn
    )
    return _write(
        user_path(out or ("paper" if others else stored.runs[title].folder / "paper")),
        {f"{name}.{end}": figure for name, figure in drawn.items() for end in ("png", "pdf")},
        texts,
    )


def _write(folder: Path, figures: Mapping[str, Figure], texts: Mapping[str, str]) -> list[Path]:
    names = [*figures, *texts]
    with claimed(folder):
        earlier = _earlier(folder / INDEX_FILE)
        for name in names:
            check_replaceable(folder / name, lambda p: p.name in earlier, "an earlier export")
        with replacing_files_in(folder, marker=names[0]) as draft:
            for name, figure in figures.items():
                save_figure(figure, draft / name, dpi=200)
            for name, text in texts.items():
                (draft / name).write_text(encodable(text), encoding="utf-8", newline="")
            # Listed before they are moved, so that a killed export can be run again.
            write_json(folder / INDEX_FILE, {"exported": sorted({*earlier, *names})})
        # A table left from another run would pass for one of this run's.
        for path in folder.iterdir():
            if path.name in earlier and path.name not in names:
                path.unlink()
        write_json(folder / INDEX_FILE, {"exported": names})
    return [folder / name for name in names]


def _earlier(index: Path) -> list[str]:
    def listed(path: Path) -> list[str]:
        return list(json.loads(path.read_text(encoding="utf-8"))["exported"])

    check_replaceable(index, lambda path: bool(listed(path)), "the list of an earlier export")
    return listed(index) if index.exists() and index.stat().st_size else []
