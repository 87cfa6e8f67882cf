"""A run's part of the stored replies: what it has cost, how far it is, and what is to come."""

import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from math import inf

from causeprobe.backends.api.account import Account
from causeprobe.backends.api.forecast import Forecaster
from causeprobe.backends.api.gate import Gate
from causeprobe.backends.base import Forecast, amount
from causeprobe.backends.replies import Reply, ReplyStore
from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import InputError, RunError, counted
from causeprobe.core.progress import progress
from causeprobe.core.seeds import digest

log = logging.getLogger(__name__)

_LOOK_AGAIN = 1.05

Sizes = Mapping[Conversation, int]
"""The characters in each request."""


class Tally:
    """One store may serve several runs. Each line names its run by the opening requests.

    So a rerun knows all that was spent from its start, also on turns that it has not yet reached.
    """

    def __init__(self, name: str, store: ReplyStore, account: Account, concurrency: int) -> None:
        self._name, self._store, self._account = name, store, account
        self.forecaster = Forecaster(account, concurrency)
        self.gate = Gate(concurrency, account, self._at_cap)
        self._openings: set[str] = set()
        self._run: str | None = None
        self._begun: set[str] = set()
        self._next_look = 0.0  # the attempts at which to see again if a forecast can be made
        self.with_turns: set[str] = set()  # the tasks whose episodes have several
        self._due, self._turn = 0, 0  # the turn is 0 unless it is all that is under way
        self._bar: Iterator[int] | None = None

    def expect(self, sizes: Sizes, task: str, turns: float) -> None:
        self.forecaster.expect(task, list(sizes.values()), turns)
        self._openings.update(map(self._store.key, sizes))
        self._run = None
        self.with_turns |= {task} if turns > 1 else set()
        self.meet(sizes, task)

    def meet(self, sizes: Sizes, task: str) -> None:
        """Count what is stored for these requests, whichever run asked them."""
        self._account.longest_prompt = max([self._account.longest_prompt, *sizes.values()])
        for conversation, characters in sizes.items():
            for reply in self._store.history([conversation]):
                if reply.started:
                    self._account.add(reply)
                elif reply.parameters is not None:  # an earlier release wrote it
                    self._account.add(
                        replace(reply, task=task, characters=characters), conversation
                    )

    def open(self) -> None:
        """Count what earlier sessions of the run have spent."""
        if self._run is None:
            self._run = digest(sorted(self._openings))[:12]
            for reply in self._store.of_run(self._run):
                self._account.add(reply)

    def begin(self, task: str, requests: Sequence[Conversation]) -> None:
        self._begun.add(task)
        is_alone = task in self.with_turns and not self._due
        if (turn := (len(requests[0].turns) + 1) // 2 if is_alone else 0) != self._turn:
            self._turn, self._bar = turn, None
        self._due += len(requests)

    def record(self, task: str, reply: Reply) -> Reply:
        reply = replace(reply, session=self._store.session, run=self._run, task=task)
        self._account.add(reply)
        return reply

    def advance(self) -> None:
        """A reply is stored. Show the progress, and once the first replies are in, the forecast."""
        if (attempts := len(self._account.attempts)) >= self._next_look:
            fair = self.gate.oldest, self._store.session
            self._next_look = _LOOK_AGAIN * attempts
            if self.forecaster.is_ready(self._begun, *fair):
                self._next_look, self._bar = inf, None
                log.info("%s: %s.", self._name, self._with_cap(self.forecaster.forecast(*fair)))
        if self._bar is None:
            left = self._due if self._turn else max(self._due, self.forecaster.requests_left)
            turn = f", turn {self._turn}" * bool(self._turn)
            self._bar = iter(progress(range(left), f"Asking {self._name}{turn}"))
        self._due -= 1
        next(self._bar, None)

    def pause(self) -> None:
        """Nothing is under way, so the bar makes room for other output."""
        self._bar, self._due = None, 0

    def _with_cap(self, forecast: Forecast) -> str:
        cap = self._account.cap
        is_short = cap and forecast.cost and forecast.cost > cap
        return f"{forecast}; --max-cost {cap:g} will stop it early" if is_short else str(forecast)

    def _at_cap(self) -> Exception:
        account, forecast = self._account, self.forecaster.forecast()
        if account.uncosted and not (account.price or account.costed):
            return InputError("The server tells no cost, so --max-cost needs --price IN,OUT.")
        remedy = "run the same command with a higher --max-cost"
        if forecast.measured and forecast.cost:
            remedy += f" (the whole run should cost about {amount(forecast.cost)})"
        kept = counted(forecast.measured, "request")
        return RunError(
            f"Stopped, as {account} and the next reply might pass it; the replies to {kept} are "
            f"kept, so to go on, {remedy}."
        )
