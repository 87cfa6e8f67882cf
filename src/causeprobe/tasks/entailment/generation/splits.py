"""Generate a data set from its spec."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from causeprobe.core.errors import InputError, LimitError
from causeprobe.core.items import Item
from causeprobe.core.seeds import stream
from causeprobe.core.splits import Split, split_of
from causeprobe.data.sampling import matched_pairs, stratified, stratum
from causeprobe.graphs.enumeration import MAX_ENUMERATED, representatives
from causeprobe.graphs.sampling import ordered_dag
from causeprobe.tasks.entailment.generation.matching import matched_items
from causeprobe.tasks.entailment.generation.queries import TEMPLATES, items_of, queries
from causeprobe.tasks.entailment.generation.spec import DEFAULT_DENSITY, GraphSpec
from causeprobe.tasks.entailment.solver.fits import ClassFits

log = logging.getLogger(__name__)

EXTENDED_SIZE = 10_000
SMALL_EXTENDED_SIZE = 1_000  # up to four variables, where more would add few entailed claims
MAX_EXTENDED_SIZE = 100_000
_ITEMS_PER_EXTENDED_GROUP = 24
ITEMS_PER_SAMPLED_GROUP = 24
_PATIENCE = 2_000  # draws in a row that add nothing, before sampling gives up


def generate_splits(spec: GraphSpec) -> dict[Split, list[Item]]:
    if spec.is_extended:
        return _extended_splits(spec)
    splits: dict[Split, list[Item]] = {split: [] for split in Split}
    for group, run in groupby(_entailment_items(spec), attrgetter("group")):
        splits[split_of(group)] += run
    return splits


def _extended_splits(spec: GraphSpec) -> dict[Split, list[Item]]:
    """A tenth of the rows for each held-out split, as far as its groups can give them."""
    size = spec.size or (EXTENDED_SIZE if max(spec.variables) > 4 else SMALL_EXTENDED_SIZE)
    splits: dict[Split, list[Item]] = {split: [] for split in Split}
    if size > MAX_EXTENDED_SIZE:
        raise LimitError(
            f"With --hidden or --experiments the limit is {MAX_EXTENDED_SIZE:,} rows; lower --size."
        )
    for split in reversed(Split):
        left = size - sum(map(len, splits.values()))
        share = left if split is Split.TRAIN else min(left, 2 * max(1, round(size / 20)))
        splits[split] = matched_items(spec, split, share, _ITEMS_PER_EXTENDED_GROUP)
    if (found := sum(map(len, splits.values()))) < (spec.size or 1):
        raise InputError(
            f"Only {found:,} such items were found, fewer than --size {size:,}; lower --size or "
            "add larger systems with --variables."
        )
    for split, items in splits.items():
        if len(items) > 3 * (entailed := sum(item.label == 1 for item in items)) + 1:
            log.warning(
                "Only %s of the %s %s items are entailed; larger systems (--variables) have more.",
                *(f"{entailed:,}", f"{len(items):,}", split),
            )
    return splits


def _entailment_items(spec: GraphSpec) -> list[Item]:
    small = [size for size in spec.variables if size <= MAX_ENUMERATED]
    large = [size for size in spec.variables if size > MAX_ENUMERATED]
    pool = [item for size in small for item in _enumerated(size, spec)]
    # Balanced rows come in pairs, so sizes are shared out in twos.
    step = 2 if spec.balance else 1
    if spec.size is None:
        wanted = None
    elif large:
        wanted = spec.size // step * len(small) // len(spec.variables) * step
    else:
        wanted = spec.size
    items = _choose(pool, wanted, spec)
    if spec.size is not None:
        for done, size in enumerate(large):
            share = (spec.size - len(items)) // step // (len(large) - done) * step
            items += _choose(_sampled(size, share, spec), share, spec)
        if len(items) < spec.size:
            raise InputError(
                f"Only {len(items):,} such items exist, fewer than --size {spec.size:,}; "
                "lower --size or add larger systems with --variables."
            )
    if spec.balance and not items:
        raise InputError("No claim about so few variables is ever entailed; leave out --balance.")
    return items


def _enumerated(size: int, spec: GraphSpec) -> Iterator[Item]:
    from causeprobe.tasks.entailment.solver.bulk import verdict_table  # it loads numpy

    asked, dags = queries(size, spec.wording), representatives(size)
    streams = [stream(spec.seed, "group", size, number) for number in range(len(dags))]
    named = list(map(spec.named, dags, streams))
    table = verdict_table(named, [query.hypothesis for query in asked])
    for dag, verdicts, rng in zip(named, table, streams, strict=True):
        yield from items_of(ClassFits(dag), asked, spec.scope(size), spec.wording, rng, verdicts)


def _sampled(size: int, wanted: int, spec: GraphSpec) -> list[Item]:
    """Items of groups drawn without repeats, until ``wanted`` of them can be chosen."""
    rng = stream(spec.seed, "sample", size)
    candidates = queries(size, spec.wording)
    items: list[Item] = []
    seen: set[str] = set()
    tally: Counter[tuple[object, int | None]] = Counter()
    usable = idle = 0
    while usable < wanted:
        if (idle := idle + 1) > _PATIENCE:
            raise InputError(
                f"Sampling found only {usable:,} of {wanted:,} items for {size} variables at this "
                "density; move --density towards 0.5 or lower --size."
            )
        dag = ordered_dag(size, spec.density or DEFAULT_DENSITY, rng)
        fits = ClassFits(spec.named(dag, rng))
        if fits.group in seen:
            continue
        seen.add(fits.group)
        asked = stratified(candidates, ITEMS_PER_SAMPLED_GROUP, lambda q: (q.template,), rng)
        for item in items_of(fits, asked, spec.scope(size), spec.wording, rng):
            items.append(item)
            cell = _cell(item)
            tally[cell, item.label] += 1
            if not spec.balance:
                usable, idle = usable + 1, 0
            elif tally[cell, item.label] <= tally[cell, int(not item.label)]:
                usable, idle = usable + 2, 0
    return items


def _cell(item: Item) -> tuple[int | str, ...]:
    """Balance holds within each of these, and so for each claim in each split."""
    return TEMPLATES[str(item.template)][0], split_of(str(item.group)), item.num_variables or 0


def _choose(items: Sequence[Item], size: int | None, spec: GraphSpec) -> list[Item]:
    rng = stream(spec.seed, "choose", len(items))
    if not spec.balance:
        return stratified(items, len(items) if size is None else size, stratum, rng)
    pairs = matched_pairs([item.label or 0 for item in items], list(map(_cell, items)), rng)
    if size is not None:
        pairs = stratified(pairs, size // 2, lambda pair: _cell(items[pair[0]]), rng)
    return [items[position] for position in sorted(p for pair in pairs for p in pair)]
