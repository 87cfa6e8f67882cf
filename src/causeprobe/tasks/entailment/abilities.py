"""The entailment task's part in a profile."""

from collections.abc import Sequence
from functools import partial

from causeprobe.core.abilities import Ability
from causeprobe.core.items import Item
from causeprobe.core.probes import Probe
from causeprobe.core.seeds import stream
from causeprobe.core.spec import Suite, Variables
from causeprobe.core.splits import Split
from causeprobe.tasks.entailment.probes.catalogue import PROBES
from causeprobe.tasks.entailment.probes.knowledge import KNOWLEDGE_PROBES
from causeprobe.tasks.entailment.twins.family import EntailmentTwins
from causeprobe.tasks.entailment.twins.graphs import exchanging_variables

_FIXED_DISTANCES = 5
_UNCOUNTABLE = (2, 3)  # nearer, counts at the claim's neighbours tell an experiment's twins apart


def _twins(size: int, seed: int, variables: Variables = None, **options: object) -> list[Item]:
    twins = EntailmentTwins()
    return twins.items(twins.spec(Suite.STANDARD, variables, size, seed, **options), Split.TEST)


def _pair_at(distance: int, seed: int) -> list[Item]:
    """The fixed distances share one size. Without a variable to spare, test groups are too few."""
    variables = exchanging_variables(max(distance, _FIXED_DISTANCES - 1)) + 1
    return _twins(2, seed, variables, distance=(distance,))


def _structure(size: int, seed: int) -> list[Item]:
    rng = stream(seed)
    pairs = (_pair_at(k % _FIXED_DISTANCES, rng.getrandbits(64)) for k in range(size // 2))
    return [item for pair in pairs for item in pair]


def _under(probe: Probe, items: Sequence[Item], seed: int) -> list[Item]:
    return [row.item for row in probe.apply(items, lambda item: None, seed)]


def _reworded(items: Sequence[Item], seed: int) -> list[Item]:
    return _under(PROBES["paraphrase"], _under(PROBES["words"], items, seed), seed)


def _about_real_things(items: Sequence[Item], seed: int) -> list[Item]:
    """Both twins get the same names, so common sense is wrong on one of them and scores 0.5.

    Names that opposed each twin's own label would give the labels away.
    """
    agreeing, opposing = (_under(probe, items, seed) for probe in KNOWLEDGE_PROBES)
    is_believable = (at // 2 % 2 for at in range(len(items)))
    return [
        agreeing[at] if items[at].label == believable else opposing[at]
        for at, believable in enumerate(is_believable)
    ]


_ability = partial(Ability, shallow="baseline:counts")

ABILITIES = (
    _ability(
        name="structure",
        question="Can it work out causes from correlations?",
        closer="--distance 0-8",
        draw=_structure,
        at_distance=_pair_at,
    ),
    _ability(
        name="hidden",
        question="Can it allow for causes that were not measured?",
        closer="--hidden",
        draw=partial(_twins, hidden=True),
    ),
    _ability(
        name="experiments",
        question="Can it use the result of an experiment?",
        closer="--experiments 1",
        draw=partial(_twins, variables=(9, 10), experiments=1, distance=_UNCOUNTABLE),
    ),
    _ability(
        name="wording",
        question="Can it work out causes under other names and wordings?",
        closer="--probes words,paraphrase",
        base="structure",
        vary=_reworded,
    ),
    _ability(
        name="knowledge",
        question="Can it follow the evidence against common sense?",
        closer="--probes plausible,implausible",
        base="structure",
        vary=_about_real_things,
    ),
)
