import filecmp
import itertools
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import transformers
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import causeprobe
from causeprobe.studies.catalogue import METHODS
from causeprobe.studies.encoders.encoder import EncoderModel
from causeprobe.studies.methods.reference.layout import Stock
from tests.chat_server import completion, serving
from tests.families import ENTAILMENT
from tests.launcher import launched
from tests.sample_rows import TEXTS, load, save

pytestmark = pytest.mark.usefixtures("small_baselines")

KEPT = ("model", "model/earlier")
STORED = Path(__file__).parents[1] / "fixtures" / "model-format-1"


@pytest.fixture
def small(encoder, splits):
    return [
        "--base-model",
        encoder,
        "--data",
        splits,
        "--epochs",
        1,
        "--size",
        40,
        "--out",
        "model",
    ]


def card(folder="model"):
    return json.loads(Path(folder, "causeprobe.json").read_text())


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return tmp_path_factory.mktemp("models")


@pytest.fixture
def trained(command, encoder, splits, models, monkeypatch):
    """Gives the folder of a method's model, which the command trains once for all tests."""
    # So small a reader is sure of nothing, and would leave no answer to compare.
    monkeypatch.setattr("causeprobe.studies.methods.structured.layout.Reading.SURE_ENOUGH", 0)

    def folder(method):
        if not (out := models / method).exists():
            given = ["--base-model", encoder, "--data", splits, "--epochs", 2, "--size", 80]
            done = command("train", "--method", method, *given, "--out", out)
            assert done.status == 0, done.err
            assert done.out.startswith(f"{method}: validation accuracy")
        return out

    return folder


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_model_scores_as_it_did_in_validation(trained, splits, method):
    shutil.copytree(trained(method), "model")

    run = causeprobe.evaluate("model", data=splits / "dev.csv", probes="original")

    scores = run.results["models"][method]["probes"]["original"]
    _, validation = card()["training"]["validations"]
    assert (scores["f1"], scores["loss"]) == pytest.approx(
        (validation["score"], validation["loss"])
    )
    assert scores["training_overlap"] == {"items": 0, "groups": 0}
    assert ("selection" in run.results["models"][method]) == method.endswith("-rationale")
    assert {path.suffix for path in Path("model").glob("[!.]*")} == {".json", ".safetensors"}


TRAIN_EVERY_METHOD = """
import sys
import causeprobe
from causeprobe.studies.catalogue import METHODS

encoder, data, out = sys.argv[1:]
for method in METHODS:
    causeprobe.train(
        method, data=data, base_model=encoder, epochs=2, size=80, out=f"{out}/{method}"
    )
"""


def test_a_seed_gives_the_same_weights_in_every_process(trained, encoder, splits, tmp_path):
    """Each process orders a set of strings in its own way."""
    other_order = "2" if os.environ.get("PYTHONHASHSEED") == "1" else "1"
    subprocess.run(
        [sys.executable, "-c", TRAIN_EVERY_METHOD, encoder, splits, tmp_path],
        env=os.environ | {"PYTHONHASHSEED": other_order},
        check=True,
    )
    for method in METHODS:
        first, second = (own / "model.safetensors" for own in (trained(method), tmp_path / method))
        assert filecmp.cmp(first, second, shallow=False), method


def test_the_reference_model_opens_in_transformers(command, small):
    assert command("train", "--method", "reference", "--exact", *small).status == 0
    ours = EncoderModel.load("model", ENTAILMENT.task, Stock, trained=True).predict(TEXTS)
    theirs = transformers.pipeline("text-classification", "model", device="cpu")(TEXTS)
    assert [str(p.answer) for p in ours] == [row["label"] for row in theirs]
    assert [max(p.probabilities) for p in ours] == pytest.approx([r["score"] for r in theirs], 1e-4)
    assert card()["training"]["precision"] == "float32"


def test_a_model_is_reused_only_if_it_is_whole_and_nothing_changed(command, small):
    def trains(*changes):
        done = command("train", "--method", "reference", *small, *changes)
        assert done.status == 0
        return "Reusing" not in done.err

    assert [trains(), trains(), trains("--seed", 1), trains("--seed", 1)] == [True, False] * 2
    assert [card(folder)["training"]["recipe"]["seed"] for folder in KEPT] == [1, 42]
    earlier = EncoderModel.load(KEPT[1], ENTAILMENT.task, Stock, trained=True)
    assert not Path("model/earlier-2").exists() and any(earlier.predict(TEXTS))
    weights = Path("model/model.safetensors")
    weights.write_bytes(weights.read_bytes()[:-4] + b"oops")
    assert trains("--seed", 1)
    assert trains("--seed", 1, "--learning-rate", 1e-3)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--method", "convergd"], "converged"),
        (["--method", "irm", "--exact"], "reference method only"),
        (["--method", "irm", "--writer", "hf:x"], "--method rationale"),
        (["--method", "irm", "--epochs", 0], "above 0"),
        (["--method", "irm", "--log-with", "mlflow"], "tensorboard"),
        (["--method", "irm", "--base-model", "./no/such/folder"], "Cannot load"),
        (["--method", "irm", "--data", "missing.csv"], "missing.csv"),
        (["--method", "rationale", "--rationale-column", "why"], "no column"),
    ],
)
def test_bad_input_is_refused_before_training(command, small, arguments, cause):
    assert cause in command("train", *small, *arguments).refusal()


def test_every_path_may_start_at_the_home_folder(command, encoder, splits, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "home"))
    shutil.copytree(encoder, home / "encoder")
    shutil.copytree(splits, home / "items")
    paths = ["--base-model", "~/encoder", "--data", "~/items", "--test", "~/items/test.csv"]

    done = command("train", "--method", "reference", "--size", 8, *paths, "--out", "~/model")

    assert done.status == 0, done.err
    assert card(home / "model")["training"]["items"] == 8
    assert not Path("~").exists()


def test_another_tools_model_is_not_overwritten(command, small, encoder):
    shutil.copytree(encoder, "model")
    assert "did not write" in command("train", "--method", "reference", *small).refusal()
    assert (
        Path("model/model.safetensors").read_bytes() == (encoder / "model.safetensors").read_bytes()
    )


def test_sentences_come_from_a_column_and_their_label_is_not_there_at_test_time(
    command, encoder, splits
):
    rows = [
        {**row, "Why": f"Because rain, therefore {['snow', 'heat'][int(row['label'])]}."}
        for row in load(splits / "train.csv")
    ]
    trained = causeprobe.train(
        "rationale",
        data=save(Path("own.csv"), rows),
        rationale_column="why",
        base_model=encoder,
        learning_rate=1e-2,
    )
    assert trained.card.training["losses"][-1] < 0.05
    assert trained.card.training["validations"][-1]["accuracy"] < 0.8


def test_a_writer_is_told_the_label_for_training_items_only(command, small, splits, monkeypatch):
    with serving(monkeypatch) as server:
        server.respond = lambda call: completion("<think>Hm.</think>Because A, therefore B.")
        served = ["--base-url", server.url]
        assert (
            command("train", "--method", "rationale", *small, "--writer", "api:m", *served).status
            == 0
        )
        items = ["--data", splits, "--probes", "rename", "--limit", 6]
        assert command("evaluate", "model", *served, *items).status == 0

    labels = {row["input"]: row["label"] for row in load(splits / "train.csv")}
    told = 0
    for message in server.messages:
        text, _, request = message.partition("\n\n")
        assert request.startswith("The conclusion is") == (text in labels)
        if text in labels:
            told += 1
            assert ("not entailed" in request) == (labels[text] == "0")
    assert (told, len(server.messages)) == (40, 40 + len(load(splits / "dev.csv")) + 12)


@pytest.mark.parametrize("repeats", [True, False])
def test_a_writer_that_repeats_itself_is_reported(command, small, monkeypatch, repeats):
    numbers = itertools.count()
    with serving(monkeypatch) as server:
        server.respond = lambda call: completion("Because." if repeats else f"{next(numbers)}.")
        served = ["--writer", "api:m", "--base-url", server.url]
        done = command("train", "--method", "rationale", *small, *served)
    assert done.status == 0
    assert ("40 of 40 sentences by api:m are the same" in done.err) == repeats
    assert ("are the same" in done.err) == repeats


def test_tensorboard_gets_every_loss(command, small):
    assert (
        command("train", "--method", "reference", *small, "--log-with", "tensorboard").status == 0
    )
    logged = EventAccumulator("model/tensorboard").Reload().Scalars("train/loss")
    assert [event.value for event in logged] == pytest.approx(card()["training"]["losses"])


def test_two_processes_write_one_model(command, small, splits):
    printed = launched("-m", "causeprobe", "train", "--method", "converged", *small)
    assert printed.count("Model: model") == 1
    assert card()["training"]["processes"] == 2
    assert command("evaluate", "model", "--data", splits, "--probes", "rename").status == 0


def test_a_model_of_format_1_still_gives_its_answers(command):
    run = causeprobe.evaluate(STORED, data=STORED / "answers.jsonl", probes="original")
    lines = [
        line for line in load(run.folder / "predictions.jsonl") if line["model"] == "converged"
    ]
    expected = [row["score"] for row in load(STORED / "answers.jsonl")]
    assert [line["score"] for line in lines] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("causeprobe.json", '{"format": 2}', "upgrade"),
        ("causeprobe.json", '{"format": 1, "meth', "damaged"),
        ("model.safetensors", "", "Cannot load"),
        ("causeprobe.json", json.dumps({**card(STORED), "layout": "new"}), "layout"),
    ],
)
def test_a_damaged_or_newer_model_is_refused(command, name, content, cause):
    (shutil.copytree(STORED, Path("model")) / name).write_text(content)
    done = command("evaluate", "model", "--variables", 3, "--probes", "original")
    assert done.status == 2
    assert cause in done.err.splitlines()[-1]
