"""The settings that determine a generated data set."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from causeprobe.benchmark.entailment import WRITTEN_WORDINGS
from causeprobe.errors import InputError, LimitError, quote, unknown
from causeprobe.graphs.enumeration import MAX_ENUMERATED
from causeprobe.language.wordings import Wording
from causeprobe.logic.solver import MAX_VARIABLES
from causeprobe.logic.statements import Scope
from causeprobe.seeds import DEFAULT_SEED
from causeprobe.tasks import Task

MAX_SIZE = 2_000_000
MAX_FULL_BY_DEFAULT = 7


class Order(StrEnum):
    RANDOM = "random"
    CAUSAL = "causal"


class PremiseForm(StrEnum):
    AUTO = "auto"
    FULL = "full"
    COMPACT = "compact"


@dataclass(frozen=True)
class Spec:
    """The same spec always gives the same items."""

    variables: tuple[int, ...] = (2, 3, 4, 5, 6)
    task: Task = Task.ENTAILMENT
    order: Order = Order.RANDOM
    size: int | None = None
    seed: int = DEFAULT_SEED
    density: float | None = None
    balance: bool = False
    premise: PremiseForm = PremiseForm.AUTO
    wording: Wording = Wording.CORR2CAUSE

    def __post_init__(self) -> None:
        if not self.variables or min(self.variables) < 2 or max(self.variables) > MAX_VARIABLES:
            raise LimitError(f"--variables must lie between 2 and the limit of {MAX_VARIABLES}.")
        if self.size is not None and not 1 <= self.size <= MAX_SIZE:
            raise LimitError(f"--size must lie between 1 and the limit of {MAX_SIZE:,}.")
        if self.balance and self.size is not None and self.size % 2:
            raise InputError("Equal labels need an even number of rows; give an even --size.")
        if self.wording not in WRITTEN_WORDINGS:
            raise unknown("wording", self.wording, WRITTEN_WORDINGS)
        if self.task.is_pair:
            self._check_pair()
        else:
            self._check_entailment()

    def _check_pair(self) -> None:
        for option, given in {
            "--density": self.density is not None,
            "--balance": self.balance,
            "--premise": self.premise is not PremiseForm.AUTO,
            "--wording": self.wording is not Wording.CORR2CAUSE,
        }.items():
            if given:
                raise InputError(f"{option} does not apply to the pair task; leave it out.")

    def _check_entailment(self) -> None:
        sampled = max(self.variables) > MAX_ENUMERATED
        if sampled and self.size is None:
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

    def scope(self, size: int) -> Scope:
        compact = size > MAX_FULL_BY_DEFAULT and self.premise is PremiseForm.AUTO
        return Scope.COMPACT if compact or self.premise is PremiseForm.COMPACT else Scope.CLOSED


def variable_counts(variables: str | int | Iterable[int] | None, task: Task) -> tuple[int, ...]:
    """Read ``--variables``; None gives the task's usual range.

    >>> variable_counts("3,5-7", Task.ENTAILMENT)
    (3, 5, 6, 7)
    """
    if variables is None:
        variables = "5-7" if task.is_pair else "2-6"
    if not isinstance(variables, str | int):
        return tuple(sorted(set(variables)))
    counts: set[int] = set()
    for part in str(variables).split(","):
        match = re.fullmatch(r"\s*([0-9]{1,4})\s*(?:[-–]\s*([0-9]{1,4})\s*)?", part)
        if not match or int(match[1]) > int(match[2] or match[1]):
            raise InputError(
                f"Cannot read --variables {quote(variables)}; give a number or a range such as 2-6."
            )
        counts.update(range(int(match[1]), int(match[2] or match[1]) + 1))
    return tuple(sorted(counts))
