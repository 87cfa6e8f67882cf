"""``report`` and ``export`` on many runs."""

import csv
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from sklearn import metrics as sk

from causeprobe.api.runs import save_run
from causeprobe.api.stored import StoredRuns
from causeprobe.backends.base import Usage
from causeprobe.core.errors import InputError
from causeprobe.core.predictions import Prediction
from causeprobe.evaluation.running.evaluator import Evaluator
from causeprobe.report import leaderboard_chart
from tests import planted
from tests.planted import evaluator_of, exact, saved, small_data, small_evaluator, study_run

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "run-format-1"
ERRORS = {"weak": 0.4, "best": 0.0, "fair": 0.15, "=also_fair&": 0.16}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder, evaluator, found = tmp_path_factory.mktemp("runs"), small_evaluator(), {}
    for seed, (name, errors) in enumerate(ERRORS.items()):
        scored = evaluator.score(name, planted.noisy(evaluator, errors, seed))
        scored = scored.amended(usage=Usage(9, 9, 0, 1000 * seed, 7, 5))
        found[name] = save_run(folder / f"run{seed}", evaluator, [scored], {})
    return found


def board_of(runs, metric=None):
    return StoredRuns.of(runs).leaderboard(metric)


def by_name(board):
    return {entry.name: entry for entry in board.entries}


def test_the_terminal_and_the_files_hold_the_runs_own_figures_best_first(runs, command):
    folders = [run.folder for run in runs.values()]
    own = {name: run.results["models"][name] for name, run in runs.items()}
    order = sorted(own, key=lambda name: -own[name]["score"])
    printed = [line.split() for line in command("report", *folders).out.splitlines()]
    assert [row[:2] for row in printed[3:7]] == [[str(k), n] for k, n in enumerate(order, 1)]
    assert command("export", *folders).status == 0
    with Path("paper/leaderboard.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    for name, row in zip(order, rows, strict=False):
        model = own[name]
        assert row["model"] == ("'" if name[0] == "=" else "") + name
        figures = [float(row[f"score{end}"]) for end in ("", "_low", "_high")]
        assert figures == pytest.approx([model["score"], *model["score_interval"]])
        margin = [float(row[f"over best baseline_{end}"]) for end in ("low", "high")]
        assert margin == pytest.approx(model["score_margin"]["interval"])
        assert int(row["tokens"]) == model["usage"]["prompt_tokens"] + 7
        assert row["findings"] == "; ".join(f["finding"] for f in model["findings"])
    assert [row["against next"] for row in rows[:2]] == ["ahead", "cannot tell"]
    assert {row["model"] for row in rows[4:]} == set(small_evaluator().baselines)
    latex = Path("paper/leaderboard.tex").read_text(encoding="utf-8")
    assert r"=also\_fair\&" in latex
    assert "(a) these items cannot clear it" in latex


def test_robust_f1_ranks_by_the_runs_own_figures(runs):
    for entry in board_of(runs.values(), "robust_f1").ranked:
        own = entry.result
        assert (entry.score.value, entry.score.interval) == (own.robust_f1, own.robust_interval)
        assert entry.margin.interval == pytest.approx(own.margins["baseline"].interval)


def test_the_figure_draws_the_scores_and_joins_what_cannot_be_told_apart(runs):
    board = board_of(runs.values())
    (axes,) = leaderboard_chart.leaderboard(board).axes
    assert list(axes.lines[0].get_xdata()) == [entry.score.value for entry in board.ranked]
    brackets = [
        line for line in axes.lines if len(line.get_xdata()) == 4 and not line.get_clip_on()
    ]
    joined = [round(line.get_ydata()[0] - 0.6) for line in brackets]
    assert joined == [row for row, e in enumerate(board.ranked) if e.is_ahead is False] != []


@pytest.mark.parametrize(
    ("metric", "probe", "score"),
    [
        ("MCC", "original", lambda rows: sk.matthews_corrcoef(rows.label, rows.prediction)),
        ("edit.macro-f1", "edit", lambda r: sk.f1_score(r.label, r.prediction, average="macro")),
        ("auroc", "original", lambda rows: sk.roc_auc_score(rows.label, rows.score)),
        ("loss", "original", lambda rows: sk.log_loss(rows.label, rows.score)),
    ],
)
def test_any_metric_ranks_as_scikit_learn_scores(runs, metric, probe, score):
    board = board_of([runs["weak"], runs["best"]], metric)
    assert [entry.name for entry in board.ranked] == ["best", "weak"]
    assert board.ranked[0].is_ahead
    for entry in board.ranked:
        rows = runs[entry.name].predictions().query("model == @entry.name and probe == @probe")
        assert entry.score.value == pytest.approx(score(rows)), probe


@pytest.mark.parametrize(
    ("metric", "words"),
    [("acuracy", "did you mean accuracy"), ("nope.f1", "Unknown probe"), ("agreement", "best")],
)
def test_a_metric_that_ranks_nothing_is_refused_and_nothing_is_written(
    runs, command, metric, words
):
    for name in ("report", "export"):
        assert words in command(name, runs["best"].folder, "--metric", metric).refusal()
    assert not list(Path().iterdir())
    assert not (runs["best"].folder / "paper").exists()


def test_runs_that_differ_are_marked_and_not_ranked(runs, tmp_path, command):
    data, usual = small_data(), small_evaluator()
    flipped = [replace(data.test[0], label=1 - data.test[0].label), *data.test[1:]]
    evaluators = {
        "other items (8, of which 8 are shared)": evaluator_of(small_data(1), "original"),
        "other labels (1 of ": evaluator_of(replace(data, test=flipped), "original"),
        "other probes (no words, ": evaluator_of(data, "rename"),
        "another task (pair)": evaluator_of(planted.pair_data("pair"), "original"),
    }
    others = [
        saved(tmp_path / str(k), f"odd{k}", lambda text: 1, evaluator)
        for k, evaluator in enumerate(evaluators.values())
    ]
    answers = [Prediction(None, fault="failed"), *planted.predictions(usual, exact)[1:]]
    lacking = usual.score("odd4", answers).amended(faults={"failed": 1})
    others.append(save_run(tmp_path / "4", usual, [lacking], {}))
    given = [*others, runs["weak"], runs["fair"]]

    board = board_of(given, "robust_f1")
    assert [entry.name for entry in board.ranked] == ["fair", "weak"]
    out = " ".join(command("report", *(r.folder for r in given), "--metric", "robust").out.split())
    page = Path("report.html").read_text(encoding="utf-8")
    for k, reason in enumerate([*evaluators, "incomplete (it lacks 1 of its"]):
        assert by_name(board)[f"odd{k}"].unranked.startswith(reason)
        assert f"odd{k}: not ranked: {reason}" in out
        assert f"not ranked: {reason}" in page

    default = board_of(given)
    assert (default.metric, default.lacking_score) == ("F1", [f"odd{k}" for k in range(3)])
    assert by_name(default)["odd2"].rank
    assert by_name(default)["odd2"].notes == ["fewer probes (2 of 12)"]
    with pytest.raises(InputError, match="None of these runs has a robust F1"):
        board_of(others[:2], "robust_f1")
    assert not board_of(others[:2]).ranked


def test_another_test_set_or_seed_bars_a_robust_rank_only(tmp_path):
    data, family = small_data(10), planted.ENTAILMENT
    probes = (
        evaluator_of(data, "original").probed["original"].probe,
        *family.in_test_set(1).probes[:7],
    )
    evaluators = {
        "one": (usual := evaluator_of(data)),
        "two": usual,
        "old": Evaluator(replace(data, family=family.in_test_set(1)), probes, 1, relabel=False),
        "seeded": evaluator_of(data, seed=2),
    }
    runs = [saved(tmp_path / n, n, lambda text: 1, e) for n, e in evaluators.items()]
    entries = by_name(board_of(runs))
    assert entries["old"].unranked == "another test set (1)"
    assert entries["seeded"].unranked.startswith("other texts under words, permute")
    entries = by_name(board_of(runs, "f1"))
    assert [entry.rank for entry in entries.values()] == [1] * 4
    assert "another test set (1)" in entries["old"].notes


def test_items_are_paired_whatever_their_order_ids_and_groups_names(runs, tmp_path):
    data = small_data()
    turned = [
        replace(i, id=row, group=f"x{i.group[::-1]}") for row, i in enumerate(data.test[::-1])
    ]
    usual, own = small_evaluator(), evaluator_of(replace(data, test=turned), "original")
    given = dict(zip(usual.texts, planted.noisy(usual, ERRORS["weak"], 0), strict=True))
    again = saved(tmp_path, "again", lambda text: given[text].answer, own)
    first, second = board_of([runs["weak"], again]).ranked
    assert (first.rank, second.rank, first.lead.interval) == (1, 1, (0, 0))


def test_equal_names_copies_and_a_folder_given_twice(runs, tmp_path, caplog):
    copy = shutil.copytree(runs["fair"].folder, tmp_path / "copy")
    board = board_of([runs["fair"], copy, copy / ".." / "copy"])
    assert [entry.name for entry in board.entries] == ["fair (run2)", "fair (copy)"]
    assert (board.ranked, board.entries[1].unranked) == ([], "a repeat of fair (run2)")
    assert "counts once" in caplog.text


def test_a_study_gives_each_method_a_row_and_a_baseline_that_was_run_stands_once(tmp_path):
    evaluator, name = small_evaluator(), "baseline:claim-only"
    run = save_run(tmp_path, evaluator, [evaluator.score_baseline(name)], {})
    board = board_of([study_run(), run])
    assert set(by_name(board)) == {*study_run().results["subjects"], name}
    assert name not in [entry.name for entry in board.baselines]
    assert board_of(study_run()) is None
    assert len(board_of(study_run(), "f1").ranked) == 4


def test_a_run_of_the_first_release_is_scored_again_and_marked():
    entry, *_ = board_of(FORMAT_1, "f1").entries
    assert entry.score.value == entry.result.original.f1
    assert "findings of an earlier causeprobe, which were too eager" in entry.notes
