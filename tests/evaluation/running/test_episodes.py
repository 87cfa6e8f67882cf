"""A task that takes two turns, and whose answer is a number."""

import json
import re
from collections import defaultdict
from random import Random

import pytest

import causeprobe
from causeprobe.backends.hf.loading import load_hf
from causeprobe.backends.replies import Reply, ReplyStore
from causeprobe.core import registry
from causeprobe.core.episodes import Conversation
from causeprobe.evaluation.running.episodes import once_each
from causeprobe.evaluation.running.selection import ItemSelection
from tests.chat_server import completion, error, serving

FEW = {"task": "sums", "test_size": 60}


def numbers(text):
    return list(map(int, re.findall(r"\d+", text)))


class Sums(causeprobe.TaskFamily):
    """The second question adds 7 to the sum. A miss by one earns half the credit."""

    task = causeprobe.Task("sums", classes=())
    definitions = "Reply with a number."
    max_turns = 2
    probes = (
        causeprobe.Probe("polite", lambda text: f"Please. {text}"),
        causeprobe.Probe("loud", str.upper),
    )

    def generate(self, spec):
        for number in Random(spec.seed).sample(range(500**2), spec.size):
            a, b = divmod(number, 500)
            text = f"Take {a} and {b}. What is their sum?"
            yield causeprobe.Item.from_text(text, id=number, group=f"{a}-{b}")

    def facts(self, item):
        if not item.text.lower().endswith("their sum?"):
            raise causeprobe.InputError("It asks for no sum.")
        return causeprobe.Facts(answer=str(sum(numbers(item.text)) + 7))

    def respond(self, episode):
        return "Now add seven."

    def score(self, episode):
        if not episode.replies[-1].isdecimal():
            return causeprobe.Score(None, 0)
        given = int(episode.replies[-1])
        miss = abs(given - int(self.facts(episode.item).answer))
        return causeprobe.Score(given, {0: 1, 1: 0.5}.get(miss, 0))


@pytest.fixture(autouse=True)
def family(monkeypatch, tmp_path):
    family, plugins = Sums(), registry.plugins
    monkeypatch.setattr(
        registry, "plugins", lambda g, use: {"sums": family} if g == "families" else plugins(g, use)
    )
    monkeypatch.chdir(tmp_path)
    return family


def adder(texts):
    """It needs its own first reply for the second."""
    return [
        numbers(t)[-1] + 7 if t.endswith("User: Now add seven.") else sum(numbers(t)) for t in texts
    ]


def own(run):
    return run.results["models"][run.results["subjects"][0]]


def lines(run):
    rows = map(json.loads, (run.folder / "predictions.jsonl").read_text().splitlines())
    return [row for row in rows if row["model"] == run.results["subjects"][0]]


def test_credit_is_averaged_and_a_probe_that_costs_some_is_named():
    def flustered(texts):
        return [
            n + (t.startswith("TAKE") and "User:" in t)
            for t, n in zip(texts, adder(texts), strict=True)
        ]

    run = causeprobe.evaluate(flustered, **FEW)

    model = own(run)
    assert {p: s["accuracy"] for p, s in model["probes"].items()} == {
        "original": 1,
        "polite": 1,
        "loud": 0.5,
    }
    assert model["score"] == pytest.approx(2.5 / 3)
    assert [found["finding"] for found in model["findings"]] == ["fails the probe loud"]
    assert run.results["models"]["baseline:solver"]["score"] == 1
    assert run.results["models"]["baseline:majority"]["score"] < 0.1
    first = lines(run)[0]
    assert first["turns"] == [str(int(first["label"]) - 7), "Now add seven.", first["label"]]
    assert (first["prediction"], first["credit"]) == (int(first["label"]), 1)

    sound = causeprobe.evaluate(adder, **FEW)
    ranked = causeprobe.write_report([run, sound]).leaderboard.ranked
    assert [(each.name, each.score.value) for each in ranked] == [
        ("adder", 1),
        ("flustered", model["score"]),
    ]
    assert causeprobe.export([sound, run], "paper") and causeprobe.export(run)


def test_random_errors_are_seldom_blamed_on_a_probe():
    evaluator, blamed = ItemSelection(**FEW).evaluator(), 0
    for seed in range(200):
        rng = Random(seed)

        def noisy(asked, rng=rng):
            sums = (n + 2 * (rng.random() < 0.15) for n in adder(list(map(str, asked))))
            return [causeprobe.Prediction(None, response=str(n)) for n in sums]

        findings = evaluator.score("noisy", evaluator.play(once_each(noisy))).result.findings
        blamed += any(found.finding.startswith("fails") for found in findings)
    assert blamed <= 16  # 5 %, and two standard errors


def test_a_served_model_sees_its_own_turns_and_pays_for_none_twice(monkeypatch):
    def add(call):
        first, *later = (message["content"] for message in call.body["messages"])
        total = int(later[0]) + 7 if later else sum(numbers(first))
        return completion(f"<think>Well, 1 and 1.</think>{total}")

    with serving(monkeypatch) as server:
        asked = {
            "base_url": server.url,
            "probes": "original",
            "api": causeprobe.ApiSettings(retries=0),
            **FEW,
        }
        server.respond = lambda call: error(500) if 100 <= call.number < 105 else add(call)
        with pytest.raises(causeprobe.RunError, match="5 of 120 requests failed"):
            causeprobe.evaluate("api:m", **asked)
        run = causeprobe.evaluate("api:m", **asked)

    assert len(server.calls) == 120 + 5 + 1  # one checks that the server has the same model
    assert [m["role"] for m in server.calls[-1].body["messages"]] == ["user", "assistant", "user"]
    assert server.calls[-1].message.startswith("Reply with a number.\n\nTake ")
    assert (own(run)["score"], own(run)["usage"]["asked"], own(run)["usage"]["reused"]) == (
        1,
        5,
        115,
    )


def test_a_local_model_is_given_the_whole_conversation(tmp_path):
    from tests.backends.hf import tiny

    built, words = tiny.network("llama"), tiny.tokenizer(tiny.CHAT)
    folder = tiny.save(tmp_path / "model", built, words)
    settings = causeprobe.HfSettings(max_new_tokens=5)
    model = load_hf(folder, Sums.task, tiny.prompt(Sums.task), settings, ".")
    (reply,) = model.converse([Conversation(("One?", "1", "Two?"))])
    shown = "<s>user\nIs it so?\nOne?</s><s>assistant\n1</s><s>user\nTwo?</s><s>bot\n"
    expected = tiny.greedy(built, words.encode(shown, add_special_tokens=False), 5)
    assert reply.response == words.decode(expected, skip_special_tokens=True)


def test_generated_files_are_scored_too(command):
    assert command("generate", "--task", "sums", "--size", 200).status == 0
    done = command("evaluate", "baseline:solver", "--data", "data/test.csv", "--out", "run")
    assert done.status == 0, done.err
    assert own(causeprobe.load_run("run"))["score"] == 1
    assert "12" in command("solve", "Take 2 and 3. What is their sum?").out


@pytest.mark.parametrize(
    "arguments", [["prompts"], ["prompts", "--batch", "m"], ["lm-eval-tasks"], ["chat-data"]]
)
def test_what_holds_one_turn_refuses_several(command, arguments):
    assert "several turns" in command(*arguments, "--task", "sums").err


@pytest.mark.parametrize(
    ("method", "value"),
    [
        ("respond", 3),
        ("score", causeprobe.Score(1, 2)),
        ("score", causeprobe.Score(1, 1, {"miss": "far"})),
        ("score", causeprobe.Score(1, 1, {}, ["late"])),
    ],
)
def test_a_family_that_returns_nonsense_is_told_so(family, monkeypatch, method, value):
    monkeypatch.setattr(family, method, lambda episode: value)
    with pytest.raises(causeprobe.InputError, match=f"sums task's {method} returned"):
        causeprobe.evaluate(adder, **FEW)


def test_replies_are_stored_by_conversation_and_sample(tmp_path):
    asked = [Conversation(("q",)), Conversation(("q",), 1), Conversation(("q", "a", "1"))]
    store = ReplyStore(tmp_path / "replies.jsonl", "m")
    for number, conversation in enumerate(asked):
        store.add(conversation, Reply(str(number)))
    again = ReplyStore(tmp_path / "replies.jsonl", "m")
    assert [again[conversation].text for conversation in asked] == ["0", "1", "2"]


def test_the_report_speaks_of_credit_and_has_no_column_for_classes():
    page = causeprobe.evaluate(adder, **FEW).report.read_text(encoding="utf-8")
    headings = set(re.findall(r"<th[^>]*>([^<]+)</th>", page))
    assert "The score is the mean credit" in page
    assert "mean credit" in headings
    assert not headings & {"accuracy", "balanced accuracy", "F1", "MCC", "AUROC", "loss"}


def test_a_model_that_needs_a_probe_to_do_well_fails_it():
    def deaf(texts):
        return [
            n + 2 * (not t.startswith("TAKE")) for t, n in zip(texts, adder(texts), strict=True)
        ]

    findings = own(causeprobe.evaluate(deaf, **FEW))["findings"]
    (found,) = (each for each in findings if each["finding"] == "fails the probe loud")
    assert "gains 1.00" in found["evidence"]


def test_a_dry_run_says_that_it_counts_one_turn():
    plan = causeprobe.dry_run(adder, **FEW)
    assert plan.requests == 180 and "first of up to 2 turns" in str(plan)


def test_each_sample_is_an_episode_of_its_own_and_the_commonest_ending_is_scored():
    misses = defaultdict(lambda: iter((1, 0, 0)))

    def wavering(texts):
        """Its first sum for a text is off by one, and the second turn builds on that."""
        return [
            n if "User:" in t else n + next(misses[t])
            for t, n in zip(texts, adder(texts), strict=True)
        ]

    model = own(causeprobe.evaluate(wavering, samples=3, **FEW))

    assert model["score"] == pytest.approx(2.5 / 3)
    assert model["samples"]["majority"] == 1
    assert model["samples"]["agreement"] == pytest.approx(1 / 3)
