"""The items that are generated where the user gives none."""

import logging
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from causeprobe.benchmark.entailment import with_training_wordings
from causeprobe.benchmark.generation import generate_splits
from causeprobe.benchmark.items import Item
from causeprobe.benchmark.spec import Order, Spec, variable_counts
from causeprobe.benchmark.splits import Split
from causeprobe.seeds import stream
from causeprobe.tasks import Task
from causeprobe.workflows.draws import Draw

log = logging.getLogger(__name__)

TEST_SET_SIZE = 600
_ITEMS_PER_TEST_GROUP = 6
_PAIR_POOL = 25_000
_PAIR_BASELINE_POOL = 7_000
_PAIR_POOL_PER_ITEM = 12  # a tenth of the groups are test groups
_BASELINE_SIZES = {Split.TRAIN: 12_000, Split.DEV: 4_000}
_ITEMS_PER_BASELINE_GROUP = 40


@lru_cache(maxsize=1)
def training_splits(task: Task, seed: int) -> dict[Split, list[Item]]:
    """Names are in causal order, as in Corr2Cause, for probes to expose."""
    log.info("Generating items")
    if task.is_pair:
        return generate_splits(Spec(variable_counts(None, task), task, size=_PAIR_POOL, seed=seed))
    splits = generate_splits(Spec(order=Order.CAUSAL, seed=seed))
    for split in (Split.TRAIN, Split.DEV):
        splits[split] = with_training_wordings(splits[split], stream(seed, "wordings", split))
    return splits


def held_out_items(spec: Spec, seen: Collection[str]) -> list[Item]:
    """At least ``spec.size`` items, if so many exist, from the test groups not in ``seen``."""
    size = spec.size or TEST_SET_SIZE
    if not spec.task.is_pair:
        return Draw(spec, Split.TEST, seen).items(size, _ITEMS_PER_TEST_GROUP)
    pool = generate_splits(replace(spec, size=max(_PAIR_BASELINE_POOL, _PAIR_POOL_PER_ITEM * size)))
    return [item for item in pool[Split.TEST] if item.group not in seen]


def baseline_splits(spec: Spec, test_groups: Collection[str]) -> dict[Split, list[Item]]:
    """The baselines read only hypotheses, so that a small set teaches them all that they learn."""
    if spec.task.is_pair:
        return generate_splits(replace(spec, size=_PAIR_BASELINE_POOL))
    splits = {}
    for split, size in _BASELINE_SIZES.items():
        items = Draw(spec, split, test_groups).items(size, _ITEMS_PER_BASELINE_GROUP)
        items = items or Draw(spec, split).items(size, _ITEMS_PER_BASELINE_GROUP)
        splits[split] = with_training_wordings(items, stream(spec.seed, "wordings", split))
    return splits
