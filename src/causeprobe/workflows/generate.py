"""``generate``: write a benchmark with exact labels."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from causeprobe.atomic import check_replaceable, claimed, replacing_files_in
from causeprobe.benchmark.files.formats import Format
from causeprobe.benchmark.files.item_file import is_generated, write_items
from causeprobe.benchmark.generation import generate_splits
from causeprobe.benchmark.spec import Order, PremiseForm, Spec, variable_counts
from causeprobe.benchmark.splits import Split
from causeprobe.errors import choose
from causeprobe.language.wordings import Wording
from causeprobe.seeds import DEFAULT_SEED
from causeprobe.tasks import Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class WrittenSplit:
    path: Path
    rows: int
    groups: int
    positives: int


def generate(
    out: str | Path = "data",
    *,
    variables: str | int | Iterable[int] | None = None,
    task: str = "entailment",
    order: str = "random",
    size: int | None = None,
    seed: int = DEFAULT_SEED,
    format: str = "csv",
    density: float | None = None,
    balance: bool = False,
    premise: str = "auto",
    wording: str = "corr2cause",
) -> dict[str, WrittenSplit]:
    """Write ``train``, ``dev`` and ``test`` files into the folder ``out``.

    ``variables`` defaults to 2-6, or 5-7 for the pair task. ``size`` is the total of rows; without
    it, every item of up to six variables is written.
    """
    chosen_task, suffix = choose(Task, task, "task"), choose(Format, format, "format")
    spec = Spec(
        variable_counts(variables, chosen_task),
        chosen_task,
        choose(Order, order, "order"),
        size,
        seed,
        density,
        balance,
        choose(PremiseForm, premise, "premise form"),
        choose(Wording, wording, "wording"),
    )
    folder = Path(out)
    for split in Split:
        check_replaceable(folder / f"{split}.{suffix}", is_generated, "a file from generate")
    written = {}
    with claimed(folder), replacing_files_in(folder, marker=f"train.{suffix}") as draft:
        for split, items in generate_splits(spec).items():
            name = f"{split}.{suffix}"
            write_items(draft / name, items, spec.task)
            groups, positives = len({i.group for i in items}), sum(i.label == 1 for i in items)
            written[split.value] = WrittenSplit(folder / name, len(items), groups, positives)
            if not items:
                log.warning("No group of this sample belongs to %s, so %s is empty.", split, name)
    others = (folder / f"{Split.TEST}.{other}" for other in Format if other is not suffix)
    for path in filter(Path.exists, others):
        log.warning("%s is not from this run; a folder given as --data must have one format.", path)
    return written
