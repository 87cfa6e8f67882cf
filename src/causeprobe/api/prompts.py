"""``prompts``: the messages for a test set, with worked examples where a prompt wants them."""

import logging
from pathlib import Path
from typing import Any

from causeprobe.backends.base import Queries
from causeprobe.backends.file.keys import Key, keyed
from causeprobe.backends.options import checked_samples
from causeprobe.core.abilities import DEFAULT_BUDGET
from causeprobe.core.errors import InputError
from causeprobe.core.family import check_one_turn
from causeprobe.core.items import Item
from causeprobe.core.options import takes
from causeprobe.data.files.columns import ReadOptions
from causeprobe.data.files.lines import lines_path, write_lines
from causeprobe.data.options import Use
from causeprobe.evaluation.profiling.design import Design
from causeprobe.evaluation.running.prompting import prompt_warnings
from causeprobe.evaluation.running.selection import ItemSelection

log = logging.getLogger(__name__)


def keyed_texts(
    prompt: str | Path | None, samples: int, profile: bool, budget: int | None, **items: Any
) -> tuple[list[tuple[Key, Item]], Queries]:
    """Each text of a test set or a profile with its keys, and the queries that answers meet."""
    selection, usual = ItemSelection(**items), ItemSelection()
    if profile:
        for name in (each.name for each in Use.TEST.options if each.name != "seed"):
            if getattr(selection, name) not in (getattr(usual, name), ReadOptions()):
                flag = name.replace("_", "-")
                raise InputError(f"A profile has its own items; leave out --{flag} or --profile.")
        design = Design(
            DEFAULT_BUDGET if budget is None else budget, samples, selection.seed, prompt
        )
        queries, rows = design.queries_at_once(Path()), list[tuple[Key, Item]]()
        for name, part in design.at_once.items():
            own = ((name, item) for item in part.items)
            rows += keyed(own, part.family.test_set, queries.prompt(), part.samples)
        return rows, queries
    if budget is not None:
        raise InputError("--budget is for a profile; add --profile, or give --limit in its place.")
    evaluator = selection.evaluator(with_baselines=False)
    check_one_turn(evaluator.family, "a file of prompts or a batch")
    family, queries = evaluator.family, evaluator.queries(Path(), prompt)
    for warning in (
        *evaluator.warnings(),
        *prompt_warnings(family, queries.prompt(), evaluator.texts),
    ):
        log.warning("%s", warning)
    return list(keyed(evaluator.items(), family.test_set, queries.prompt(), samples)), queries


@takes(Use.TEST.options)
def write_prompts(
    out: str | Path = "prompts.jsonl",
    *,
    prompt: str | Path | None = None,
    samples: int | None = None,
    profile: bool = False,
    budget: int | None = None,
    **items: Any,
) -> int:
    """Write a line with ``custom_id``, ``probe``, ``id``, ``prompt`` and ``test_set`` for each.

    The items are chosen as for ``evaluate``. Give it the same keywords to score the answers
    as ``file:PATH``. The number of lines is returned. With several ``samples``, each text has so
    many lines, and each line its ``sample``.

    With ``profile`` they are the one-turn prompts of a profile of that ``budget``, whose ladder is
    fixed. Give the answers to ``profile``.
    """
    count = checked_samples(samples)
    keys = "probe", "id", "prompt", "test_set", "custom_id", "sample"
    layouts = (set(keys[:end]) for end in range(3, len(keys) + 1))
    path = lines_path(out, "a file of unanswered prompts", *layouts)
    rows, queries = keyed_texts(prompt, count, profile, budget, **items)
    lines = (
        {"probe": key.probe, "id": item.id, "prompt": queries.prompt().render(item.text)}
        | {"test_set": key.test_set, "custom_id": str(key)}
        | ({"sample": key.sample} if count > 1 else {})
        for key, item in rows
    )
    return write_lines(path, lines)
