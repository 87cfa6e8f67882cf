"""What tables, files and the terminal show of twins. ``test_page.py`` has the page."""

import csv
import json
import re
import shutil
from dataclasses import replace

import causeprobe
from causeprobe.api.runs import results_of
from causeprobe.cli.run_text import run_lines
from causeprobe.report import charts, examples
from causeprobe.report.breakdown_tables import TWIN_LEVELS, Subjects
from tests import planted
from tests.report.twin_runs import evaluator, sees_as_far_as

ACCURACIES = [1, 1, 0.5, 0.5, 0.5]


def test_the_verbose_terminal_has_score_and_reach_and_then_the_distances():
    results = sees_as_far_as(1).results
    printed = "\n".join(run_lines(results, sees_as_far_as(1).folder, verbose=True))
    rows = [line.split() for line in printed.partition("\n\n")[2].splitlines()]
    model = results["models"]["sees-1"]
    assert rows[2][:6] == ["model", "score", "over", "best", "baseline", "reach"]
    assert rows[3][1:8:3] == [
        f"{model['score']:.2f}",
        f"{model['score_margin']['value']:+.2f}",
        "1.5",
    ]
    assert [float(row[3]) for row in rows[:16] if row[:1] == ["distance"]] == ACCURACIES
    assert "4 or more" in next(" ".join(row) for row in rows if row[:1] == ["baseline:solver"])


def test_frames_have_score_and_reach_and_split_by_distance():
    run = sees_as_far_as(1)
    frame = run.to_frame().set_index(["model", "probe"])
    own = frame.loc["sees-1", "original"]
    assert (own.score, own.reach) == (run.results["models"]["sees-1"]["score"], 1.5)
    assert [own.reach_at_ceiling, frame.reach_at_ceiling["baseline:solver", "edit"]] == [0, 1]
    split = run.to_frame(by="distance").query("model == 'sees-1' and probe == 'original'")
    assert (list(split.distance), list(split.accuracy)) == (list(range(5)), ACCURACIES)


def test_the_figure_and_the_files_hold_each_models_accuracy_by_distance(tmp_path):
    (axes,) = charts.curves(
        Subjects.of_run(results_of(sees_as_far_as(1))).by_twins(), TWIN_LEVELS
    ).axes
    lines = {line.get_label(): list(line.get_ydata()) for line in axes.lines}
    assert lines["model, with 95 % interval"] == ACCURACIES
    assert (lines["exact solver"], lines["75 %"][0], lines["chance"][0]) == ([1] * 5, 0.75, 0.5)

    causeprobe.export([sees_as_far_as(1), sees_as_far_as(4)], tmp_path)
    best, second, *_ = csv.DictReader((tmp_path / "scores-by-twins.csv").read_text().splitlines())
    assert (best["model"], best["distance 4"], second["distance 4"]) == ("sees-4", "1.0", "0.5")
    assert r"}4 or more\\" in (tmp_path / "leaderboard.tex").read_text()


def test_the_figure_draws_a_methods_other_seeds_in_its_panel():
    results, other = results_of(sees_as_far_as(1)), results_of(sees_as_far_as(4)).models["sees-4"]
    models = {**results.models, "sees-1@43": replace(other, repeat_of="sees-1")}
    (axes,) = charts.curves(Subjects.of_run(replace(results, models=models)).by_twins()).axes
    lines = {line.get_label(): list(line.get_ydata()) for line in axes.lines}
    assert (lines["model, with 95 % interval"], lines["other seeds"]) == (ACCURACIES, [1] * 5)
    assert max(lines["best baseline"]) < 0.75


def test_a_missed_pair_is_two_twins_with_each_sentence_shown_once():
    items = {item.id: item for item in evaluator().data.test}
    missed = examples.gathered_twins(results_of(sees_as_far_as(1)))
    assert [example.pair.kind for example in missed] == [f"distance {d}" for d in (2, 3, 4)]
    for example in missed:
        one, other = map(items.get, example.pair.ids)
        assert (one.twin, one.label, other.label) == (other.id, 1, 0)
        diff = example.diff
        for item, twin, own in zip((one, other), (other, one), diff.own, strict=True):
            assert sorted(" ".join(diff.shared + own).split()) == sorted(item.premise.split())
            assert own and not any(sentence in twin.premise for sentence in own)
        graph = example.pair.entailed.graph
        assert len(graph.chain) > one.cells["distance"]
        assert set(graph.marked) & {name for arrow in graph.chain for name in arrow}
    assert not examples.gathered_twins(results_of(sees_as_far_as(4)))


def test_a_verdict_of_an_earlier_release_is_said_not_to_be_earned_on_twins(tmp_path, command):
    run = planted.saved(tmp_path / "old", "exact", planted.exact)
    for model in run.results["models"].values():
        for key in [key for key in model if key.startswith("score")]:
            del model[key]
    run.results["models"]["exact"]["findings"] = [{"finding": "holds up", "evidence": "It did."}]
    (run.folder / "results.json").write_text(json.dumps(run.results))
    copy = shutil.copytree(run.folder, tmp_path / "copy")
    printed = command("report", run.folder, copy).out
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    for text in (printed, page, run._repr_html_(), "\n".join(run_lines(run.results, copy))):
        assert text.count("holds up (not earned on twins)") >= 1
        assert "An earlier causeprobe said" in text
    assert 'class="tag good">holds up' not in page
    assert re.search(r"model +score", printed)
    assert causeprobe.compare([run, copy])[0].score.first == 1
