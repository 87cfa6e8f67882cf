"""One row of an item file."""

from collections.abc import Iterable
from dataclasses import dataclass

from causeprobe.logic.claims import Verdict
from causeprobe.seeds import digest
from causeprobe.tasks import PairLabel, Task


@dataclass(frozen=True, slots=True)
class Item:
    """The text is held in two parts, so that items with one premise share one string."""

    id: str | int
    premise: str
    hypothesis: str
    label: int | None
    group: str | None = None
    verdict: Verdict | None = None
    num_variables: int | None = None
    template: str | None = None
    pair_label: PairLabel | None = None

    @property
    def text(self) -> str:
        return self.premise + self.hypothesis

    def target(self, task: Task) -> int:
        """The right answer, as an index into ``task.classes``."""
        answer = self.pair_label if task is Task.PAIR else self.label
        if answer is None:
            raise ValueError(f"item {self.id} has no label for the {task} task")
        return task.classes.index(answer)

    def row(self) -> dict[str, object]:
        """The item under the column names of a generated file."""
        row: dict[str, object] = {
            "input": self.text,
            "label": self.label,
            "num_variables": self.num_variables,
            "template": self.template,
            "id": self.id,
            "verdict": self.verdict,
            "group": self.group,
        }
        if self.pair_label:
            row["pair_label"] = self.pair_label
        return row


def by_premise(items: Iterable[Item]) -> list[list[int]]:
    """The positions of the items that share each premise, so that it is read and solved once."""
    positions: dict[str, list[int]] = {}
    for position, item in enumerate(items):
        positions.setdefault(item.premise, []).append(position)
    return list(positions.values())


def fingerprint(items: Iterable[Item]) -> str:
    """Changes with any text, label, id or group, and with their order."""
    return digest(
        part
        for i in items
        for part in (i.id, i.premise, i.hypothesis, i.label, i.pair_label, i.group)
    )
