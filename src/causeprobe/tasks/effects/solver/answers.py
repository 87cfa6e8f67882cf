"""What the solver finds."""

from enum import StrEnum


class Answer(StrEnum):
    YES = "yes"
    NO = "no"
    UNDETERMINED = "undetermined"

    @property
    def label(self) -> int | None:
        return None if self is Answer.UNDETERMINED else int(self is Answer.YES)

    @classmethod
    def of(cls, holds: bool) -> "Answer":
        return cls.YES if holds else cls.NO


class Doubt(StrEnum):
    """Why the solver has no answer. ``check`` refuses a problem that is ``IMPOSSIBLE``."""

    ROUNDING = "rounding decides"
    MISSING = "a needed figure is missing"
    UNIDENTIFIED = "the graph does not identify the effect"
    EVIDENCE = "the observations do not settle it"
    IMPOSSIBLE = "the statements contradict each other"
    IDLE = "the graph has a path along which the text gives no effect"
    TIE = "the two sets are equally valid"
