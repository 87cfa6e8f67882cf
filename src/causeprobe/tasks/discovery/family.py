"""The discovery family: its parts, joined."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from causeprobe.core.episodes import Episode
from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Facts, Item
from causeprobe.core.solution import BaseSolution
from causeprobe.core.spec import Spec
from causeprobe.core.task import Task
from causeprobe.tasks.discovery import prompts
from causeprobe.tasks.discovery.abilities import ABILITY
from causeprobe.tasks.discovery.generation import (
    GROUP,
    DiscoveryGenerator,
    grade_of,
    group_name,
    items_of,
)
from causeprobe.tasks.discovery.judging import RUBRIC, judge
from causeprobe.tasks.discovery.players import BASELINES
from causeprobe.tasks.discovery.probes import PROBES
from causeprobe.tasks.discovery.replay import replay
from causeprobe.tasks.discovery.steps import steps_of
from causeprobe.tasks.discovery.teaching import demonstration, reward
from causeprobe.tasks.discovery.world import MAX_TURNS, REQUEST, checked, opening_of, world_of


class Discovery(TaskFamily):
    task = Task("discovery", classes=())
    definitions = prompts.DEFINITIONS
    tools = prompts.TOOLS
    worded_for_tools = staticmethod(prompts.worded_for_tools)
    probes = PROBES
    baselines = BASELINES
    item_generator = DiscoveryGenerator
    max_turns = MAX_TURNS
    usual_turns = 4
    score = score_unfinished = staticmethod(judge)
    rubric = RUBRIC
    abilities = (ABILITY,)
    replay = staticmethod(replay)
    reward = staticmethod(reward)
    demonstration = staticmethod(demonstration)
    sighted_baselines = ("baseline:majority", "baseline:guess")
    reasoning_baselines = ("baseline:every-variable", "baseline:random", "baseline:greedy")
    is_planning = True
    glossary = prompts.GLOSSARY

    def generate(self, spec: Spec) -> Iterator[Item]:
        return items_of(spec)

    def facts(self, item: Item) -> Facts:
        names, member, start = opening_of(item.text)
        return Facts(
            group=group_name(member), size=len(names), aspects=(("optimum", grade_of(start)),)
        )

    def recognises(self, items: Sequence[Item]) -> bool:
        return any(REQUEST.search(item.hypothesis) for item in items)

    def is_own_group(self, group: str | None) -> bool:
        return re.fullmatch(rf"{GROUP}\d+_[0-9a-f]+", group or "") is not None

    def with_groups(self, items: Sequence[Item]) -> list[Item]:
        """This refuses a true DAG that does not fit, before any model is asked."""
        return [replace(item, group=group_name(checked(item))) for item in items]

    def solve(self, text: str) -> BaseSolution:
        from causeprobe.tasks.discovery.plan import plan  # the typed parser is slow to load

        return plan(text)

    def explain(self, item: Item) -> BaseSolution:
        return self.solve(item.text)

    def turns_for(self, item: Item) -> int:
        return world_of(item).turns

    def respond(self, episode: Episode) -> str | None:
        is_over = len(episode.replies) >= self.turns_for(episode.item)
        return None if is_over else steps_of(episode)[-1].message
