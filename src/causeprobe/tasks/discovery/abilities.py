"""The discovery task's part in a profile, which pays for every turn that an episode may take."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from causeprobe.core.abilities import Ability
from causeprobe.core.items import Item
from causeprobe.core.spec import Spec
from causeprobe.core.splits import Split
from causeprobe.tasks.discovery.game import State
from causeprobe.tasks.discovery.generation import Structure, structures, written

_TURNS = 5
_SIZES = (5, 6, 7, 8)
_FEWEST_GROUPS = 30
"""A group comes again only after so many items."""


def _may_outlast(state: State, interventions: int) -> bool:
    """Whether so many interventions on useful targets may leave the graph open."""
    following = (after for target in state.useful for after in state.results(target).values())
    return any(not interventions or _may_outlast(after, interventions - 1) for after in following)


def _suits(state: State) -> bool:
    """The choice of target matters, and any player who wastes nothing has a turn left to answer."""
    has_choice = state.optimum > 1 and state.best != state.useful
    return has_choice and not _may_outlast(state, _TURNS - 1)


def _suitable(spec: Spec) -> Iterator[Structure]:
    taken = Counter[str]()
    for shape, group, dag in structures(spec, Split.TEST):
        if taken[group] <= taken.total() // _FEWEST_GROUPS and _suits(State.of(dag)):
            taken[group] += 1
            yield shape, group, dag


def _draw(size: int, seed: int) -> list[Item]:
    spec = Spec(_SIZES, size, seed)
    return list(written(islice(_suitable(spec), size), spec, Split.TEST, _TURNS))


ABILITY = Ability(
    name="discovery",
    question="Does it choose good experiments, and learn from them?",
    share=0.12,
    turns=_TURNS,
    closer="--task discovery",
    shallow="baseline:guess",
    draw=_draw,
)
