import json
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pytest

import causeprobe
from causeprobe.api.study import PRESETS, Preset
from causeprobe.core.forks import CAN_FORK
from causeprobe.data.dataset import Dataset
from causeprobe.data.request import DataRequest
from causeprobe.studies.twins import twins_beside, twins_to_train_on
from tests.families import ENTAILMENT
from tests.sample_rows import load, save

BRIEF = {"epochs": 1, "extra_epochs": 0, "train_size": 64, "dev_size": 32}


@pytest.fixture
def arguments(encoder, splits, monkeypatch):
    methods = ("reference", "converged", "rationale")
    changes = dict.fromkeys([*methods, "augmented", "privileged", "converged-twins"], BRIEF)
    preset = Preset(methods, 10, changes=changes)
    monkeypatch.setitem(PRESETS, "default", preset)
    return ["study", "--base-model", encoder, "--data", splits, "--out", "study"]


@pytest.fixture
def two_seeds(arguments, monkeypatch):
    monkeypatch.setitem(PRESETS, "default", replace(PRESETS["default"], seeds=2))


def results():
    return causeprobe.load_run("study").results


def test_a_study_reports_each_model_and_a_rerun_reuses_what_is_still_valid(
    command, arguments, two_seeds
):
    first = command(*arguments)

    assert first.status == 0, first.err
    found, lines = results(), Path("study/predictions.jsonl").read_text()
    models = found["models"]
    assert found["subjects"] == ["reference", "converged", "rationale"]
    assert first.out.index("reference: score") < first.out.index("converged@43: score")
    assert all(len(model["probes"]) == 12 for model in models.values())
    assert models["baseline:solver"]["robust_f1"] == 1
    assert models["converged"]["spread"]["seeds"] == [42, 43]
    assert models["converged"]["training"]["losses"] != models["converged@43"]["training"]["losses"]
    assert all(
        p["training_overlap"]["items"] == 0
        for name, p in models["converged"]["probes"].items()
        if name != "edit"
    )
    assert "The data differ" in Path("study/report.html").read_text()

    again = command(*arguments)
    assert (again.err.count("Reusing study"), again.err.count("Asking")) == (6, 0)
    assert (results(), Path("study/predictions.jsonl").read_text()) == (found, lines)

    other = command(*arguments, "--methods", "reference", "--exact")
    assert "Reusing" not in other.err
    assert results()["subjects"] == ["reference"]


@pytest.mark.skipif(not CAN_FORK, reason="this system has no usable forks")
def test_models_side_by_side_get_the_results_of_one_after_another(command, arguments, two_seeds):
    def scores(folder, jobs):
        done = command(*arguments, "--methods", "converged", "--jobs", jobs, "--out", folder)
        assert done.status == 0, done.err
        assert "converged@43: score" in done.out
        models = causeprobe.load_run(folder).results["models"]
        return [(name, model["probes"]) for name, model in models.items()]

    assert scores("together", 2) == scores("alone", 1)
    assert command(*arguments, "--jobs", 0).status == 2


def test_the_groups_of_a_test_file_are_kept_out_of_training(command, arguments, splits):
    rows = load(splits / "train.csv")[::9]
    save(Path("own.csv"), [{"input": row["input"], "label": row["label"]} for row in rows])

    assert command(*arguments, "--methods", "converged", "--test", "own.csv").status == 0

    trained_on = json.loads(Path("study/models/converged/causeprobe.json").read_text())["groups"]
    assert trained_on
    assert not {row["group"] for row in rows} & set(trained_on)
    assert results()["data"]["items"] == len(rows)


def test_every_path_may_start_at_the_home_folder(command, arguments, encoder, splits, monkeypatch):
    monkeypatch.setenv("HOME", str(home := Path("home").resolve()))
    shutil.copytree(encoder, home / "encoder")
    shutil.copytree(splits, home / "items")
    paths = ["--base-model", "~/encoder", "--data", "~/items", "--test", "~/items/test.csv"]

    done = command(*arguments, "--methods", "converged", *paths, "--out", "~/study")

    assert done.status == 0, done.err
    assert causeprobe.load_run(home / "study").results["subjects"] == ["converged"]
    assert not Path("~").exists()


@pytest.mark.parametrize("task", ["pair", "pair-binary"])
def test_the_pair_task_skips_what_does_not_apply(command, arguments, monkeypatch, task):
    monkeypatch.setattr("causeprobe.tasks.pair.family.BinaryPair.ceiling", lambda *_: None)
    causeprobe.generate("pairs", task="pair", variables=5, size=300)

    assert command(*arguments, "--data", "pairs", "--task", task).status == 0

    assert (results()["subjects"], results()["headline"]) == (
        ["reference", "converged"],
        "macro_f1",
    )
    assert not {"swap", "edit"} & set(results()["probes"])
    answers = {line["prediction"] for line in load(Path("study/predictions.jsonl"))}
    assert answers == ({"CAUSE", "CAUSED_BY", "BIDIR", "NO_CAUSE"} if task == "pair" else {0, 1})


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        (["--preset", "fast"], "quick"),
        (["--methods", "reference,magic"], "magic"),
        (["--test", "missing.csv"], "missing.csv"),
        (["--test", "notes.csv"], "column"),
        (["--base-model", "./no/such/folder"], "Cannot load"),
    ],
)
def test_bad_input_is_refused_before_any_work(command, arguments, changes, cause):
    save(Path("notes.csv"), [{"a": 1, "b": 2}])
    assert cause in command(*arguments, *changes).refusal()
    assert not Path("study/models").exists()


def test_a_study_keeps_the_other_one_that_it_finds_in_its_folder(command, arguments):
    for more in ([], [], ["--test-size", 20]):
        assert command(*arguments, "--methods", "reference", *more).status == 0
    assert results()["data"]["items"] == 20
    assert causeprobe.load_run("study/earlier").results["data"]["items"] > 20
    assert causeprobe.load_run("study/twins/earlier").results["data"]["items"] == 10
    assert [path.name for path in Path("study").glob("earlier*")] == ["earlier"]


def test_a_study_at_another_distance_keeps_the_earlier_scores_on_twins(command, arguments):
    arguments += ["--methods", "reference", "--test-size", 10]
    for distance in ("0", "1"):
        assert command(*arguments, "--distance", distance).status == 0
    folders = ("study/earlier", "study/twins/earlier", "study", "study/twins")
    stored = [causeprobe.load_run(folder).results["settings"]["distance"] for folder in folders]
    assert stored == ["0", "0", "1", "1"]


def test_twins_are_scored_and_exported_beside_the_other_items(command, arguments):
    methods = ["privileged", "augmented", "converged-twins"]
    done = command(*arguments, "--methods", ",".join(methods))

    assert done.status == 0, done.err
    twins, main = causeprobe.load_run("study/twins").results, results()["models"]
    for name in methods:
        own = twins["models"][name]
        assert own["probes"]["original"]["training_overlap"]["items"] == 0
        assert main[name]["training"]["twins"]["reach"] == own["reach"]
        assert f"{name}: It has not learned its training items" in done.out
    assert main["converged-twins"]["training"]["source"] == "generated"
    right = {name: [] for name in methods}
    for line in load(Path("study/twins/predictions.jsonl")):
        if line["model"] in right and line["probe"] not in ("swap", "edit"):
            right[line["model"]].append(line["prediction"] == line["label"])
    gain = main["privileged"]["training"]["over_augmented"]
    assert gain["value"] == pytest.approx(fmean(right["privileged"]) - fmean(right["augmented"]))
    assert gain["interval"][0] <= gain["value"] <= gain["interval"][1]

    written = {path.name for path in causeprobe.export("study")}
    assert {"score-by-distance.png", "twins-summary.csv", "both-tests.tex"} <= written
    assert "+14.5%" in Path("study/paper/reference-study.md").read_text()


def test_twins_are_from_no_structure_of_the_training_data():
    def twins_for(train):
        data = Dataset(ENTAILMENT, train, [], [], "mine.csv", "mine.csv")
        return twins_beside(data, DataRequest(), 30)

    first = twins_for([])
    assert not {i.group for i in first.test} & {i.group for i in twins_for(first.test).test}
    usual = twins_to_train_on([first], 60, 42).train
    other = twins_to_train_on([replace(first, test=usual[:10]), first], 60, 42).train
    assert other
    assert not {i.group for i in usual[:10]} & {i.group for i in other}


@pytest.mark.parametrize(
    ("jobs", "fail", "cause"),
    [(1, lambda: 1 / 0, "ZeroDivisionError"), (2, lambda: os.kill(os.getpid(), 9), "killed")],
)
def test_a_failed_method_stops_no_other_and_a_rerun_adds_it(
    command, arguments, monkeypatch, jobs, fail, cause
):
    if jobs > 1 and not CAN_FORK:
        pytest.skip("this system has no usable forks")
    arguments += ["--methods", "reference,converged", "--test-size", 10, "--test-set", 2]
    with monkeypatch.context() as patch:
        patch.setattr("causeprobe.studies.encoders.truncated.Truncated.logits", lambda *_: fail())
        failed = command(*arguments, "--jobs", jobs)

    assert failed.status == 1
    assert re.match(f"Error: reference failed.*{cause}", failed.err.splitlines()[-1])
    assert results()["subjects"] == ["converged"]
    assert "reference failed" in Path("study/report.html").read_text()

    again = command(*arguments, "--jobs", 1)
    assert (again.status, results()["subjects"]) == (0, ["reference", "converged"])
    assert re.findall(r"(?:Training|Asking) (\S+)", again.err) == ["reference"] * 2
    assert not Path("study/earlier").exists()
