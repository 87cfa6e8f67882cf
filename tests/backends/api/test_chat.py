import asyncio
import socket
import threading
from dataclasses import replace

import pytest

from causeprobe.backends.api.responses import REFUSAL
from causeprobe.backends.api.settings import ApiSettings, checked_url, read_parameters
from causeprobe.backends.replies import CUT_OFF, FAILED
from causeprobe.core.errors import InputError, RunError
from tests.chat_server import KEY, Response, amended, completion, echo, error

MESSAGES = [f"question {k}" for k in range(6)]


def only_for_question_3(respond):
    return lambda call: (respond if call.message == MESSAGES[3] else echo)(call)


def test_replies_come_in_order_and_a_repeated_message_is_asked_once(server, chat):
    asked = chat()
    replies = asked.replies(MESSAGES + MESSAGES[:2])

    assert [reply.text for reply in replies] == [f"on {m}" for m in MESSAGES + MESSAGES[:2]]
    assert sorted(server.messages) == MESSAGES
    user = {"role": "user", "content": MESSAGES[0]}
    assert server.calls[0].body == {"model": "m", "messages": [user], "temperature": 0}
    assert {call.key for call in server.calls} == {KEY}
    counts = {"prompt_tokens": 60, "completion_tokens": 18, "reasoning_tokens": 12}
    usage = asked.usage()
    assert usage.pop("seconds") > 0
    assert usage == {"requests": 6, "asked": 6, "reused": 0, "cost": None, **counts}
    assert asked.describe()["served_by"] == "served-name"


def test_as_many_requests_are_in_flight_as_allowed_and_no_more(server, chat):
    trio, flying, counts = threading.Barrier(3), set(), []

    def respond(call):
        flying.add(call.number)
        counts.append(len(flying))
        if call.number:
            trio.wait(30)
        flying.remove(call.number)
        return echo(call)

    server.respond = respond
    replies = chat(concurrency=3, retries=0).replies([str(k) for k in range(13)])

    assert not any(reply.fault for reply in replies)
    assert max(counts) == 3


@pytest.mark.parametrize("fault", ["500", "hang-up"])
def test_a_passing_fault_is_retried(server, chat, fault):
    first = {"500": error(500), "hang-up": Response("", 0)}[fault]
    server.respond = only_for_question_3(lambda call: echo(call) if call.attempt else first)

    assert [reply.text for reply in chat().replies(MESSAGES)] == [f"on {m}" for m in MESSAGES]
    assert len(server.calls) == 7


@pytest.mark.parametrize(
    ("response", "attempts", "said"),
    [
        (error(500, "Broken."), 3, 'status 500, "Broken."'),
        (error(429), 40, "status 429"),
        (error(429, retry_after="3600"), 1, "status 429"),
        (error(400, "Flagged."), 1, "Flagged"),
        (Response("<html>Sign in</html>"), 1, "not a chat completion"),
        (Response({"choices": []}), 1, "not a chat completion"),
        (completion("Yes", "abort"), 1, "abort"),
        (completion("Yes", "content_filter"), 1, "content_filter"),
        (completion({"answer": "Yes"}), 1, "not a chat completion"),
        (completion([{"type": "image_url"}, {"type": "text", "text": "No"}]), 1, "not a chat"),
        (completion([{"type": "text", "text": {"value": "No"}}]), 1, "not a chat completion"),
        (completion(["No"]), 1, "not a chat completion"),
        (completion(0), 1, "not a chat completion"),
        (completion(None, "tool_calls", tool_calls=[{"id": "a"}]), 1, "not a chat completion"),
        (error(200, "Provider is down.", code=502), 3, "Provider is down"),
        (error(200, "Flagged.", code=403), 1, "Flagged"),
    ],
)
def test_a_failure_is_no_answer_and_is_asked_again_next_time(
    server, chat, response, attempts, said
):
    server.respond = only_for_question_3(lambda call: response)
    failed = chat(retries=2).replies(MESSAGES)[3]

    assert (failed.text, failed.fault) == (None, FAILED)
    assert said in failed.error
    assert server.messages.count(MESSAGES[3]) == attempts

    server.calls.clear()
    server.respond = echo
    assert chat().replies(MESSAGES)[3].text == "on question 3"
    assert server.messages == [MESSAGES[3]]


def test_a_stall_ends_at_the_timeout(server, chat):
    server.respond = lambda call: server.stall()

    with pytest.raises(RunError, match=r"no reply in 0\.2 s"):
        chat(timeout=0.2, retries=0).replies(["q"])


@pytest.mark.parametrize(
    ("response", "text", "fault"),
    [
        (completion(None, "length", reasoning_content="Hmm, yes"), "", CUT_OFF),
        (completion("Let me", "length"), "Let me", CUT_OFF),
        (completion(None, refusal="No, I will not."), REFUSAL, None),
        (completion([{"type": "refusal", "refusal": "No."}]), REFUSAL, None),
        (completion([{"type": "thinking"}, {"type": "text", "text": "No"}]), "No", None),
        (completion("Let me", "model_length"), "Let me", CUT_OFF),
        (completion("Let me", "MAX_TOKENS"), "Let me", CUT_OFF),
        (completion("Let me", "new_reason"), "Let me", CUT_OFF),
        (completion("Yes", "eos"), "Yes", None),
        (completion("Yes", None), "Yes", None),
        (completion("Yes", reasoning={"effort": "low"}), "Yes", None),
        (completion("Yes \ud83d"), "Yes \ufffd", None),
        (completion("Yes", prompt_tokens=float("inf")), "Yes", None),
        (completion("Yes", prompt_tokens="many"), "Yes", None),
    ],
)
def test_what_the_model_did_is_kept_and_not_asked_again(server, chat, response, text, fault):
    server.respond = lambda call: response
    (reply,) = chat().replies(["q"])

    assert (reply.text, reply.fault) == (text, fault)
    assert chat().plan(["q"]).requests == 0
    server.respond = lambda call: completion("Something else")
    assert chat().replies(["q"]) == [reply]


@pytest.mark.parametrize(
    ("response", "remedy"),
    [
        (error(401, f"Incorrect API key provided: {KEY}."), "OPENAI_API_KEY"),
        (error(404, "The model `m` does not exist."), "model's name"),
        (error(200, "No auth credentials found", code=401), "OPENAI_API_KEY"),
    ],
)
def test_a_wrong_key_or_name_costs_one_request(server, chat, store, response, remedy):
    server.respond = lambda call: response

    with pytest.raises(InputError, match=remedy) as refusal:
        chat().replies(MESSAGES)

    assert len(server.calls) == 1
    assert KEY not in str(refusal.value)
    assert not store.exists()


def test_a_key_that_is_revoked_midway_stops_the_run_and_keeps_what_came(server, chat):
    server.respond = lambda call: echo(call) if call.number < 3 else error(401)

    with pytest.raises(InputError, match="status 401"):
        chat(concurrency=1).replies(MESSAGES)

    assert len(server.calls) == 4
    assert chat().plan(MESSAGES).requests == 3


def test_a_server_that_only_fails_is_given_up_on(server, chat):
    server.respond = lambda call: error(503) if call.number < 40 else server.stall()

    with pytest.raises(RunError, match=r"3[56] requests in a row"):
        chat(retries=0, concurrency=2).replies([str(k) for k in range(500)])


def test_a_server_that_is_down_is_named(chat):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        with pytest.raises(RunError, match=f"Cannot reach {url}"):
            chat(url=url, retries=0).replies(MESSAGES)


def test_a_key_that_the_server_quotes_is_not_stored(server, chat, store):
    quoting = [completion(f"Yes, {KEY}"), error(500, f"Bad {KEY}"), Response(f"<p>{KEY}")]
    server.respond = lambda call: quoting[call.number]
    chat(retries=0, concurrency=1).replies(MESSAGES[:3])

    assert store.read_text().count("[key]") == 3
    assert KEY not in store.read_text()


def as_a_reasoning_model(call):
    if "max_tokens" in call.body:
        return error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens'.")
    if "temperature" in call.body:
        return error(400, "Unsupported value: 'temperature' does not support 0 with this model.")
    return echo(call)


def test_defaults_that_a_reasoning_model_refuses_are_adapted_once(server, chat):
    server.respond = as_a_reasoning_model
    asked = chat(max_tokens=50, parameters={"reasoning_effort": "low"})

    assert not any(reply.fault for reply in asked.replies(MESSAGES))
    assert len(server.calls) == 2 + len(MESSAGES)
    sent = {"max_completion_tokens": 50, "reasoning_effort": "low"}
    assert asked.describe()["parameters"] == sent
    assert server.calls[-1].body.items() >= sent.items()


TOO_LARGE = [
    "'max_tokens' or 'max_completion_tokens' is too large: 900. This model's maximum context "
    "length is 1000 tokens and your request has 200 input tokens (900 > 1000 - 200).",
    "This model's maximum context length is 1000 tokens. However, you requested 1100 tokens (200 "
    "in the messages, 900 in the completion).",
    "This model's maximum context length is 1000 tokens. However, you requested 900 output tokens "
    "and your prompt contains at least 101 input tokens.",
    "max_tokens is too large: 900. This model supports at most 512 completion tokens.",
]


@pytest.mark.parametrize("said", TOO_LARGE)
def test_a_limit_on_replies_that_does_not_fit_gives_way_only_where_it_must(server, chat, said):
    def respond(call):
        is_long = call.message in MESSAGES[:2]
        return error(400, said) if is_long and "max_tokens" in call.body else echo(call)

    server.respond = respond
    asked = chat(max_tokens=900)

    limits = [reply.parameters.get("max_tokens") for reply in asked.replies(MESSAGES)]

    assert limits == [None] * 2 + [900] * 4
    assert "2 of 6 replies had its own, lower limit" in asked.describe()["warnings"][0]


def test_a_limit_of_the_users_own_that_fits_no_prompt_is_named(server, chat):
    server.respond = lambda call: error(400, TOO_LARGE[0])

    with pytest.raises(InputError, match="lower --max-new-tokens"):
        chat(parameters={"max_tokens": 900}).replies(MESSAGES)


@pytest.mark.parametrize("message", [{"message": {"role": "assistant"}}, {}])
def test_thinking_that_only_the_total_counts_is_counted_and_can_use_up_a_reply(
    server, chat, message
):
    usage = {"prompt_tokens": 10, "completion_tokens": 0, "total_tokens": 74}
    choices = [{"finish_reason": "length", **message}]
    server.respond = lambda call: amended(completion(""), choices=choices, usage=usage)

    (reply,) = chat().replies(["q"])

    assert (reply.fault, reply.completion_tokens, reply.reasoning_tokens) == (CUT_OFF, 64, 64)


def test_a_parameter_that_the_user_set_is_never_dropped(server, chat):
    server.respond = as_a_reasoning_model

    with pytest.raises(InputError, match="temperature"):
        chat(parameters={"temperature": 0.5}).replies(MESSAGES)


def test_only_what_can_change_a_reply_prevents_its_reuse(server, chat):
    chat().replies(MESSAGES)
    same = chat(url=f"{server.url}/chat/completions", concurrency=1, timeout=5, retries=0)
    changed = [
        chat("other"),
        chat(url=server.url.replace("v1", "v2")),
        chat(max_tokens=9),
        chat(parameters={"temperature": 1}),
        chat(parameters={"temperature": None}),
    ]

    assert same.plan(MESSAGES).requests == 0
    assert same.plan([*MESSAGES, "question 0 "]).requests == 1
    assert [other.plan(MESSAGES).requests for other in changed] == [6] * 5


def test_a_line_that_a_kill_left_unfinished_costs_one_reply(server, chat, store):
    chat(concurrency=1).replies(MESSAGES)
    store.write_bytes(store.read_bytes()[:-20])

    chat().replies(MESSAGES)

    assert server.messages == MESSAGES + MESSAGES[-1:]
    assert chat().plan(MESSAGES).requests == 0


def test_someone_elses_file_is_not_appended_to(chat, store):
    store.write_text('{"mine": 1}\n')

    with pytest.raises(InputError, match="left alone"):
        chat()


@pytest.mark.parametrize(
    "url", [None, "127.0.0.1:8000", "http://", "http://me:pw@127.0.0.1/v1", "http://127.0.0.1?k=pw"]
)
def test_there_is_no_default_server_and_no_secret_in_an_address(monkeypatch, url):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)

    with pytest.raises(InputError, match="--base-url") as refusal:
        checked_url(url)

    assert "pw" not in str(refusal.value)


@pytest.mark.parametrize(
    "change", [{"concurrency": 0}, {"timeout": 0}, {"retries": -1}, {"parameters": {"stream": 1}}]
)
def test_unusable_settings_are_refused(change):
    with pytest.raises(InputError):
        replace(ApiSettings(), **change)


def test_a_parameter_needs_a_name_and_a_value():
    with pytest.raises(InputError, match="NAME=VALUE"):
        read_parameters(["top_p"])


@pytest.mark.parametrize(
    ("respond", "said"),
    [
        (as_a_reasoning_model, "refused a temperature of 0"),
        (lambda call: completion("Yes", "new_reason"), '"new_reason"'),
        (lambda call: Response(echo(call).body | {"model": call.message}), "6 different models"),
        (lambda call: completion(None, reasoning="Yes"), "reasoning parser"),
        (lambda call: error(400, "The maximum context length is 77 tokens."), "77 tokens"),
    ],
)
def test_what_bears_on_a_score_is_said_also_of_stored_replies(server, chat, respond, said):
    server.respond = respond

    for _ in range(2):
        asked = chat()
        asked.replies(MESSAGES)
        (warning,) = asked.describe()["warnings"]
        assert said in warning


def test_a_notebook_with_its_own_event_loop_can_ask(chat):
    async def cell():
        return chat().replies(["q"])

    assert asyncio.run(cell())[0].text == "on q"
