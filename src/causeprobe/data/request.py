"""What the user said about data, checked, and the items in the files that it names."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from causeprobe.core.errors import InputError, LimitError
from causeprobe.core.family import TaskFamily
from causeprobe.core.generator import ItemGenerator, Sampler, generator_of
from causeprobe.core.items import by_premise
from causeprobe.core.mixed import items_by_family
from causeprobe.core.offers import Formats
from causeprobe.core.registry import family_named
from causeprobe.core.spec import Spec, Suite, variable_counts
from causeprobe.core.splits import Split
from causeprobe.data.files.columns import ReadOptions
from causeprobe.data.files.item_file import check_columns, first_items, read_items
from causeprobe.data.files.memory import as_source
from causeprobe.data.files.reading import RowSource
from causeprobe.data.options import ItemOptions
from causeprobe.data.sources import locate, locate_splits, locate_test
from causeprobe.data.suites import check_suite
from causeprobe.data.tables import ItemTable, grouped, table_family, table_of
from causeprobe.data.twins import TwinGenerator

log = logging.getLogger(__name__)

MAX_TEST_SIZE = 100_000


@dataclass(frozen=True)
class DataRequest(ItemOptions):
    """Options that have been checked. Tables in memory are held under short names."""

    def __post_init__(self) -> None:
        settle = partial(object.__setattr__, self)
        for name in ("data", "test", "trained_on"):
            settle(name, as_source(getattr(self, name)))
        for name in ("variables", "distance"):
            if not isinstance(counts := getattr(self, name), str | int | None):
                settle(name, ",".join(map(str, counts)))
        if not isinstance(self.perturbed, Mapping | None):
            raise InputError('perturbed names each file or table; give it as {"NAME": data}.')
        settle("perturbed", {name: as_source(t) for name, t in (self.perturbed or {}).items()})
        self._check()

    def _check(self) -> None:
        """Find a missing file or column at once, by reading only the first rows of each file."""
        for option, count in {"--test-size": self.test_size, "--limit": self.limit}.items():
            if count is not None and count < 1:
                raise InputError(f"{option} must be 1 or more.")
        if (self.test_size or 0) > MAX_TEST_SIZE and not (self.data or self.test):
            raise LimitError(f"--test-size is above the limit of {MAX_TEST_SIZE:,}; lower it.")
        if self.experiments < 0:
            raise InputError("--experiments counts the results in a premise; give 0 or more.")
        if self.data and (given := self.generating):
            raise InputError(f"--{given[0]} is for generated items; leave out either it or --data.")
        if self.task is not None:
            family_named(self.task)
        if self.suite is not None:
            check_suite(self.chosen_suite)
        if self.has_named_groups and not self.data:
            raise InputError("--group-column names a column of --data; give both or neither.")
        for source in (self.data, self.test):
            for table in locate_splits(source, Split.TEST).values():
                try:
                    check_columns(table, self.options)
                except InputError:  # an open task needs no column of labels
                    first = first_items(table, self.options or ReadOptions(), 1)
                    if not table_family(first, self.task).task.is_open:
                        raise
        for source in (self.perturbed or {}).values():
            locate_test(source)

    @property
    def has_named_groups(self) -> bool:
        """Whether a column of the user's gives the groups, in place of the items' structure."""
        return bool(self.options and self.options.group_column)

    @property
    def chosen_suite(self) -> str:
        return Suite.STANDARD if self.suite is None else self.suite.strip().lower()

    @property
    def generating(self) -> list[str]:
        """The options that were given and say what to generate."""
        return [*self.given_to("generator"), *self.given_to("spec")]

    @property
    def spec_options(self) -> dict[str, Any]:
        options = self.given_to("spec")
        if self.distance is not None:
            options["distance"] = variable_counts(self.distance, "distance")
        return options

    def spec(self, maker: ItemGenerator | Sampler, size: int | None) -> Spec:
        return maker.spec(self.variables, size, self.seed, **self.spec_options)

    def generator(self, family: TaskFamily) -> ItemGenerator:
        """What draws items to write or to train on."""
        if self.distance is not None and not self.twins:
            raise InputError("--distance chooses among twins; add --twins, or leave it out.")
        return TwinGenerator(family) if self.twins else generator_of(family)

    def tables(
        self, lone: Split, wanted: Collection[Split] = tuple(Split)
    ) -> dict[Split, ItemTable]:
        """The splits of ``data``. A single table counts as the split ``lone``."""
        if not self.data:
            return {}
        found = locate(self.data)
        if not isinstance(found, dict):
            return {lone: self._read(found)}
        tested = Split.TEST if Split.TEST in found else Split.TRAIN  # test items are cut from it
        return {
            split: self._read(table, may_be_empty=True, keep_cells=split is tested)
            for split, table in found.items()
            if split in wanted
        }

    def test_table(self) -> ItemTable | None:
        """That of ``test``, which may also name a source with a test split."""
        return self._read(locate_test(self.test)) if self.test else None

    def seen_groups(self) -> frozenset[str]:
        """The groups of ``trained_on``: a file, or the train and dev splits of a source."""
        if not (source := self.trained_on):
            return frozenset()
        options = replace(self.options or ReadOptions(), label_column=None, id_column=None)
        files = (
            read_items(table, options, may_be_empty=True)
            for split, table in locate_splits(source, Split.TRAIN).items()
            if split is not Split.TEST
        )
        if not (items := [item for file in files for item in file.items if item.text]):
            raise InputError(f"{source} has no training rows; give --trained-on a file of them.")
        family, items = grouped(table_family(items), items, keep_groups=self.has_named_groups)
        groups, unknown = {str(item.group) for item in items}, 0
        for member, own in items_by_family(family.in_test_set(self.test_set), items).items():
            is_known = bool if self.has_named_groups else Formats(member).is_own_group
            unknown += sum(not is_known(item.group) for item in own)
            if twins := generator_of(member).twins:
                # Any item, a twin or not, shows its structure to the model.
                groups.update(filter(None, (twins.group(own[at]) for at, *_ in by_premise(own))))
        if unknown:
            log.warning(
                "The %s of %s rows of %s is not known, so their groups may be in the test set.",
                *("group" if self.has_named_groups else "structure", f"{unknown:,}", source),
            )
        return frozenset(groups)

    def _read(
        self, table: RowSource, *, may_be_empty: bool = False, keep_cells: bool = True
    ) -> ItemTable:
        file = read_items(table, self.options, may_be_empty=may_be_empty, keep_cells=keep_cells)
        return table_of(file, self.task)
