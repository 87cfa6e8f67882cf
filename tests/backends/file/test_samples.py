"""Files with several samples of each text: prompts, batches, runs and Inspect's epochs."""

from pathlib import Path

import pytest

import causeprobe
from causeprobe.core.errors import InputError
from tests.chat_server import completion
from tests.sample_rows import LABELS, TEXTS, load, save

pytestmark = pytest.mark.usefixtures("small_baselines")

ITEMS = {"variables": 4, "suite": "corr2cause", "test_size": 12, "probes": "rename"}
WORDS = ("Yes", "No", "Yes")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scored(source, **options):
    run = causeprobe.evaluate(f"file:{source}", name="m", **options)
    return run.results["models"]["m"], run


def assert_two_of_three_say_yes(found):
    assert found["samples"]["count"] == 3 and not found["incomplete"]
    assert found["samples"]["agreement"] == pytest.approx(1 / 3)
    assert found["probes"]["original"]["positive_rate"] == pytest.approx(2 / 3)


def test_prompts_are_answered_in_any_order_and_the_run_is_scored_again():
    causeprobe.write_prompts("once.jsonl", **ITEMS)
    causeprobe.write_prompts("thrice.jsonl", samples=3, **ITEMS)
    lines = load(Path("thrice.jsonl"))
    assert [line for line in lines if line["sample"] == 0] == [
        line | {"sample": 0} for line in load(Path("once.jsonl"))
    ]
    answers = [{"custom_id": a["custom_id"], "response": WORDS[a["sample"]]} for a in lines]
    save(Path("a.jsonl"), answers[::-1])
    found, run = scored("a.jsonl", **ITEMS)
    assert_two_of_three_say_yes(found)
    again, _ = scored(run.folder / "predictions.jsonl", out="again", **ITEMS)
    assert (again["samples"], again["probes"]) == (found["samples"], found["probes"])
    with pytest.raises(InputError, match="3 times; give --samples 3"):
        scored("a.jsonl", samples=4, **ITEMS)


def test_a_batch_that_lacks_a_sample_says_so_and_its_retry_asks_for_that_alone():
    once = causeprobe.write_batch("m", "once.jsonl", **ITEMS)
    assert causeprobe.write_batch("m", samples=3, **ITEMS).requests == 3 * once.requests
    requests = load(Path("batch.jsonl"))
    assert not any("temperature" in request["body"] for request in requests)
    *output, last = (
        {"custom_id": r["custom_id"], "response": {"status_code": 200, "body": reply.body}}
        for r, reply in zip(requests, map(completion, WORDS * once.requests), strict=True)
    )
    save(Path("a.jsonl"), output)
    found, _ = scored("a.jsonl", **ITEMS)
    assert found["incomplete"] and "number 3; --samples 2 scores" in " ".join(found["warnings"])
    found, _ = scored("a.jsonl", samples=2, **ITEMS)
    assert not found["incomplete"] and "leaves out the rest" in " ".join(found["warnings"])
    causeprobe.write_batch("m", "retry.jsonl", retry="a.jsonl", **ITEMS)
    assert load(Path("retry.jsonl")) == requests[-1:]
    save(Path("b.jsonl"), [last])
    assert_two_of_three_say_yes(scored("a.jsonl,b.jsonl", **ITEMS)[0])


def test_the_epochs_of_a_real_log_of_inspect_are_samples():
    inspect_ai = pytest.importorskip("inspect_ai")
    from inspect_ai.dataset import Sample
    from inspect_ai.log import write_eval_log
    from inspect_ai.model import ModelOutput, ModelUsage, get_model
    from inspect_ai.solver._task_state import sample_state

    def reply(*_):
        output = ModelOutput.from_content("m", WORDS[sample_state().epoch - 1])
        output.usage = ModelUsage(input_tokens=9, output_tokens=1, total_tokens=10)
        return output

    rows = [{"input": text, "label": label} for text, label in zip(TEXTS, LABELS, strict=True)]
    save(Path("items.jsonl"), rows)
    samples = [Sample(row["input"], target=["No", "Yes"][row["label"]]) for row in rows]
    model = get_model("mockllm/model", custom_outputs=reply)
    [log] = inspect_ai.eval(inspect_ai.Task(samples), model, epochs=3, display="none")
    write_eval_log(log, "log.json")
    own = {"options": causeprobe.ReadOptions(label_column="target")}
    for path, data in ((log.location, "items.jsonl"), (log.location,) * 2, ("log.json",) * 2):
        found, run = scored(path, data=data, **own if data == path else {})
        assert_two_of_three_say_yes(found)
        assert run.results["data"]["items"] == 4 and found["usage"]["requests"] == 12
    log.samples = [sample for sample in log.samples if sample.epoch != 2][:-1]
    write_eval_log(log, "uneven.eval")
    found, _ = scored("uneven.eval", data="items.jsonl")
    said = " ".join(found["warnings"])
    assert found["incomplete"] and "lacks 1 of the samples or epochs 1 to 3" in said
    assert "first number 3; --samples 1 scores" in said
