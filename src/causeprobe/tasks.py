"""The questions that a model can be asked, and the answers that each allows."""

from enum import StrEnum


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


class Task(StrEnum):
    """Inside the package, a label or an answer is an index into the task's ``classes``."""

    ENTAILMENT = "entailment"
    PAIR = "pair"
    PAIR_BINARY = "pair-binary"

    @property
    def classes(self) -> tuple[int | str, ...]:
        """The answers as files show them."""
        return tuple(label.value for label in PairLabel) if self is Task.PAIR else (0, 1)

    @property
    def is_pair(self) -> bool:
        return self is not Task.ENTAILMENT

    @property
    def headline(self) -> str:
        """The metric that findings and the robust score rest on."""
        return "macro_f1" if self.is_pair else "f1"
