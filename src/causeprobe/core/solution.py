"""What ``solve`` gives, whatever the family."""

from dataclasses import asdict, dataclass, field
from typing import Any

from causeprobe.core.picture import Picture


@dataclass(frozen=True)
class BaseSolution:
    """``reason`` is one sentence, and ``explanation`` the steps. A family may add fields.

    ``label`` is None where the text does not settle it. ``read`` is the problem as it was
    understood: its variables, each fact and the question, as sentences in the family's own words.
    """

    verdict: str
    label: int | None
    reason: str
    explanation: list[str]
    read: list[str] = field(default_factory=list, kw_only=True)

    @property
    def heading(self) -> str:
        """What the command prints first."""
        return f"{self.verdict} ({'no label' if self.label is None else f'label {self.label}'})"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def lines(self) -> list[str]:
        """What the command prints under the verdict."""
        return self.explanation

    def pictures(self) -> list[Picture]:
        return []
