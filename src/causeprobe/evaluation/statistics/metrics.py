"""Metrics on every resample at once.

They are computed from confusion counts because one scikit-learn call for each resample would
take minutes. The tests hold them equal to scikit-learn's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from causeprobe.core.episodes import Played
from causeprobe.core.predictions import Prediction
from causeprobe.evaluation.statistics.resampling import Mask, Resampled, Resampler, ratio

NO_ANSWER = -1
_FEWEST_OF_A_LABEL = 5
_LEAST_PROBABILITY = float(np.finfo(float).eps)

Integers = NDArray[np.int64]
Metrics = dict[str, Resampled]


@dataclass(frozen=True)
class Answers:
    """A model's answers to some items, with ``[item, class]`` probabilities if all have them.

    An open task has no classes. Each answer then has its ``credit``, and is ``given`` as its code.
    """

    given: Integers
    probabilities: NDArray[np.float64] | None
    classes: int
    credit: NDArray[np.float64] | None = None

    @classmethod
    def of(cls, predictions: Sequence[Prediction], classes: int) -> "Answers":
        given = np.array([NO_ANSWER if p.answer is None else p.answer for p in predictions], int)
        if not classes:
            credit = [
                p.score.credit if isinstance(p, Played) and p.score else 0 for p in predictions
            ]
            return cls(given, None, 0, np.array(credit, float))
        rows = [p.probabilities for p in predictions]
        return cls(given, np.array(rows, float) if all(rows) else None, classes)


def count_metrics(
    resampler: Resampler, labels: Integers, answers: Answers, among: Mask | None = None
) -> Metrics:
    """The metrics of the answers alone. No answer counts as the wrong answer.

    With two classes, precision, recall and F1 are those of label 1; with more, they are means
    over the classes.
    """
    return metrics_of(confusion_counts(resampler, labels, answers, among))


def confusion_counts(
    resampler: Resampler, labels: Integers, answers: Answers, among: Mask | None = None
) -> Resampled:
    """Counts ``[label, answer, draw]``. With more than two classes, the last answer is none.

    An open task has one label, and its two answers are the credit that was earned and lost.
    """
    k = answers.classes
    among = np.ones(len(labels), bool) if among is None else among
    if (credit := answers.credit) is not None:
        return resampler.sums(credit * among, (1 - credit) * among)[None]
    given = np.where(answers.given == NO_ANSWER, 1 - labels if k == 2 else k, answers.given)
    return resampler.counts(labels * (k + 1) + given, k * (k + 1), among).reshape(k, k + 1, -1)


def at_label_rates(confusion: Resampled, of: Resampled) -> Resampled:
    """``confusion``, with each label's items reweighted to be as many as in ``of``."""
    wanted, held = of.sum(axis=1), confusion.sum(axis=1)
    return confusion * np.where(wanted, ratio(wanted, held), 0)[:, None]


def metrics_of(confusion: Resampled) -> Metrics:
    k = len(confusion)
    right = confusion[range(k), range(k)]
    true, said_or_not = confusion.sum(axis=1), confusion.sum(axis=0)
    said, total = said_or_not[:k], true.sum(axis=0)

    precision, recall = ratio(right, said, 0), ratio(right, true)
    f1 = ratio(2 * right, true + said)
    covariance = right.sum(axis=0) * total - (true * said).sum(axis=0)
    spread = (total**2 - (true**2).sum(axis=0)) * (total**2 - (said_or_not**2).sum(axis=0))
    metrics = {
        "accuracy": ratio(right.sum(axis=0), total),
        "precision": precision[1] if k == 2 else _mean(np.where(true + said, precision, np.nan)),
        "recall": recall[1] if k == 2 else _mean(recall),
        "f1": np.where(true[1], f1[1], np.nan) if k == 2 else _mean(f1),
        "macro_f1": _mean(f1),
        "balanced_accuracy": _mean(recall),
        "mcc": ratio(covariance, np.sqrt(spread), 0),
    }
    if k == 1:  # only the mean credit is defined
        return {m: v if m.endswith("accuracy") else v * np.nan for m, v in metrics.items()}
    return metrics


def is_scored(labels: ArrayLike, originals: ArrayLike) -> bool:
    """Whether a probe with so many items of each label counts in the score.

    With one label a constant answer would be perfect. With a label that has become very rare, as
    the 1s of far twins do under ``swap``, a single answer would decide half of the probe's share.

    >>> is_scored([59, 1], [30, 30]), is_scored([50, 10], [30, 30]), is_scored([5, 1], [5, 1])
    (False, True, True)
    """
    own, theirs = (np.sort(counts)[-2] for counts in (labels, originals))
    return bool(own >= np.clip(theirs, 1, _FEWEST_OF_A_LABEL))


def mean_balanced_accuracy(confusions: Sequence[Resampled], samples: int = 1) -> Resampled:
    """The score: the mean over the probes' ``confusion_counts``, of which the originals' lead."""
    if len(confusions[0]) == 1:
        return _mean(np.array([metrics_of(confusion)["accuracy"] for confusion in confusions]))
    originals = confusions[0][..., 0].sum(axis=1) / samples
    by_probe = []
    for confusion in confusions:
        true = confusion.sum(axis=1)
        recall = ratio(np.einsum("kkd->kd", confusion[:, :-1]), true)
        is_defined = (np.count_nonzero(true, axis=0) > 1) & is_scored(
            true[:, 0] / samples, originals
        )
        by_probe.append(np.where(is_defined, _mean(recall), np.nan))
    return _mean(np.array(by_probe))


def defined_score(confusions: Sequence[Resampled], samples: int = 1) -> Resampled:
    """``mean_balanced_accuracy``, but undefined if the original items have one label."""
    original = mean_balanced_accuracy(confusions[:1])
    return original if np.isnan(original[0]) else mean_balanced_accuracy(confusions, samples)


@dataclass(frozen=True)
class ProbeAnswers:
    """The answers under one probe, with the rows that it ``changed`` and that are ``scored``."""

    labels: Integers
    answers: Answers
    changed: Mask
    scored: Mask


def mean_over_tasks(
    resampler: Resampler, tasks: NDArray[Any], probes: Sequence[ProbeAnswers]
) -> Resampled:
    """The score of a run whose rows pose several ``tasks``: the mean of each task's own.

    Pooled rows would pay a model for telling apart tasks whose labels differ in rate. The first of
    the ``probes`` is the original.
    """
    scores = []
    for rows in (tasks == task for task in np.unique(tasks)):
        own = [probes[0], *(each for each in probes[1:] if each.changed[rows].any())]
        counts = [confusion_counts(resampler, p.labels, p.answers, p.scored & rows) for p in own]
        scores.append(defined_score(counts, len(tasks) // resampler.items))
    return _mean(np.array(scores))


def all_metrics(
    resampler: Resampler, labels: Integers, answers: Answers, among: Mask | None = None
) -> Metrics:
    counted = count_metrics(resampler, labels, answers, among)
    return counted | other_metrics(resampler, labels, answers, among)


def other_metrics(
    resampler: Resampler, labels: Integers, answers: Answers, among: Mask | None = None
) -> Metrics:
    """The metrics that the confusion counts do not give."""
    answered = resampler.mean(answers.given != NO_ANSWER, among)
    found = dict.fromkeys(("loss", "auroc", "positive_rate"), np.full_like(answered, np.nan))
    found["answered"] = answered
    if answers.classes == 2:
        found["positive_rate"] = resampler.mean(answers.given == 1, among)
    if (probabilities := answers.probabilities) is not None:
        among = np.ones(len(labels), bool) if among is None else among
        of_label = probabilities[np.arange(len(labels)), labels]
        found["loss"] = resampler.mean(-np.log(np.maximum(of_label, _LEAST_PROBABILITY)), among)
        classes = [1] if answers.classes == 2 else range(answers.classes)
        areas = [_auroc(resampler, labels == k, probabilities[:, k], among) for k in classes]
        found["auroc"] = _mean(np.stack(areas))
    return found


def _mean(by_class: Resampled) -> Resampled:
    """The mean over the classes for which a figure is defined."""
    return ratio(np.nansum(by_class, axis=0), (~np.isnan(by_class)).sum(axis=0))


def _auroc(
    resampler: Resampler, positive: Mask, scores: NDArray[np.float64], among: Mask
) -> Resampled:
    """The chance that a positive outscores a negative, with a tie counting half."""
    band, bands = _bands(positive, scores)
    areas = []
    for ones, zeros in zip(
        resampler.count_blocks(band, bands, among & positive),
        resampler.count_blocks(band, bands, among & ~positive),
        strict=True,
    ):
        below = zeros.cumsum(axis=0)
        wins = np.einsum("bd,bd->d", ones, below) - np.einsum("bd,bd->d", ones, zeros) / 2
        areas.append(ratio(wins, ones.sum(axis=0) * below[-1]))
    return np.concatenate(areas)


def _bands(positive: Mask, scores: NDArray[np.float64]) -> tuple[Integers, int]:
    """Rank the scores. Neighbours with one label share a rank, as their order changes nothing."""
    _, level = np.unique(scores, return_inverse=True)
    share = np.bincount(level, positive) / np.bincount(level)
    joins = (share[1:] == share[:-1]) & (share[1:] % 1 == 0)
    band = np.concatenate([[0], np.cumsum(~joins)])
    return band[level], int(band[-1]) + 1
