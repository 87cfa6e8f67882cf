"""Prices, the cap and the forecast, against what a mock server has billed."""

import json
import random
import re
import time

import pytest

from causeprobe.backends.api.account import Price
from causeprobe.backends.api.responses import read_response
from causeprobe.backends.replies import CUT_OFF
from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import InputError, RunError
from tests.chat_server import Response, amended, completion, error

MESSAGES = [f"question {k} " + "word " * (20 + 4 * k) for k in range(60)]


def billing(server, length=lambda call: 100, tells="tokens", reply=lambda call: completion("Yes")):
    """Bill each reply at 1 and 4 a thousand tokens, and give the list of the bills."""
    bills = []

    def respond(call):
        limit = call.body.get("max_tokens") or call.body.get("max_completion_tokens", 1e9)
        prompt, written = len(call.message) // 4, min(length(call), limit)
        bills.append(cost := (prompt + 4 * written) / 1000)
        usage = {"prompt_tokens": prompt, "completion_tokens": written}
        told = {"tokens": usage, "cost": usage | {"cost": cost}, "nothing": None}[tells]
        time.sleep(min(written / 200_000, 0.01))
        sent = completion("No" * limit, "length") if written == limit else reply(call)
        return amended(sent, model="m", usage=told)

    server.respond = respond
    return bills


def uneven(call):
    return 1 + int(random.Random(call.message).lognormvariate(4.5, 1))


@pytest.mark.parametrize(
    ("tells", "options"),
    [
        ("tokens", {"price": "1000,4000"}),
        ("tokens", {"price": "1000,4000", "max_tokens": 400}),
        ("cost", {}),
        ("cost", {"price": "10,40", "max_tokens": 400}),
        ("nothing", {"price": "1000,4000", "max_tokens": 400}),
    ],
)
def test_a_run_stops_before_its_cap_and_goes_on_under_a_higher_one(server, chat, tells, options):
    bills = billing(server, uneven, tells)

    def whole():
        limit = options.get("max_tokens")
        return [c.message for c in server.calls if limit or uneven(c) < c.body["max_tokens"]]

    spent = set()
    for _ in range(2):
        with pytest.raises(RunError, match="higher --max-cost"):
            chat(cap=20, concurrency=32, **options).replies(MESSAGES)
        assert chat(**options).plan(MESSAGES).requests == 60 - len(whole())
        spent.add(sum(bills))
    (total,) = spent
    assert 5 < total < 20

    (finished := chat(cap=500, **options)).replies(MESSAGES)
    assert sorted(whole()) == sorted(MESSAGES)
    assert finished.usage()["cost"] == (None if tells == "nothing" else pytest.approx(sum(bills)))


def rarely_huge(call):
    return 20_000 if MESSAGES.index(call.message) % 10 == 7 else 20


@pytest.mark.parametrize(("tells", "price"), [("tokens", "1000,4000"), ("cost", None)])
@pytest.mark.parametrize("cap", [30, 150, 400])
def test_a_reply_far_longer_than_any_before_passes_no_cap_and_is_not_scored_cut(
    server, chat, tells, price, cap
):
    bills = billing(server, rarely_huge, tells)

    with pytest.raises(RunError, match="higher --max-cost"):
        chat(price=price, cap=cap, concurrency=32).replies(MESSAGES)
    assert sum(bills) <= cap

    replies = (finished := chat(price=price, cap=5000)).replies(MESSAGES)
    assert {(reply.text, reply.fault) for reply in replies} == {("Yes", None)}
    assert finished.usage()["cost"] == pytest.approx(sum(bills))
    assert finished.describe()["parameters"] == {"temperature": 0}
    assert chat().plan(MESSAGES).requests == 0


@pytest.mark.parametrize(
    "refusal",
    [
        "max_tokens is too large: 4096. This model supports at most 900 completion tokens.",
        "max_tokens: 4096 > 900, which is the maximum allowed number of output tokens",
        "`max_tokens` must be less than or equal to `900`",
        "max_tokens=4096 cannot be greater than max_model_len=900.",
        "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.",
    ],
)
def test_a_server_with_a_lower_limit_than_the_caps_cuts_by_its_own(server, chat, refusal):
    billing(server, lambda call: 900, reply=lambda call: completion("So", "length"))
    billed = server.respond
    server.respond = lambda c: error(400, refusal) if "max_tokens" in c.body else billed(c)

    replies = chat(price="1,4", cap=9).replies(MESSAGES[:3])

    assert [(reply.text, reply.fault) for reply in replies] == [("So", CUT_OFF)] * 3


def test_a_limit_that_is_refused_as_too_low_is_not_dropped(server, chat):
    server.respond = lambda call: error(400, "max_tokens must be greater than the thinking budget")

    with pytest.raises(InputError, match="--max-new-tokens"):
        chat(price="1,4", cap=9).replies(MESSAGES)

    assert all("max_tokens" in call.body for call in server.calls)


@pytest.mark.parametrize(
    "useless",
    [
        completion("Yes", "content_filter"),
        completion(None),
        completion({"odd": 1}),
        Response(completion("Yes", "error").body, headers={"Retry-After": "0.001"}),
    ],
)
def test_replies_of_no_use_count_in_the_cost_of_every_later_session(server, chat, useless):
    bills = billing(server, reply=lambda call: useless if call.number % 2 else completion("Yes"))

    for _ in range(2):
        (asked := chat(price="1000,4000")).replies(MESSAGES[:6])

    assert len(bills) > 6
    assert asked.usage()["cost"] == pytest.approx(sum(bills))


def test_the_cap_knows_of_stored_turns_that_a_rerun_has_not_reached(server, chat):
    bills = billing(server, reply=lambda call: completion("Yes" if call.number else None))
    first = chat(price="1000,4000")
    first.replies(MESSAGES[:2])
    first.replies(MESSAGES[2:30])

    with pytest.raises(RunError, match="--max-cost"):
        chat(price="1000,4000", cap=sum(bills)).replies(MESSAGES[:2])
    assert len(bills) == 30

    (another := chat(price="1000,4000", cap=sum(bills))).replies(MESSAGES[30:32])
    assert another.usage()["cost"] == pytest.approx(sum(bills[30:]))


@pytest.mark.parametrize("hangs_up", [False, True])
def test_requests_that_got_no_reply_count_against_the_cap(server, chat, hangs_up):
    server.respond = lambda call: Response("", 0) if hangs_up else server.stall()

    with pytest.raises(RunError, match="at most"):
        chat(price="0,4000", max_tokens=100, cap=1, timeout=0.05, retries=0).replies(MESSAGES)

    assert len(server.calls) <= 2


def test_a_cap_that_cannot_be_kept_is_refused_at_the_first_reply(server, chat):
    billing(server)

    for _ in range(2):
        with pytest.raises(InputError, match="needs --price"):
            chat(cap=5).replies(MESSAGES)

    assert len(server.calls) == 1


def test_replies_of_an_earlier_release_count_once_each(server, chat, store):
    bills = billing(server)
    chat().replies(twins := ["question a", "question b"])
    lines = [json.loads(line) for line in store.read_text().splitlines()]
    old = ("text", "parameters", "prompt_tokens", "completion_tokens")
    lines = [line | {"reply": {name: line["reply"][name] for name in old}} for line in lines]
    store.write_text("".join(f"{json.dumps(line)}\n" for line in lines * 2))

    (again := chat(price="1000,4000", cap=9)).replies(twins)

    assert len(bills) == 2
    assert (again.usage()["cost"], again.usage()["seconds"]) == (pytest.approx(sum(bills)), None)


@pytest.mark.parametrize(
    ("usage", "tokens", "cost"),
    [
        ({"completion_tokens": 90, "total_tokens": 100}, 90, None),
        ({"completion_tokens": 50, "total_tokens": 100}, 90, None),
        ({"completion_tokens": 5}, 45, None),
        ({"completion_tokens": 90, "cost": 0}, 90, 0),
        ({"completion_tokens": 90, "cost": -1}, 90, None),
        ({"cost": 1, "is_byok": True, "cost_details": {"upstream_inference_cost": 20}}, 40, 21),
    ],
)
def test_reasoning_is_counted_once_and_a_servers_cost_is_read(usage, tokens, cost):
    usage |= {"prompt_tokens": 10, "completion_tokens_details": {"reasoning_tokens": 40}}

    reply = read_response(200, json.dumps(completion("Yes").body | {"usage": usage})).reply

    assert (reply.completion_tokens, reply.cost) == (tokens, cost)


@pytest.mark.parametrize("given", ["3", "1,2,3", "a,b", "-1,2", "nan,1", "inf,1", 3, (1, None)])
def test_an_unusable_price_is_refused(given):
    with pytest.raises(InputError, match="--price"):
        Price.read(given)


@pytest.mark.parametrize(("tells", "options"), [("tokens", {"price": "1000,4000"}), ("cost", {})])
def test_the_first_replies_foretell_a_run_whose_later_ones_are_ten_times_as_long(
    server, chat, caplog, tells, options
):
    bills = billing(server, lambda call: len(call.message), tells)

    with caplog.at_level("INFO", "causeprobe"):
        chat(**options).replies(MESSAGES)

    ((measured, cost),) = re.findall(r"going by (\d+) replies.* is about ([\d.]+)", caplog.text)
    assert int(measured) < 24
    assert float(cost) == pytest.approx(sum(bills), rel=0.15)


def test_a_plan_goes_by_stored_replies_and_counts_later_turns(server, chat):
    bills = billing(server)
    unknown = chat(price="1000,4000").plan(MESSAGES)
    with pytest.raises(RunError):
        chat(price="1000,4000", cap=12).replies(MESSAGES)
    known = chat(price="1000,4000").plan(MESSAGES).forecast
    (asked := chat()).expect(list(map(Conversation.of, MESSAGES)), turns=3)
    asked.replies(MESSAGES)

    assert "tokens and cost are unknown" in str(unknown)
    assert (known.completion_tokens, known.cost) == (6000, pytest.approx(sum(bills), rel=0.02))
    assert asked.plan([]).forecast.completion_tokens == 3 * 6000
