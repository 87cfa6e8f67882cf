"""One request to a chat endpoint, with its retries. It runs on an event loop."""

import asyncio
import json
import logging
from collections.abc import Callable
from dataclasses import replace
from math import inf
from random import SystemRandom
from time import perf_counter

import aiohttp

from causeprobe.backends.api.account import unless_cut
from causeprobe.backends.api.connection import Connection, advised_wait
from causeprobe.backends.api.gate import Gate, Request
from causeprobe.backends.api.identity import listed
from causeprobe.backends.api.key import without_key
from causeprobe.backends.api.pacing import Pacer
from causeprobe.backends.api.responses import ErrorKind, RequestResult, read_response
from causeprobe.backends.api.settings import REPLY_LIMITS, ApiSettings
from causeprobe.backends.replies import FAILED, TOO_LONG, Reply
from causeprobe.core.errors import RunError, first_line

log = logging.getLogger(__name__)

_FIRST_PAUSE, _LONGEST_PAUSE, _LONGEST_ADVICE = 0.5, 8, 120  # seconds
_MOST_RATE_LIMITS = 40  # for one request, which may exceed a limit on tokens all by itself
_PASSING = (ErrorKind.TRANSIENT, ErrorKind.UNREACHABLE)
_Body = dict[str, object]


class Endpoint:
    def __init__(self, name: str, url: str, settings: ApiSettings, gate: Gate) -> None:
        self.name, self.url, self.settings, self._gate = name, url, settings, gate
        self._bodies = {False: settings.body(has_tools=False), True: settings.body()}
        if "parallel_tool_calls" not in settings.parameters:  # an episode has one move a turn
            self._bodies[True]["parallel_tool_calls"] = False
        if gate.account.cap and not gate.account.limit:  # None stands for each attempt's own limit
            self._bodies = {key: each | {"max_tokens": None} for key, each in self._bodies.items()}
        self._first_bodies = dict(self._bodies)
        self._reached = False
        self._pacer = Pacer(name)
        self.connection = Connection(url, settings.timeout)

    async def ask(
        self,
        payload: _Body,
        request: Request,
        record: Callable[[Reply], Reply],
        set_aside: Callable[[Reply], None],
    ) -> RequestResult:
        """Send the messages and any tools in ``payload``.

        ``record`` gets each attempt's reply at once, and returns it as it is to be stored.
        ``set_aside`` stores one that may have been paid for, before the next attempt.
        """
        body, retries, limits, too_large = self._bodies["tools" in payload], 0, 0, inf
        while True:
            async with self._gate.admitted(request):
                started = await self._pacer.turn()
                # If the server refused the cap's limit as too large, its own is lower.
                is_limited = None in body.values() and request.limit < too_large
                outcome = await self._attempt(payload, request, body, is_limited)
                seconds = perf_counter() - request.started
                reply = replace(
                    outcome.reply, started=request.started, seconds=seconds, limit=request.limit
                )
                if outcome.error_kind is not ErrorKind.RATE_LIMIT:
                    self._pacer.passed(started)
                outcome = replace(outcome, reply=record(unless_cut(reply) if is_limited else reply))
            pause = 0.0
            if outcome.reply.fault != reply.fault:
                pass  # the cap cut it, and will allow the next attempt more or stop the run
            elif is_limited and _is_past_context(outcome):
                too_large = request.limit
            elif (adapted := self._adapted(body, outcome)) != body:
                body = adapted
            elif outcome.error_kind is ErrorKind.RATE_LIMIT and self.settings.retries:
                limits += 1
                if limits == _MOST_RATE_LIMITS or not self._pacer.will_wait(started, outcome.wait):
                    return outcome
            elif outcome.error_kind in _PASSING and retries < self.settings.retries:
                pause, retries = _pause(retries, outcome.wait), retries + 1
            elif outcome.error_kind is ErrorKind.UNREACHABLE and not self._reached:
                raise RunError(
                    f"Cannot reach {self.url} ({outcome.reply.error}); start the server or correct "
                    "--base-url."
                )
            else:
                return outcome
            if outcome.reply.characters:
                set_aside(outcome.reply)
            await asyncio.sleep(pause)

    async def _attempt(
        self, payload: _Body, request: Request, body: _Body, is_limited: bool
    ) -> RequestResult:
        """The reply has its prompt's ``characters`` if it may have been paid for."""
        own = {name: value for name, value in body.items() if value is not None}
        limit = dict.fromkeys(body.keys() - own, request.limit) if is_limited else {}
        try:
            sent = json.dumps({"model": self.name, **own, **limit, **payload}, ensure_ascii=False)
            response, text = await self.connection.send("POST", "chat/completions", sent.encode())
        except (aiohttp.ClientError, OSError, ValueError) as error:
            return self._unanswered(error, request.characters)
        self._reached = True
        outcome = read_response(response.status, text, has_tools="tools" in payload)
        reply, wait = outcome.reply, outcome.wait or advised_wait(response.headers)
        if outcome.status is None or reply.prompt_tokens or reply.cost:
            reply = replace(reply, characters=request.characters)
        if reply.text is not None or not reply.error:
            self._adopt(body, "tools" in payload)
            weights = listed(self.connection.models, self.name, reply)
            reply = replace(reply, parameters=without_key(own), listed=weights)
        return replace(outcome, reply=reply, wait=wait)

    def _unanswered(self, error: Exception, characters: int) -> RequestResult:
        reply = Reply(fault=FAILED, error=without_key(first_line(error)))
        if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
            return RequestResult(reply, ErrorKind.UNREACHABLE)
        if isinstance(error, aiohttp.ClientHttpProxyError):  # its text has the proxy's password
            reply = replace(reply, error=f"the proxy answered with status {error.status}")
            return RequestResult(reply, ErrorKind.UNREACHABLE)
        if isinstance(error, ValueError):
            return RequestResult(reply)
        if isinstance(error, TimeoutError):
            reply = replace(reply, error=f"no reply in {self.settings.timeout:g} s")
        # The server may well go on, and charge for it.
        return RequestResult(replace(reply, characters=characters), ErrorKind.TRANSIENT)

    def _adopt(self, body: _Body, has_tools: bool) -> None:
        """A change is kept only once it has helped: a refusal may just have quoted the prompt."""
        usual = self._bodies[has_tools]
        if "temperature" in usual and "temperature" not in body:
            log.warning("%s refuses a temperature of 0, so it runs at its own.", self.name)
        if usual == self._first_bodies[has_tools]:
            has_limit = body.keys() & REPLY_LIMITS  # a shorter prompt may leave room for it
            limit = {} if has_limit else {k: v for k, v in usual.items() if k in REPLY_LIMITS}
            self._bodies[has_tools] = body | limit

    def _adapted(self, body: _Body, outcome: RequestResult) -> _Body:
        """The body, without defaults that reasoning models refuse. ``--param`` always stands."""
        ours = {name for name in body if self.settings.parameters.get(name) is None}
        said = outcome.said.lower()
        if outcome.error_kind is ErrorKind.REPLY_LIMIT:  # without ours, a lower one applies
            return {k: v for k, v in body.items() if k not in ours or k not in REPLY_LIMITS}
        if outcome.error_kind is not ErrorKind.REFUSED or outcome.status not in (400, 422):
            return body
        if "max_tokens" in ours and "max_completion_tokens" in said:
            return {"max_completion_tokens" if k == "max_tokens" else k: v for k, v in body.items()}
        refused = {name for name in ours & {"temperature", "parallel_tool_calls"} if name in said}
        return {name: value for name, value in body.items() if name not in refused}


def _is_past_context(outcome: RequestResult) -> bool:
    is_too_long = outcome.reply.fault == TOO_LONG and outcome.status != 413
    return is_too_long or outcome.error_kind is ErrorKind.REPLY_LIMIT


def _pause(retries: int, advised: float | None) -> float:
    if advised and 0 < advised <= _LONGEST_ADVICE:
        return advised
    pause = min(_FIRST_PAUSE * 2.0 ** min(retries, 9), _LONGEST_PAUSE)
    return pause * SystemRandom().uniform(0.75, 1)
