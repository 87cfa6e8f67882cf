"""Apply a probe to items."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from causeprobe.benchmark.items import Item, by_premise
from causeprobe.benchmark.probes.base import Change, Kind, Probe
from causeprobe.benchmark.solving import Facts, facts_of, read
from causeprobe.language.document import Passage, Problem
from causeprobe.progress import progress
from causeprobe.seeds import DEFAULT_SEED, stream


@dataclass(frozen=True, slots=True)
class Probed:
    """An item after a probe, with the facts about its new text (None if that cannot be read)."""

    item: Item
    changed: bool
    facts: Facts | None

    @property
    def solved_label(self) -> int | None:
        return self.facts.verdict.label if self.facts and self.facts.verdict else None

    @property
    def is_stale(self) -> bool:
        """Whether the solver disputes the label that the item carries."""
        return None not in (self.solved_label, self.item.label) and (
            self.solved_label != self.item.label
        )


def apply_probe(probe: Probe, items: Sequence[Item], seed: int = DEFAULT_SEED) -> list[Probed]:
    """The same items in order. One that the probe cannot change passes through, marked.

    Random choices depend on the seed, the probe and the premise's text, and on nothing else.
    """
    probed: dict[int, Probed] = {}
    for positions in progress(by_premise(items), f"Applying {probe.name}"):
        plans: dict[Passage, Change | None] = {}
        for position in positions:
            probed[position] = _apply(probe, items[position], plans, seed)
    return [probed[position] for position in range(len(items))]


def _apply(probe: Probe, item: Item, plans: dict[Passage, Change | None], seed: int) -> Probed:
    if (problem := read(item)) is None:
        return Probed(item, changed=False, facts=None)
    new = problem
    if probe.kind is not Kind.SENSITIVE or facts_of(problem).verdict:
        new = _changed(probe, problem, plans, seed)
    changed = new is not problem and new.text != problem.text
    if changed:
        hypothesis = new.question.text(new.passage.names)
        written = replace(item, premise=new.passage.text, hypothesis=hypothesis)
        # With no declaration, the variables are whichever the new text happens to mention.
        again = new if new.passage.is_declared else read(written)
        item, new, changed = (written, again, True) if again else (item, problem, False)
    facts = facts_of(new)
    if probe.kind is Kind.SENSITIVE and facts.verdict:
        item = replace(item, label=facts.verdict.label)
    return Probed(item, changed, facts)


def _changed(
    probe: Probe, problem: Problem, plans: dict[Passage, Change | None], seed: int
) -> Problem:
    passage = problem.passage
    if passage not in plans:
        plans[passage] = probe.plan(passage, stream(seed, probe.name, passage.text))
    change = plans[passage]
    return change(problem.question) if change else problem
