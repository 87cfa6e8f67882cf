"""Several threads that ask one served model at once."""

import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor

import pytest

from causeprobe.core.errors import InputError, RunError
from tests.chat_server import amended, completion, echo, error

PARTS = [[f"part {p} question {k}" for k in range(12)] for p in range(4)]


def side_by_side(asked, parts):
    with ThreadPoolExecutor(len(parts)) as pool:
        return [pool.submit(asked.replies, part) for part in parts]


def test_threads_share_one_limit_one_lone_request_and_their_common_prompts(server, chat):
    quartet, flying, counts = threading.Barrier(4), set(), []

    def respond(call):
        flying.add(call.number)
        counts.append(len(flying))
        if 0 < call.number <= 16:
            quartet.wait(30)
        flying.remove(call.number)
        return echo(call)

    server.respond = respond
    parts, asked = [*PARTS, PARTS[0][::-1]], chat(concurrency=4, retries=0)

    for part, call in zip(parts, side_by_side(asked, parts), strict=True):
        assert [reply.text for reply in call.result()] == [f"on {each}" for each in part]
    assert (max(counts), len(server.calls), asked.usage()["requests"]) == (4, 48, 48)


def test_a_small_call_overtakes_a_large_one(server, chat):
    reached, asked = threading.Event(), chat(concurrency=2)

    def respond(call):
        if call.number == 20:
            reached.set()
        if call.number >= 20 and not call.message.startswith("part"):
            done.wait(0.2)
        return echo(call)

    server.respond, done = respond, threading.Event()
    with ThreadPoolExecutor() as pool:
        pool.submit(asked.replies, list(map(str, range(60))))
        reached.wait(30)
        asked.replies(PARTS[0], is_urgent=True)
        done.set()

    places = [call.number for call in server.calls if call.message in PARTS[0]]
    assert places[-1] - places[0] < 12 + 4


def test_threads_share_one_cap_and_one_refusal(server, chat):
    server.respond = lambda call: error(401)
    assert {type(c.exception()) for c in side_by_side(chat(), PARTS)} == {InputError}
    assert len(server.calls) == 1

    server.calls.clear()
    server.respond = lambda call: amended(completion("Yes"), usage={"cost": 1})
    assert RunError in {type(c.exception()) for c in side_by_side(chat(cap=30), PARTS)}
    assert 25 < len(server.calls) <= 30


def test_cancelling_ends_a_stalled_request_and_refuses_the_next(server, chat):
    reached, asked = threading.Event(), chat()
    server.respond = lambda call: reached.set() or server.stall()

    with ThreadPoolExecutor() as pool:
        stalled = pool.submit(asked.replies, PARTS[0])
        reached.wait(30)
        asked.cancel()
        assert isinstance(stalled.exception(30), CancelledError)
    with pytest.raises(RunError, match="cancelled"):
        asked.replies(PARTS[1])
    assert len(server.calls) == 1
