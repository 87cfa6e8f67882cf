"""Training data for language models: prompts, with the solver's rationales as the replies."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from causeprobe.benchmark.files.columns import ReadOptions
from causeprobe.benchmark.items import Item
from causeprobe.benchmark.probes.apply import apply_probe
from causeprobe.benchmark.probes.catalogue import ORIGINAL
from causeprobe.benchmark.rationales import solver_rationale
from causeprobe.benchmark.selection import matched_pairs
from causeprobe.benchmark.spec import Spec, variable_counts
from causeprobe.benchmark.splits import Split, split_of
from causeprobe.errors import InputError, LimitError
from causeprobe.models.prompts import DIRECT, STEP_BY_STEP, Prompt
from causeprobe.seeds import DEFAULT_SEED, stream
from causeprobe.tasks import Task
from causeprobe.workflows.data import Request, training_data
from causeprobe.workflows.draws import Draw
from causeprobe.workflows.prompting import check_lines_file, prompt_for, write_lines

log = logging.getLogger(__name__)

MAX_SIZE = 200_000
_ITEMS_PER_GROUP = 24
_DRAWN_PER_BALANCED_ROW = 4  # about one item in five is entailed
_COLUMNS = frozenset({"input", "label", "id", "group"})


def write_chat_data(
    out: str | Path = "chat.jsonl",
    *,
    size: int = 5000,
    data: str | Path | None = None,
    variables: str | int | Iterable[int] | None = None,
    prompt: str | Path = STEP_BY_STEP,
    balance: bool = True,
    completions: bool = False,
    seed: int = DEFAULT_SEED,
    options: ReadOptions | None = None,
) -> int:
    """Write up to ``size`` conversations about training groups, and give their number.

    Each line has ``messages`` or, with ``completions``, a ``prompt`` and a ``completion``. The
    items come from ``data`` or are generated; either way the labels are the solver's. ``balance``
    gives each kind of claim both labels equally often, so that only the premise tells them apart.
    """
    if not 2 <= size <= MAX_SIZE:
        raise LimitError(f"--size must lie between 2 and the limit of {MAX_SIZE:,}.")
    request, path = (
        Request(data, task=Task.ENTAILMENT, options=options, variables=variables),
        Path(out),
    )
    request.check()
    chosen = prompt_for(prompt, Task.ENTAILMENT)
    check_lines_file(
        path, "a chat export", _COLUMNS | {"messages"}, _COLUMNS | {"prompt", "completion"}
    )
    if data:
        pool = [i for i in training_data(request, with_test=False).train if _may_train_on(i)]
        items = _choose(pool, size, stream(seed, "chat"), balance=balance)
    else:
        spec = Spec(variable_counts(variables, Task.ENTAILMENT), size=size, seed=seed)
        items = _generated(spec, size, balance=balance)
    if not items:
        raise InputError("No training item is left to write; give more data or larger --variables.")
    if len(items) < size:
        log.warning("Only %s such items exist.", f"{len(items):,}")
    lines = [_line(item, chosen, completions=completions) for item in items]
    stream(seed, "chat order").shuffle(lines)
    return write_lines(path, lines)


def _generated(spec: Spec, size: int, *, balance: bool) -> list[Item]:
    """Small systems entail little, so more are drawn until there are enough or none are left."""
    drawn = size * _DRAWN_PER_BALANCED_ROW if balance else size
    while True:
        pool = Draw(spec, Split.TRAIN).items(drawn, _ITEMS_PER_GROUP)
        items = _choose(pool, size, stream(spec.seed, "chat"), balance=balance)
        if len(items) >= size - size % 2 or len(pool) < drawn:
            return items
        drawn *= 2


def _may_train_on(item: Item) -> bool:
    return split_of(str(item.group)) is not Split.TEST


def _choose(pool: Sequence[Item], size: int, rng: Random, *, balance: bool) -> list[Item]:
    """Solved items in their order, which keeps those of a premise together for the solver."""
    rows = [row for row in apply_probe(ORIGINAL, pool) if row.solved_label is not None]
    if unsolved := len(pool) - len(rows):
        log.warning("Left out %s rows that the solver cannot read or solve.", f"{unsolved:,}")
    if disputed := sum(row.is_stale for row in rows):
        log.warning("The solver disputes %s labels; its own are used.", f"{disputed:,}")
    if balance:
        claims = [row.facts and row.facts.claim for row in rows]
        pairs = matched_pairs([row.solved_label or 0 for row in rows], claims, rng)
        chosen = [k for pair in rng.sample(pairs, min(size // 2, len(pairs))) for k in pair]
    else:
        chosen = rng.sample(range(len(rows)), min(size, len(rows)))
    return [replace(rows[k].item, label=rows[k].solved_label) for k in sorted(chosen)]


def _line(item: Item, prompt: Prompt, *, completions: bool) -> dict[str, object]:
    rationale = None if prompt.name == DIRECT else solver_rationale(item)
    user = {"role": "user", "content": prompt.render(item.text)}
    reply = {"role": "assistant", "content": prompt.reply(item.label or 0, rationale or "")}
    chat = {"prompt": [user], "completion": [reply]} if completions else {"messages": [user, reply]}
    return {**chat, "input": item.text, "label": item.label, "id": item.id, "group": item.group}
