"""Check the stages in a model's replies against the solver, and count."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from causeprobe.core.items import Item
from causeprobe.core.offers import Prompting
from causeprobe.core.predictions import Prediction
from causeprobe.core.probes import ORIGINAL
from causeprobe.core.stages import CheckedReply, CheckedStage, Outcome, Stages
from causeprobe.evaluation.running.evaluator import ScoredModel
from causeprobe.evaluation.running.probed_set import ProbedSet
from causeprobe.evaluation.statistics.resampling import MISS, Mask, Resampler
from causeprobe.evaluation.storage.stage_results import (
    ANSWER,
    NO_ERROR,
    Coverage,
    Derivations,
    FaultyReply,
    Share,
    StageScores,
)
from causeprobe.text.replies.text import without_reasoning


@dataclass(frozen=True)
class _Reply:
    item: Item
    prediction: Prediction
    checked: CheckedReply

    @property
    def is_right(self) -> bool:
        return self.prediction.answer == self.checked.label

    @property
    def first_error(self) -> str:
        return self.checked.first_error or (NO_ERROR if self.is_right else ANSWER)

    @property
    def has_wrong_step(self) -> bool | None:
        """None if no list is wrong, but one is absent or unreadable."""
        outcomes = {stage.outcome for stage in self.checked.stages.values()}
        return Outcome.WRONG in outcomes or (False if outcomes == {Outcome.RIGHT} else None)

    @property
    def contradicts_itself(self) -> bool | None:
        answers = (self.prediction.answer, self.checked.implied)
        return None if None in answers else answers[0] != answers[1]


_Test = Callable[[_Reply], bool | None]
"""None leaves a reply out of the denominator."""


def share_of(resampler: Resampler, hits: Mask, among: Mask) -> Share:
    """With Korn and Graubard's (1998) interval, which keeps its width at a share of 0 or 1.

    It is the exact binomial interval for as many independent replies as would vary as much as
    these do when groups are resampled.
    """
    count, n, groups = int((hits & among).sum()), int(among.sum()), resampler.groups_among(among)
    if groups < 2:
        return Share(count / n if n else None, None, count, n, groups)
    share = count / n
    variance = float(np.nanvar(resampler.mean(hits, among))) * groups / (groups - 1)
    items = resampler.count(among)
    size = min(items, share * (1 - share) / variance) if variance > 1e-12 else groups
    size *= (ndtri(MISS / 2) / stdtrit(groups - 1, MISS / 2)) ** 2
    ones, zeros = size * share, size * (1 - share)
    low = float(betaincinv(ones, zeros + 1, MISS / 2)) if count else 0.0
    high = float(betaincinv(ones + 1, zeros, 1 - MISS / 2)) if count < n else 1.0
    return Share(share, (low, high), count, n, groups)


@dataclass(frozen=True)
class _Replies:
    """The replies under one probe, by the item's position. Only those with stage lines are held."""

    resampler: Resampler
    held: Mapping[int, _Reply]
    coverage: Coverage
    items: int

    def share(self, test: _Test) -> Share:
        found = [test(self.held[k]) if k in self.held else None for k in range(self.items)]
        among = np.array([value is not None for value in found])
        return share_of(self.resampler, np.array([bool(value) for value in found]), among)


def with_stages(scored: ScoredModel, evaluator: ProbedSet, *, was_asked: bool) -> ScoredModel:
    """Add the scores of the stages, if the prompt ``was_asked`` for them or a reply has them."""
    stages = Prompting(evaluator.family).stages
    replies = (p.response or "" for row in scored.predictions.values() for p in row)
    if not stages or not (was_asked or any(_may_have(stages, reply) for reply in replies)):
        return scored
    by_probe = {
        probe: _checked(stages, evaluator, probe, predictions)
        for probe, predictions in scored.predictions.items()
    }
    held = any(each.held for each in by_probe.values())
    is_undefined = by_probe[ORIGINAL.name].coverage.undefined == len(evaluator.data.test)
    if not (was_asked or held or (is_undefined and _have_every_name(stages, scored))):
        return scored
    return scored.amended(
        stages={name: _stage_scores(name, by_probe) for name in stages.names},
        derivations=_derivations(stages, by_probe),
    )


def _may_have(stages: Stages, reply: str) -> bool:
    """Spares a run of one-word replies the solving of every item again."""
    return any(name in reply.lower() for name in stages.names)


def _have_every_name(stages: Stages, scored: ScoredModel) -> bool:
    replies = ((p.response or "").lower() for p in scored.predictions[ORIGINAL.name])
    return any(all(f"{name}:" in reply for name in stages.names) for reply in replies)


def _checked(
    stages: Stages, evaluator: ProbedSet, probe: str, predictions: Sequence[Prediction]
) -> _Replies:
    rows, held, undefined = evaluator.probed[probe].rows, {}, 0
    # Items of one premise come together, so that it is solved once.
    for k in sorted(range(len(rows)), key=lambda k: rows[k].item.premise):
        checked = stages.check(rows[k].item, without_reasoning(predictions[k].response or ""))
        undefined += checked is None
        if checked and checked.has_stages:
            held[k] = _Reply(rows[k].item, predictions[k], checked)
    coverage = Coverage(undefined, len(rows) - undefined - len(held), len(held))
    return _Replies(evaluator.resampler, held, coverage, len(rows))


def _stage_scores(name: str, by_probe: Mapping[str, _Replies]) -> StageScores:
    shares = {
        probe: replies.share(lambda reply: reply.checked.stages[name].is_right)
        for probe, replies in by_probe.items()
    }
    lists = [reply.checked.stages[name] for reply in by_probe[ORIGINAL.name].held.values()]
    outcomes, own = Counter(each.outcome for each in lists), shares[ORIGINAL.name]
    empty = sum(not each.expected for each in lists)
    full = sum(len(each.expected) == each.possible for each in lists)
    return StageScores(
        right=own.value,
        interval=own.interval,
        n=own.n,
        baseline=max(empty, full) / len(lists) if lists else None,
        wrong=outcomes[Outcome.WRONG],
        unreadable=outcomes[Outcome.UNREADABLE],
        absent=outcomes[Outcome.ABSENT],
        with_missing=sum(bool(each.missing) for each in lists),
        with_extra=sum(bool(each.extra) for each in lists),
        by_probe=shares,
    )


def _derivations(stages: Stages, by_probe: Mapping[str, _Replies]) -> Derivations:
    replies = by_probe[ORIGINAL.name]
    labels = [reply.checked.label for reply in replies.held.values()]

    def first_error_in(place: str) -> _Test:
        return lambda reply: reply.first_error == place

    def if_right(test: _Test) -> _Test:
        return lambda reply: test(reply) if reply.is_right else None

    kinds = {
        "a right answer on wrong steps": if_right(lambda reply: reply.has_wrong_step),
        "an answer against its own arrows": lambda reply: reply.contradicts_itself,
        **{f"first error in the {name}": first_error_in(name) for name in (*stages.names, ANSWER)},
    }
    return Derivations(
        scope=stages.scope,
        coverage={probe: each.coverage for probe, each in by_probe.items()},
        answer_right=replies.share(lambda reply: reply.is_right),
        answer_baseline=max(fmean(labels), 1 - fmean(labels)) if labels else None,
        first_error={
            place: replies.share(first_error_in(place))
            for place in (*stages.names, ANSWER, NO_ERROR)
        },
        right_on_wrong_steps=replies.share(if_right(lambda reply: reply.has_wrong_step)),
        right_against_own_arrows=replies.share(if_right(lambda reply: reply.contradicts_itself)),
        against_own_arrows=replies.share(lambda reply: reply.contradicts_itself),
        examples=list(_examples(stages, list(replies.held.values()), kinds)),
    )


def _examples(
    stages: Stages, replies: list[_Reply], kinds: Mapping[str, _Test]
) -> Iterator[FaultyReply]:
    replies.sort(key=lambda reply: len(reply.item.text))
    for kind, test in kinds.items():
        if reply := next(filter(test, replies), None):
            replies.remove(reply)
            item, checked = reply.item, reply.checked
            yield FaultyReply(
                *(kind, item.id, item.text, reply.prediction.response or ""),
                *(checked.label, reply.prediction.answer, stages.derivation(item) or ""),
                faults=[_fault(*each) for each in checked.stages.items() if not each[1].is_right],
            )


def _fault(name: str, stage: CheckedStage) -> str:
    sides = {"lacks": stage.missing, "should not have": stage.extra}
    said = "; ".join(f"{verb} {', '.join(entries)}" for verb, entries in sides.items() if entries)
    return f"{name.capitalize()}: {said or stage.outcome}"
