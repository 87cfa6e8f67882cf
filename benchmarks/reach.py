"""A trained model's accuracy on twins of 26 variables, by distance and by type of claim.

    python benchmarks/reach.py runs/structured

Each twin is asked as it is generated, with the smallest separating sets, and again with others
that hold up to a dozen more variables. The target is 0.97 in every cell.
"""

import argparse
import sys
from collections import defaultdict
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

import causeprobe
from causeprobe.backends.options import BackendOptions
from causeprobe.core.registry import family_named
from causeprobe.core.seeds import DEFAULT_SEED, stream
from causeprobe.core.spec import Suite
from causeprobe.core.splits import Split
from causeprobe.graphs.separation import separated_each
from causeprobe.studies.backend import TrainedBackend
from causeprobe.tasks.entailment.language.writing import restated
from causeprobe.tasks.entailment.solving import fits_of, read

TARGET = 0.97
STEPS = 12


@cache
def with_other_sets(passage):
    """A random walk from each separating set through others, one variable at a time."""
    rng, dag = stream(DEFAULT_SEED, passage.text), fits_of(passage).dag
    said = passage.premise.statements
    for _ in range(STEPS):
        others = (rng.choice([v for v in range(dag.size) if v not in s[:2]]) for s in said)
        moved = [s._replace(given=s.given ^ 1 << v) for s, v in zip(said, others, strict=True)]
        holds = separated_each(dag, (s[:3] for s in moved))
        said = [new if ok else old for old, new, ok in zip(said, moved, holds, strict=True)]
    return restated(passage, said)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, nargs="?", help="by default one is trained")
    parser.add_argument("--size", type=int, default=1040)
    parser.add_argument("--split", type=Split, default=Split.TEST)
    args = parser.parse_args()
    twins = family_named("entailment").twins
    spec = twins.spec(Suite.STANDARD, 26, args.size, DEFAULT_SEED, distance=tuple(range(13)))
    items = twins.items(spec, args.split)
    problems = list(map(read, items))
    folder = args.model or causeprobe.train("structured").folder
    model, worst = TrainedBackend(folder, BackendOptions()).model, 1.0
    for name, change in {"smallest sets": lambda p: p, "other sets": with_other_sets}.items():
        answers = model.predict([replace(p, passage=change(p.passage)).text for p in problems])
        cells = defaultdict(list)
        for item, problem, given in zip(items, problems, answers, strict=True):
            distance, claim = item.cells["distance"], problem.question.hypothesis.claim
            for cell in ("all", f"distance {distance:2}", f"claim: {claim}"):
                cells[cell].append(given.answer == item.label)
        print(f"{name}: {sum(given.answer is None for given in answers)} without an answer")
        for cell, right in sorted(cells.items()):
            print(f"  {cell:22} {fmean(right):.3f} of {len(right):,}", flush=True)
        worst = min(worst, *map(fmean, cells.values()))
    print(f"The worst cell has {worst:.3f}; target at least {TARGET}.")
    return worst < TARGET


if __name__ == "__main__":
    sys.exit(main())
