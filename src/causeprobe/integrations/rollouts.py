"""Episodes that another tool's loop drives, one reply at a time."""

from collections.abc import Mapping
from typing import Any

from causeprobe.core.episodes import Episode
from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Item


def item_columns(item: Item) -> dict[str, Any]:
    """All that an episode needs of its item. The cells may hold what no model must see."""
    return {"input": item.text, "id": item.id, "group": item.group, "cells": dict(item.cells or {})}


def episode_in(row: Mapping[str, Any]) -> Episode:
    """The episode on a row with those columns, or on one of an item file, before any turn."""
    cells = dict(row.get("cells") or row)
    return Episode(Item.from_text(row["input"], id=row.get("id", 0), cells=cells))


def after_reply(family: TaskFamily, episode: Episode, reply: str) -> Episode:
    """The episode with ``reply`` and, unless that ends it, the family's next message."""
    episode = episode.continued(reply)
    message = len(episode.replies) < family.max_turns and family.respond(episode)
    return episode.continued(message) if message else episode


def is_over(episode: Episode) -> bool:
    return len(episode.turns) % 2 == 1
