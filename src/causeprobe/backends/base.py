"""What a back end is asked, and what it gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from decimal import Decimal
from math import ceil
from pathlib import Path
from typing import Any, ClassVar

from causeprobe.backends.replies import MISSING
from causeprobe.core.episodes import Conversation
from causeprobe.core.predictions import Prediction
from causeprobe.core.prompts import Prompt
from causeprobe.core.seeds import DEFAULT_SEED
from causeprobe.core.task import Task

CHARACTERS_PER_TOKEN = 4


def amount(cost: float) -> str:
    """A cost, in the currency of the prices.

    >>> amount(1234.567), amount(0.01234)
    ('1,234.57', '0.0123')
    """
    return f"{cost:,.2f}" if cost >= 1 else f"{Decimal(f'{cost:.3g}'):f}"


@dataclass(frozen=True)
class ItemText:
    """An item's text under one probe. ``cells`` are its file's other columns, which may name it."""

    id: str
    text: str
    cells: Mapping[str, object] | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Queries:
    """What a run asks next. Each of the ``conversations`` opens with the bare text of an item.

    ``by_probe`` has all the run's items, for answers that were made elsewhere.
    ``folder`` is the run's, for what is worth keeping for a rerun. ``is_sample`` says that the
    items are only some of their source's.
    """

    task: Task
    conversations: Sequence[Conversation]
    by_probe: Mapping[str, Sequence[ItemText]]
    prompt: Callable[[], Prompt]
    folder: Path
    is_sample: bool = False
    left_out: Mapping[int, object] = field(default_factory=dict)
    """The ids of the item file's faulty rows, by their numbers."""
    turns: float = 1
    """The replies to expect in an episode, on average."""
    seed: int = DEFAULT_SEED
    is_urgent: bool = False
    """Whether further requests wait for these replies, as they do if there are more ``turns``."""
    stands_for: int | None = None
    """If they are never asked, but are like those that replies lead to: how many are to come."""

    def repeated(self, samples: int) -> "Queries":
        """With each conversation once for each of so many samples."""
        asked = [replace(each, sample=k) for k in range(samples) for each in self.conversations]
        return replace(self, conversations=asked)

    @property
    def texts(self) -> list[str]:
        return list(map(str, self.conversations))

    def prompted(self) -> list[Conversation]:
        return [each.opened(self.prompt().render) for each in self.conversations]


@dataclass(frozen=True)
class Usage:
    """What replies cost by the server's count, the stored ones included.

    ``reasoning_tokens`` are among the ``completion_tokens``. ``cost`` also covers replies that
    were of no use, and ``seconds`` is the time in which some request was under way.
    """

    requests: int
    asked: int
    reused: int
    prompt_tokens: int
    completion_tokens: int
    reasoning_tokens: int
    cost: float | None = None
    seconds: float | None = None


@dataclass(frozen=True)
class Responses:
    """A prediction for each conversation or, by probe, for each query.

    ``how`` goes into the results. It and the rest cover all that the back end was asked so far.

    ``fault_warnings`` take the place of the usual ``FAULT_WARNINGS``. None says that
    ``warnings`` tell of the faults already.
    """

    predictions: Sequence[Prediction] | Mapping[str, Sequence[Prediction]]
    how: Mapping[str, Any] = field(default_factory=dict)
    prompt: Prompt | None = None
    warnings: Sequence[str] = ()
    usage: Usage | None = None
    fault_warnings: Mapping[str, str] | None = field(default_factory=dict)
    prompt_hash: str | None = None
    """What the keys of stored answers say of their prompt."""


@dataclass(frozen=True)
class Forecast:
    """What a whole served run will take, going by ``measured`` replies. Stored ones are included.

    With none measured, ``cost`` is that of the prompts alone. ``is_counted`` says that the tokens
    are by the server's count, and not by the length in characters.
    """

    measured: int
    requests: int
    prompt_tokens: int
    completion_tokens: int | None
    cost: float | None
    seconds_left: int | None
    is_counted: bool

    def __str__(self) -> str:
        size = f"the whole run takes about {self.requests:,} requests, with {self.prompt_tokens:,}"
        if self.completion_tokens is None:
            cost = "" if self.cost is None else f", which cost {amount(self.cost)}"
            return (
                f"{size} prompt tokens{cost}. The replies' tokens and cost are unknown until some "
                "are stored, and may be far more"
            )
        cost = "unknown without --price" if self.cost is None else f"about {amount(self.cost)}"
        time = f", and {timedelta(seconds=self.seconds_left or 0)} is left"
        basis = "one reply" if self.measured == 1 else f"{self.measured:,} replies"
        return (
            f"going by {'' if self.is_counted else 'the length of '}{basis}, "
            f"{size} prompt and {self.completion_tokens:,} reply tokens. Its cost is {cost}"
        ) + time * bool(self.seconds_left)


@dataclass(frozen=True)
class Plan:
    """What a run would ask: ``requests`` of its distinct ``prompts`` have no stored reply.

    ``prompt_tokens`` is an estimate for those requests, from their length in characters. All
    three count only the first of up to so many ``turns``, as the others depend on the replies.
    A served model's ``forecast`` is for all turns, and for all parts that were planned so far.
    """

    prompts: int
    requests: int
    prompt_tokens: int
    turns: int = 1
    forecast: Forecast | None = None

    @classmethod
    def of(cls, asked: Sequence[Conversation], missing: Sequence[Conversation]) -> "Plan":
        tokens = ceil(sum(len(str(each)) for each in missing) / CHARACTERS_PER_TOKEN)
        return cls(len(set(asked)), len(missing), tokens)

    def __add__(self, later: "Plan") -> "Plan":
        counts = ("prompts", "requests", "prompt_tokens")
        sums = {name: getattr(self, name) + getattr(later, name) for name in counts}
        return replace(later, **sums, turns=max(self.turns, later.turns))

    def __str__(self) -> str:
        rest = f" in the first of up to {self.turns} turns" * (self.turns > 1)
        if forecast := str(self.forecast or ""):
            rest += f".\n{forecast[0].upper()}{forecast[1:]}"
        return (
            f"{self.requests:,} requests needed, with about {self.prompt_tokens:,} prompt tokens "
            f"({self.prompts - self.requests:,} of {self.prompts:,} replies are stored){rest}"
        )


class Backend(ABC):
    """A way to ask a model, made from what follows the prefix in its name and the options."""

    OPTIONS: ClassVar[tuple[str, ...]] = ()
    """The ``BackendOptions`` that it takes."""

    is_shared: bool = False
    """Whether each process of a distributed launcher must take its part in answering."""
    is_concurrent: bool = False
    """Whether several threads may call ``answer`` at once. They share its limits and account."""

    name: str
    samples: int = 1
    """How often it is asked each text."""
    inputs: tuple[Path, ...] = ()
    """The paths that it reads, which no output may replace."""
    identity: object = None
    """What shows a later process that it has the same model, if it keeps no replies itself."""
    task: str | None = None
    """The only task that it can answer, if there is one."""
    probes: Sequence[str] | None = None
    """The only probes that it can answer, if it cannot answer all."""
    test_set: int | None = None
    """The test set that its answers are for, if they say."""
    is_by_order: bool = False
    """Whether stored answers have no ids, and so meet their items by order."""

    def plan(self, queries: Queries) -> Plan:
        return Plan.of(queries.conversations, queries.conversations)

    def stored(self, queries: Queries) -> Sequence[Prediction]:
        """As ``answer``, from the replies that it keeps alone. Nothing is asked."""
        return [Prediction(None, fault=MISSING)] * len(queries.conversations)

    def expect(self, queries: Queries) -> None:  # noqa: B027
        """Hear beforehand of a part of the run: these queries, or as many that are like them."""

    def cancel(self) -> None:  # noqa: B027
        """Give up what other threads have asked, as after Ctrl-C."""

    @abstractmethod
    def answer(self, queries: Queries) -> Responses:
        """The next reply in each conversation. Called once for each turn of a run's episodes."""
