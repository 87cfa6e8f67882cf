"""``report`` on several runs."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest

import causeprobe
from causeprobe.api.runs import save_run
from tests import planted
from tests.families import PROBES
from tests.planted import evaluator_of, exact, saved, small_data, small_evaluator, study_run


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    models = {"exact": exact, "alphabet": planted.by_alphabet, "yes": lambda text: 1}
    return {name: saved(folder / name, name, answer) for name, answer in models.items()}


def test_the_model_without_the_shortcut_reasons_better_though_both_score_1(runs, command):
    folders = runs["alphabet"].folder, runs["exact"].folder
    done = command("report", *folders, "--out", "both.html", "--verbose")
    assert done.status == 0
    assert "exact reasons better" in done.out
    assert "exact reasons better" in Path("both.html").read_text(encoding="utf-8")
    assert ["original", "1.00", "1.00", "+0.00", "[+0.00,", "+0.00]"] in [
        line.split() for line in done.out.splitlines()
    ]


def test_differences_between_runs_equal_those_within_one(runs, tmp_path):
    scored = [planted.scored("converged", planted.by_alphabet), planted.scored("exact", exact)]
    models = save_run(tmp_path, small_evaluator(), scored, {}).results["models"]
    (comparison,) = causeprobe.compare([runs["exact"], runs["alphabet"]])
    margin = models["exact"]["margins"]["converged"]
    assert comparison.robust.difference.value == pytest.approx(margin["value"])
    assert comparison.robust.difference.interval == pytest.approx(tuple(margin["interval"]))
    margin = models["exact"]["score_over_converged"]
    assert comparison.score.difference.value == pytest.approx(margin["value"])
    lead = causeprobe.write_report([runs["exact"], runs["alphabet"]], tmp_path / "two.html")
    assert comparison.score.difference == lead.leaderboard.ranked[0].lead
    assert comparison.probes.keys() == PROBES.keys()
    for probe, paired in comparison.probes.items():
        assert paired.second == pytest.approx(models["converged"]["probes"][probe]["f1"])


def test_a_higher_score_that_a_baseline_reaches_is_not_better_reasoning(runs, tmp_path):
    wrong = saved(tmp_path, "wrong", lambda text: 1 - exact(text))
    (comparison,) = causeprobe.compare([runs["yes"], wrong])
    assert comparison.score.difference.surely_above(0)
    assert comparison.better is None
    assert "does not surely beat" in comparison.verdict


def test_items_are_matched_by_text_whatever_their_ids_and_order(runs, tmp_path):
    data = small_data()
    some = [replace(item, id=row) for row, item in enumerate(data.test[95::-1])]
    part = saved(tmp_path / "exact", "exact", exact, evaluator_of(replace(data, test=some)))
    (comparison,) = causeprobe.compare([part, runs["exact"]])
    assert (comparison.items, comparison.groups) == (96, len({item.group for item in some}))
    assert comparison.robust.difference.interval == (0, 0)
    assert comparison.better is None
    assert comparison.first != comparison.second


def test_probes_that_made_other_texts_are_not_compared(runs, tmp_path):
    evaluator = evaluator_of(small_data(12), "rename,permute", seed=2)
    (comparison,) = causeprobe.compare([runs["yes"], saved(tmp_path, "other", exact, evaluator)])
    assert list(comparison.probes) == ["original", "rename"]
    assert comparison.better is comparison.score is comparison.robust is None
    assert "permute" in comparison.verdict


def test_runs_that_share_nothing(tmp_path):
    data = small_data(4)
    halves = [evaluator_of(replace(data, test=data.test[k::2]), "original") for k in (0, 1)]
    folders = [saved(tmp_path / str(k), "exact", exact, b).folder for k, b in enumerate(halves)]
    (comparison,) = causeprobe.write_report(folders, tmp_path / "both.html").comparisons
    assert "share no item" in comparison.verdict


def test_the_sentence_gives_the_winners_lead_whichever_run_comes_first(runs):
    (one,), (other,) = (
        causeprobe.compare([runs[a], runs[b]]) for a, b in permutations(("exact", "alphabet"))
    )
    assert one.robust.difference.value == -other.robust.difference.value > 0
    assert one.score.difference.value == -other.score.difference.value > 0
    assert one.verdict == other.verdict
    assert f"a difference of {one.score.difference:+.2f}" in one.verdict


def test_a_study_is_compared_without_its_repeats(runs):
    comparisons = causeprobe.compare([study_run(), runs["alphabet"]])
    assert [comparison.first for comparison in comparisons] == study_run().results["subjects"]
    assert comparisons[-1].better == "causal-rationale"


def test_the_page_replaces_only_a_report(runs, command):
    folder = runs["exact"].folder
    assert command("report", folder).status == command("report", folder).status == 0
    Path("mine.html").write_text("<p>Mine</p>")
    assert "left alone" in command("report", folder, "--out", "mine.html").refusal()
    assert Path("mine.html").read_text() == "<p>Mine</p>"
    assert ".html" in command("report", folder, "--out", folder / "results.json").refusal()
