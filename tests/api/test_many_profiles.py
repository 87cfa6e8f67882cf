"""``report``, ``export`` and ``compare`` on profiles."""

import csv
import shutil
from copy import deepcopy
from pathlib import Path

import pytest

import causeprobe
from causeprobe.api.stored import StoredRuns
from causeprobe.report import leaderboard_tables
from tests.api.test_many_runs import compiled
from tests.planted_profiles import planted_profile
from tests.report import twin_runs


@pytest.fixture(scope="module")
def profiles(tmp_path_factory):
    folder = tmp_path_factory.mktemp("profiles")
    skills = {
        "poor": {"rate": 0.5},
        "good": {"rates": {"hidden": 0}},
        "longer": {"rate": 0.8, "budget": 150},
    }
    return {name: planted_profile(folder / name, name, **skill) for name, skill in skills.items()}


def own(run):
    return run.results["models"][run.results["subjects"][0]]


def test_the_table_holds_each_profiles_own_figures_and_ranks(profiles, tmp_path):
    causeprobe.export([profiles["poor"], profiles["good"]], tmp_path / "tables")
    with (tmp_path / "tables" / "leaderboard.csv").open(encoding="utf-8") as file:
        rows = {row["model"]: row for row in csv.DictReader(file)}
    assert list(rows) == ["good", "poor", "baseline:counts", "baseline:solver"]
    for name in ("good", "poor"):
        model = own(profiles[name])
        stored = {a: [s["score"], *s["interval"]] for a, s in model["abilities"].items()}
        for column, figures in (
            stored | {"score": [model["score"], *model["score_interval"]]}
        ).items():
            found = [float(rows[name][column + end]) for end in ("", "_low", "_high")]
            assert found == pytest.approx(figures), column
    assert float(rows["good"]["reach"]) == own(profiles["good"])["reach"]["value"]
    assert (rows["good"]["against next"], rows["good"]["hidden_rank"]) == ("ahead", "2")
    for ability, figures in own(profiles["good"])["abilities"].items():
        assert float(rows["baseline:counts"][ability]) == figures["shallow"]["score"]
    for option in ("onecolumn", "twocolumn"):
        compiled(tmp_path, option)


def test_differences_are_paired_by_ability(profiles, tmp_path):
    good, poor = profiles["good"], profiles["poor"]
    (comparison,) = causeprobe.compare([poor, good])
    assert comparison.abilities.keys() == own(good)["abilities"].keys()
    for ability, paired in comparison.abilities.items():
        gap = own(poor)["abilities"][ability]["score"] - own(good)["abilities"][ability]["score"]
        assert paired.difference.value == pytest.approx(gap)
    assert comparison.score.reversed.surely_above(0)
    copy = shutil.copytree(poor.folder, tmp_path / "copy")
    (same,) = causeprobe.compare([poor, copy])
    assert {each.difference.interval for each in (same.score, *same.abilities.values())} == {(0, 0)}


def test_a_score_over_fewer_abilities_is_not_ranked_but_each_ability_is(profiles, tmp_path):
    results = deepcopy(profiles["good"].results)
    model = results["models"]["good"]
    del model["abilities"]["doing"]
    model |= {"score": None, "score_interval": None, "left_out": {"doing": "It cannot."}}
    runs = [causeprobe.Run(profiles["good"].folder, results), profiles["poor"]]
    report = causeprobe.write_report(runs, tmp_path / "page.html")
    board = report.leaderboard
    assert not board.ranked
    assert board.placing("score", "good").unranked == "not asked (doing)"
    assert board.placing("seeing", "good").rank == 1
    assert "<td>not asked" in report.path.read_text(encoding="utf-8")
    assert report.comparisons[0].score is None
    assert StoredRuns.of(runs).leaderboard("hidden").ranked[0].name == "poor"


def test_an_unranked_profile_of_a_baseline_leaves_that_baselines_row(profiles, tmp_path):
    other = causeprobe.profile("baseline:counts", tmp_path / "rule", 125)
    second = planted_profile(tmp_path / "second", "second", 150)
    board = StoredRuns.of([profiles["longer"], second, other]).leaderboard(None)
    rows = [row for row in leaderboard_tables.table(board).rows if row[1] == "baseline:counts"]
    theirs = (run.results["models"]["baseline:counts"] for run in (other, second))
    for row, model in zip(rows, theirs, strict=True):
        stored = [model["score"], *(each["score"] for each in model["abilities"].values())]
        assert [cell.value for cell in row[2:12]] == pytest.approx(stored)


def test_a_larger_budget_is_ranked_on_the_items_of_the_smaller(profiles):
    board = StoredRuns.of(profiles.values()).leaderboard(None, shared_items=True)
    assert len(board.ranked) == 3
    lines = {name: run.predictions().query("model == @name") for name, run in profiles.items()}
    for ability in ("hidden", "seeing"):
        longer, good = (lines[n][lines[n].ability == ability] for n in ("longer", "good"))
        shared = longer[longer.text_hash.isin(good.text_hash)]
        assert len(shared) < len(longer)
        assert board.placing(ability, "longer").score.value == pytest.approx(shared.credit.mean())


def test_the_terminal_is_short_and_profiles_do_not_mix_with_evaluations(profiles, command):
    folders = [run.folder for run in profiles.values()]
    short, long = (command("report", *folders, *more).out for more in ((), ("--verbose",)))
    assert "baseline:counts" in short
    assert len(short) < len(long)
    assert max(map(len, short.splitlines())) <= 100
    assert command("report", folders[0]).out.startswith("How good:")
    mixed = command("report", folders[0], twin_runs.sees_as_far_as(1).folder, "--out", "no.html")
    assert "is a profile and" in mixed.refusal()
    assert not Path("no.html").exists()
    assert "for profiles" in command("report", *folders, "--metric", "mcc").refusal()
