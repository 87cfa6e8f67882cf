import pytest

import causeprobe
from causeprobe.backends.hf.backend import HfBackend
from causeprobe.backends.hf.checkpoint import ModelSource
from tests.backends.hf import tiny
from tests.planted_profiles import SMALLEST


def test_a_local_model_is_loaded_once_and_keeps_its_finished_work(tmp_path, monkeypatch):
    network = tiny.network("llama", max_position_embeddings=2700)
    source = tiny.save(tmp_path / "model", network, tiny.tokenizer(tiny.CHAT, wrap="start"))
    load, answer, loads, tasks = ModelSource.load, HfBackend.answer, [], []

    def stopping(backend, queries):
        tasks.append(queries.task.name)
        if tasks.count("effects") == 1 and tasks[-1] == "effects":
            raise KeyboardInterrupt
        return answer(backend, queries)

    def profile():
        settings = causeprobe.HfSettings(max_new_tokens=3)
        return causeprobe.profile(f"hf:{source}", tmp_path / "run", SMALLEST, hf=settings, name="m")

    monkeypatch.setattr(ModelSource, "load", lambda *given: loads.append(1) or load(*given))
    monkeypatch.setattr(HfBackend, "answer", stopping)
    with pytest.raises(KeyboardInterrupt):
        profile()
    before = len(tasks)
    model = profile().results["models"]["m"]

    assert tasks[before] == "effects" and len(loads) == 2
    assert {"hidden", "discovery"} <= model["abilities"].keys()
    assert model["asking"]["too_long"] >= 30  # those from before the stop too
    assert "too long" in model["left_out"]["structure"]
    assert model["score"] is None and not model["incomplete"]
    assert {path.suffix for path in (tmp_path / "run").iterdir()} == {".json", ".jsonl", ".html"}


def test_an_nli_model_is_asked_only_what_it_can_judge(tmp_path):
    labels = dict(enumerate(["neutral", "entailment"]))
    network = tiny.network(
        "bert", "SequenceClassification", id2label=labels, max_position_embeddings=600
    )
    source = tiny.save(tmp_path / "model", network, tiny.tokenizer(wrap="both"))
    run = causeprobe.profile(f"hf:{source}", tmp_path / "run", SMALLEST, name="m")
    model = run.results["models"]["m"]

    assert list(model["abilities"]) == ["hidden"] and model["score"] is None
    assert "no hypothesis" in model["left_out"]["doing"]
    assert "written replies" in model["left_out"]["discovery"]
