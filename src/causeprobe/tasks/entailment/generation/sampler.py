"""Small generated sets that spread over many groups, the built-in test set among them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from math import ceil
from random import Random

from causeprobe.core.items import Item
from causeprobe.core.seeds import stream
from causeprobe.core.splits import Split
from causeprobe.data.sampling import stratified
from causeprobe.graphs.enumeration import MAX_ENUMERATED
from causeprobe.tasks.entailment.generation.matching import matched_items
from causeprobe.tasks.entailment.generation.queries import items_of, queries
from causeprobe.tasks.entailment.generation.spec import GraphSpec
from causeprobe.tasks.entailment.generation.structures import structures
from causeprobe.tasks.entailment.solver.fits import ClassFits


@dataclass(frozen=True)
class GroupSampler:
    """Items from the groups of ``split``, but for those in ``avoid``."""

    spec: GraphSpec
    split: Split
    avoid: Collection[str] = ()

    def items(self, size: int, per_group: int) -> list[Item]:
        """``size`` items, if so many exist, with labels and claims at their natural rates.

        Each number of variables gives as many groups as the others, until it has no more. If
        groups run out, each gives more than ``per_group`` items. With hidden causes or
        experiments the labels are matched instead.
        """
        if self.spec.is_extended:
            return matched_items(self.spec, self.split, size, per_group, self.avoid)
        turns = zip_longest(*map(self._classes, self.spec.variables))
        classes = list(islice(filter(None, chain.from_iterable(turns)), ceil(size / per_group)))
        classes.sort(key=lambda fits: fits.dag.size)
        items: list[Item] = []
        for done, fits in enumerate(classes):
            share = (size - len(items)) // (len(classes) - done)
            items += self._items_of(fits, share)
        return items

    def _items_of(self, fits: ClassFits, size: int) -> list[Item]:
        rng, count = self._stream(fits.group), fits.dag.size
        asked = queries(count, self.spec.wording)
        if count > MAX_ENUMERATED:
            asked = tuple(stratified(asked, 4 * size, lambda query: (query.template,), rng))
        pool = items_of(fits, asked, self.spec.scope(count), self.spec.wording, rng)
        return stratified(pool, size, lambda item: (str(item.label), str(item.template)), rng)

    def _classes(self, size: int) -> Iterator[ClassFits]:
        rng = self._stream(size)
        for dag in structures(self.spec, size, self.split, self.avoid, rng):
            yield ClassFits(self.spec.named(dag, rng))

    def _stream(self, purpose: object) -> Random:
        return stream(self.spec.seed, "draw", 1, self.split, purpose)
