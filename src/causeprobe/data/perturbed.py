"""Ready-made perturbed items, paired with the originals and scored as an invariant probe."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

from causeprobe.core.errors import InputError, counted, quote
from causeprobe.core.items import Item
from causeprobe.core.probes import FactReader, Probe, Probed
from causeprobe.core.seeds import DEFAULT_SEED
from causeprobe.data.dataset import Dataset
from causeprobe.data.files.columns import ReadOptions
from causeprobe.data.files.item_file import ItemFile, read_items
from causeprobe.data.files.item_reader import ItemReader
from causeprobe.data.files.memory import DataSource
from causeprobe.data.files.reading import RowSource
from causeprobe.data.frames.pattern import WHOLE
from causeprobe.data.sources import locate_test

log = logging.getLogger(__name__)


class PairedProbe(Probe):
    """Its function takes an item, and gives the text that was paired with it."""

    def _text_for(self, item: Item) -> str:
        return str(self.function(item))

    def apply(
        self, items: Sequence[Item], read: FactReader, seed: int = DEFAULT_SEED
    ) -> list[Probed]:
        probed = super().apply(items, read, seed)
        if other := [
            item.id
            for item, row in zip(items, probed, strict=True)
            if row.solved_label is not None and _solved(item, read) not in (None, row.solved_label)
        ]:
            log.warning(
                "%s changes the solver's answer to %s items, such as %s, yet is scored by the "
                "originals' labels; check that its rows mean what the originals do.",
                *(self.name, f"{len(other):,}", quote(other[0])),
            )
        return probed


def paired_probe(
    name: str,
    source: DataSource,
    data: Dataset,
    options: ReadOptions | None,
    originals: DataSource | None = None,
) -> PairedProbe:
    """Rows are paired with all the test items, also those that a sample leaves out.

    Unless the ``originals`` stand in prompts too, text round an item is part of the perturbation.
    """
    options = replace(options or ReadOptions(), group_column=None)
    if not (originals and _holds_prompts(locate_test(originals), options)):
        options = replace(options, item_pattern=options.item_pattern or WHOLE)
    file = read_items(locate_test(source), options)
    pairs = _pairs(file, data.whole_test)
    if not any(str(item.id) in pairs for item in data.test):
        raise InputError(
            f"{file.source} has the id of no test item, such as {quote(data.test[0].id)}; keep the "
            "originals' ids, and give the --data or --seed that they came from."
        )
    if lacking := [item.id for item in data.test if str(item.id) not in pairs]:
        log.warning(
            "%s lacks %s of the test items, such as %s; they are scored as they are, and counted "
            "as unchanged.",
            *(file.source, f"{len(lacking):,}", quote(lacking[0])),
        )
    _check_labels(file, pairs, data)
    summary = f"the ready-made texts of {file.source}"
    texts = {id: item.text for id, item in pairs.items()}
    return PairedProbe(name, lambda item: texts.get(str(item.id), item.text), summary=summary)


def _holds_prompts(source: RowSource, options: ReadOptions) -> bool:
    reader = ItemReader(source, options)
    return any(one.said for one in reader.cells.frames(reader.items(1)).found.values())


def _pairs(file: ItemFile, originals: Sequence[Item]) -> dict[str, Item]:
    """The file's items by the originals' ids. Without an id column, rows pair by their order."""
    items, ids = file.items, [str(item.id) for item in originals]
    odd = file.odd_rows(needs_labels=False)
    for row in [row for row, _ in file.repeated_ids()] or list(odd) * (len(odd) == len(items)):
        raise InputError(f"Row {row} of {file.source}: {odd[row]}")
    for row, fault in islice(odd.items(), 1):
        log.warning(
            "Left out %s of %s. Row %d: %s", counted(len(odd), "row"), file.source, row, fault
        )
    if file.columns.id is None:
        if len(items) != len(ids):
            raise InputError(
                f"{file.source} has {len(items):,} rows without ids for {len(ids):,} test items, "
                "so they cannot be paired by order; give both files an id column."
            )
        return {id: items[row] for row, id in enumerate(ids) if row not in odd}
    by_id = {str(item.id): item for row, item in enumerate(items) if row not in odd}
    pairs = {id: by_id.pop(id) for id in ids if id in by_id}
    if by_id and pairs:
        log.warning(
            "%s rows of %s, such as %s, have the id of no test item and are left out.",
            *(f"{len(by_id):,}", file.source, quote(next(iter(by_id)))),
        )
    return pairs


def _check_labels(file: ItemFile, pairs: Mapping[str, Item], data: Dataset) -> None:
    """Another label is allowed only where the solver shows that the right answer is the same."""
    read = data.family.read
    differing = [
        (old, new)
        for old in data.whole_test
        if (new := pairs.get(str(old.id)))
        and (new.label not in (None, old.label) or new.class_name not in (None, old.class_name))
    ]
    if not differing:
        return
    told = f"{len(differing):,} labels of {file.source} differ from the originals'"
    for old, new in differing:
        if (label := _solved(old, read)) is None or label != _solved(new, read):
            raise InputError(
                f"{told}, as for the id {quote(old.id)}, but a perturbed file must keep each "
                "item's meaning; check that the rows match, or evaluate it as --data."
            )
    log.warning(
        "%s, as for the id %s. The solver finds the same answer in both texts, so the originals' "
        "labels score both.",
        *(told, quote(differing[0][0].id)),
    )


def _solved(item: Item, read: FactReader) -> int | None:
    return facts.label if (facts := read(item)) else None
