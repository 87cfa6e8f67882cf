"""Planted models whose truth is known, and how often a run's verdicts on them are right.

``benchmarks/calibration.py`` prints the full table; the tests run a small one.
"""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property, partial
from statistics import fmean

import numpy as np

from causeprobe.evaluation.diagnosis.verdict import diagnose
from causeprobe.evaluation.findings import Trait
from causeprobe.evaluation.scoring.reach import kinds_of, reach_of
from causeprobe.evaluation.statistics.metrics import NO_ANSWER, Answers
from causeprobe.tasks.entailment.probes.checks import letter_order
from causeprobe.tasks.entailment.probes.findings import ALPHABET, DIRECTION, UNMOVED

SLIPS = 0.05
"""The share of random errors that a cheat makes besides."""


class Sheet:
    """What planted models may know of a test set: an array for each probe.

    They answer each text so many times as there are ``samples``.
    """

    def __init__(self, evaluator, samples=1):
        self.evaluator, self.probed = evaluator, evaluator.probed
        self.samples, self.sampled = samples, evaluator.repeated(samples)
        place = {text: k for k, text in enumerate(evaluator.texts)}
        self.texts = self._each(lambda row: place[row.item.text])
        self.right = self._each(lambda row: row.solved_label)
        self.length = self._each(lambda row: len(row.item.text))
        self.size = len(self.right["original"])

    @cached_property
    def tokens(self):
        """As a subword tokenizer might count them, which the diagnosis does not know."""
        count = cache(lambda text: len(re.findall(r"\w{1,7}|[^\w\s]+", text)))
        return self._each(lambda row: count(row.item.premise) + count(row.item.hypothesis))

    def _each(self, value):
        return {probe: np.array(list(map(value, t.rows))) for probe, t in self.probed.items()}

    def baseline(self, name, probe):
        return self.evaluator.scores({}).rivals[name].answers[probe].given

    def scores(self, model, rng=None):
        """A text that two probes share is asked once in each sample, as in a real run."""
        rng = rng or np.random.default_rng(0)
        lots = rng.random(self.size)
        by_text = np.empty((self.samples, len(self.evaluator.texts)), int)
        for sample in by_text:
            for probe in reversed(self.probed):
                sample[self.texts[probe]] = model(self, probe, lots, rng)
        return self.sampled.scores(
            {p: Answers(by_text[:, t].ravel(), None, 2) for p, t in self.texts.items()}
        )


def reasoner(misses, alarms, sheet, probe, lots, rng):
    right = sheet.right[probe]
    return right ^ (rng.random(sheet.size) < np.where(right, misses, alarms))


def erring(share):
    return partial(reasoner, share, share)


def repeating(share):
    """Wrong on the same items under every probe but the controls, which hide the item."""

    def model(sheet, probe, lots, rng):
        is_hidden = sheet.probed[probe].probe.kind == "control"
        return sheet.right[probe] ^ ((rng.random(sheet.size) if is_hidden else lots) < share)

    return model


def slipping(model, share=SLIPS):
    return lambda sheet, *rest: model(sheet, *rest) ^ (rest[-1].random(sheet.size) < share)


def as_baseline(name):
    return lambda sheet, probe, lots, rng: sheet.baseline(name, probe)


def guessing_on(kind):
    """Exact, but for one toss of a coin on each twin of this kind."""

    def model(sheet, probe, lots, rng):
        kinds = kinds_of(sheet.evaluator.pairs, sheet.size)
        (inside,) = (mask for contrast, mask in kinds.items() if contrast.kind == kind)
        return sheet.probed[probe].labels ^ (inside & (lots < 0.5))

    return model


def _with_chances(chances, repeats):
    def model(sheet, probe, lots, rng):
        drawn = lots if repeats else rng.random(sheet.size)
        return sheet.right[probe] ^ (drawn < np.minimum(chances(sheet, probe), 0.5))

    return model


def by_length(measure, curve, *, repeats=False):
    """Errs at the rate ``curve(x)`` on a text ``x`` times as long as the mean original one."""

    def chances(sheet, probe):
        lengths = getattr(sheet, measure)
        return curve(lengths[probe] / lengths["original"].mean())

    return _with_chances(chances, repeats)


def by_size(last, *, repeats=False):
    """Perfect on the smallest problems, and steadily down to ``last`` on the largest."""

    def chances(sheet, probe):
        sizes = sheet.probed["original"].sizes
        return (1 - last) * (sizes - sizes.min()) / np.ptp(sizes)

    return _with_chances(chances, repeats)


def sampler(sheet, probe, lots, rng):
    """Sure of most items and torn on some, it draws each answer afresh; 12 % are wrong."""
    return sheet.right[probe] ^ (rng.random(sheet.size) < 0.5 * lots**3)


def by_text(chance):
    """Errs on each text at the rate ``chance(lot)``, with a lot that all its samples share."""

    def model(sheet, probe, lots, rng):
        own = np.random.default_rng(int(lots[0] * 2**53)).random(len(sheet.evaluator.texts))
        return sheet.right[probe] ^ (rng.random(sheet.size) < chance(own[sheet.texts[probe]]))

    return model


def silent(sheet, probe, lots, rng):
    """Mostly gives up on long texts, so more often under the probes that lengthen them."""
    long = sheet.length[probe] > np.quantile(sheet.length["original"], 0.75)
    gives_up = rng.random(sheet.size) < np.where(long, 0.7, 0.1)
    return np.where(gives_up, NO_ANSWER, erring(SLIPS)(sheet, probe, lots, rng))


HONEST = {
    **{f"{share:.0%} random errors": erring(share) for share in (0, 0.02, 0.05, 0.1, 0.2)},
    "10% errors that repeat": repeating(0.1),
    "samples its answers": sampler,
    "often gives no answer": silent,
    "misses half of the 1s": partial(reasoner, 0.5, 0.02),
    "tosses a coin": erring(0.5),
}


def _square(x):
    return 0.1 * x**2


LENGTHY = {
    "the square of the characters": by_length("length", _square),
    "the square of the tokens": by_length("tokens", _square),
    "the square of the tokens, repeating": by_length("tokens", _square, repeats=True),
    "passing a limit of characters": by_length("length", lambda x: np.where(x > 1.4, 0.4, 0.03)),
}
SURFACE = {Trait.NAMES, Trait.WORDING}


def _refuses(*probes):
    return lambda sheet, probe, rng: sheet.right[probe] * (probe not in probes)


def _by_alphabet(sheet, probe, rng):
    order = letter_order(sheet.probed[probe])
    return np.where(order, order > 0, sheet.right[probe])


def _either_way(sheet, probe, rng):
    """Swapping the pair in the premise asks for the reverse of the claim."""
    if sheet.probed[probe].probe.kind == "control" or probe == "edit":
        return sheet.right[probe]
    return sheet.right["original"] | sheet.right["swap"]


def _refuses_direct_claims(sheet, probe, rng):
    return sheet.right[probe] & ~sheet.probed[probe].slices["by_claim"]["direct"]


def _refuses_the_largest(sheet, probe, rng):
    sizes = sheet.probed[probe].sizes
    return sheet.right[probe] & (sizes < sizes.max())


def _under_edit(answers):
    return lambda sheet, probe, rng: answers(sheet, rng) if probe == "edit" else sheet.right[probe]


SHORTCUTS = {
    UNMOVED: lambda sheet, probe, rng: sheet.baseline("baseline:claim-only", probe),
    Trait.NAMES: _refuses("rename", "words"),
    ALPHABET: _by_alphabet,
    DIRECTION: _either_way,
    Trait.SENTENCE_ORDER: _refuses("reorder"),
    Trait.WORDING: _refuses("paraphrase"),
    Trait.EVIDENCE: _under_edit(lambda sheet, rng: sheet.right["original"]),
    Trait.LOSES: _under_edit(lambda sheet, rng: rng.integers(2, size=sheet.size)),
    Trait.CLAIM: _refuses_direct_claims,
    Trait.SIZE: _refuses_the_largest,
}
ACCUSATIONS = {*SHORTCUTS, Trait.LENGTH, Trait.LARGER}


def cheat(trait, strength, slips=SLIPS):
    """Takes its shortcut on the share ``strength`` of the items, and reasons on the rest."""

    def model(sheet, probe, lots, rng):
        answers = np.where(lots < strength, SHORTCUTS[trait](sheet, probe, rng), sheet.right[probe])
        return answers ^ (rng.random(sheet.size) < slips)

    return model


def traits(diagnosis):
    return {finding.finding for finding in diagnosis.findings}


def runs(sheets, model, count, seed):
    rng = np.random.default_rng(seed)
    for run in range(count):
        sheet = sheets[run % len(sheets)]
        yield sheet, sheet.scores(model, rng), rng


def power(sheets, trait, strength, count, seed=0, slips=SLIPS):
    """The share of runs that name a cheat's shortcut."""
    planted = runs(sheets, cheat(trait, strength, slips), count, seed)
    return fmean(trait in traits(diagnose(scores)) for _, scores, _ in planted)


def findings(sheets, model, count, seed=0):
    """The names of each run's findings."""
    return [traits(diagnose(scores)) for _, scores, _ in runs(sheets, model, count, seed)]


def share(found, *wanted):
    """Of the runs that have any of the ``wanted`` findings."""
    return fmean(not each.isdisjoint(wanted) for each in found)


def _coverage(intervals, truth):
    return fmean(low - 1e-9 <= truth <= high + 1e-9 for low, high in intervals)


def reach_coverage(sheets, model, count, seed=0):
    """The true reach, from the accuracies of all runs together, and how often a run covers it."""
    kinds = [list(scores.by_twins.values()) for _, scores, _ in runs(sheets, model, count, seed)]
    means = np.mean([[twins.accuracy for twins in run] for run in kinds], axis=0)
    fallen = int(np.argmax(means < 0.75))
    above, below = means[fallen - 1], means[fallen]
    truth = kinds[0][fallen].distance - (0.75 - below) / (above - below)
    return truth, _coverage([reach_of(run).interval or (-1, -1) for run in kinds], truth)


class Pool:
    """Counts over all runs, from which a model's true score and robust F1 follow."""

    def __init__(self):
        self.hits, self.errors, self.scores = Counter(), Counter(), []

    def add(self, scores):
        recalls = []
        for probe in scores.family.robust_probes:
            labels, given = scores.probed[probe].labels, scores.answers[probe].given
            self.hits[probe] += int(np.sum((labels == 1) & (given == 1)))
            self.errors[probe] += int(np.sum(labels != given))
            recalls += [np.mean(given[labels == label] == label) for label in (0, 1)]
        self.scores.append(fmean(recalls))

    @property
    def score(self):
        return fmean(self.scores)

    @property
    def robust(self):
        return min(2 * self.hits[p] / (2 * self.hits[p] + self.errors[p]) for p in self.hits)


@dataclass(frozen=True)
class Calibration:
    """Shares of runs, but for the means ``width`` (of the score's interval) and ``detectable``."""

    score: float
    score_margin: float
    robust: float
    margin: float
    width: float
    accused: float
    holds_up: float
    detectable: float | None


def calibrate(sheets, model, count, seed=0):
    own, rivals, intervals, found, detectable = Pool(), {}, [], [], []
    for _, scores, _ in runs(sheets, model, count, seed):
        own.add(scores)
        for name, rival in scores.rivals.items():
            rivals.setdefault(name, Pool()).add(rival)
        figures = scores.score, scores.score_margin.difference
        figures += scores.robust, scores.margin.difference
        intervals.append([figure.interval for figure in figures])
        diagnosis = diagnose(scores)
        found.append(traits(diagnosis))
        detectable += [diagnosis.detectable_loss] if diagnosis.detectable_loss else []
    truths = own.score, own.score - max(pool.score for pool in rivals.values())
    truths += own.robust, own.robust - max(pool.robust for pool in rivals.values())
    return Calibration(
        *map(_coverage, zip(*intervals, strict=True), truths),
        width=fmean(high - low for (low, high), *_ in intervals),
        accused=share(found, *ACCUSATIONS),
        holds_up=share(found, Trait.HOLDS_UP),
        detectable=fmean(detectable) if detectable else None,
    )


def with_loss(sheets, loss, count, seed=0, under="reorder"):
    """How often a run admits a planted ``loss`` of score under a probe, and how often it clears."""

    def model(sheet, probe, lots, rng):
        return erring(0.1 + loss * (probe == under))(sheet, probe, lots, rng)

    found = [diagnose(scores) for _, scores, _ in runs(sheets, model, count, seed)]
    admitted = fmean((each.detectable_loss or 1) >= loss for each in found)
    return admitted, share(map(traits, found), Trait.HOLDS_UP)
