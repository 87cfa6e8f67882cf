"""Speed with hidden causes and experiments, and what the experiments' sentences give away.

Each premise is put seven claims in this process. The slowest of those is then timed
as a command of its own.
"""

import csv
import json
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, permutations
from pathlib import Path
from random import Random
from string import ascii_uppercase

from _measure import CAUSEPROBE, measured

import causeprobe
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.groups import possible_independences
from causeprobe.graphs.sampling import ordered_dag
from causeprobe.graphs.separation import separating_sets
from causeprobe.graphs.worlds import World
from causeprobe.tasks.entailment.generation.queries import queries
from causeprobe.tasks.entailment.language.parser import parse
from causeprobe.tasks.entailment.language.wordings import CORR2CAUSE_STYLE, Wording
from causeprobe.tasks.entailment.language.writing import write_premise
from causeprobe.tasks.entailment.solver.fitting import fit
from causeprobe.tasks.entailment.solver.statements import (
    Premise,
    Scope,
    Statement,
    describe,
    result_in,
)

FLAGS = ("--hidden", "--experiments 1", "--experiments 3", "--hidden --experiments 1")


def premises(rng: Random) -> Iterator[tuple[str, Premise]]:
    pairs = list(combinations(range(10), 2))
    graphs = {
        "5 variables, hidden, nothing separable": World.of(ordered_dag(5, 1, rng)),
        "5 variables, hidden, Y-structure": World.of(
            Dag.from_edges(5, [(0, 2), (1, 2), (2, 3), (3, 4)]), [(3, 4)]
        ),
        "6 variables, complete graph": ordered_dag(6, 1, rng),
        "6 variables, density 0.5": ordered_dag(6, 0.5, rng),
        "10 variables, complete graph": Dag.from_edges(10, pairs),
        "10 variables, complete but for one edge": Dag.from_edges(10, pairs[:-1]),
        "10 variables, density 0.5": ordered_dag(10, 0.5, rng),
    }
    for name, drawn in graphs.items():
        size = drawn.named
        graph = drawn.renamed(rng.sample(range(size), size))
        stated = {"closed": (Scope.CLOSED, describe(graph, Scope.CLOSED))}
        if size <= 6:
            table = separating_sets(graph)
            every = [
                Statement(x, y, given, bool(table[x, y] >> given & 1))
                for x, y, given in possible_independences(size)
            ]
            stated |= {"open": (Scope.OPEN, every), "open and short": (Scope.OPEN, every[:1])}
        results = [result_in(graph, *pair) for pair in permutations(range(size), 2)]
        for form, (scope, statements) in stated.items():
            for count in (1, len(results)):
                made = tuple(results[:count])
                premise = Premise(size, tuple(statements), scope, size < graph.size, made)
                yield f"{name}, {form}, experiments: {count}", premise
            spoiled = results[-1]._replace(changes=not results[-1].changes)
            yield f"{name}, {form}, spoiled", replace(premise, experiments=(*made[:-1], spoiled))


def seconds_to_solve(text: str) -> float:
    start = time.process_time()
    causeprobe.solve(text)
    return time.process_time() - start


def time_solving() -> None:
    runs = {}
    for name, premise in premises(Random(0)):
        passage = write_premise(premise, ascii_uppercase[: premise.size], CORR2CAUSE_STYLE).text
        asked = queries(premise.size, Wording.CORR2CAUSE, extended=True, hidden=True)
        texts = [
            passage + query.texts[0] for query in (*asked[:2], *asked[4:9:2], asked[-4], asked[-6])
        ]
        causeprobe.solve(texts[0])  # so that no one claim pays for reading the premise
        with tempfile.TemporaryFile() as file:
            file.write(max(texts, key=seconds_to_solve).encode())
            file.seek(0)
            runs[name] = measured([*CAUSEPROBE, "solve", "-", "--json"], stdin=file)
    for name in sorted(runs, key=lambda name: -runs[name].cpu)[:6]:
        print(f"solve, {name}: {runs[name].wall:.2f} s ({runs[name].cpu:.2f} s of CPU)")
    print(f"Those are the slowest of {len(runs)}; target: 2 s each")


def time_files(folder: Path) -> None:
    for flags in FLAGS:
        options = [*flags.split(), "--size", 10_000, "--out", folder / flags]
        run = measured([*CAUSEPROBE, "generate", *options])
        print(f"generate {flags}, 10,000 items: {run}; target: 30 s and 1 GB")
    for flags in FLAGS:
        options = [*flags.split(), "--size", 4_000, "--out", folder / f"twins {flags}"]
        run = measured([*CAUSEPROBE, "generate", "--twins", *options])
        print(f"generate --twins {flags}, 4,000 items: {run}; target: 30 s and 1 GB")
    options = "--hidden --experiments 1 --variables 4 --size 2500 --out".split()
    measured([*CAUSEPROBE, "generate", *options, folder])
    run = measured([*CAUSEPROBE, "audit", folder / "train.csv", "--json"])
    audit = json.loads(run.output)
    if audit["wrong"] or audit["inconsistent"] or audit["unreadable"]:
        raise SystemExit("The audit disputes a generated row.")
    print(f"audit, {audit['rows']:,} rows of four variables: {run}; target: 10 s for 2,000")


def rows_of(path: Path) -> list:
    with path.open(encoding="utf-8", newline="") as file:
        return [(parse(row["input"]), int(row["label"])) for row in csv.DictReader(file)]


def without_statements(problem) -> Counter:
    """The claim, and each experiment and pair of experiments with the names made relative to it."""
    asked = problem.question.hypothesis
    roles = {asked.x: "X", asked.y: "Y"}
    said = []
    for target, outcome, changes in problem.passage.premise.experiments:
        for variable in (target, outcome):
            roles.setdefault(variable, f"Z{len(roles)}")
        said.append(f"{roles[target]} {roles[outcome]} {changes}")
    parts = [*said, *map(" & ".join, combinations(said, 2))]
    return Counter([asked.claim, *parts, *(f"{asked.claim}: {part}" for part in parts)])


def measure_leak(folder: Path) -> None:
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import balanced_accuracy_score
    from sklearn.pipeline import make_pipeline

    for flags in FLAGS[1:]:
        train, test = (rows_of(folder / flags / f"{split}.csv") for split in ("train", "test"))
        model = make_pipeline(DictVectorizer(), LogisticRegression(max_iter=1000))
        model.fit([without_statements(p) for p, _ in train], [label for _, label in train])
        guesses = model.predict([without_statements(problem) for problem, _ in test])
        score = balanced_accuracy_score([label for _, label in test], guesses)
        verdicts = [
            (fits.before_experiments.verdict(asked), fits.verdict(asked))
            for fits, asked in ((fit(p.passage.premise), p.question.hypothesis) for p, _ in test)
        ]
        decided = sum(before is not after for before, after in verdicts)
        print(
            f"{flags}: without the statements, balanced accuracy {score:.3f} on {len(test):,} test "
            f"items; the experiments decide {decided / len(test):.0%} of them, and "
            f"{decided / sum(before == 'neutral' for before, _ in verdicts):.0%} of those left open"
        )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        time_files(Path(folder))  # first, while this process is small
        measure_leak(Path(folder))
    time_solving()


if __name__ == "__main__":
    main()
