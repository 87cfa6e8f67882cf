"""The settings that determine a generated data set."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from random import Random

from causeprobe.core.errors import InputError, LimitError, choose, unknown
from causeprobe.core.seeds import DEFAULT_SEED
from causeprobe.core.spec import Spec
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.enumeration import MAX_ENUMERATED
from causeprobe.graphs.sampling import shuffled_names
from causeprobe.tasks.entailment.generation.queries import WRITTEN_WORDINGS
from causeprobe.tasks.entailment.language.wordings import Wording
from causeprobe.tasks.entailment.solver.fitting import (
    MAX_COMPACT_VARIABLES,
    MAX_HIDDEN_VARIABLES,
    MAX_VARIABLES,
)
from causeprobe.tasks.entailment.solver.statements import Scope

MAX_FULL_BY_DEFAULT = 7
MAX_EXPERIMENTS = 6
DEFAULT_DENSITY = 0.5


class Order(StrEnum):
    RANDOM = "random"
    CAUSAL = "causal"


class PremiseForm(StrEnum):
    AUTO = "auto"
    FULL = "full"
    COMPACT = "compact"


def usual_variables(options: Mapping[str, object]) -> tuple[int, ...] | None:
    """The sizes for hidden causes or experiments, where ``--variables`` is not given.

    Smaller systems have next to no claims that are entailed with them.
    """
    if options.get("hidden"):
        return 4, MAX_HIDDEN_VARIABLES
    return (4, 5, 6) if options.get("experiments") else None


@dataclass(frozen=True)
class GraphSpec:
    """A ``Spec``, with the options for drawing and describing DAGs read and checked."""

    variables: tuple[int, ...] = (2, 3, 4, 5, 6)
    order: Order = Order.RANDOM
    size: int | None = None
    seed: int = DEFAULT_SEED
    density: float | None = None
    balance: bool = False
    premise: PremiseForm = PremiseForm.AUTO
    wording: Wording = Wording.CORR2CAUSE
    hidden: bool = False
    experiments: int = 0
    distances: tuple[int, ...] = ()
    twins: bool = False

    @classmethod
    def of(cls, spec: Spec, *, twins: bool = False) -> "GraphSpec":
        given = spec.options
        return cls(
            spec.variables,
            choose(Order, given.get("order", Order.RANDOM), "order"),
            spec.size,
            spec.seed,
            given.get("density"),
            given.get("balance", False),
            choose(PremiseForm, given.get("premise", PremiseForm.AUTO), "premise form"),
            choose(Wording, given.get("wording", Wording.CORR2CAUSE), "wording"),
            given.get("hidden", False),
            given.get("experiments", 0),
            given.get("distance", ()),
            twins,
        )

    @property
    def is_extended(self) -> bool:
        return self.hidden or self.experiments > 0

    def __post_init__(self) -> None:
        limit = MAX_COMPACT_VARIABLES if self.twins and not self.is_extended else MAX_VARIABLES
        if not self.variables or min(self.variables) < 2 or max(self.variables) > limit:
            raise LimitError(f"--variables must lie between 2 and the limit of {limit}.")
        if self.hidden and max(self.variables) > MAX_HIDDEN_VARIABLES:
            raise LimitError(
                f"With --hidden the limit is {MAX_HIDDEN_VARIABLES} variables; give --variables "
                f"4-{MAX_HIDDEN_VARIABLES}, or leave out --hidden."
            )
        if self.experiments > MAX_EXPERIMENTS:
            raise LimitError(f"--experiments is above the limit of {MAX_EXPERIMENTS}; lower it.")
        if self.experiments > (fewest := min(self.variables)) * (fewest - 1):
            raise InputError(
                f"{fewest} variables allow only {fewest * (fewest - 1)} experiments; lower "
                "--experiments or raise --variables."
            )
        if self.balance and self.size is not None and self.size % 2:
            raise InputError("Equal labels need an even number of rows; give an even --size.")
        if self.wording not in WRITTEN_WORDINGS:
            raise unknown("wording", self.wording, WRITTEN_WORDINGS)
        sampled = max(self.variables) > MAX_ENUMERATED
        if sampled and self.size is None and not self.is_extended:
            raise InputError(
                f"There are too many groups above {MAX_ENUMERATED} variables to write them all; "
                "give --size."
            )
        if self.density is not None and not sampled:
            raise InputError(
                f"--density applies only above {MAX_ENUMERATED} variables, where groups are "
                "sampled; leave it out or raise --variables."
            )
        if self.density is not None and not 0 < self.density < 1:
            raise InputError("--density is the chance of each edge; give a number between 0 and 1.")

    def named(self, dag: Dag, rng: Random) -> Dag:
        """A DAG whose names are in causal order, with its names in the ``order`` asked for."""
        return dag if self.order is Order.CAUSAL else shuffled_names(dag, rng)

    def scope(self, size: int) -> Scope:
        compact = size > MAX_FULL_BY_DEFAULT and self.premise is PremiseForm.AUTO
        return Scope.COMPACT if compact or self.premise is PremiseForm.COMPACT else Scope.CLOSED
