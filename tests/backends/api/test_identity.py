"""Stored replies are reused for as long as the server has the same model, and no longer."""

import json
import random

import pytest

from causeprobe.backends.api.identity import CONFIRMATIONS
from causeprobe.backends.replies import CUT_OFF
from tests.chat_server import amended, completion, error

MESSAGES = [f"question {k}" for k in range(10)]


def serve(server, text, models=None, **told):
    server.respond = lambda call: amended(completion(text), **{"model": "m", **told})
    server.models = models
    server.calls.clear()


def texts(chat, messages=MESSAGES):
    return {reply.text for reply in chat(concurrency=1, retries=0).replies(messages)}


# Each gives what a server tells of version `v` of a model, at the time `now`.
SERVERS = {
    "openai": lambda v, now: {"model": f"m-2025-01-0{v}", "system_fingerprint": f"fp_{now}"},
    "fingerprint": lambda v, now: {"system_fingerprint": f"fp_{v}"},
    "vllm": lambda v, now: {
        "models": [{"id": "m", "root": f"step-{v}", "created": now}, {"id": "x", "root": now}]
    },
    "llama.cpp, by its file": lambda v, now: {"models": [{"id": f"{v}.gguf", "created": now}]},
    "llama.cpp, with an alias": lambda v, now: {
        "models": [{"id": "m", "created": now, "meta": {"size": v, "n_ctx": now}}]
    },
    "ollama": lambda v, now: {
        "system_fingerprint": "fp_ollama",
        "models": [{"id": "m:latest", "created": v}, {"id": "x:latest", "created": now}],
    },
}


@pytest.mark.parametrize("stored", [10, 6])
@pytest.mark.parametrize("kind", SERVERS)
def test_replies_are_reused_for_the_model_that_gave_them(server, chat, kind, stored):
    told = SERVERS[kind]
    serve(server, "first", **told(1, now=1))
    texts(chat, MESSAGES[:stored])

    serve(server, "restarted", **told(1, now=2))
    assert texts(chat, MESSAGES[:stored]) == {"first"}
    assert len(server.calls) == 1

    serve(server, "second", **told(2, now=3))
    assert texts(chat) == {"second"}
    assert sorted(server.messages) == MESSAGES

    for checks in (3, 1):
        serve(server, "back", **told(1, now=4))
        assert texts(chat, MESSAGES[:stored]) == {"first"}
        assert len(server.calls) == checks


@pytest.mark.parametrize("trait", ["system_fingerprint", "model"])
def test_what_varies_between_the_replies_of_one_run_shows_no_change(server, chat, trait):
    rng = random.Random(0)
    server.respond = lambda call: amended(completion("first"), **{trait: rng.choice("ab")})
    texts(chat)

    serve(server, "second", **{"model": "served-name", trait: "c"})

    assert texts(chat) == {"first"}


def test_one_stray_fingerprint_costs_no_stored_reply(server, chat):
    serve(server, "first", system_fingerprint="usual")
    texts(chat)
    prints = iter(["stray", "usual"])
    server.respond = lambda call: amended(
        completion("second"), model="m", system_fingerprint=next(prints)
    )

    assert texts(chat) == {"first"}


def test_a_model_that_was_changed_midway_is_asked_for_the_earlier_part_again(server, chat):
    server.respond = lambda call: amended(completion(v := "ab"[call.number > 3]), model=v)
    assert texts(chat) == {"a", "b"}

    assert texts(chat) == {"b"}
    assert len(server.calls) == 10 + 4


def test_a_rerun_of_many_parts_makes_no_more_checks_than_a_budget_allows_for(server, chat):
    server.respond = lambda call: completion("So", "length")
    texts(chat)

    again = chat()
    for message in MESSAGES:
        again.replies([message])

    assert len(server.calls) <= len(MESSAGES) + CONFIRMATIONS


def test_a_server_that_tells_nothing_is_not_asked(server, chat):
    serve(server, "first", models=[{"id": "m", "created": 1}])
    texts(chat)
    serve(server, "second", models=[{"id": "m", "created": 2}])

    assert (texts(chat), server.calls) == ({"first"}, [])


@pytest.mark.parametrize("models", ["none", [7, None], [{"id": "m", "meta": 3}], [{}]])
def test_an_odd_list_of_models_loses_no_reply(server, chat, models):
    serve(server, "first", models=models)

    assert texts(chat) == texts(chat) == {"first"}


def test_stored_replies_are_scored_when_the_server_is_gone(server, chat, caplog):
    serve(server, "first", model="snapshot")
    texts(chat)

    server.respond = lambda call: error(401)
    assert texts(chat) == {"first"}
    server.shutdown()
    server.server_close()
    assert texts(chat) == {"first"}
    assert caplog.text.count("cannot confirm") == 2


def test_replies_of_the_release_are_checked_by_the_model_that_they_name(server, chat, store):
    serve(server, "first", model="old")
    texts(chat, MESSAGES[:5])
    lines = [json.loads(line) for line in store.read_text().splitlines()]
    for line in lines:
        del line["reply"]["session"]
    store.write_text("".join(json.dumps(line) + "\n" for line in lines))

    serve(server, "second", model="old", system_fingerprint="fp")
    assert (texts(chat, MESSAGES[:5]), len(server.calls)) == ({"first"}, 1)
    server.respond = lambda call: error(503)
    assert texts(chat, MESSAGES[:5]) == {"first"}

    serve(server, "second", model="old", system_fingerprint="fp")
    assert texts(chat, MESSAGES[:6]) == {"first", "second"}

    serve(server, "third", model="new")
    assert texts(chat, MESSAGES[:5]) == texts(chat) == {"third"}


def test_replies_that_the_servers_own_limit_cut_are_asked_again_once_it_is_raised(server, chat):
    def limited_to(tokens):
        def respond(call):
            needed = 500 if call.message in MESSAGES[:4] else 5
            usage = {"prompt_tokens": 10, "completion_tokens": min(needed, tokens)}
            reply = completion("Yes", "length" if needed > tokens else "stop")
            return amended(reply, model="m", usage=usage)

        server.respond = respond
        server.calls.clear()
        return [reply.fault for reply in chat().replies(MESSAGES)].count(CUT_OFF), len(server.calls)

    assert [limited_to(tokens) for tokens in (100, 100, 900, 900)] == [
        (4, 10),
        (4, 1),
        (0, 4),
        (0, 0),
    ]
