"""Training data for language models: prompts, with the solver's rationales as the replies."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from operator import or_
from pathlib import Path
from random import Random
from typing import Any

from causeprobe.backends.api.tool_calls import Message, schema
from causeprobe.core.episodes import Episode
from causeprobe.core.errors import InputError, LimitError
from causeprobe.core.family import TaskFamily, check_one_turn
from causeprobe.core.generator import ItemGenerator
from causeprobe.core.items import Item
from causeprobe.core.offers import Prompting, Teaching
from causeprobe.core.options import takes
from causeprobe.core.probes import ORIGINAL
from causeprobe.core.prompts import DIRECT, STEP_BY_STEP, Prompt
from causeprobe.core.registry import family_named
from causeprobe.core.seeds import stream
from causeprobe.core.spec import Spec
from causeprobe.core.splits import Split, split_of
from causeprobe.core.stages import STAGES
from causeprobe.data.dataset import training_data
from causeprobe.data.files.lines import lines_path, write_lines
from causeprobe.data.options import Use
from causeprobe.data.request import DataRequest
from causeprobe.data.sampling import matched_pairs
from causeprobe.evaluation.running.prompting import prompt_for, prompt_warnings
from causeprobe.integrations.rollouts import item_columns

log = logging.getLogger(__name__)

MAX_SIZE = 200_000
_FEW_DRAWN = 1000  # so small a draw may meet only the smallest groups
_MOST_DRAWN = 1_000_000
_DRAWN_PER_BALANCED_ROW = 4  # about one item in five is entailed
_LAYOUTS = [
    {"input", "id", "group", *chat, *more}
    for chat in (["messages"], ["prompt", "completion"])
    for more in (["label"], ["cells"], ["cells", "tools"])
]


@takes(Use.CHAT.options)
def write_chat_data(
    out: str | Path = "chat.jsonl",
    *,
    size: int = 5000,
    prompt: str | Path | None = None,
    balance: bool = True,
    completions: bool = False,
    tools: bool = False,
    **choice: Any,
) -> int:
    """Write up to ``size`` conversations about training groups, and give their number.

    Each line has ``messages`` or, with ``completions``, a ``prompt`` and a ``completion``. The
    items come from ``data`` or are generated; either way the labels are the solver's. ``balance``
    gives each kind of claim both labels equally often, so that only the premise tells them apart.
    Without a ``prompt`` each reply is the solver's whole derivation, as ``stages`` asks for it,
    or, unless every item has one, the reasons in a sentence, as for ``step-by-step``.

    For a task of several turns a conversation is the best policy's episode, whose moves are calls
    if ``tools`` is set.
    """
    if not 2 <= size <= MAX_SIZE:
        raise LimitError(f"--size must lie between 2 and the limit of {MAX_SIZE:,}.")
    request = DataRequest(**choice)
    if request.data and Teaching(family_named(request.task)).demonstration:
        raise InputError("Episodes are played on generated items; leave out --data.")
    dataset = training_data(request, with_test=False) if request.data else None
    family = dataset.family if dataset else family_named(request.task)
    generator, seed = request.generator(family), request.seed
    if tools and not Prompting(family).tools:
        raise InputError(
            f"The {family.name} task has no moves to offer as tools; leave out --tools."
        )
    if demonstration := Teaching(family).demonstration:
        path, chosen = lines_path(out, "a chat export", *_LAYOUTS), prompt_for(family, prompt)
        has_reasons = not (prompt and chosen.name == DIRECT)
        items = generator.training_items(request.spec(generator, size))
        if not items:
            raise InputError("No training group has so few variables; give larger --variables.")
        extra = {"tools": list(map(schema, chosen.tools))} if tools else {}
        played = (_played(demonstration(i), chosen, has_reasons, tools=tools) for i in items)
        chats = (_chat(messages, completions=completions) | extra for messages in played)
        return write_lines(path, map(or_, chats, map(item_columns, items)))
    check_one_turn(family, "a line of chat data")
    if not family.has_exact_labels:
        raise InputError(f"The {family.name} task has no exact answers to teach; give other data.")
    chosen = prompt_for(family, prompt or STEP_BY_STEP)
    path = lines_path(out, "a chat export", *_LAYOUTS)
    if dataset:
        # The built-in test set is made of structures, whichever column groups the user's rows.
        own = family.with_groups(dataset.train) if dataset.has_named_groups else dataset.train
        may_train = (split_of(str(item.group)) is not Split.TEST for item in own)
        pool = list(compress(dataset.train, may_train))
        pool = _derivable(family, pool, chosen)
        items = _choose(family, pool, size, stream(seed, "chat"), balance=balance)
    else:
        spec = request.spec(generator, size)
        drawn = (
            generator.training_items(spec)
            if request.twins
            else _generated(generator, spec, size, balance=balance)
        )
        items = _derivable(family, drawn, chosen)
    if not items:
        raise InputError("No training item is left to write; give more data or larger --variables.")
    if len(items) < size - size % 2 * request.twins:
        log.warning("Only %s such items exist.", f"{len(items):,}")
    if not prompt and all(_is_derived(family, item) for item in items):
        chosen = prompt_for(family, STAGES)
    for warning in prompt_warnings(family, chosen, [item.text for item in items]):
        log.warning("%s", warning)
    lines = [_line(family, item, chosen, completions=completions) for item in items]
    stream(seed, "chat order").shuffle(lines)
    return write_lines(path, lines)


def _generated(generator: ItemGenerator, spec: Spec, size: int, *, balance: bool) -> list[Item]:
    """Small systems entail little, so more are drawn until there are enough or none are left."""
    drawn = size * _DRAWN_PER_BALANCED_ROW if balance else size
    while True:
        pool = generator.training_items(replace(spec, size=min(drawn, _MOST_DRAWN)))
        items = _choose(generator.family, pool, size, stream(spec.seed, "chat"), balance=balance)
        is_exhausted = len(pool) < drawn and (items or drawn > _FEW_DRAWN)
        if len(items) >= size - size % 2 or is_exhausted:
            return items
        drawn *= 2


def _is_derived(family: TaskFamily, item: Item) -> bool:
    """Whether the item's derivation reads back as right, and gives its answer."""
    stages = Prompting(family).stages
    checked = stages and stages.check(item, stages.derivation(item) or "")
    return bool(checked and not checked.first_error and checked.implied == checked.label)


def _derivable(family: TaskFamily, items: list[Item], prompt: Prompt) -> list[Item]:
    if prompt.name != STAGES or not (stages := Prompting(family).stages):
        return items
    kept = [item for item in items if _is_derived(family, item)]
    if items and not kept:
        raise InputError(f"Stages are defined for {stages.scope} only; choose another --prompt.")
    if left_out := len(items) - len(kept):
        log.warning("Left out %s rows: stages are defined for %s.", f"{left_out:,}", stages.scope)
    return kept


def _reasons(family: TaskFamily, item: Item, prompt: Prompt) -> str | None:
    if prompt.name == STAGES and (stages := Prompting(family).stages):
        return stages.derivation(item)
    return None if prompt.name == DIRECT else Teaching(family).rationale(item)


def _choose(
    family: TaskFamily, pool: Sequence[Item], size: int, rng: Random, *, balance: bool
) -> list[Item]:
    """Solved items in their order, which keeps those of a premise together for the solver."""
    rows = [row for row in ORIGINAL.apply(pool, family.read) if row.solved_label is not None]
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


def _line(
    family: TaskFamily, item: Item, prompt: Prompt, *, completions: bool
) -> dict[str, object]:
    rationale = _reasons(family, item, prompt)
    user = {"role": "user", "content": prompt.render(item.text)}
    reply = {"role": "assistant", "content": prompt.reply(item.label or 0, rationale or "")}
    chat = _chat([user, reply], completions=completions)
    return {**chat, "input": item.text, "label": item.label, "id": item.id, "group": item.group}


def _chat(messages: list[Message], *, completions: bool) -> dict[str, object]:
    if completions:
        return {"prompt": messages[:1], "completion": messages[1:]}
    return {"messages": messages}


def _played(episode: Episode, prompt: Prompt, has_reasons: bool, *, tools: bool) -> list[Message]:
    """A demonstration as messages. With ``tools``, the last line of each reply becomes a call."""
    render = (prompt.with_tools() if tools else prompt).render
    messages: list[Message] = episode.conversation.opened(render).messages
    for at in range(1, len(messages), 2):
        reasons, _, move = messages[at]["content"].rpartition("\n")
        if not has_reasons:
            reasons, messages[at]["content"] = "", move
        if tools:
            tool = next(tool for tool in prompt.tools if move.startswith(tool.move.format("")))
            arguments = {tool.parameter: move.removeprefix(tool.move.format(""))}
            call = {"type": "function", "function": {"name": tool.name, "arguments": arguments}}
            messages[at] |= {"content": reasons, "tool_calls": [call]}
            for result in messages[at + 1 : at + 2]:
                result |= {"role": "tool", "name": tool.name}
    return messages
