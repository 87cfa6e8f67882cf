"""The discovery task's texts: its items, their true DAGs, its prompt and its messages."""

from functools import partial

import causeprobe
from causeprobe.core.episodes import Episode
from causeprobe.core.items import Item
from causeprobe.core.registry import family_named
from tests.golden.items import PROBES, summary

_REPLIES = ("", "Intervene: Z", "Arrows: A -> B -> A", "Arrows: A", "Intervene: A", "Intervene: B")


def _items(**options):
    return summary(causeprobe.items(task="discovery", **options))


def _messages():
    family, row = family_named("discovery"), causeprobe.items(task="discovery", size=1)[0]
    item = Item.from_text(row["input"], cells=row)
    told = [family.respond(Episode(item, turns=(reply,))) for reply in _REPLIES]
    return {"definitions": family.definitions, "item": item.text, "told": told}


CASES = {
    "standard": _items,
    "screen": partial(_items, suite="screen"),
    **{probe: partial(_items, size=8, seed=1, probe=probe) for probe in PROBES[:5]},
    "messages": _messages,
}
