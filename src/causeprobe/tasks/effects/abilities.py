"""The effects task's part in a profile: an ability for each rung.

A rule without arithmetic passes most graph twins, and one without the graph most number twins of
an action's effect. So the two kinds take turns.
"""

from functools import partial
from itertools import chain, zip_longest

from causeprobe.core.abilities import Ability
from causeprobe.core.items import Item
from causeprobe.core.spec import Spec
from causeprobe.core.splits import Split
from causeprobe.tasks.effects.problem import QueryType
from causeprobe.tasks.effects.twin_kinds import GRAPH_TWINS, NUMBER_TWINS, SEEING_TWINS
from causeprobe.tasks.effects.twins import VARIABLES


def _twins(queries: dict[str, str], size: int, seed: int) -> list[Item]:
    """``queries`` has the types of question for each kind of twin."""
    from causeprobe.tasks.effects.generation.twins import twin_items  # it needs numpy

    turns = ([(QueryType(name), kind) for name in names.split()] for kind, names in queries.items())
    mix = list(filter(None, chain.from_iterable(zip_longest(*turns))))
    return twin_items(Spec(VARIABLES, size, seed), Split.TEST, (), mix)


_SEEING = {SEEING_TWINS: "marginal correlation exp_away"}
_DOING = {GRAPH_TWINS: "ate backadj collider_bias ate backadj", NUMBER_TWINS: "ate ate ate ate"}
_IMAGINING = {
    NUMBER_TWINS: "ett det-counterfactual nie det-counterfactual nde",
    GRAPH_TWINS: "ett nde nie",
}
_ability = partial(Ability, closer="--task effects", shallow="baseline:no-arithmetic")

ABILITIES = (
    _ability(
        name="seeing",
        question="Can it work out from probabilities what goes with what?",
        draw=partial(_twins, _SEEING),
    ),
    _ability(
        name="doing",
        question="Can it work out what an action would change?",
        draw=partial(_twins, _DOING),
    ),
    _ability(
        name="imagining",
        question="Can it work out what would have happened otherwise?",
        draw=partial(_twins, _IMAGINING),
    ),
)
