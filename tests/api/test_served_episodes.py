"""A served model in episodes of several turns: with tools, with samples, and after a kill."""

import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from causeprobe.backends.api import tally
from causeprobe.core.episodes import Conversation
from causeprobe.tasks.discovery.players import POLICIES, Player
from tests.chat_server import amended, completion, error, serving
from tests.sample_rows import load

GAMES = ("--task", "discovery", "--variables", "4", "--limit", "4", "--probes", "original")
TOOLS = {"Intervene": ("intervene", "variable"), "Arrows": ("answer", "arrows")}


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        server.respond = best_play
        yield server


@pytest.fixture
def arguments(server):
    return ["evaluate", "api:m", "--base-url", server.url, "--out", "run"]


def call_of(name, arguments, **more):
    return {"type": "function", "function": {"name": name, "arguments": arguments}, **more}


def calling(*calls, content=None):
    return completion(content, "tool_calls", tool_calls=list(calls), reasoning_details=["signed"])


def best_play(call):
    """As OpenAI does, refuse a history unless each call, and nothing else, has one result."""
    first, *later = call.body["messages"]
    due, turns = [], [first["content"][first["content"].rindex("Premise:") :]]
    for message in later:
        if message["role"] == "tool":
            assert message["tool_call_id"] == due.pop(0)
        else:
            assert not due
            due = [each["id"] for each in message.get("tool_calls", ())]
            assert all(due) and len(set(due)) == len(due)
            assert not due or message["reasoning_details"] == ["signed"]
            for each in message.get("tool_calls", ()):
                assert isinstance(json.loads(each["function"]["arguments"]), dict)
        if message["role"] != "assistant" and not due:
            turns += ["A move.", message["content"]]
    move = Player(POLICIES["solver"]).reply(str(Conversation(tuple(turns))))
    if "tools" not in call.body:
        return completion(move)
    word, _, argument = move.partition(": ")
    name, parameter = TOOLS[word]
    return calling(call_of(name, json.dumps({parameter: argument}), id=f"id{call.number}"))


def outcome():
    record = json.loads(Path("run/results.json").read_text())["models"]["api:m"]
    return record, [x for x in load(Path("run/predictions.jsonl")) if x["model"] == "api:m"]


def test_a_run_killed_in_mid_episode_goes_on_and_pays_for_no_turn_twice(command, server, arguments):
    reached, arguments = threading.Event(), [*arguments, *GAMES, "--tools", "--concurrency", "1"]
    server.respond = lambda c: (reached.set() or server.stall()) if c.number == 6 else best_play(c)
    line = [sys.executable, "-m", "causeprobe", *arguments]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        reached.wait(300)
        process.kill()

    assert command(*arguments).status == 0

    record, _ = outcome()
    assert (record["discovery"]["justified"], record["discovery"]["regret"]) == (1, 0)
    _check_of_the_model, stalled = [call for call in server.calls if call.attempt]
    assert (stalled.body, len(stalled.body["messages"])) == (server.calls[6].body, 3)
    assert [each["function"]["name"] for each in stalled.body["tools"]] == ["intervene", "answer"]
    assert "Intervene:" not in stalled.message + record["prompt"]["template"]
    assert command(*arguments[:-3], "--dry-run").out.startswith("4 requests needed")


GOOD = call_of("intervene", '{"variable": "A"}', id="a")


@pytest.mark.parametrize(
    ("first", "told"),
    [
        (calling(GOOD, GOOD, content="Intervene: A"), "2 tool calls at once"),
        (calling(call_of("Intervene: A", "{}")), "no tool Intervene__A"),
        (calling(call_of("intervene", '{"variable": "A', id=7)), "one argument"),
        (calling(call_of("intervene", {"variable": ["A", "B"]})), "one argument"),
        (calling(call_of("intervene", {"variable": "A\nIntervene: B"})), "more than one move"),
        (completion("Let me think."), "no move"),
    ],
)
def test_a_faulty_call_is_corrected_and_is_no_experiment(command, server, arguments, first, told):
    server.respond = lambda call: best_play(call) if call.body["messages"][1:] else first

    assert command(*arguments, *GAMES, "--tools", "--retries", "0").status == 0

    correction = server.calls[4].body["messages"][-1]["content"]
    assert told in correction
    assert "Call one tool" in correction
    assert "Intervening" not in correction
    assert outcome()[0]["discovery"]["regret"] == 0


@pytest.mark.parametrize(
    "refusal",
    [error(500, "tools param requires --jinja flag"), error(400, "m does not support tools")],
)
def test_tools_need_a_server_and_a_task_that_have_them(command, server, arguments, refusal):
    server.respond = lambda call: refusal

    for items in (GAMES, ("--limit", "4", "--variables", "3")):
        done = command(*arguments, *items, "--tools")
        assert done.status == 2
        assert done.err.splitlines()[-1].endswith("leave out --tools.")
    assert len(server.calls) == 3


def test_a_pattern_that_a_game_would_ignore_is_refused(command, server, arguments):
    done = command(*arguments, *GAMES, "--answer-pattern", "X=(.+)")
    assert done.status == 2
    assert done.err.splitlines()[-1].endswith("leave out --answer-pattern.")
    assert not server.calls


def test_a_server_that_drops_the_tools_is_told_of(command, server, arguments):
    server.respond = lambda call: completion("Well, let me", "length")

    shown = command(*arguments, *GAMES, "--tools").out

    assert "None of 4 replies called a tool" in " ".join(shown.split())


def test_replies_without_a_move_are_counted_by_turn_and_need_no_pattern(
    command, server, arguments, monkeypatch
):
    bars = []
    monkeypatch.setattr(
        tally, "progress", lambda steps, title: bars.append((title, len(steps))) or ()
    )
    server.respond = lambda call: completion("Let me think.")

    done = command(*arguments, *GAMES)

    assert bars[:2] == [("Asking m, turn 1", 4), ("Asking m, turn 2", 4)]
    assert "replies are stored), besides any that the replies lead to." in done.err
    assert "another --prompt may help" in done.out and "--answer-pattern" not in done.out
    asked = len(server.calls)
    assert command(*arguments, *GAMES, "--prompt", "step-by-step").status == 0
    assert "Reason step by step." in server.calls[asked].message


def test_a_profile_keeps_one_cap_and_gives_tools_only_to_its_games(command, server):
    def respond(call):
        is_game = "tools" in call.body
        assert is_game == ("tool_choice" in call.body) == ("Call one tool" in call.message)
        reply = best_play(call) if is_game else completion("Yes")
        return amended(reply, model="m", usage={"cost": 1})

    server.respond = respond
    arguments = ["profile", "api:m", "--base-url", server.url, "--budget", "125", "--out", "run"]
    arguments += ["--tools", "--param", "tool_choice=required", "--retries", "0", "--max-cost"]

    assert "higher --max-cost" in command(*arguments, 100).err.splitlines()[-1]
    assert 90 < (asked := len(server.calls)) <= 100
    assert (command(*arguments, 100).status, len(server.calls)) == (1, asked)
    assert command(*arguments, 200).status == 0

    record, _ = outcome()
    assert not any(call.attempt for call in server.calls)
    assert record["usage"]["cost"] == len(server.calls) > asked
    assert record["asking"]["tool_calls"] == sum("tools" in call.body for call in server.calls) > 0


def test_each_sample_is_a_request_at_the_servers_temperature(command, server, arguments):
    server.respond = lambda call: completion("Yes")
    arguments += ["--limit", "4", "--variables", "3", "--probes", "original", "--samples", "3"]

    assert command(*arguments, "--param", "seed=5", "--price", "1000,2000").status == 0

    assert len({(call.message, call.body["seed"]) for call in server.calls}) == 12
    assert not any("temperature" in call.body for call in server.calls)
    record, _ = outcome()
    assert record["asking"]["temperature"] == "the server's own"
    assert record["usage"]["cost"] == pytest.approx(12 * (10 * 1000 + 3 * 2000) / 1e6)
