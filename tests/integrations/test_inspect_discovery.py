"""The Inspect task ``causeprobe/discovery`` against ``evaluate``. These tests skip without it."""

import json
from pathlib import Path

import pytest

import causeprobe
from causeprobe.tasks.discovery.players import POLICIES, Player

inspect_ai = pytest.importorskip("inspect_ai")

from inspect_ai.model import ModelOutput, ModelUsage, get_model  # noqa: E402
from inspect_ai.tool import ToolCall  # noqa: E402

ITEMS = {"variables": "5-7", "test_size": 6, "probes": "rename"}
FIGURES = ("justified", "right", "experiments", "optimal", "regret")


def move_after(told):
    """A player whose habits vary with the premise. ``told`` is all that it has been told."""
    item = told[0][told[0].index("Premise:") :]
    manner = sum(item.encode()) % 4
    if manner == 0 and len(told) == 1:
        return "Intervene: nobody"
    policy = POLICIES[("solver", "guess", "every-variable", "random")[manner]]
    return Player(policy).reply("\n".join([item, *(t for t in told if t.startswith("Interv"))]))


def function(texts):
    turns = (
        text.replace("\n\nUser: ", "\n\nAssistant: ").split("\n\nAssistant: ") for text in texts
    )
    return [move_after(each[::2]) for each in turns]


def output(*moves, text="", stop_reason="stop"):
    made = ModelOutput.from_content("mockllm", text, stop_reason=stop_reason)
    made.usage = ModelUsage()
    for number, (kind, argument) in enumerate(move.split(": ") for move in moves):
        name, parameter = ("answer", "arrows") if kind == "Arrows" else ("intervene", "variable")
        made.message.tool_calls = [
            *(made.message.tool_calls or ()),
            ToolCall(f"call{number}", name, {parameter: argument}),
        ]
    return made


def run(outputs, task_args=ITEMS, **options):
    model = get_model("mockllm/model", custom_outputs=outputs)
    (log,) = inspect_ai.eval(
        "causeprobe/discovery", model, task_args=task_args, display="none", **options
    )
    assert log.status == "success", log.error
    return log, {name: metric.value for name, metric in log.results.scores[0].metrics.items()}


def test_a_player_scores_as_in_evaluate_and_so_does_its_log(command):
    shown = []

    def player(messages, tools, *others):
        assert [tool.name for tool in tools] == ["intervene", "answer"]
        shown.extend(told := [m.text for m in messages if m.role != "assistant"])
        return output(move_after(told), text="Let me see.")

    log, metrics = run(player, epochs=2)

    ours = causeprobe.evaluate(function, "run", task="discovery", **ITEMS).results["models"]
    again = causeprobe.evaluate(f"file:{log.location}", "again", task="discovery", **ITEMS)
    logged = again.results["models"]["mockllm"]
    for name in FIGURES:
        assert metrics[name] == pytest.approx(ours["function"]["discovery"][name], abs=1e-3)
        assert logged["discovery"][name] == ours["function"]["discovery"][name]
    assert 0 < metrics["justified"] < 1 and metrics["regret"] > 0
    assert metrics["rename/justified"] == pytest.approx(
        ours["function"]["probes"]["rename"]["accuracy"]
    )
    assert metrics["baseline/every-variable/regret"] == pytest.approx(
        ours["baseline:every-variable"]["discovery"]["regret"], abs=1e-3
    )
    assert logged["samples"]["count"] == 2 and not logged["incomplete"]
    assert not logged.get("usage")  # a row's own count covers only its last turn
    assert logged["prompt"]["name"] == "direct" and "Call one tool" in json.dumps(logged["prompt"])
    assert not any(s.metadata["cells"]["arrows"] in "".join(shown) for s in log.samples)

    deviations = {}
    for sample in log.samples:
        own = (sample.scores["judged"].value["justified"] - metrics["justified"]) / len(log.samples)
        deviations[sample.metadata["group"]] = deviations.get(sample.metadata["group"], 0) + own
    variance = (
        sum(each**2 for each in deviations.values()) * len(deviations) / (len(deviations) - 1)
    )
    assert metrics["justified_stderr"] == pytest.approx(variance**0.5)

    stored = causeprobe.evaluate("file:again/predictions.jsonl", "third", task="discovery", **ITEMS)
    assert stored.results["models"]["mockllm"]["discovery"] == logged["discovery"]
    other = Path("other.jsonl")
    other.write_text(Path("again/predictions.jsonl").read_text().replace(" changes ", " moves "))
    with pytest.raises(causeprobe.InputError, match="was told"):
        causeprobe.evaluate(f"file:{other}", "fourth", task="discovery", **ITEMS)


def test_faulty_replies_are_corrected_and_turns_run_out(command):
    one = {"variables": 5, "test_size": 1}
    truth = causeprobe.items(task="discovery", **one)[0]["arrows"]
    faulty = [output("Intervene: A", f"Arrows: {truth}"), output(text="Hm.")]
    log, metrics = run([*faulty, *(output("Intervene: A") for _ in range(9))], one)

    (sample,) = log.samples
    roles = [message.role for message in sample.messages]
    assert roles[:6] == ["user", "assistant", "tool", "tool", "assistant", "user"]
    assert all("Call one tool" in sample.messages[at].text for at in (2, 3, 5))
    assert roles.count("assistant") == 7
    assert (metrics["experiments"], metrics["answered"], metrics["right"]) == (5, 0, 0)


def test_a_reply_that_is_cut_off_has_no_answer(command):
    one = {"variables": 5, "test_size": 1}
    truth = causeprobe.items(task="discovery", **one)[0]["arrows"]
    cut = output(text=f"Arrows: {truth}", stop_reason="max_tokens")
    log, metrics = run([output("Intervene: A"), cut], one)

    assert (metrics["experiments"], metrics["answered"]) == (1, 0)
    logged = causeprobe.evaluate(f"file:{log.location}", task="discovery", **one).results
    assert logged["models"]["mockllm"]["faults"] == {"cut off": 1}
