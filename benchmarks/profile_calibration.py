"""How often a profile names the right weakness, its intervals hold, and --against is right.

Planted models answer the default profile's items. They err on each item apart, on both twins
together, or on the same items however those are worded, and more in some groups than in others.
"""

import argparse
import sys
from collections import Counter
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from causeprobe.evaluation.comparing.comparison import PairedDraws
from causeprobe.evaluation.comparing.regression import losses, lost_reach
from causeprobe.evaluation.profiling.design import Design
from causeprobe.evaluation.profiling.scoring import summary_of
from causeprobe.evaluation.profiling.verdicts import is_above, weaknesses
from causeprobe.evaluation.running.selection import ItemSelection
from causeprobe.evaluation.scoring.reach import reach_of
from causeprobe.evaluation.statistics.resampling import Resampler
from causeprobe.evaluation.storage.profile_credits import Credits, mean_draws, mean_of

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests import simulation
from tests.planted_reach import SHAPES, climbed

NAMED, ACCUSED, COVERED = 0.95, 0.05, 0.93
ERRORS = ("apart", "by pair", "by group")
LEVELS = (0.5, 0.7, 0.8, 0.9, 1.0)


class Planter:
    def __init__(self, seed: int) -> None:
        self.parts, self.seed = Design(seed=seed).parts, seed
        self.about = {name: summary_of(part) for name, part in self.parts.items()}
        self.rng = np.random.default_rng(seed)

    def rates(self, level: float, *, scaled: bool) -> dict[str, float]:
        """Where chance is 0, a level is that rate or, ``scaled``, as far from chance."""
        own = 2 * level - 1 if scaled or level == 0.5 else level
        return {name: level if each.chance else own for name, each in self.about.items()}

    def credits(self, rates: dict[str, float], errors: str) -> dict[str, Credits]:
        found, lots = {}, {}
        for name, part in self.parts.items():
            groups = tuple(str(item.group) for item in part.items)
            lots[name] = lot = self.rng.random(len(groups))
            if errors == "by pair" and self.about[name].in_score:
                lot[1::2] = lot[::2]
            elif errors == "by group" and (base := part.ability.base):
                lot = lots[base]
            elif errors == "by group" and len(set(groups)) > 1:
                shared = dict(zip(groups, self.rng.random(len(groups)), strict=True))
                for at in np.flatnonzero(self.rng.random(len(groups)) < 0.5):
                    lot[at] = shared[groups[at]]
            found[name] = Credits(groups, tuple((lot < rates[name]).tolist()), self.seed)
        return found


def named(planters: list[Planter], runs: int) -> float:
    print("An ability at chance beside others at 90 % is named the weakest:")
    about, least = planters[0].about, 1.0
    cases = {name: [name] for name in about}
    for base in dict.fromkeys(each.base for each in about.values() if each.base):
        cases[f"{base} and its forms"] = [base, *(n for n in about if about[n].base == base)]
    for case, low in cases.items():
        hits = Counter()
        for planter, errors, run in product(planters, ERRORS, range(runs)):
            rates = planter.rates(0.9, scaled=bool(run % 2)) | {n: about[n].chance for n in low}
            hits[errors] += weaknesses(planter.credits(rates, errors), planter.about)[:1] == low[:1]
        shares = {errors: hits[errors] / runs / len(planters) for errors in ERRORS}
        print(f"  {case:24}", *(f"{errors} {share:6.1%}  " for errors, share in shares.items()))
        least = min(least, *shares.values())
    return least


def even(planters: list[Planter], runs: int) -> tuple[float, float]:
    print("Evenly good: given a weakness, above chance in any, interval holds (abilities, score):")
    most, least = 0.0, 1.0
    for level, errors in product(LEVELS, ERRORS):
        rows = []
        for planter, run in product(planters, range(runs)):
            rates, about = planter.rates(level, scaled=bool(run % 2)), planter.about
            credits = planter.credits(rates, errors)
            held = [_holds([credits[name]], rates[name]) for name in about]
            above = any(is_above(credits[n], about[n].chance, len(about)) for n in about)
            score = _holds([credits[name] for name in about if about[name].in_score], level)
            rows.append((bool(weaknesses(credits, about)), above, np.mean(held), score))
        shares = np.mean(rows, axis=0)
        print(f"  {level:.0%} {errors:10}", *(f"{share:8.1%}" for share in shares))
        most, least = max(most, shares[0], shares[1] * (level == 0.5)), min(least, *shares[2:])
    return most, least


def _holds(credits: list[Credits], truth: float) -> bool:
    low, high = mean_of(credits).interval
    return low <= truth <= high


def _losses(planter: Planter, old: dict, new: dict, errors: str) -> list[str]:
    two = [planter.credits(rates, errors) for rates in (old, new)]
    in_score = [name for name, each in planter.about.items() if each.in_score]
    figures = {}
    for figure, names in {"score": in_score, **{name: [name] for name in old}}.items():
        groups = sum({two[0][n].groups: two[0][n].resampler.groups for n in names}.values())
        draws = (mean_draws(each[name] for name in names) for each in two)
        figures[figure] = PairedDraws(*draws, Resampler(list(map(str, range(groups))), 0, 1), 0)
    return list(losses(figures))


def against(planters: list[Planter], runs: int) -> float:
    print("--against fails an unchanged profile, its reach included:")
    most, shapes = 0.0, list(SHAPES.values())
    for errors in ERRORS:
        failed = []
        for planter, level, run in product(planters, LEVELS[:-1], range(runs)):
            rates, shape = planter.rates(level, scaled=True), shapes[run % len(shapes)]
            curve, together = partial(shape, run % 13), errors == "by pair"
            reaches = [climbed(curve, planter.rng, together=together).reach for _ in range(2)]
            failed.append(any([*_losses(planter, rates, rates, errors), *lost_reach(*reaches)]))
        print(f"  {errors:14} {np.mean(failed):6.1%}")
        most = max(most, np.mean(failed))
    print("It catches one ability falling from 90 % to chance:")
    for errors in ERRORS:
        caught = []
        for planter, run in product(planters, range(runs)):
            name = list(planter.about)[run % len(planter.about)]
            old = planter.rates(0.9, scaled=False)
            new = old | {name: planter.about[name].chance}
            caught.append(any(_losses(planter, old, new, errors)))
        print(f"  {errors:14} {np.mean(caught):6.1%}")
    return most


def against_evaluations(seed: int, runs: int) -> float:
    print("--against fails an unchanged evaluation, its reach included:")
    sheet, most = simulation.Sheet(ItemSelection(seed=seed).evaluator()), 0.0
    rng, resampler = np.random.default_rng(seed), sheet.evaluator.resampler
    for share, erring in product((0.1, 0.25), (simulation.erring, simulation.repeating)):
        failed = []
        for _ in range(runs):
            two = [sheet.scores(erring(share), rng) for _ in range(2)]
            score = PairedDraws(*(each.score_draws for each in two), resampler, 0)
            reaches = [reach_of(each.by_twins.values()) for each in two]
            failed.append(any([*losses({"score": score}), *lost_reach(*reaches)]))
        print(f"  {share:.0%} {erring.__name__:10} {np.mean(failed):6.1%}")
        most = max(most, np.mean(failed))
    return most


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[42, 101, 102])
    parser.add_argument("--runs", type=int, default=100, help="for each seed and planted model")
    args = parser.parse_args()
    planters = list(map(Planter, args.seeds))
    found, (accused, covered) = named(planters, args.runs), even(planters, 2 * args.runs)
    failed = max(against(planters, args.runs), against_evaluations(args.seeds[0], 3 * args.runs))
    print(f"Named in at least {found:.1%}; target {NAMED:.0%}")
    print(f"Wrongly accused or praised in at most {accused:.1%}; target {ACCUSED:.0%}")
    print(f"Intervals hold in at least {covered:.1%}; target {COVERED:.0%}")
    print(f"--against fails an unchanged model in at most {failed:.1%}; target {ACCUSED:.0%}")
    return int(found < NAMED or max(accused, failed) > ACCUSED or covered < COVERED)


if __name__ == "__main__":
    sys.exit(main())
