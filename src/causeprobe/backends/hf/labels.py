"""Which of a task's classes each of a classifier's labels stands for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from causeprobe.core.errors import InputError, UnsuitedError, quote
from causeprobe.core.task import Task

_ENTAILED = frozenset({"entailment", "entailed", "entails"})
_AFFIRMED = frozenset({"1", "yes", "true", "valid"})


@dataclass(frozen=True)
class Labels:
    """A classifier's labels: ``classes`` gives the task's class for each of ``names``.

    A classifier with a single output is read as the logit of its label against an unnamed 0.

    >>> Labels.read(["contradiction", "neutral", "ENTAILMENT"], Task("any", is_nli=True)).classes
    (0, 0, 1)
    """

    names: tuple[str, ...]
    classes: tuple[int, ...]

    @property
    def is_nli(self) -> bool:
        return any(_key(name) in _ENTAILED for name in self.names)

    @classmethod
    def read(cls, names: Sequence[str], task: Task, positive: str | None = None) -> "Labels":
        keys = [_key(name) for name in names]
        shown = quote(", ".join(names))
        named = [] if task.is_binary else [tuple(zip(task.words, count(), strict=False))]
        for known in ({_key(name): k for name, k in each} for each in [*task.label_sets, *named]):
            if sorted(keys) == sorted(known) and not positive:
                return cls(tuple(names), tuple(map(known.__getitem__, keys)))
        if task.is_open:
            raise UnsuitedError(
                f"The {task} task needs written replies, which a classifier cannot give; use a "
                "language model."
            )
        if not task.is_binary:
            raise InputError(
                f"The {task} task needs a classifier whose labels are {', '.join(task.words)}, not "
                f"{shown}; name them in its config's id2label, and give no --positive-label."
            )
        if not task.is_nli and _ENTAILED.intersection(keys) and not positive:
            raise UnsuitedError(
                f"The {task} task asks a question, so an NLI model has no hypothesis to judge; use "
                "a language model."
            )
        if positive:
            chosen = [key == _key(positive) for key in keys]
        else:
            # Among more than two numbered labels, 1 means entailment in some orders only.
            affirmed = _AFFIRMED if len(keys) == 2 else _AFFIRMED - {"1"}
            chosen = [key in _ENTAILED or key in affirmed or len(keys) == 1 for key in keys]
        if sum(chosen) != 1:
            fault = f"{quote(positive)} is not one" if positive else "It is unclear which means 1"
            raise InputError(
                f"{fault} of this classifier's labels, {shown}; name one with --positive-label."
            )
        return cls(tuple(names), tuple(map(int, chosen)))


def _key(name: str) -> str:
    return re.sub(r"[\s-]+", "_", name.strip().lower()).removeprefix("label_")
