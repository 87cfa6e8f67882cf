"""What a run has spent, and how long a reply its cap can still pay for.

The most that each request can cost is kept free while it is in flight: a token for each byte of
its prompt, and the limit that it sets on its reply.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from math import inf, nan

from causeprobe.backends.api.settings import REPLY_LIMITS, ApiSettings
from causeprobe.backends.base import amount
from causeprobe.backends.replies import CUT_OFF, FAILED, Reply
from causeprobe.core.errors import InputError, quote

_FIRST_LIMIT = 4096  # tokens; servers refuse huge limits, or count them against a rate limit
_LONGER = 4  # than the longest reply so far, the next may be
_DEARER = 10  # than a prompt's token, a reply's may be if no price says so
_CUT_BY_CAP = "cut by --max-cost"


@dataclass(frozen=True)
class Price:
    """Of a million tokens."""

    prompt: float
    completion: float

    @classmethod
    def read(cls, given: str | tuple[float, float]) -> "Price":
        """From a pair, or from text.

        >>> Price.read("2.5, 10").of(1_000_000, 100_000)
        3.5
        """
        try:
            prompt, completion = map(float, given.split(",") if isinstance(given, str) else given)
        except (TypeError, ValueError):
            prompt = completion = nan
        if not (0 <= prompt < inf and 0 <= completion < inf):
            raise InputError(
                f"Cannot read --price {quote(given)}; give the prices of a million prompt tokens "
                "and of a million reply tokens, as in 2.5,10."
            )
        return cls(prompt, completion)

    def of(self, prompt_tokens: float, completion_tokens: float) -> float:
        return (self.prompt * prompt_tokens + self.completion * completion_tokens) / 1e6


def unless_cut(reply: Reply) -> Reply:
    """A reply that the cap's ``limit`` cut says nothing of the model, so it has failed."""
    written = reply.completion_tokens or len(reply.text or "") + len(reply.reasoning or "")
    is_cut = reply.fault == CUT_OFF and written >= 0.9 * reply.limit  # or the server's own cut it
    return replace(reply, fault=FAILED, error=_CUT_BY_CAP) if is_cut else reply


class Account:
    """Every attempt of a run, of use or not. One whose cost is not told counts at its most."""

    def __init__(
        self, settings: ApiSettings, price: Price | None = None, cap: float | None = None
    ) -> None:
        if cap is not None and not (isinstance(cap, int | float) and 0 < cap < inf):
            raise InputError(f"--max-cost must be a number above 0, not {quote(cap)}.")
        self.price, self.cap = price, cap
        limits = [value for name, value in settings.body().items() if name in REPLY_LIMITS]
        self.limit = max((n for n in limits if isinstance(n, int) and n > 0), default=0)
        self.attempts: dict[object, Reply] = {}
        self.costed = self.uncosted = self.longest_prompt = self._longest_reply = 0
        self._rates, self._ample = price or Price(0, 0), _FIRST_LIMIT
        self._spent = 0.0
        self._fee = 0.0  # the most that a request has cost whose tokens were not counted
        self._untold = (0, 0)  # the most tokens in prompts and replies whose cost is not told

    def add(self, reply: Reply, asked: object = None) -> None:
        """Count it once, though it may be stored twice. ``asked`` tells untimed replies apart."""
        when = asked, reply.session, reply.started, reply.seconds
        if (receipt := (*when, reply.prompt_tokens, reply.completion_tokens)) in self.attempts:
            return
        self.attempts[receipt] = reply
        prompt, written, cost = reply.prompt_tokens, reply.completion_tokens, reply.cost
        self.longest_prompt = max(self.longest_prompt, reply.characters, prompt)
        cut_at = reply.limit if reply.error == _CUT_BY_CAP else 0
        self._longest_reply = max(self._longest_reply, written, cut_at)
        self._ample = max(self._ample, _LONGER * written, _LONGER**2 * cut_at)
        if cost is None and self.price and prompt and (written or not reply.text):
            cost = self.price.of(prompt, written)
        if cost is not None:
            self.costed, self._spent = self.costed + 1, self._spent + cost
            if not prompt:
                self._fee = max(self._fee, cost)
            elif cost > 1.001 * (self.price or Price(0, 0)).of(prompt, written):
                self._rates = Price(  # the highest at which the server can have charged this
                    max(self._rates.prompt, 1e6 * cost / (prompt + written)),
                    max(self._rates.completion, 1e6 * cost / (prompt / _DEARER + written)),
                )
        elif reply.characters:
            limit = reply.limit or self.limit or _FIRST_LIMIT
            self._untold = self._untold[0] + reply.characters, self._untold[1] + limit
            self.uncosted += reply.parameters is not None

    @property
    def cost(self) -> float | None:
        """None unless it is known of every reply."""
        return round(self._spent, 10) if self.costed and not self.uncosted else None

    @property
    def charged(self) -> float:
        """What counts against the cap."""
        return self._spent + self._rates.of(*self._untold)

    @property
    def seconds(self) -> float | None:
        """The time in which some request was under way."""
        spans = sorted((r.session, r.started, r.seconds) for r in [*self.attempts.values()])
        total, until = 0.0, dict[int, float]()
        for session, start, seconds in spans:
            covered = max(start, until.get(session, start))
            until[session] = max(covered, start + seconds)
            total += until[session] - covered
        return round(total, 3) or None

    def next_limit(self, in_flight: Collection[tuple[int, int]] = ()) -> int | None:
        """The tokens that one more reply may have: None if there is no room, and 0 with no cap.

        Those ``in_flight`` come as their prompts' lengths and their limits. Room is kept for the
        longest prompt, so that a rerun cannot slip a shorter one in.
        """
        if self.cap is None:
            return 0
        if not (self.price or self.costed) and (in_flight or self.uncosted):
            return None
        coming = [*in_flight, (self.longest_prompt, 0)]
        left = self.cap - self.charged - sum(self._fee + self._rates.of(*each) for each in coming)
        longest = self._longest_reply
        limit = max(self.limit, longest) if self.limit else self._ample
        if left >= self._rates.of(0, limit):
            return limit
        if in_flight or self.limit or left < self._rates.of(0, longest + 1):
            return None
        return int(left / self._rates.of(0, 1))

    def __str__(self) -> str:
        spent = f"{'at most ' * any(self._untold)}{amount(self.charged)}"
        return f"{spent} of --max-cost {self.cap:g} is spent"
