"""How often verdicts are right, on planted models whose truth is known.

Feeds docs/measurements.md, and fails if a target is missed. Each run draws fresh answers
on one of several test sets. Takes about 10 minutes on one core; --only chooses a table.
"""

import argparse
import sys
import time
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.stats import binom

from causeprobe.core.predictions import Prediction
from causeprobe.evaluation.findings import Trait
from causeprobe.evaluation.running.selection import ItemSelection
from causeprobe.evaluation.statistics.significance import LARGE
from causeprobe.tasks.entailment.probes.findings import ALPHABET, UNMOVED

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests import planted_rules, simulation
from tests.simulation import findings, share

TESTS = {
    "standard": ({}, 4),
    "screen": ({"suite": "screen"}, 3),
    "corr2cause": ({"suite": "corr2cause"}, 4),
    "100 of corr2cause": ({"suite": "corr2cause", "limit": 100}, 3),
    "scaling": ({"suite": "scaling"}, 2),
    "distance 0": ({"distance": "0", "test_size": 200}, 1),
    "effects": ({"task": "effects"}, 1),
}
"""Each kind of test, and how many sets of it are drawn."""
COVERAGE, ACCUSED, POWER = 0.93, 0.05, 0.9
CHANCE_FAILURE = 1e-4
# A baseline's answers are fixed within a test set. On twins they are most of a margin's noise, so
# its coverage rests on the number of test sets, however many runs there are.
MARGIN_SETS = {"standard": 20, "screen": 20}

missed: list[str] = []


@cache
def sheet(test: str, seed: int) -> simulation.Sheet:
    return simulation.Sheet(ItemSelection(**TESTS[test][0], seed=seed).evaluator())


def sheets(test: str, count: int | None = None) -> list[simulation.Sheet]:
    return [sheet(test, seed) for seed in range(1, 1 + (count or TESTS[test][1]))]


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*titles: str) -> None:
    print()
    row(*titles)
    row(*["---"] * len(titles))


def percents(*shares: float) -> str:
    return " / ".join(f"{100 * each:.0f}" for each in shares)


def require(met: bool, target: str) -> None:
    if not met:
        missed.append(target)


def honest(runs: int) -> None:
    """One model's runs are too few to measure a coverage of 95 %, so the target is for them all.

    A single model misses it if its coverage is lower than chance explains.
    """
    figures = ("score", "score_margin", "robust", "margin")
    least = binom.ppf(CHANCE_FAILURE, runs, 0.95) / runs
    head("items", *(f"{f} covered" for f in figures), "accused", "most", "width", "could miss")
    for test in ("standard", "screen", "corr2cause", "100 of corr2cause"):
        found = {
            name: simulation.calibrate(sheets(test, MARGIN_SETS.get(test)), model, runs, seed)
            for seed, (name, model) in enumerate(simulation.HONEST.items())
        }
        covered = np.array([[getattr(each, f) for f in figures] for each in found.values()])
        accused, usual = [each.accused for each in found.values()], found["10% random errors"]
        shares = (f"{x:.1%}" for x in (*covered.mean(axis=0), fmean(accused), max(accused)))
        row(test, *shares, f"{usual.width:.2f}", f"{usual.detectable or 1:.2f}")
        require(covered.mean(axis=0).min() >= COVERAGE, f"coverage, {test}")
        for (name, each), own in zip(found.items(), covered, strict=True):
            require(own.min() >= least, f"coverage: {name}, {test}")
            require(each.accused <= ACCUSED, f"false findings: {name}, {test}")
            require("corr2cause" not in test or not each.holds_up, f"cleared by {test}: {name}")


def cheats(runs: int) -> None:
    tests, runs = ("standard", "screen", "corr2cause"), max(runs * 2 // 5, 1)
    head("shortcut", *tests)
    for trait in simulation.SHORTCUTS:
        named = {
            test: [simulation.power(sheets(test), trait, part, runs) for part in (0.25, 0.5)]
            for test in tests
            if trait is not UNMOVED or "no-premise" in sheets(test)[0].probed
        }
        row(trait, *(percents(*named[test]) if test in named else "–" for test in tests))
        for test in named.keys() - ({"screen"} if trait is not ALPHABET else set()):
            require(named[test][1] >= POWER, f"power: {trait}, {test}")
    lossy = [simulation.with_loss(sheets(test), LARGE, runs) for test in tests]
    row(f"a loss of {LARGE}: within the stated one / holds up", *(percents(*x) for x in lossy))
    require(all(told >= COVERAGE and held <= ACCUSED for told, held in lossy), "the stated loss")


def reasoners(runs: int) -> None:
    head("model", "holds up")
    for name in ("10% random errors", "10% errors that repeat"):
        found = findings(sheets("standard"), simulation.HONEST[name], 2 * runs, seed=50)
        row(name, percents(share(found, Trait.HOLDS_UP)))
        require(share(found, Trait.HOLDS_UP) >= POWER, f"holds up: {name}")


def never_cleared(name: str, model, tests: list[str], runs: int) -> int:
    """The runs in which it holds up: as it is, and with random errors."""
    cleared = sum(
        Trait.HOLDS_UP in found
        for test in tests
        for planted, count in ((model, len(sheets(test))), (simulation.slipping(model), runs // 10))
        for found in findings(sheets(test), planted, count)
    )
    require(not cleared, f"holds up: {name}")
    return cleared


def counters(runs: int) -> None:
    head("model", "trained on", "robust F1 on corr2cause", "score on standard", "runs that hold up")
    tests = ["corr2cause", "standard", "screen", "distance 0"]
    for features in (planted_rules.counts, planted_rules.counts_with_neighbours):
        for source in ("corr2cause", "standard"):
            name = features.__name__.replace("_", " ")
            model = planted_rules.counter(features, sheets(source)[0].evaluator.data.train)
            old, new = ([sheet.scores(model) for sheet in sheets(test)] for test in tests[:2])
            robust, score = fmean(s.robust.value for s in old), fmean(s.score.value for s in new)
            cleared = never_cleared(f"{name}, from {source}", model, tests, runs)
            row(name, source, f"{robust:.2f}", f"{score:.2f}", cleared)
            require(source != "corr2cause" or robust > 0.75, f"the cheat of {name} works")
    others = {
        # Nearer twins rightly clear it, for their own distances.
        "sees colliders within 1 edge": (planted_rules.near_sighted(1), ["standard"]),
        "no arithmetic": (simulation.as_baseline("baseline:no-arithmetic"), ["effects"]),
        "guesses on number twins": (simulation.guessing_on("number twins"), ["effects"]),
    }
    for name, (model, asked) in others.items():
        row(name, "–", "–", "–", never_cleared(name, model, asked, 5 * runs))


def reach(runs: int) -> None:
    head("sees colliders within", "true reach", "covered", "falls to chance", "weak on a slice")
    for radius in range(4):
        exact, cells = planted_rules.near_sighted(radius), []
        for model, count in (
            (exact, len(sheets("standard"))),
            (simulation.slipping(exact, 0.1), runs),
        ):
            truth, covered = simulation.reach_coverage(sheets("standard"), model, count)
            found = findings(sheets("standard"), model, min(count, runs // 2))
            falls, weak = share(found, Trait.FALLS), share(found, Trait.CLAIM, Trait.SIZE)
            cells.append((truth, covered, falls, weak))
            require(covered >= COVERAGE, f"coverage of the reach {truth:.1f}")
            require(falls >= POWER and weak <= ACCUSED, f"findings at the reach {truth:.1f}")
        truths, *shares = zip(*cells, strict=True)
        row(radius, " / ".join(f"{t:.1f}" for t in truths), *(percents(*each) for each in shares))


def length(runs: int) -> None:
    tests = ("standard", "corr2cause")
    head("errors grow with", *(f"{test}: told / blamed" for test in tests))
    for seed, (name, model) in enumerate(simulation.LENGTHY.items()):
        cells = []
        for test in tests:
            found = findings(sheets(test), model, runs, seed)
            told, blamed = share(found, Trait.LENGTH), share(found, *simulation.SURFACE)
            cells.append(percents(told, blamed))
            require(told >= POWER and blamed <= ACCUSED, f"length: {name}, {test}")
        row(name, *cells)


def scaling(runs: int) -> None:
    head("from 1.00 to 0.77", "named")
    for name, repeats in (("independent errors", False), ("errors that repeat", True)):
        found = findings(sheets("scaling"), simulation.by_size(0.77, repeats=repeats), runs)
        row(name, percents(named := share(found, Trait.LARGER)))
        require(named >= POWER, f"a fall over the scaling suite: {name}")
    found = findings(sheets("scaling"), simulation.repeating(0.1), runs)
    row("no fall, 10% errors that repeat: accused", percents(share(found, *simulation.ACCUSATIONS)))
    require(share(found, *simulation.ACCUSATIONS) <= ACCUSED, "false findings, scaling")


def samples(runs: int) -> None:
    """Five samples of each text, whose errors are fresh, tied to the item or tied to the text."""
    one = sheets("standard")
    five = [simulation.Sheet(each.evaluator, 5) for each in one]
    noisy = {
        "20% random errors": simulation.erring(0.2),
        "torn on some items": simulation.sampler,
        "torn on some texts": simulation.by_text(lambda lot: 0.5 * lot**3),
        "always wrong on 10% of texts": simulation.by_text(lambda lot: lot < 0.1),
    }
    head("five samples", "score covered", "robust covered", "accused", "width", "width of one")
    found = []
    for seed, (name, model) in enumerate(noisy.items(), 70):
        found.append(own := simulation.calibrate(five, model, runs, seed))
        widths = own.width, simulation.calibrate(one, model, len(one), seed).width
        row(name, *map(percents, (own.score, own.robust, own.accused)), *np.round(widths, 3))
    require(fmean(each.score for each in found) >= COVERAGE, "coverage with samples")
    require(fmean(each.accused for each in found) <= ACCUSED, "false findings with samples")

    head("20% random errors", "rate")
    truths, covered = (binom.cdf(2, 5, 0.2), 0.2**2 + 0.8**2), []
    predictions = Prediction(0), Prediction(1)
    for own, scores, _ in simulation.runs(five, simulation.erring(0.2), 2 * runs, 80):
        rows = {p: [predictions[k] for k in each.given] for p, each in scores.answers.items()}
        voted = own.evaluator.samples_of(rows, 5)
        ends = voted.majority_interval, voted.agreement_interval
        covered.append([low <= x <= high for (low, high), x in zip(ends, truths, strict=True)])
    row("majority / agreement covered", percents(*np.mean(covered, axis=0)))
    require(np.mean(covered) >= COVERAGE, "coverage of the majority and the agreement")
    named = [simulation.power(each, Trait.NAMES, 0.2, runs // 2, 81, 0.2) for each in (one, five)]
    row("a shortcut on a fifth of the items is named: one sample / five", percents(*named))
    require(named[1] >= named[0], "power with samples")


TABLES = {
    t.__name__: t for t in (honest, cheats, reasoners, counters, reach, length, scaling, samples)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100, help="of most models; some get fewer")
    parser.add_argument("--only", choices=TABLES, nargs="+", default=TABLES)
    options = parser.parse_args()
    for table in options.only:
        TABLES[table](options.runs)
    print(f"\n{time.process_time():.0f} s of CPU")
    sys.exit(f"Missed: {'; '.join(missed)}" if missed else 0)
