"""The discovery task: items with their optima, moves with their regrets, and the slowest plans.

Each size runs in a process of its own. --ten-times also makes and plays 10,000 items, and --sweep
checks the optimum against plain recursion on every group of six variables and on larger samples.
"""

import argparse
import json
import sys
import time
from itertools import combinations, islice
from pathlib import Path
from random import Random

from _measure import measured

ITEMS = 1000
missed: list[str] = []


def check(name: str, value: float, *, most: float = float("inf"), least: float = 0) -> None:
    print(f"{name}: {value:,.2f}; target at {f'least {least:,}' if least else f'most {most:,}'}")
    if not least <= value <= most:
        missed.append(name)


def work(size: int) -> None:
    """Random useful moves, through the family's own reading of each item and reply."""
    from causeprobe.core.episodes import Episode
    from causeprobe.core.registry import family_named
    from causeprobe.core.spec import Spec
    from causeprobe.tasks.discovery.steps import steps_of
    from causeprobe.tasks.discovery.world import SIZES, world_of

    family, rng, moves = family_named("discovery"), Random(0), 0
    items = list(family.generate(Spec(tuple(SIZES), size)))
    made = time.process_time()
    worlds = list(map(world_of, items))
    read = time.process_time()
    for item, world in zip(items, worlds, strict=True):
        episode, state = Episode(item), world.start
        while state.useful:
            episode = episode.continued(f"Intervene: {world.names[rng.choice(state.useful)]}")
            step = steps_of(episode := episode.continued(family.respond(episode)))[-1]
            if not 0 <= step.regret <= 1:
                raise SystemExit(f"A move on {item.id} has a regret of {step.regret}.")
            state, moves = step.after, moves + 1
    played = time.process_time() - read
    print(
        json.dumps(
            {
                "items": len(items),
                "made": made,
                "read": read - made,
                "played": played,
                "moves": moves,
            }
        )
    )


def speed(size: int) -> float:
    run = measured([sys.executable, __file__, "--work", size])
    found = json.loads(run.output)
    print(f"{found['items']:,} items and {found['moves']:,} moves: {run}")
    print(f"reading each item's text, once: {1000 * found['read'] / size:.2f} ms")
    check("seconds of CPU for 1,000 items, with start-up", found["made"] * ITEMS / size, most=20)
    check("moves a second of CPU", found["moves"] / found["played"], least=2000)
    check("megabytes", 1000 * run.memory, most=500)
    return run.cpu


def slowest_plan() -> None:
    """Dense components at the limit, with few variables alike, and nothing remembered."""
    from causeprobe.graphs.dag import Dag
    from causeprobe.tasks.discovery import optimum
    from causeprobe.tasks.discovery.game import State

    times, pairs = [], list(combinations(range(optimum.MAX_JOINED), 2))
    for width in range(2, optimum.MAX_JOINED):
        optimum._renumbered.cache_clear()
        optimum._solved.cache_clear()
        start = time.process_time()
        band = Dag.from_edges(optimum.MAX_JOINED, [(u, v) for u, v in pairs if v - u <= width])
        if State.of(band).best:
            times.append(time.process_time() - start)
    check(f"seconds for the slowest of {len(times)} dense components", max(times), most=5)


def sweep() -> None:
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from causeprobe.core.spec import Spec
    from causeprobe.graphs.enumeration import representatives
    from causeprobe.tasks.discovery.game import State
    from causeprobe.tasks.discovery.generation import structures
    from tests.plain_discovery import class_of

    larger = (dag for *_, dag in structures(Spec(tuple(range(7, 13)), seed=1), None))
    samples = list(islice((dag for dag in larger if State.of(dag).count <= 200), 200))
    for dag in (*representatives(6), *samples):
        class_of(dag).check(State.of(dag), depth=1)
    print(
        f"Plain recursion agrees on all {len(representatives(6)):,} groups of 6 variables and "
        f"{len(samples)} of 7 to 12, before and after each result."
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ten-times", action="store_true")
    parser.add_argument("--sweep", action="store_true")
    parser.add_argument("--work", type=int, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.work:
        return work(args.work) or 0
    few = speed(ITEMS)
    if args.ten_times:
        check("CPU at ten times the items, as a ratio", speed(10 * ITEMS) / few, most=11)
    slowest_plan()
    if args.sweep:
        sweep()
    print(f"Missed: {'; '.join(missed)}" if missed else "Every target is met.")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
