"""The tokens, time and cost of a whole run, from its first replies."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from math import ceil, inf
from statistics import fmean

from causeprobe.backends.api.account import Account, Price
from causeprobe.backends.base import CHARACTERS_PER_TOKEN, Forecast
from causeprobe.backends.replies import LACKING, Reply
from causeprobe.core.episodes import Conversation

_FEWEST, _ENOUGH = 10, 32  # first replies
_GOLDEN = (5**0.5 - 1) / 2
_MESSAGE = 50  # characters in a family's answer to a move
_USUAL_PRICE = Price(1, 4)  # its ratio splits a server's own cost between prompts and replies


@dataclass
class _Work:
    """What a run asks of one task. ``repeats`` counts the exchanges that later turns send again."""

    requests: float = 0
    characters: float = 0
    repeats: float = 0


class Forecaster:
    """Tasks are estimated apart, as their replies differ in length."""

    def __init__(self, account: Account, concurrency: int) -> None:
        self._account, self._concurrency = account, concurrency
        self._most = max(_ENOUGH, 2 * concurrency)  # so that the server is timed under full load
        self._work: dict[str, _Work] = defaultdict(_Work)
        self._episodes = 0

    def expect(self, task: str, characters: Sequence[int], turns: float) -> None:
        work = self._work[task]
        work.requests += len(characters) * turns
        work.characters += sum(characters) * turns
        work.repeats += len(characters) * turns * (turns - 1) / 2
        self._episodes += len(characters)

    @property
    def requests_left(self) -> int:
        done = self._replies()
        return sum(max(round(w.requests) - len(done[task]), 0) for task, w in self._work.items())

    def sample_size(self, requests: float) -> int:
        return int(min(requests, max(_FEWEST, min(self._most, requests / 5))))

    def sample_first(self, conversations: Sequence[Conversation]) -> list[Conversation]:
        """The first few come from all lengths. The rest keep their order, for prompt caches."""
        if len(conversations) <= _FEWEST:
            return list(conversations)
        by_length = sorted(conversations, key=lambda each: sum(map(len, each.turns)))
        shares = ((0.5 + k * _GOLDEN) % 1 for k in range(self._most))
        sample = [by_length[int(share * len(by_length))] for share in shares]
        return list(dict.fromkeys([*sample, *conversations]))

    def is_ready(self, tasks: set[str], before: float, session: int) -> bool:
        """Whether each of these ``tasks`` has enough replies to go by."""
        measured = self._replies(before, session)
        return all(len(measured[t]) >= self.sample_size(self._work[t].requests) for t in tasks)

    def forecast(self, before: float = inf, session: int = 0) -> Forecast:
        """Short replies arrive first, so of this ``session``'s, only those started ``before``."""
        done, measured = self._replies(), self._replies(before, session)
        pooled = list(chain(*measured.values()))
        useless = [r for r in self._account.attempts.values() if r.fault in LACKING]
        prompt, completion = _tokens(paid := pooled + [r for r in useless if r.prompt_tokens])
        cost, seconds = self._cost(prompt, completion, paid), 0.0
        for task, work in self._work.items():
            sample = measured[task] or pooled
            if (left := round(work.requests) - len(measured[task])) <= 0:
                continue
            exchange = _MESSAGE + fmean([len(reply.text or "") for reply in sample] or [0])
            sent = sum(reply.characters for reply in measured[task])
            characters = max(work.characters + work.repeats * exchange - sent, 0)
            read, written = _tokens(sample)
            density = read / sum(r.characters for r in sample) if read else 1 / CHARACTERS_PER_TOKEN
            more = characters * density, left * written / (len(sample) or 1)
            prompt, completion = prompt + more[0], completion + more[1]
            cost += self._cost(*more, sample)
            each = fmean([reply.seconds for reply in sample if reply.seconds] or [0])
            seconds += each * max(work.requests - len(done[task]), 0)
        return Forecast(
            measured=len(pooled),
            requests=sum(map(len, done.values())) + self.requests_left,
            prompt_tokens=round(prompt),
            completion_tokens=round(completion) if pooled else None,
            cost=cost if self._account.price or self._account.costed else None,
            seconds_left=ceil(seconds / max(min(self._concurrency, self._episodes), 1)) or None,
            is_counted=any(reply.prompt_tokens for reply in pooled),
        )

    def _cost(self, prompt: float, completion: float, sample: Sequence[Reply]) -> float:
        """Of so many tokens, at the rate that the ``sample`` was charged, or else at the price."""
        price = self._account.price
        if not (told := [reply for reply in sample if reply.cost is not None]):
            return price.of(prompt, completion) if price else 0
        weigh = (price if price and price.prompt else _USUAL_PRICE).of
        return weigh(prompt, completion) * sum(r.cost or 0 for r in told) / weigh(*_tokens(told))

    def _replies(self, before: float = inf, session: int = 0) -> dict[str, list[Reply]]:
        by_task = defaultdict(list)
        for reply in self._account.attempts.values():
            if reply.fault not in LACKING and (reply.session != session or reply.started < before):
                by_task[reply.task].append(reply)
        return by_task


def _tokens(replies: Sequence[Reply]) -> tuple[float, float]:
    """Those of the prompts and of the replies, from their lengths where the server counted none."""
    prompt = completion = 0.0
    for reply in replies:
        written = len(reply.text or "") + len(reply.reasoning or "")
        prompt += reply.prompt_tokens or reply.characters / CHARACTERS_PER_TOKEN
        completion += reply.completion_tokens or written / CHARACTERS_PER_TOKEN
    return prompt, completion
