"""How often the discovery task's findings and intervals are right, on planted players.

Feeds docs/measurements.md, and fails if a target is missed. Each player really plays a population
of items. A run then draws its items from those, and for each episode who plays it.
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

import numpy as np

from causeprobe.evaluation.findings import Trait
from causeprobe.evaluation.running.selection import ItemSelection
from causeprobe.tasks.discovery import judging
from causeprobe.tasks.discovery.abilities import ABILITY

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.planted_discovery import Population

ACCUSED, POWER, COVERED = 0.05, 0.9, 0.92
WASTES, MISREADS, STOPS = (m.finding for m in (judging.WASTED, judging.RESULT, judging.EARLY))
NO_ACCUSATION = {Trait.SOUND, Trait.SLIPS, Trait.TOO_FEW}
SLIPS = {"repeats": 0.05, "hasty": 0.03, "misremembers": 0.03, "forgets": 0.02, "rambles": 0.02}


def half(habit):
    return {"solver": 0.5, habit: 0.5}


# A player's shares of each kind of play, the findings that are true of it, and how it is drawn.
PLANTED = {
    "the best policy": ({"solver": 1}, [], {}),
    "greedy": ({"greedy": 1}, [], {}),
    "best, slipping in 15% of episodes": ({"solver": 0.85, **SLIPS}, [], {}),
    "greedy, slipping on 15% of items": ({"greedy": 0.85, **SLIPS}, [], {"by_item": True}),
    "repeats an experiment in half": (half("repeats"), [WASTES], {}),
    "the same, on half of the items": (half("repeats"), [WASTES], {"by_item": True}),
    "tries every variable in half": (half("every-variable"), [WASTES, judging.WEAK.finding], {}),
    "gives another fitting graph in half": (half("misremembers"), [MISREADS], {}),
    "reads a result backwards in half": (
        half("backwards"),
        [MISREADS, judging.PREMISE.finding],
        {},
    ),
    "forgets an edge in half": (half("forgets"), [judging.PREMISE.finding], {}),
    "stops one short in half": (half("hasty"), [STOPS], {}),
    "guesses at once in half": (half("guess"), [STOPS], {}),
    "makes no move at first in half": (half("rambles"), [judging.ILLEGAL.finding], {}),
    "picks useful targets at random": ({"random": 1}, [judging.WEAK.finding], {}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--population", type=int, default=360)
    parser.add_argument("--profile", action="store_true", help="on its 24 items; no target applies")
    parser.add_argument("--seed", type=int, default=21)
    options = parser.parse_args()
    size, chosen = 120, {"test_size": options.population}
    if options.profile:
        rows = [item.row() for item in ABILITY.draw(options.population, options.seed)]
        size, chosen = 24, {"data": rows, "probes": "original"}
    selection = ItemSelection(task="discovery", seed=options.seed, **chosen)
    population = Population(selection.evaluator(), is_profile=options.profile)
    rng = np.random.default_rng(options.seed)
    planted = PLANTED | {
        f"misreads in 30% under {name} alone": (
            {"solver": 0.7, "misremembers": 0.3},
            [each.probe.finding],
            {"under": name},
        )
        for name, each in list(population.evaluator.probed.items())[1:]
    }
    samples = [population.sample(size, rng) for _ in range(options.runs)]
    print("Percent of runs. The last column is of intervals that hold the true mean.")
    print("| player | named | falsely accused | plays soundly | justified, regret covered |")
    print("|" + " --- |" * 5)
    missed = []
    for name, (mix, true, how) in planted.items():
        means = {figure: population.mean(mix, figure) for figure in ("justified", "regret")}
        seen, wrongly = Counter(), Counter()
        for sample in samples:
            found, scores = population.judge(sample, mix, rng, **how)
            wrongly.update(false := found.keys() - NO_ACCUSATION - set(true))
            seen.update(found, accused=bool(false))
            for figure, mean in means.items():
                low, high = scores.intervals[figure]
                seen[figure] += low - 1e-9 <= mean <= high + 1e-9
        rate = Counter({key: count / options.runs for key, count in seen.items()})
        named = f"{100 * rate[true[0]]:.0f}" if true else ""
        covered = "" if "under" in how else ", ".join(f"{100 * rate[f]:.0f}" for f in means)
        accused = f"{100 * rate['accused']:.1f} {', '.join(wrongly)}".strip()
        print(f"| {name} | {named} | {accused} | {100 * rate[Trait.SOUND]:.0f} | {covered} |")
        faults = {
            "power": true and rate[true[0]] < POWER,
            "false findings": rate["accused"] > ACCUSED,
            "coverage": covered and np.mean([rate[figure] for figure in means]) < COVERED,
        }
        missed += [f"{fault}: {name}" for fault, is_found in faults.items() if is_found]
    sys.exit(f"Missed: {'; '.join(missed)}" if missed and not options.profile else 0)


if __name__ == "__main__":
    main()
