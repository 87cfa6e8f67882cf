"""Probes: controlled changes to items."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from causeprobe.core.checks import Check
from causeprobe.core.errors import InputError, choose, first_line, quote
from causeprobe.core.items import Facts, Item, by_premise
from causeprobe.core.progress import progress
from causeprobe.core.seeds import DEFAULT_SEED
from causeprobe.core.text import split_text

FactReader = Callable[[Item], Facts | None]
"""What a family makes of an item; None if it cannot read it."""


class ProbeKind(StrEnum):
    """What a model that reasons would do."""

    ORIGINAL = "original"
    INVARIANT = "invariant"  # keep its answer
    SENSITIVE = "sensitive"  # follow the evidence; the label is solved again
    CONTROL = "control"  # the evidence is spoiled and the label kept


@dataclass(frozen=True, slots=True)
class Probed:
    """An item after a probe, with the facts about its new text (None if that cannot be read)."""

    item: Item
    changed: bool
    facts: Facts | None

    @property
    def solved_label(self) -> int | None:
        return self.facts.label if self.facts else None

    @property
    def is_stale(self) -> bool:
        """Whether the solver disputes the label that the item carries."""
        return len({self.solved_label, self.item.label} - {None}) == 2


@dataclass(frozen=True)
class Probe:
    """A named change to each item's text: ``function`` takes the text and gives the new one.

    An ``invariant`` probe keeps the meaning, so the answer should stay. After a ``sensitive`` one
    the label is solved again, so the solver must be able to read the new text. A ``control``
    spoils the evidence and keeps the label. ``finding`` is what is said of a model that fails it.

    >>> polite = Probe("polite", lambda text: f"Please read this. {text}")
    >>> polite.apply([Item.from_text("Is it so?")], read=lambda item: None)[0].item.text
    'Please read this. Is it so?'
    """

    name: str
    function: Callable[..., Any]
    kind: str = ProbeKind.INVARIANT
    summary: str = ""
    finding: str = ""
    aliases: tuple[str, ...] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        if not (isinstance(self.name, str) and re.fullmatch(r"\w[\w.-]*", self.name)):
            raise InputError(
                f"{quote(self.name)} cannot name a probe; use letters, digits and hyphens."
            )
        if not callable(self.function):
            raise InputError(f"The probe {self.name} needs a function from text to text; give one.")
        object.__setattr__(self, "kind", choose(ProbeKind, self.kind, "kind of probe"))
        if (self.kind is ProbeKind.ORIGINAL) and self.name != "original":
            raise InputError("A probe's kind is invariant, sensitive or control; choose one.")
        object.__setattr__(self, "finding", self.finding or f"fails the probe {self.name}")

    def with_option(self, option: str, value: Any) -> "Probe | None":
        """This probe as one of a run's options changes it; None if it does not take that option."""
        return None

    def bears_on(self, facts: Facts | None) -> bool:
        """Whether this item's answer tells whether a model followed a sensitive probe."""
        return True

    def checks(self) -> Sequence[Check] | None:
        """Checks in place of the one that its kind gets. They are made only where it runs."""
        return None

    def warning(self, others: Sequence[str]) -> str | None:
        """What a reader must know of a run that has this probe with those ``others``."""
        return None

    def apply(
        self, items: Sequence[Item], read: FactReader, seed: int = DEFAULT_SEED
    ) -> list[Probed]:
        """The same items in order. One that the probe cannot change passes through, marked."""
        probed: dict[int, Probed] = {}
        for positions in progress(by_premise(items), f"Applying {self.name}"):
            rows = self._apply([items[position] for position in positions], read, seed)
            probed.update(zip(positions, rows, strict=True))
        return [probed[position] for position in range(len(items))]

    def _apply(self, items: Sequence[Item], read: FactReader, seed: int) -> list[Probed]:
        """``items`` share their premise."""
        return [self._rewritten(item, self._text_for(item), read) for item in items]

    def _text_for(self, item: Item) -> str:
        try:
            text = self.function(item.text)
        except Exception as error:  # the function is the user's, and may raise anything
            raise self._error(
                item, f"raised {type(error).__name__}: {first_line(error)}"
            ) from error
        if not isinstance(text, str) or not text.strip():
            raise self._error(item, f"returned {quote(repr(text))}, which is no text")
        return text

    def _rewritten(self, item: Item, text: str, read: FactReader) -> Probed:
        changed = text != item.text
        premise, hypothesis = split_text(text) if changed else (item.premise, item.hypothesis)
        new = replace(item, premise=premise, hypothesis=hypothesis)
        facts = read(new)
        if self.kind is ProbeKind.INVARIANT and facts is None:
            facts = read(item)  # the meaning is the same, in words that the parser does not know
        if self.kind is ProbeKind.SENSITIVE:
            if facts and facts.label is not None:
                new = replace(new, label=facts.label)
            elif changed:
                raise self._error(item, "is sensitive, but wrote a text that cannot be solved")
        return Probed(new, changed, facts)

    def _error(self, item: Item, fault: str) -> InputError:
        return InputError(
            f"On item {quote(item.id)} the probe {self.name} {fault}; mend the probe."
        )


ORIGINAL = Probe("original", str, ProbeKind.ORIGINAL, "the items as they are")
