"""A model is set beside a baseline only on the items that the baseline reads."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path

import pytest
from sklearn.metrics import balanced_accuracy_score, f1_score

import causeprobe
from causeprobe.api.runs import Run, results_of, save_run
from causeprobe.cli.run_text import run_lines
from causeprobe.core.predictions import Prediction
from causeprobe.report import score_tables
from causeprobe.report.breakdown_tables import Subjects
from tests.planted import evaluator_of, small_data

SOLVER, COUNTS = "baseline:solver", "baseline:counts"
READ = 120


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Half of the items are unreadable. The model is right on those, and poor on the others."""
    data, folder = small_data(), tmp_path_factory.mktemp("runs")
    test = [
        replace(item, premise=f"Blorp zug wibble. {item.premise}") if row % 2 else item
        for row, item in enumerate(data.test)
    ]
    evaluator = evaluator_of(
        replace(data, test=test), "rename,words,permute,reorder,paraphrase,swap,edit"
    )
    answers = {
        probe: [
            Prediction(label ^ (row % 6 == 0)) for row, label in enumerate(each.labels.tolist())
        ]
        for probe, each in evaluator.probed.items()
    }
    scored = {"model": evaluator.score("model", answers), SOLVER: evaluator.score_baseline(SOLVER)}
    return {n: save_run(folder / n[-5:], evaluator, [each], {}) for n, each in scored.items()}


def rows_read(run, model):
    rows = run.predictions()
    ids = rows.query("model == @SOLVER and probe == 'original'").dropna(subset="prediction").id
    assert len(ids) == READ
    return rows[(rows.model == model) & rows.id.isin(ids)]


def score_on_rows_read(run, model):
    by_probe = [rows for _, rows in rows_read(run, model).groupby("probe")]
    return sum(balanced_accuracy_score(r.label, r.prediction) for r in by_probe) / len(by_probe)


def test_a_leaderboard_compares_on_the_items_that_a_baseline_reads(runs, command):
    run = runs["model"]
    own, theirs = (score_on_rows_read(run, name) for name in ("model", COUNTS))
    board = causeprobe.write_report(run, metric="score").leaderboard
    (entry,), beside = board.ranked, {each.name: each for each in board.baselines}
    assert own < entry.score.value - 0.1
    assert (entry.margin_over, entry.margin.value) == (COUNTS, pytest.approx(own - theirs))
    assert (beside[SOLVER].score.value, beside[SOLVER].items) == (1, READ)
    assert beside[COUNTS].score.value == pytest.approx(theirs)
    printed = " ".join(command("report", run.folder, "--metric", "score", "--verbose").out.split())
    for text in (printed, Path("report.html").read_text(encoding="utf-8")):
        assert f"its margin is on the {READ} items that {COUNTS} reads" in text
        assert f"on the {READ} items that it reads" in text
    assert f"model {SOLVER} {READ} {own:.2f} 1.00" in printed


def test_a_baseline_that_was_run_is_compared_on_what_it_reads_and_is_not_ranked(runs, tmp_path):
    report = causeprobe.write_report(runs.values(), tmp_path / "both.html")
    (comparison,) = report.comparisons
    assert (comparison.items, comparison.unread, comparison.score.second) == (READ, READ, 1)
    assert comparison.score.first == pytest.approx(score_on_rows_read(runs["model"], "model"))
    assert f"without {READ} that the baseline cannot read" in comparison.verdict
    (entry,) = [entry for entry in report.leaderboard.entries if entry.name == SOLVER]
    assert entry.unranked == f"unreadable items (its score is on the {READ} that it reads)"


def test_a_runs_tables_keep_figures_on_other_items_apart(runs):
    results = results_of(runs["model"])
    assert f"{SOLVER} (on {READ} items)" in [row[0] for row in score_tables.summary(results).rows]
    for _, _, solver, _, best in score_tables.by_probe(results).rows:
        assert solver.value is None
        assert not results.models[f"baseline:{best}"].original.no_answer
    sizes = Subjects.of_run(results).by_size()
    assert [each.value for each in sizes.solver] == [1] * len(sizes.slices)
    rows = rows_read(runs["model"], "model").query("probe == 'original'")
    expected = f"model {SOLVER} {READ} {f1_score(rows.label, rows.prediction):.2f} 1.00"
    lines = run_lines(runs["model"].results, runs["model"].folder, verbose=True)
    assert expected in " ".join(" ".join(lines).split())


def test_an_earlier_releases_figures_that_count_unread_items_as_wrong_are_left_out(runs):
    stored = deepcopy(runs["model"].results)
    for scores in stored["models"][SOLVER]["probes"].values():
        scores["n"] = 2 * READ
    results = results_of(Run(runs["model"].folder, stored))
    assert not any(SOLVER in row[0] for row in score_tables.summary(results).rows)
    assert SOLVER not in Subjects.of_run(results).by_size().baselines
    printed = " ".join(run_lines(stored, runs["model"].folder))
    assert f"An earlier causeprobe scored {SOLVER} as wrong" in printed
