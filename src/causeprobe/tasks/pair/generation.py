"""The reference study's pair task: a few statements on one pair, and a label read off the DAG."""

from collections.abc import Sequence
from enum import StrEnum
from random import Random
from string import ascii_uppercase

from causeprobe.core.items import Item
from causeprobe.core.seeds import digest
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.separation import conditioning_sets, separating_sets
from causeprobe.tasks.entailment.language.wordings import PAIR_STYLE, Wording, assertions
from causeprobe.tasks.entailment.language.writing import write_premise, write_question
from causeprobe.tasks.entailment.solver.statements import Premise, Scope, Statement

MAX_STATEMENTS = 10
TEMPLATE = "pair"


class PairLabel(StrEnum):
    """How X stands to Y in the DAG behind a pair-task item."""

    CAUSE = "CAUSE"
    CAUSED_BY = "CAUSED_BY"
    BIDIR = "BIDIR"
    NO_CAUSE = "NO_CAUSE"

    @property
    def binary(self) -> int:
        """1 when a directed path runs either way."""
        return int(self in (PairLabel.CAUSE, PairLabel.CAUSED_BY))


def pair_label(ancestors: Sequence[int], x: int, y: int) -> PairLabel:
    """The label, from each variable's set of ancestors."""
    if ancestors[y] >> x & 1:
        return PairLabel.CAUSE
    if ancestors[x] >> y & 1:
        return PairLabel.CAUSED_BY
    return PairLabel.BIDIR if ancestors[x] & ancestors[y] else PairLabel.NO_CAUSE


def pair_item(dag: Dag, number: int, rng: Random) -> Item:
    """A random pair of ``dag``, with statements for up to ten random conditioning sets."""
    x, y = rng.sample(range(dag.size), 2)
    pair = min(x, y), max(x, y)
    separating = separating_sets(dag)[pair]
    candidates = conditioning_sets(dag.size, *pair)
    statements = tuple(
        Statement(*pair, given, independent=bool(separating >> given & 1))
        for given in rng.sample(candidates, min(MAX_STATEMENTS, len(candidates)))
    )
    names = ascii_uppercase[: dag.size]
    label = pair_label([dag.ancestors(v) for v in range(dag.size)], x, y)
    return Item(
        id=f"pair_{number}",
        premise=write_premise(Premise(dag.size, statements, Scope.OPEN), names, PAIR_STYLE).text,
        hypothesis=write_question(assertions(Wording.CORR2CAUSE, None)[0], x, y).text(names),
        label=label.binary,
        group=f"d{dag.size}_{digest(dag.parents)[:16]}",
        num_variables=dag.size,
        template=TEMPLATE,
        class_name=label,
    )
