"""The places of models on one figure, which leaderboards of evaluations and of profiles share."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import comb
from typing import Generic, TypeVar

from causeprobe.backends.replies import LACKING
from causeprobe.evaluation.comparing.labels import Label
from causeprobe.evaluation.findings import Finding, Trait
from causeprobe.evaluation.statistics.ranking import lead_of, rank
from causeprobe.evaluation.statistics.resampling import Estimate, Resampled, Resampler
from causeprobe.evaluation.storage.profile_results import ModelProfile
from causeprobe.evaluation.storage.results import ModelResult


@dataclass(frozen=True, kw_only=True)
class Placing:
    """One run of a model. ``unranked`` says why it is not compared with the others.

    ``score`` rests on ``items``, which leave out ``left_out`` of the run's. ``lead`` is over the
    next ranked model, with an interval corrected for all pairs. ``is_ahead`` says whether that
    lead is sure, and ``ahead_of`` names all that it surely beats. Where all runs are of one model
    none has a ``rank``, and ``change`` is the paired difference from the setting before.
    A baseline that only came with a run ``is_beside`` the models.
    """

    label: Label
    run: str
    result: ModelResult | ModelProfile = field(repr=False)
    score: Estimate | None
    items: int
    left_out: int = 0
    rank: int | None = None
    possible_ranks: tuple[int, int] | None = None
    lead: Estimate | None = None
    is_ahead: bool | None = None
    ahead_of: Sequence[str] = ()
    change: Estimate | None = None
    unranked: str | None = None
    notes: Sequence[str] = ()
    is_beside: bool = False

    @property
    def name(self) -> str:
        return self.label.name

    @property
    def findings(self) -> list[Finding]:
        """Those of its run, which is not incomplete on the items that it is compared on."""
        return [f for f in self.result.findings if self.unranked or f.finding != Trait.INCOMPLETE]

    @property
    def is_incomplete(self) -> bool:
        """Whether its score counts replies that it lacks as wrong."""
        return bool(self.unranked and LACKING.intersection(self.result.faults or ()))

    @property
    def tokens(self) -> int | None:
        """The whole run's, of prompts and replies."""
        counts = vars(self.result.usage) if self.result.usage else self.result.asking or {}
        return sum(counts.get(part) or 0 for part in ("prompt_tokens", "completion_tokens")) or None

    @property
    def cost(self) -> float | None:
        return self.result.usage.cost if self.result.usage else None


Row = TypeVar("Row", bound=Placing, covariant=True)
_Row = TypeVar("_Row", bound=Placing)


@dataclass(frozen=True, kw_only=True)
class Board(Generic[Row]):
    """Runs compared by ``metric`` on so many ``items``, and then the others.

    ``best_baseline`` is the best that reads all items. ``can_share`` says that more runs would be
    compared on the items that they share.
    """

    metric: str
    entries: Sequence[Row]
    baselines: Sequence[Row]
    best_baseline: Row | None
    items: int
    groups: int
    can_share: bool = False

    @property
    def model(self) -> str | None:
        """The model, if there are several runs and all are of that one."""
        first, *others = (entry.label.model for entry in self.entries)
        return first if set(others) == {first} else None

    @property
    def ranked(self) -> list[Row]:
        return [entry for entry in self.entries if entry.rank]

    @property
    def compared(self) -> list[Row]:
        return [entry for entry in self.entries if not entry.unranked]

    @property
    def unranked(self) -> list[Row]:
        return [entry for entry in self.entries if entry.unranked]


def lets_in_more(usual: Iterable[Label], sharing: Iterable[Label]) -> bool:
    """Whether more would be ranked by ``sharing`` items."""
    now, then = ({label.contender for label in labels} for labels in (usual, sharing))
    return len(then) > max(1, len(now))


def placed(
    rows: Sequence[_Row], draws: Mapping[Label, Resampled], resampler: Resampler, width: float = 1
) -> list[_Row]:
    """The rows that have ``draws`` with their places, and then the others.

    The draws are ``[term, draw]`` and paired, and higher is better. A model is never ranked
    against itself: a repeat is set aside, and if it is alone its settings stand in their order.
    """
    firsts, others = dict[Hashable, _Row](), [row for row in rows if row.label not in draws]
    for row in sorted((r for r in rows if r.label in draws), key=lambda r: len(r.notes)):
        if (first := firsts.setdefault(row.label.contender, row)) is not row:
            others.append(replace(row, unranked=f"a repeat of {first.name}"))
    own = [row for row in rows if firsts.get(row.label.contender) is row]
    if len(own) == 1 and others:
        own, others = [], [replace(own[0], unranked="no other run can be ranked with it"), *others]
    if len(rows) > 1 and len({row.label.model for row in own}) < 2:
        own.sort(key=lambda row: row.label.order)
        for at in range(1, len(own)):
            pair = draws[own[at].label], draws[own[at - 1].label]
            own[at] = replace(own[at], change=lead_of(resampler, *pair, width, comb(len(own), 2)))
        return [*own, *others]
    ranking, ranked = rank(resampler, [draws[row.label] for row in own], width), []
    for at, following in zip(ranking.order, [*ranking.order[1:], None], strict=False):
        row = replace(
            own[at],
            rank=ranking.rank(at),
            possible_ranks=ranking.possible_ranks(at),
            ahead_of=[own[other].name for other in ranking.order if (at, other) in ranking.sure],
        )
        if following is not None:
            row = replace(
                row, lead=ranking.leads[at, following], is_ahead=(at, following) in ranking.sure
            )
        ranked.append(row)
    return [*ranked, *others]
