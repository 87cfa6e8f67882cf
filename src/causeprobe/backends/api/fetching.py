"""Ask many prompts, and tell a server that fails them all from prompts that fail alone."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import dataclass, field

import anyio

from causeprobe.backends.api.gate import Gate
from causeprobe.backends.api.responses import ErrorKind, RequestResult
from causeprobe.backends.replies import FAILED, Reply, WithTools
from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import InputError, RunError, quote

_FAILURES_IN_A_ROW = 32
_REMEDIES: dict[int | None, str] = {
    401: "check the key in OPENAI_API_KEY",
    403: "check that the key in OPENAI_API_KEY may use this model",
    404: "check the model's name, and that --base-url ends where /chat/completions would follow",
}


def failure(which: str, url: str, example: Reply) -> RunError:
    return RunError(
        f"{which} to {url} failed ({example.error}); run the same command again to ask only for "
        "what is missing."
    )


@dataclass
class Server:
    """What all fetchers of one model share. ``is_proven`` says that it has replied here before."""

    name: str
    url: str
    gate: Gate
    is_proven: bool = False
    accepts: set[type] = field(default_factory=set)
    """The kinds of conversation that it has not refused outright."""
    trying: dict[type, anyio.Lock] = field(default_factory=lambda: defaultdict(anyio.Lock))


class Fetcher:
    """Asks many conversations, each with its place among them, and gives ``keep`` each reply."""

    def __init__(
        self,
        server: Server,
        ask: Callable[[Conversation, int], Awaitable[RequestResult]],
        keep: Callable[[Conversation, Reply], None],
    ) -> None:
        self._server, self._ask, self._keep = server, ask, keep
        self._asked: set[Conversation] = set()
        self._failures: list[Reply] = []  # since the last request that did not fail

    async def fetch(
        self,
        conversations: Sequence[Conversation],
        failed_before: Collection[Conversation],
        workers: int,
    ) -> None:
        """Ask all. Prompts that ``failed_before`` are no evidence against the server."""

        def left() -> list[Conversation]:
            return [each for each in conversations if each not in self._asked]

        def untried() -> list[Conversation]:
            return [each for each in left() if each not in failed_before]

        server, kind = self._server, type(conversations[0])
        async with server.trying[kind]:
            if kind not in server.accepts:
                await self._try(_far_apart(untried() or left()), untried)
                server.accepts.add(kind)
        while True:
            await self._many(left(), workers)
            for conversation in _far_apart(untried() or left()):
                if (await self._one(conversation)).reply.fault != FAILED:
                    break
            else:
                break
        if untried():
            raise failure(
                f"{len(self._failures)} requests in a row", server.url, self._failures[-1]
            )

    async def _try(self, few: Sequence[Conversation], untried: Callable[[], object]) -> None:
        """Requests go alone until one is not refused, so that a wrong key or name costs few."""
        for conversation in few:
            outcome = await self._one(conversation)
            if outcome.error_kind not in (ErrorKind.REFUSED, ErrorKind.REPLY_LIMIT):
                return
        if untried() or not self._server.is_proven:
            raise self._refusal(outcome, conversation)

    async def _many(self, conversations: Sequence[Conversation], workers: int) -> None:
        """Ask until all are asked, or many in a row have failed. What is in flight is kept."""
        queue, gate, is_failing = enumerate(conversations), self._server.gate, False

        async def work() -> None:
            nonlocal is_failing
            while not (is_failing or gate.error) and (step := next(queue, None)):
                try:
                    await self._one(step[1], step[0])
                except Exception as error:
                    gate.error = gate.error or error
                is_failing |= len(self._failures) >= _FAILURES_IN_A_ROW

        async with anyio.create_task_group() as group:
            for _ in conversations[:workers]:
                group.start_soon(work)
        if gate.error:
            raise gate.error

    async def _one(self, conversation: Conversation, place: int = 0) -> RequestResult:
        outcome, server = await self._ask(conversation, place), self._server
        reply = outcome.reply
        if outcome.error_kind is ErrorKind.NO_CREDIT:
            raise RunError(
                f"The account at {server.url} is out of credit ({reply.error}); add credit or "
                "raise its limit, then run the same command again to ask only for what is missing."
            )
        if outcome.status == 401 or (outcome.status == 404 and not server.is_proven):
            raise self._refusal(outcome, conversation)
        self._keep(conversation, reply)
        self._asked.add(conversation)
        self._failures = [*self._failures, reply] if reply.fault == FAILED else []
        server.is_proven |= reply.fault != FAILED
        return outcome

    def _refusal(self, outcome: RequestResult, conversation: Conversation) -> InputError:
        name, url = self._server.name, self._server.url
        if outcome.error_kind is ErrorKind.REPLY_LIMIT:
            return InputError(f"{url} refused a request: {outcome.reply.error}.")
        remedy = _REMEDIES.get(outcome.status, "check the model's name, --base-url and any --param")
        if "max_tokens" in outcome.said:
            remedy = "give a --max-new-tokens that it takes"
        if isinstance(conversation, WithTools) and "tool" in outcome.said.lower():
            remedy = "turn on tool calls at the server, or leave out --tools"
        return InputError(
            f"{url} refused a request for {quote(name)} ({outcome.reply.error}); {remedy}."
        )


def _far_apart(conversations: Sequence[Conversation]) -> list[Conversation]:
    """The first, middle and last: neighbours share a premise, and a filter may refuse them all."""
    places = {0, len(conversations) // 2, len(conversations) - 1}
    return [conversations[at] for at in sorted(places) if conversations]
