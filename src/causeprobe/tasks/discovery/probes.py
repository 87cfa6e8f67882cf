"""The entailment task's invariant probes, with the true DAG following its variables."""

from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from causeprobe.core.items import Item
from causeprobe.core.probes import FactReader, Probe, Probed, ProbeKind
from causeprobe.core.seeds import stream
from causeprobe.core.text import split_text
from causeprobe.tasks.discovery.moves import write_arrows
from causeprobe.tasks.discovery.world import ARROW, TRUTH, passage_in, world_of
from causeprobe.tasks.entailment.language.writing import write_question
from causeprobe.tasks.entailment.probes import catalogue


class _WorldProbe(Probe):
    """Each true arrow goes through the probe as a claim would."""

    @classmethod
    def of(cls, probe: Probe) -> Probe:
        return cls(**{field.name: getattr(probe, field.name) for field in fields(probe)})

    def with_option(self, option: str, value: Any) -> Probe | None:
        changed = catalogue.PROBES[self.name].with_option(option, value)
        return changed and self.of(changed)

    def _apply(self, items: Sequence[Item], read: FactReader, seed: int) -> list[Probed]:
        probed = [self._changed(item, seed) if read(item) else item for item in items]
        return [
            Probed(new, new.text != old.text, read(new))
            for old, new in zip(items, probed, strict=True)
        ]

    def _changed(self, item: Item, seed: int) -> Item:
        passage = passage_in(item.text)
        if not (change := self.function(passage, stream(seed, self.name, passage.text))):
            return item
        claims = [change(write_question(ARROW, *edge)) for edge in world_of(item).truth.edges()]
        new = claims[0].passage
        edges = ((claim.question.sentence.variables[:2]) for claim in claims)
        text = item.text.replace(passage.text, " ".join(new.text.split()), 1)
        premise, hypothesis = split_text(text)
        cells = {**(item.cells or {}), TRUTH: write_arrows(edges, new.names)}
        return replace(item, premise=premise, hypothesis=hypothesis, cells=cells)


PROBES = tuple(
    _WorldProbe.of(p) for p in catalogue.PROBES.values() if p.kind is ProbeKind.INVARIANT
)
