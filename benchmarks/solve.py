"""Time of `causeprobe solve` at its limits, start-up included, and the parser's growth.

Each premise is put all eight claims about two pairs in this process. The slowest of those is then
timed as a command of its own.
"""

import json
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from random import Random
from statistics import median
from string import ascii_uppercase

from _measure import CAUSEPROBE, measured

import causeprobe
from causeprobe.core.errors import LimitError
from causeprobe.graphs.bits import mask_of, members
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.sampling import ordered_dag, shuffled_names
from causeprobe.graphs.separation import separated_each
from causeprobe.tasks.entailment.language.wordings import CORR2CAUSE_STYLE, Wording, assertions
from causeprobe.tasks.entailment.language.writing import write_premise, write_question
from causeprobe.tasks.entailment.solver.claims import DAG_CLAIMS, Claim, Hypothesis
from causeprobe.tasks.entailment.solver.fits import ClassFits
from causeprobe.tasks.entailment.solver.statements import Premise, Scope, Statement, describe

RUNS_OF_TEXT = ("A ⊥ B, ", "A ⊥ B\n", "A and ", "A, ", "A ", " ", "A.B", "A ⊥ B: ", "1. ")


def chordal(clique: int, kept: float, rng: Random) -> Dag:
    """26 variables and no collider: after a clique, each joins one and some of its parents."""
    parents = [(1 << v) - 1 for v in range(clique)]
    while len(parents) < 26:
        u = rng.randrange(len(parents))
        parents.append(1 << u | mask_of(w for w in members(parents[u]) if rng.random() < kept))
    return Dag(tuple(parents))


def large_graphs(rng: Random) -> dict[str, Dag]:
    pairs = list(combinations(range(26), 2))
    stars = [(centre, leaf) for centre in (0, 1) for leaf in range(2 + centre, 26, 2)]
    return {
        "complete graph": Dag.from_edges(26, pairs),
        "complete but for one edge": Dag.from_edges(26, pairs[:-1]),
        "chordal around a clique of 12": chordal(12, 0.7, rng),
        "chordal": chordal(1, 0.8, rng),
        "tree": chordal(1, 0, rng),
        "two stars": Dag.from_edges(26, stars),
        "13 separate edges": Dag.from_edges(26, ((v, v + 1) for v in range(0, 26, 2))),
        **{f"density {d}": shuffled_names(ordered_dag(26, d, rng), rng) for d in (0.1, 0.5, 0.95)},
    }


def premises(rng: Random) -> Iterator[tuple[str, Premise, bool]]:
    """Each case's name, its premise, and whether any DAG fits it."""
    pairs = list(combinations(range(10), 2))
    graphs = {
        "complete graph": Dag.from_edges(10, pairs),
        "complete but for one edge": Dag.from_edges(10, pairs[:-1]),
        "density 0.5": shuffled_names(ordered_dag(10, 0.5, rng), rng),
        "chain": Dag.from_edges(10, ((v, v + 1) for v in range(9))),
        "no edges": Dag.from_edges(10, ()),
    }
    for scope in (Scope.CLOSED, Scope.COMPACT):
        for name, dag in graphs.items():
            statements = describe(dag, scope, correlations=scope is Scope.CLOSED)
            yield f"{scope}, 10 variables, {name}", Premise(10, tuple(statements), scope), True
    for name, density in (("complete graph", 1), ("density 0.5", 0.5)):
        dag = ordered_dag(6, density, rng)
        everything = tuple(
            Statement(x, y, given, *separated_each(dag, [(x, y, given)]))
            for x, y in combinations(range(6), 2)
            for given in range(1 << 6)
            if not {x, y} & set(members(given))
        )
        yield f"open, 6 variables, {name}", Premise(6, everything, Scope.OPEN), True
    yield "open, 6 variables, next to nothing", Premise(6, everything[:1], Scope.OPEN), True
    flipped = everything[-1]._replace(independent=not everything[-1].independent)
    clashing = Premise(6, (*everything[:-1], flipped), Scope.OPEN)
    yield "open, 6 variables, inconsistent", clashing, False
    for name, dag in large_graphs(rng).items():
        large = tuple(describe(dag, Scope.COMPACT))
        yield f"compact, 26 variables, {name}", Premise(26, large, Scope.COMPACT), True
    chain = describe(Dag.from_edges(26, ((v, v + 1) for v in range(25))), Scope.COMPACT)
    chain[5] = chain[5]._replace(given=0)
    yield "compact, 26 variables, inconsistent", Premise(26, tuple(chain), Scope.COMPACT), False


def search_at_random(rng: Random, graphs: int = 200) -> str:
    """Every claim about the two best connected variables of dense classes with no collider."""
    seconds, refused = [], 0
    for _ in range(graphs):
        fits = ClassFits(shuffled_names(chordal(rng.randint(1, 20), rng.random(), rng), rng))
        *_, x, y = sorted(range(26), key=lambda v: fits.pattern.neighbours[v].bit_count())
        for claim in DAG_CLAIMS:
            start = time.process_time()
            try:
                fits.verdict(Hypothesis(claim, x, y))
            except LimitError:
                refused += 1
            seconds.append(time.process_time() - start)
    return (
        f"{len(seconds):,} claims on chordal graphs of 26 variables: {refused} refused, median "
        f"{median(seconds) * 1000:.0f} ms of CPU, slowest {max(seconds):.2f} s; target: about 1 s"
    )


def seconds_to_solve(text: str) -> float:
    start = time.process_time()
    with suppress(causeprobe.InputError):
        causeprobe.solve(text)
    return time.process_time() - start


def slowest_item(premise: Premise) -> str:
    names = ascii_uppercase[: premise.size]
    passage = write_premise(premise, names, CORR2CAUSE_STYLE).text
    texts = [
        passage + write_question(assertions(Wording.HELD_OUT, claim)[0], *pair).text(names)
        for claim in Claim
        for pair in ((0, 1), (premise.size - 1, premise.size - 2))
    ]
    causeprobe.solve(texts[0])  # so that no one claim pays for reading the premise
    return max(texts, key=seconds_to_solve)


def main() -> None:
    for name, premise, consistent in premises(Random(0)):
        with tempfile.TemporaryFile() as file:
            file.write(slowest_item(premise).encode())
            file.seek(0)
            run = measured([*CAUSEPROBE, "solve", "-", "--json"], stdin=file)
        if (json.loads(run.output)["verdict"] != "inconsistent") != consistent:
            raise SystemExit(f"Wrong verdict on {name}.")
        times = f"{run.wall:.2f} s ({run.cpu:.2f} s of CPU)"
        print(f"{name}, {len(premise.statements):,} statements: {times}")
    print("Target: 2 s each")
    print(search_at_random(Random(2)))
    short, long = (
        sum(
            seconds_to_solve(f"A ⊥ B | {unit * (length // len(unit))}⊥ ⊥. A causes B.")
            for unit in RUNS_OF_TEXT
        )
        for length in (50_000, 500_000)
    )
    print(
        f"Refusing unreadable texts: {short:.1f} s of CPU at 50,000 characters each, "
        f"{long:.1f} s at 500,000; target: linear growth"
    )


if __name__ == "__main__":
    main()
