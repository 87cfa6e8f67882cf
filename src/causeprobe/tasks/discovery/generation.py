"""Items: chains, trees, cliques and their mixtures, spread evenly over the grades."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise, zip_longest
from random import Random
from string import ascii_uppercase
from types import MappingProxyType
from typing import ClassVar

from causeprobe.core.errors import LimitError
from causeprobe.core.generator import ItemGenerator, Sampler, Splits
from causeprobe.core.items import Item
from causeprobe.core.seeds import stream
from causeprobe.core.spec import Spec, Suite, Variables
from causeprobe.core.splits import Split, split_of
from causeprobe.graphs.bits import mask_of, members
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.equivalence import one_reversal_away
from causeprobe.graphs.groups import group_of
from causeprobe.graphs.sampling import shuffled_names
from causeprobe.tasks.discovery.game import State
from causeprobe.tasks.discovery.moves import write_arrows
from causeprobe.tasks.discovery.world import SIZES, TRUTH, write_item
from causeprobe.tasks.entailment.language.wordings import CORR2CAUSE_STYLE
from causeprobe.tasks.entailment.language.writing import write_premise
from causeprobe.tasks.entailment.solver.statements import compact_premise

GROUP = "ed"
GRADES = ("1 to 2", "2 to 3", "3 to 4", "4 or more")
_BLOCKS = ("chain", "tree", "clique", "mixture")
_SHAPES = (*_BLOCKS, "mixture", *["colliders"] * 4)
_ONE_GROUP = 0.08
"""The part of a grade that one group may fill, besides its first item."""
_PATIENCE = 400
"""After so many structures in a row that add no item, the grades that are short stay so."""
_MOST_MISSES = 2000


def grade_of(state: State) -> str:
    """The band of the optimum. One on a border goes to the higher."""
    return GRADES[min(int(state.optimum), len(GRADES)) - 1]


def group_name(dag: Dag) -> str:
    """Its class up to renaming. Of the ways to spell it, this one holds out chains and a clique."""
    return GROUP + group_of(dag)[1:]


def _block(shape: str, size: int, rng: Random) -> list[int]:
    """Each variable's parents are a clique, so nothing collides."""
    density = {"clique": 1, "mixture": rng.uniform(0.2, 0.9)}.get(shape, 0)
    parents = [0]
    for v in range(1, size):
        is_line = shape in ("chain", "clique") or (shape == "mixture" and rng.random() < density)
        u = v - 1 if is_line else rng.randrange(v)
        parents.append(1 << u | mask_of(w for w in members(parents[u]) if rng.random() < density))
    return parents


def _structure(shape: str, size: int, rng: Random) -> Dag:
    """A connected DAG. With colliders, two blocks meet in a third, and a fourth may follow."""
    if shape in _BLOCKS:
        return Dag(tuple(_block(shape, size, rng)))
    cuts = [0, *sorted(rng.sample(range(1, size), min(size - 1, rng.choice((2, 2, 3))))), size]
    parents: list[int] = []
    for number, (start, stop) in enumerate(pairwise(cuts)):
        causes = 0
        if number > 1:
            causes = 1 << rng.randrange(cuts[1]) | 1 << rng.randrange(cuts[1], start)
        # Causes of the whole block leave its edges open; those of its source alone direct some.
        shared = causes * (rng.random() < 0.6)
        source, *others = _block(rng.choice(_BLOCKS), stop - start, rng)
        parents += [source | causes, *(own << start | shared for own in others)]
    return Dag(tuple(parents))


Structure = tuple[str, str, Dag]
"""A shape, a group and one of its DAGs."""


def structures(spec: Spec, split: Split | None, avoid: Collection[str] = ()) -> Iterator[Structure]:
    """Those of ``split`` that leave something to find. They end only if there seem to be none."""
    rng, idle = stream(spec.seed, "discovery", split, spec.variables), 0
    while (idle := idle + 1) < _MOST_MISSES:
        shape = rng.choice(_SHAPES)
        group = group_name(dag := _structure(shape, rng.choice(spec.variables), rng))
        if split in (None, split_of(group)) and group not in avoid and one_reversal_away(dag):
            idle = 0
            yield shape, group, dag


def _graded(drawn: Iterable[Structure], size: int) -> list[Structure]:
    """Equally many of each grade, as far as the draws allow."""
    pools: dict[str, list[Structure]] = {grade: [] for grade in GRADES}
    share, taken, idle = -(-size // len(GRADES)), Counter[str](), 0
    for shape, group, dag in drawn:
        is_new = taken[group] <= share * _ONE_GROUP
        if is_new and len(pool := pools[grade_of(State.of(dag))]) < share:
            pool.append((shape, group, dag))
            taken[group], idle = taken[group] + 1, 0
        elif (idle := idle + 1) == _PATIENCE:
            if taken.total() >= size:
                break
            share, idle = 2 * share, 0
        if min(map(len, pools.values())) >= share:
            break
    return list(islice(filter(None, chain(*zip_longest(*pools.values()))), size))


def items_of(spec: Spec, split: Split | None = None, avoid: Collection[str] = ()) -> Iterator[Item]:
    return written(_graded(structures(spec, split, avoid), spec.size or 0), spec, split)


def written(
    drawn: Iterable[Structure], spec: Spec, split: Split | None, turns: int | None = None
) -> Iterator[Item]:
    """The truth is drawn last, from a stream of its own, so that nothing else depends on it."""
    rng = stream(spec.seed, "discovery names", split, spec.variables)
    truths = stream(spec.seed, "discovery truths", split, spec.variables)
    for number, (shape, group, dag) in enumerate(drawn):
        named, names = shuffled_names(dag, rng), ascii_uppercase[: dag.size]
        state = State.of(named)
        yield Item.from_text(
            write_item(write_premise(compact_premise(named), names, CORR2CAUSE_STYLE), turns),
            id=f"discovery_{dag.size}_{number}",
            group=group,
            num_variables=dag.size,
            template=shape,
            cells={
                "optimal": float(state.optimum),
                TRUTH: write_arrows(state.draw(truths).edges(), names),
            },
        )


class _Standard(Sampler):
    size: ClassVar[int] = 120
    is_natural = True

    def draw(self, spec: Spec, avoid: Collection[str]) -> list[Item]:
        return self.generator.test_items(replace(spec, size=spec.size or self.size), avoid)

    def choose(self, spec: Spec, given: list[Item]) -> list[Item]:
        return given


class _Screen(_Standard):
    size, is_natural = 32, False

    def spec(self, variables: Variables, size: int | None, seed: int, **options: object) -> Spec:
        return super().spec(variables or range(3, 9), size, seed, **options)

    def choose(self, spec: Spec, given: list[Item]) -> list[Item]:
        return sorted(given, key=lambda item: len(item.text))[: spec.size or self.size]


class _Scaling(Sampler):
    def draw(self, spec: Spec, avoid: Collection[str]) -> list[Item]:
        each = -(-(spec.size or _Standard.size) // len(spec.variables))
        specs = (replace(spec, variables=(size,), size=each) for size in spec.variables)
        return [item for own in specs for item in self.generator.test_items(own, avoid)]


class DiscoveryGenerator(ItemGenerator):
    variables = SIZES
    suites = MappingProxyType(
        {Suite.STANDARD: _Standard, Suite.SCREEN: _Screen, Suite.SCALING: _Scaling}
    )

    def spec(self, variables: Variables, size: int | None, seed: int, **options: object) -> Spec:
        spec = super().spec(variables, size, seed, **options)
        if not spec.variables or not set(spec.variables) <= set(SIZES):
            raise LimitError(
                f"Discovery items have {SIZES[0]} to {SIZES[-1]} variables; give --variables "
                "within that range."
            )
        return spec

    def training_items(self, spec: Spec) -> list[Item]:
        return list(items_of(spec, Split.TRAIN))

    def test_items(self, spec: Spec, avoid: Collection[str] = ()) -> list[Item]:
        return list(items_of(spec, Split.TEST, avoid))

    def baseline_splits(self, spec: Spec, test: Sequence[Item]) -> Splits:
        """Its baselines learn nothing."""
        return {}
