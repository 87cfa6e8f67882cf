"""Which request goes next, of all that wait: one limit on concurrency, and one cap on cost."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from math import inf
from time import perf_counter

from causeprobe.backends.api.account import Account

Rank = tuple[bool, int]
"""Whether a request is in no hurry, and its place among those that were asked with it."""


@dataclass(eq=False)
class Request:
    """The gate sets when its first attempt ``started``, and each attempt's ``limit`` on tokens."""

    rank: Rank
    characters: int
    started: float = inf
    limit: int = 0


class Gate:
    """Lets the lowest rank through first, so that a few new requests overtake a long queue.

    ``at_cap`` gives the error that ends the run once nothing is in flight and nothing more fits.
    """

    def __init__(self, concurrency: int, account: Account, at_cap: Callable[[], Exception]) -> None:
        self._concurrency, self.account, self._at_cap = concurrency, account, at_cap
        self._waiting: list[tuple[Rank, int, Request, asyncio.Future[None]]] = []
        self._flying: set[Request] = set()
        self._numbers = count()
        self.error: Exception | None = None
        """Once this is set, every request raises it."""

    @property
    def oldest(self) -> float:
        """All requests that started before this time have ended."""
        requests = [*self._flying, *(each[2] for each in self._waiting)]
        return min((request.started for request in requests), default=inf)

    @asynccontextmanager
    async def admitted(self, request: Request) -> AsyncIterator[None]:
        """For one attempt. Add the reply to the account before leaving."""
        turn = asyncio.get_running_loop().create_future()
        heappush(self._waiting, (request.rank, next(self._numbers), request, turn))
        try:
            self._admit()
            await turn
            if self.error:
                raise self.error
            yield
        finally:
            self._flying.discard(request)
            self._admit()

    def _admit(self) -> None:
        while self._waiting and len(self._flying) < self._concurrency:
            *_, request, turn = self._waiting[0]
            if not (turn.cancelled() or self.error):
                limit = self.account.next_limit([(r.characters, r.limit) for r in self._flying])
                if limit is not None:
                    request.started, request.limit = min(request.started, perf_counter()), limit
                    self._flying.add(request)
                elif self._flying:
                    return
                else:
                    self.error = self._at_cap()
            heappop(self._waiting)
            if not turn.cancelled():
                turn.set_result(None)
