"""Assemble training, validation and test items that share no group."""

import logging
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from causeprobe.benchmark.entailment import with_training_wordings
from causeprobe.benchmark.files.columns import ReadOptions
from causeprobe.benchmark.files.item_file import check_columns, read_items
from causeprobe.benchmark.generation import generate_splits, stratum
from causeprobe.benchmark.items import Item
from causeprobe.benchmark.selection import stratified
from causeprobe.benchmark.solving import read, task_of, with_groups
from causeprobe.benchmark.sources import locate
from causeprobe.benchmark.spec import Order, Spec, variable_counts
from causeprobe.benchmark.splits import Split, lot_of, split_of
from causeprobe.errors import InputError, LimitError, choose
from causeprobe.graphs.groups import is_group_name
from causeprobe.language.wordings import Wording
from causeprobe.models.base import Examples
from causeprobe.seeds import stream
from causeprobe.tasks import Task
from causeprobe.workflows.draws import ITEMS_PER_TEST_GROUP, TEST_SET_SIZE, Draw, across_groups

log = logging.getLogger(__name__)

GENERATED = "generated"
DEFAULT_TEST_SIZE = 2000
MAX_TEST_SIZE = 100_000
_PAIR_POOL = 25_000
_PAIR_BASELINE_POOL = 7_000
_PAIR_POOL_PER_ITEM = 12  # a tenth of the groups are test groups
_BASELINE_SIZES = {Split.TRAIN: 12_000, Split.DEV: 4_000}
_ITEMS_PER_BASELINE_GROUP = 40


@dataclass(frozen=True)
class Data:
    """Labelled items with groups. ``kept_out`` counts those dropped for a later split's sake.

    ``trained_on`` holds the groups that the user says the model under test has seen.
    """

    task: Task
    train: list[Item]
    dev: list[Item]
    test: list[Item]
    train_source: str
    test_source: str
    kept_out: int = 0
    trained_on: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Request:
    """What the user said about data. With no ``source``, items are generated."""

    source: str | Path | None = None
    test_file: str | Path | None = None
    task: str | None = None
    seed: int = 0
    options: ReadOptions | None = None
    test_size: int | None = None
    variables: str | int | Iterable[int] | None = None
    trained_on: str | Path | None = None
    limit: int | None = None

    def check(self) -> None:
        """Find a missing file or column at once, by reading only the first row of each file."""
        for option, count in {"--test-size": self.test_size, "--limit": self.limit}.items():
            if count is not None and count < 1:
                raise InputError(f"{option} must be 1 or more.")
        if (self.test_size or 0) > MAX_TEST_SIZE and not (self.source or self.test_file):
            raise LimitError(f"--test-size is above the limit of {MAX_TEST_SIZE:,}; lower it.")
        if self.variables is not None and self.source:
            raise InputError("--variables is for generated items; leave out either it or --data.")
        if self.task is not None:
            choose(Task, self.task, "task")
        for found in map(locate, filter(None, (self.source, self.test_file))):
            for path in [found] if isinstance(found, Path) else found.values():
                check_columns(path, self.options)


def examples(items: Sequence[Item], task: Task) -> Examples:
    return Examples([(i.premise, i.hypothesis) for i in items], [i.target(task) for i in items])


def sample(items: Sequence[Item], size: int | None, seed: int) -> list[Item]:
    return stratified(items, size or len(items), stratum, stream(seed, "sample"))


def training_data(request: Request, *, with_test: bool) -> Data:
    """For ``train`` and ``study``. A split that the source lacks is cut from training groups."""
    test = _read(_single(request.test_file), request) if request.test_file else []
    if request.source is None:
        task = _task(request, test)
        splits = _generated(task, request.seed)
    else:
        splits = _read_splits(request, Split.TRAIN)
        if not splits.get(Split.TRAIN):
            raise InputError(f"{request.source} has no training rows; add a train file to it.")
        task = _task(request, splits[Split.TRAIN], splits.get(Split.DEV, []), test)
    train, dev = splits[Split.TRAIN], splits.get(Split.DEV, [])
    test = test or splits.get(Split.TEST, [])
    if with_test and not test:
        train, test = _carve(train, Split.TEST)
    before = len(train) + len(dev)
    train, dev = _without(train, test), _without(dev, test)
    if not dev:
        train, dev = _carve(train, Split.DEV)
    train = _without(train, dev)
    if not train:
        raise InputError("Every training group is also a test or dev group; give more data.")
    if kept_out := before - len(train) - len(dev):
        log.info("Left out %s rows whose groups are in a later split.", f"{kept_out:,}")
    source = str(request.source or GENERATED)
    generated = not (request.test_file or request.source)
    test = sample(
        test, request.test_size or (DEFAULT_TEST_SIZE if generated else None), request.seed
    )
    return Data(task, train, dev, test, source, str(request.test_file or source), kept_out)


def evaluation_data(request: Request) -> Data:
    """For ``evaluate``. The training items serve the learned baselines alone."""
    splits = _read_splits(request, Split.TEST) if request.source else {}
    test = splits.get(Split.TEST, [])
    if request.source and not test:
        raise InputError(f"{request.source} has no test rows; give the file to evaluate on.")
    task = _task(request, test)
    seen = _groups_in(request.trained_on, request) if request.trained_on else frozenset()
    wording = _wording_of(test)
    order = Order.RANDOM if wording is Wording.PLUS or task.is_pair else Order.CAUSAL
    variables = variable_counts(request.variables, task)
    size = request.test_size or TEST_SET_SIZE
    spec = Spec(variables, task, order, size, request.seed, wording=wording)

    fresh = [item for item in test if item.group not in seen] if test else _test_set(spec, seen)
    if not fresh:
        cause = f"is in {request.trained_on}" if seen else "has so few variables"
        raise InputError(
            f"{'Every' if seen else 'No'} test group {cause}; generate larger structures with "
            f"--variables 7-8{' in place of --data' if test else ''}."
        )
    if len(fresh) < len(test):
        left_out = f"{len(test) - len(fresh):,}"
        log.info("Left out %s test rows whose groups are in %s.", left_out, request.trained_on)
    elif not test and len(fresh) < size:
        log.warning("Only %s such test items exist.", f"{len(fresh):,}")
    test = sample(fresh, request.test_size, request.seed)

    source = str(request.source or GENERATED)
    train, train_source = splits.get(Split.TRAIN), source
    if not train:
        splits, train_source = _for_baselines(spec, {str(item.group) for item in test}), GENERATED
        train = splits[Split.TRAIN]
    if request.limit:
        test = across_groups(test, request.limit, stream(request.seed, "limit"))
    dev = splits.get(Split.DEV) or train
    return Data(task, train, dev, test, train_source, source, trained_on=seen)


def _test_set(spec: Spec, seen: Collection[str]) -> list[Item]:
    size = spec.size or TEST_SET_SIZE
    if not spec.task.is_pair:
        return Draw(spec, Split.TEST, seen).items(size, ITEMS_PER_TEST_GROUP)
    pool = generate_splits(replace(spec, size=max(_PAIR_BASELINE_POOL, _PAIR_POOL_PER_ITEM * size)))
    return [item for item in pool[Split.TEST] if item.group not in seen]


def _for_baselines(spec: Spec, test_groups: Collection[str]) -> dict[Split, list[Item]]:
    """The baselines read only hypotheses, so that a small set teaches them all that they learn."""
    if spec.task.is_pair:
        return generate_splits(replace(spec, size=_PAIR_BASELINE_POOL))
    splits = {}
    for split, size in _BASELINE_SIZES.items():
        items = Draw(spec, split, test_groups).items(size, _ITEMS_PER_BASELINE_GROUP)
        items = items or Draw(spec, split).items(size, _ITEMS_PER_BASELINE_GROUP)
        splits[split] = with_training_wordings(items, stream(spec.seed, "wordings", split))
    return splits


def _groups_in(source: str | Path, request: Request) -> frozenset[str]:
    """The groups that a model has seen: in a file, or in the train and dev splits of a source."""
    found = locate(source)
    paths = [found] if isinstance(found, Path) else [p for s, p in found.items() if s != Split.TEST]
    options = replace(request.options or ReadOptions(), label_column=None, id_column=None)
    items = with_groups([i for p in paths for i in read_items(p, options, may_be_empty=True).items])
    if not items:
        raise InputError(f"{source} has no training rows; give --trained-on a file of them.")
    if unknown := sum(not (item.pair_label or is_group_name(item.group)) for item in items):
        log.warning(
            "The structure of %s rows of %s is not known, so their groups may be in the test set.",
            *(f"{unknown:,}", source),
        )
    return frozenset(str(item.group) for item in items)


def _single(source: str | Path) -> Path:
    found = locate(source)
    if isinstance(found, Path):
        return found
    if Split.TEST not in found:
        raise InputError(f"{source} has no test split; give --test a file.")
    return found[Split.TEST]


def _read(path: Path, request: Request, *, may_be_empty: bool = False) -> list[Item]:
    return with_groups(read_items(path, request.options, may_be_empty=may_be_empty).labelled())


def _read_splits(request: Request, lone: Split) -> dict[Split, list[Item]]:
    """A single file counts as the split ``lone``."""
    found = locate(str(request.source))
    if isinstance(found, Path):
        return {lone: _read(found, request)}
    return {split: _read(path, request, may_be_empty=True) for split, path in found.items()}


def _task(request: Request, *item_lists: Sequence[Item]) -> Task:
    posed = [task_of(items) for items in item_lists if items]
    task = (
        choose(Task, request.task, "task") if request.task else next(iter(posed), Task.ENTAILMENT)
    )
    for other in posed:
        if other is not task and (other, task) != (Task.PAIR, Task.PAIR_BINARY):
            raise InputError(
                f"The data pose the {other} task, but the {task} task is wanted; use data, a model "
                "and a --task that agree."
            )
    return task


@lru_cache(maxsize=1)
def _generated(task: Task, seed: int) -> dict[Split, list[Item]]:
    """The built-in data. Names are in causal order, as in Corr2Cause, for probes to expose."""
    log.info("Generating items")
    if task.is_pair:
        return generate_splits(Spec(variable_counts(None, task), task, size=_PAIR_POOL, seed=seed))
    splits = generate_splits(Spec(order=Order.CAUSAL, seed=seed))
    for split in (Split.TRAIN, Split.DEV):
        splits[split] = with_training_wordings(splits[split], stream(seed, "wordings", split))
    return splits


def _wording_of(items: Sequence[Item]) -> Wording:
    """The built-in wording closest to that of ``items``, so that baselines know their sentences."""
    problems = filter(None, map(read, items[:: 1 + len(items) // 200]))
    counts = Counter(problem.question.sentence.row.wording for problem in problems)
    if counts[Wording.PLUS] > counts[Wording.CORR2CAUSE]:
        return Wording.PLUS
    return max((Wording.CORR2CAUSE, Wording.PARAPHRASE), key=counts.__getitem__)


def _without(items: list[Item], others: Sequence[Item]) -> list[Item]:
    taken = {item.group for item in others}
    return [item for item in items if item.group not in taken]


def _carve(items: list[Item], split: Split) -> tuple[list[Item], list[Item]]:
    """Set aside the groups that belong to ``split`` or, if none or all do, a tenth of them."""
    groups = sorted({str(item.group) for item in items}, key=lot_of)
    if len(groups) < 2:
        raise InputError(
            f"The training rows have too few groups to set one aside as {split}; give more data."
        )
    aside = {group for group in groups if split_of(group) is split}
    if not 0 < len(aside) <= len(groups) // 2:
        aside = set(groups[-max(1, len(groups) // 10) :])
    return [i for i in items if i.group not in aside], [i for i in items if i.group in aside]
