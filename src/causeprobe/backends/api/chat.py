"""Ask a served model many things, and none of them twice."""

import logging
from collections.abc import Iterable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anyio
from anyio.from_thread import BlockingPortalProvider

from causeprobe.backends.api.account import Account
from causeprobe.backends.api.caveats import caveats
from causeprobe.backends.api.fetching import Fetcher, Server, failure
from causeprobe.backends.api.gate import Rank, Request
from causeprobe.backends.api.identity import CONFIRMATIONS, is_outdated_by, needs_check
from causeprobe.backends.api.key import without_key
from causeprobe.backends.api.responses import RequestResult, without_silence
from causeprobe.backends.api.settings import ApiSettings, checked_url
from causeprobe.backends.api.tally import Tally
from causeprobe.backends.api.tool_calls import payload
from causeprobe.backends.api.truncation import cut_length, words_in
from causeprobe.backends.base import Plan
from causeprobe.backends.replies import (
    FAILED,
    LACKING,
    PROMPT_CUT,
    Reply,
    ReplyStore,
    WithTools,
    token_counts,
)
from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import RunError

if TYPE_CHECKING:
    from causeprobe.backends.api.endpoint import Endpoint

log = logging.getLogger(__name__)

_Replies = dict[Conversation, Reply]


class Chat:
    """A served model, whose replies are kept in the file ``store``.

    Any number of threads may ask for ``replies``. Their work is all done on one event loop, which
    needs no locks, and where a request can be cancelled midway: at its time-out, or at Ctrl-C.
    """

    def __init__(
        self,
        name: str,
        base_url: str | None,
        settings: ApiSettings,
        store: Path,
        account: Account | None = None,
    ) -> None:
        self.name, self.url, self.settings = name, checked_url(base_url), settings
        self.store = ReplyStore(store, [self.url, name, settings.body()])
        self._account = account or Account(settings)
        self._tally = Tally(name, self.store, self._account, settings.concurrency)
        self._server = Server(name, self.url, self._tally.gate)
        self._plans: list[Plan] = []
        self._given: _Replies = {}
        self._asked: set[Conversation] = set()
        self._fresh: list[Reply] = []  # they show what the server serves now
        self._words: dict[Conversation, int] = {}
        self._under_way: dict[Conversation, anyio.Event] = {}
        self._loop, self._checking = BlockingPortalProvider(), anyio.Lock()
        self._calls: set[Future[list[Reply]]] = set()
        self._is_begun, self._checks_left = False, CONFIRMATIONS  # a budget allows for so many

    @cached_property
    def _endpoint(self) -> "Endpoint":
        from causeprobe.backends.api.endpoint import Endpoint

        return Endpoint(self.name, self.url, self.settings, self._tally.gate)

    def expect(
        self,
        conversations: Sequence[Conversation],
        task: str = "",
        turns: float = 1,
        stands_for: int | None = None,
    ) -> None:
        """Announce a part of the run. If none is, the first conversations are taken for all."""
        counted = conversations[:stands_for]
        stored = self.stored(counted) if stands_for is None else {}
        good = {c for c, reply in stored.items() if reply.fault not in LACKING}
        self._plans.append(Plan.of(counted, list(set(counted) - good)))
        self._tally.expect(self._sizes(conversations), task, turns)

    def plan(self) -> Plan:
        """Of the part that was announced last."""
        self._tally.open()
        return replace(self._plans[-1], forecast=self._tally.forecaster.forecast())

    def replies(
        self,
        conversations: Sequence[Conversation],
        task: str = "",
        turns: float = 1,
        *,
        is_urgent: bool = False,
    ) -> list[Reply]:
        """A reply in each conversation. A lacking one is marked, and asked again next time."""
        work = partial(self._replies, conversations, task, turns, is_urgent or turns > 1)
        with self._loop as portal:
            self._calls.add(call := portal.start_task_soon(work))
            try:
                return call.result()
            finally:
                call.cancel()
                self._calls.remove(call)
                if not self._calls:
                    portal.call(self._tally.pause)

    def cancel(self) -> None:
        """Give up the requests of every thread, and refuse further ones."""
        self._tally.gate.error = self._tally.gate.error or RunError("The run was cancelled.")
        for call in [*self._calls]:
            call.cancel()

    async def _replies(
        self, conversations: Sequence[Conversation], task: str, turns: float, is_urgent: bool
    ) -> list[Reply]:
        if not self._is_begun:
            self._is_begun = True
            if not self._plans:
                self.expect(conversations, task, turns)
            self._tally.open()
            more = ", besides any that the replies lead to" * bool(self._tally.with_turns)
            log.info("%s: %s%s.", self.name, sum(self._plans[1:], self._plans[0]), more)
        self._tally.meet(self._sizes(conversations), task)
        stored = self._settled(conversations)
        if missing := self.store.missing(conversations):
            await self._fetch(missing, stored, task, is_urgent)
            stored = self._settled(conversations)
        if earlier := {
            c: r for c, r in stored.items() if not (c in self._asked or r.fault in LACKING)
        }:
            async with self._checking:
                outdated = await self._outdated(earlier, self.store.history(stored), task)
            if outdated:
                await self._fetch(outdated, self._settled(conversations), task, is_urgent)
            stored = self._settled(conversations)
        self._given = self._given | stored  # a new one, as other threads may be reading the old
        replies = [stored[conversation] for conversation in conversations]
        if replies and all(reply.fault == FAILED for reply in self._given.values()):
            raise failure(f"All {len(stored):,} requests", self.url, replies[0])
        return replies

    def _sizes(self, conversations: Iterable[Conversation]) -> dict[Conversation, int]:
        return {each: _size(payload(each, self.store)) for each in conversations}

    def stored(self, conversations: Sequence[Conversation]) -> _Replies:
        """The stored replies, judged afresh: a cut prompt shows only beside the others."""
        stored = {}
        for each in conversations:
            if each not in self._words:
                self._words[each] = words_in(str(each))
            if (reply := self.store.get(each)) and each not in self._asked:
                stored[each] = without_silence(Reply(**without_key(vars(reply))))
            elif reply:
                stored[each] = reply
        replies = (self._given | stored).items() if stored else ()
        length = cut_length((self._words[c], reply.prompt_tokens) for c, reply in replies)
        cut = (c for c, reply in stored.items() if reply.prompt_tokens == length)
        return stored | {c: replace(stored[c], text=None, fault=PROMPT_CUT) for c in cut}

    def _settled(self, conversations: Sequence[Conversation]) -> _Replies:
        """As ``stored``, and store each judgement: a mended server's counts may show no cut."""
        stored = self.stored(conversations)
        for conversation, reply in stored.items():
            if reply.fault in LACKING and reply != self.store.get(conversation):
                self.store.add(conversation, reply)
        return stored

    async def _outdated(
        self, earlier: _Replies, history: Sequence[Reply], task: str
    ) -> list[Conversation]:
        """The conversations to ask again, as their replies came before the server changed."""
        checks = _Replies()
        due = needs_check(earlier, self.name, has_fresh=bool(self._fresh))
        while True:
            is_outdated = is_outdated_by(self._fresh, history)
            changed = [c for c, reply in earlier.items() if is_outdated(reply)]
            if not due and changed and len(self._fresh) < CONFIRMATIONS:
                due = changed[len(checks) % len(changed)]
            if not (due and (reply := await self._check(due, task))):
                break
            self._fresh.append(reply)
            checks[due], due = reply, None
        if not changed:
            return []  # and the checks replace no reply, so that the run scores as it did
        self.store.pass_over(lambda old: old.session != self.store.session and is_outdated(old))
        for conversation in changed:
            if (kept := self.store.get(conversation)) and kept.fault not in LACKING:
                self.store.add(conversation, kept)  # the server is back at an earlier model
            elif conversation in checks:
                self.store.add(conversation, checks[conversation])
                self._asked.add(conversation)
        missing = self.store.missing(changed)
        log.warning(
            "The server of %s has changed its model or its limit on replies, so %s stored replies "
            "are not used, and %s more requests are needed.",
            *(self.name, f"{len(changed):,}", f"{len(missing):,}"),
        )
        return missing

    async def _check(self, conversation: Conversation, task: str) -> Reply | None:
        """A fresh reply, or None. A server that is gone has no other model, so replies stand."""
        if not self._checks_left:
            return None
        self._checks_left -= 1
        reply = Reply(error="--max-cost leaves no room to ask")
        if self._account.next_limit() is not None:
            log.info("%s: a request checks that the server still has the same model.", self.name)
            try:
                async with self._endpoint.connection.opened():
                    reply = (await self._ask(conversation, task, (False, 0))).reply
            except RunError:
                reply = Reply(error="it cannot be reached")
        if reply.characters:
            self.store.set_aside(reply)
        if reply.parameters is not None:
            return reply
        self._checks_left = 0
        log.warning("The server cannot confirm the model of the stored replies (%s).", reply.error)
        return None

    async def _ask(self, conversation: Conversation, task: str, rank: Rank) -> RequestResult:
        sent, seed = payload(conversation, self.store), self.settings.parameters.get("seed")
        if isinstance(seed, int) and seed >= 0:  # one seed would make all samples alike
            sent["seed"] = seed + conversation.sample
        request, record = Request(rank, _size(sent)), partial(self._tally.record, task)
        return await self._endpoint.ask(sent, request, record, self.store.set_aside)

    async def _fetch(
        self, conversations: Sequence[Conversation], stored: _Replies, task: str, is_urgent: bool
    ) -> None:
        forecaster = self._tally.forecaster
        sample_size = forecaster.sample_size(len(conversations))

        async def ask(conversation: Conversation, place: int) -> RequestResult:
            while other := self._under_way.get(conversation):  # another thread wants it too
                await other.wait()
            if conversation in self._asked and self.store[conversation].fault not in LACKING:
                return RequestResult(self.store[conversation])
            self._under_way[conversation] = anyio.Event()
            try:
                is_bulk = not is_urgent and place >= sample_size
                return await self._ask(conversation, task, (is_bulk, place))
            finally:
                self._under_way.pop(conversation).set()

        def keep(conversation: Conversation, reply: Reply) -> None:
            if reply is not self.store.get(conversation):
                self.store.add(conversation, reply)
                self._asked.add(conversation)
                self._fresh += [reply] * (reply.parameters is not None)
            self._tally.advance()

        self._server.is_proven |= any(reply.fault != FAILED for reply in stored.values())
        failed = {conversation for conversation, reply in stored.items() if reply.fault == FAILED}
        new = forecaster.sample_first([each for each in conversations if each not in stored])
        ordered = [*new, *(each for each in conversations if each in stored)]
        self._tally.begin(task, ordered)
        try:
            async with self._endpoint.connection.opened():
                fetcher = Fetcher(self._server, ask, keep)
                await fetcher.fetch(ordered, failed, self.settings.concurrency)
        except Exception as error:
            self._tally.gate.error = error  # so that other threads ask no more
            raise

    def describe(self) -> dict[str, Any]:
        """For the results: how all the ``replies`` so far were obtained."""
        given = self._given
        replies, offered = given.values(), [r for c, r in given.items() if isinstance(c, WithTools)]
        return {
            "kind": "api",
            "model": self.name,
            "base_url": self.url,
            "served_by": ", ".join(sorted({r.served_by for r in replies if r.served_by})),
            "parameters": next((r.parameters for r in replies if r.parameters is not None), {}),
            **({"tool_calls": sum(bool(r.message) for r in offered)} if offered else {}),
            "first_failure": next((r.error for r in replies if r.fault == FAILED), None),
            "warnings": list(caveats(replies, self.settings, offered)),
        }

    def usage(self) -> dict[str, Any]:
        """What all the ``replies`` so far cost by the server's count, the stored ones included."""
        given, asked = self._given, self._asked.copy()
        counts = {"requests": len(given), "asked": len(asked), "reused": len(given.keys() - asked)}
        spent = {"cost": self._account.cost, "seconds": self._account.seconds}
        return counts | token_counts(given.values()) | spent


def _size(sent: dict[str, Any]) -> int:
    """About the characters of a request's messages and tools, with each byte counted as one."""
    parts = [part for message in sent["messages"] for part in message.values()]
    return sum(len(str(part).encode(errors="replace")) for part in [*parts, *sent.get("tools", ())])
