"""The pairs that best show where a model broke: before and after a probe, or twins."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import astuple, replace
from functools import lru_cache

import numpy as np

from causeprobe.core.errors import InputError
from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Item
from causeprobe.core.offers import Explaining
from causeprobe.core.picture import Picture
from causeprobe.core.predictions import Prediction
from causeprobe.core.probes import Probed, ProbeKind
from causeprobe.evaluation.probed import ANY
from causeprobe.evaluation.scoring.scores import Scores
from causeprobe.evaluation.statistics.metrics import NO_ANSWER
from causeprobe.evaluation.storage.results import AnsweredText, FailedPair, FailedTwins
from causeprobe.text.replies.shown import abridged, apart


def failed_pairs(
    scores: Scores, predictions: Mapping[str, Sequence[Prediction]]
) -> list[FailedPair]:
    """For each claim and each probe but the controls, the shortest item gone from right to wrong.

    Items whose label the solver disputes or cannot settle are passed over, as their "right"
    answer may not be.
    """
    if scores.task.is_open:
        return []
    pairs = []
    before = scores.answers["original"].given
    for probe, items in scores.probed.items():
        if items.probe.kind is ProbeKind.CONTROL:
            continue
        after = scores.answers[probe].given
        broke = items.changed & (before == items.labels_before) & (after != items.labels)
        if scores.family.has_exact_labels:
            broke &= ~items.undetermined
        by_claim = defaultdict(list)
        for row in np.flatnonzero(broke & ~items.stale).tolist():
            claim = (facts := items.rows[row].facts) and facts.claim
            by_claim[str(claim or ANY)].append((len(items.originals[row].item.premise), row))
        for claim, rows in sorted(by_claim.items()):
            _, row = min(rows)
            sides = (
                _side(scores.family, probed[row], labels[row], predictions[name][row])
                for probed, labels, name in (
                    (items.originals, items.labels_before, "original"),
                    (items.rows, items.labels, probe),
                )
            )
            pairs.append(FailedPair(probe, claim, items.rows[row].item.id, len(rows), *sides))
    return pairs


def failed_twins(
    scores: Scores, predictions: Mapping[str, Sequence[Prediction]]
) -> list[FailedTwins]:
    """For each kind of twin, the shortest pair of which the model got at least one wrong.

    A wrong answer shows more than a missing one, so it goes first. Pairs with a label that the
    solver disputes or cannot settle are passed over.
    """
    items, given = scores.probed["original"], scores.answers["original"].given
    doubtful, by_kind = items.stale | items.undetermined, defaultdict(list)
    for pair in scores.pairs:
        rows = sorted((pair.first, pair.second), key=lambda row: -items.labels[row])
        if (given[rows] != items.labels[rows]).any() and not doubtful[rows].any():
            length = len(items.rows[rows[0]].item.premise)
            by_kind[pair.contrast].append((NO_ANSWER in given[rows], length, rows))

    def side(row: int, twin: int) -> AnsweredText:
        own, twins = items.rows[row], scores.family.twins
        text = _side(scores.family, own, items.labels[row], predictions["original"][row])
        graph = twins and twins.picture(own.item, items.rows[twin].item)
        return replace(text, graph=_stored(graph)) if graph else text

    failed = []
    for contrast in sorted(by_kind, key=lambda each: (each.distance or 0, each.kind)):
        *_, (one, other) = min(pairs := by_kind[contrast])
        ids = items.rows[one].item.id, items.rows[other].item.id
        failed.append(
            FailedTwins(contrast.kind, ids, len(pairs), side(one, other), side(other, one))
        )
    return failed


def _side(family: TaskFamily, row: Probed, label: int, prediction: Prediction) -> AnsweredText:
    classes = family.task.classes
    reasoning, response = apart(prediction)
    side = AnsweredText(
        premise=row.item.premise.strip(),
        hypothesis=row.item.hypothesis,
        label=classes[label],
        answer=None if prediction.answer is None else classes[prediction.answer],
        response=abridged(response),
        reasoning=abridged(reasoning),
        fault=prediction.fault,
    )
    if row.solved_label is not None and (
        explained := _explained(family, row.item, row.item.legend)
    ):
        return replace(side, reason=explained[0], graph=explained[1])
    return side


@lru_cache(maxsize=1024)
def _explained(family: TaskFamily, item: Item, _: Hashable) -> tuple[str, Picture | None] | None:
    """Cached, because the models of one study break on many of the same items.

    Equal items may differ in their legends, so the legend is a part of the key.
    """
    try:
        solution = Explaining(family).explain(item)
    except InputError:  # a user's probe may write words that the parser does not know
        return None
    return solution.reason, next(map(_stored, solution.pictures()), None)


def _stored(picture: Picture) -> Picture:
    """As lists, the empty parts differ from their defaults, and so are stored too."""
    return Picture(picture.title, *map(list, astuple(picture)[1:]))
