"""The items on which runs are ranked together."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from causeprobe.evaluation.comparing.labels import Label

Key = tuple[str, str, int]
"""An item's text and label, those under the probes, and how many like it came before."""


@dataclass(frozen=True)
class Held:
    """One run's ``items`` and their ``variants`` under the probes, as any run would spell them.

    ``lacking`` and ``twins`` are positions among them.
    """

    items: Sequence[str]
    variants: Sequence[str]
    lacking: Collection[int]
    twins: Collection[tuple[int, int]]

    @cached_property
    def places(self) -> dict[Key, int]:
        """The position of each item that has its replies."""
        seen: Counter[tuple[str, str]] = Counter()
        places = {}
        for at, both in enumerate(zip(self.items, self.variants, strict=True)):
            if at not in self.lacking:
                places[*both, seen[both]] = at
                seen[both] += 1
        return places

    def shared(self, other: "Held") -> int:
        """The items in common. It is 0 if the probes made other texts of some, since the rest
        would be biased to the items that the probes leave unchanged.
        """
        common = self.places.keys() & other.places.keys()
        own, theirs = ({key[0] for key in each.places} for each in (self, other))
        return len(common) * (len({key[0] for key in common}) == len(own & theirs))

    def halves(self, items: Collection[Key]) -> set[Key]:
        """Those of the ``items`` whose twin is not among them."""
        kept = {self.places[key]: key for key in items}
        lone = (pair for pair in self.twins if (pair[0] in kept) != (pair[1] in kept))
        return {kept[at] for pair in lone for at in pair if at in kept}


def ranked_items(runs: Mapping[Label, Held], *, shared_items: bool) -> dict[Label, list[int]]:
    """The runs that can be ranked together, and where each holds the items, in one order.

    By default the items are the commonest set of a complete run, and any run joins that answered
    them all. With ``shared_items`` they shrink to let in each run that overlaps.
    """

    def holders(items: Collection[Key]) -> list[Label]:
        return [label for label, run in runs.items() if all(map(run.places.__contains__, items))]

    def merit(items: frozenset[Key]) -> tuple[int, ...]:
        models = {label.contender: label.model for label in holders(items)}
        is_many = len(set(models.values())) > 1, len(models) > 1
        return *is_many, complete[items], len(models) * len(items)

    complete = Counter(frozenset(run.places) for run in runs.values() if not run.lacking)
    items = max(complete, key=merit, default=frozenset[Key]())
    if shared_items and runs:
        overlaps = {a: {b: own.shared(run) for b, run in runs.items()} for a, own in runs.items()}
        first = max(runs, key=lambda a: (sum(map(bool, overlaps[a].values())), overlaps[a][a]))
        items, joined = frozenset(runs[first].places), list[Held]()
        for label, count in Counter(overlaps[first]).most_common():
            if count and (left := items.intersection(runs[label].places)):
                items, joined = left, [*joined, runs[label]]
        if any(run.lacking or len(run.items) > len(items) for run in joined):
            items = items.difference(*(run.halves(items) for run in joined))
    order = sorted(items)
    return {label: [runs[label].places[key] for key in order] for label in holders(items) if items}
