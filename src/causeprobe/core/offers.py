"""What a task family may offer besides its items and their answers, subject by subject.

A family offers a member by having one of that name, and needs no base class for it.
``Prompting(family).shots`` is then the family's own ``shots``, and otherwise the default here.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from types import MappingProxyType

from causeprobe.core.abilities import Ability
from causeprobe.core.checks import Check
from causeprobe.core.episodes import Episode, Score
from causeprobe.core.errors import InputError
from causeprobe.core.family import TaskFamily
from causeprobe.core.items import Facts, Item
from causeprobe.core.prompts import Shot
from causeprobe.core.row_formats import RowFormat
from causeprobe.core.rubric import ReplayStep, Rubric
from causeprobe.core.solution import BaseSolution
from causeprobe.core.stages import Stages
from causeprobe.core.tools import Tool


class Offer:
    """A family's members on one subject. A subclass declares them, each with its default."""

    def __init__(self, family: TaskFamily) -> None:
        self.family = family
        for name in vars(type(self)):
            if name[0] != "_" and hasattr(family, name):
                setattr(self, name, getattr(family, name))


class Prompting(Offer):
    """How items are put to a language model."""

    prompts: Mapping[str, str] = MappingProxyType({})
    """Further prompts by name: each an instruction on how to reason before answering."""
    stages: Stages | None = None
    """Writes and checks derivations, for the prompt of that name in ``prompts``."""
    tools: Sequence[Tool] = ()
    """The moves of an episode, for a model that makes them as tool calls."""
    usual_turns: float | None = None
    """The mean number of replies in an episode, for forecasts. By default, ``max_turns``."""

    def worded_for_tools(self, message: str) -> str:
        """Its definitions or a later message, asking for a call wherever they ask for a line."""
        return message

    def definitions_for(self, text: str) -> str:
        """The definitions that open this item's prompt."""
        return self.family.definitions

    def prompt_caveat(self, prompt: str, text: str) -> str | None:
        """Why the prompt of this name does not suit the item, as a sentence with no full stop."""
        return None

    def shots(self, avoid: Collection[str]) -> Sequence[Shot]:
        """Worked examples for a prompt, from training groups other than ``avoid``."""
        raise InputError(
            f"The {self.family.name} task has no worked examples; choose another --prompt."
        )


class Explaining(Offer):
    """The solver's reasons, as ``solve``, ``audit`` and the report's examples show them."""

    terms: re.Pattern[str] | None = None
    """Words typical of its texts, which choose whose error is shown when no family reads a text."""
    is_planning: bool = False
    """Whether its ``solve`` gives the next experiment to make, which ``--plan`` asks for."""

    def explain(self, item: Item) -> BaseSolution:
        """The answer to an item of a file, with the reasons."""
        facts, task = self.family.facts(item), self.family.task
        word = facts.answer if facts.label is None else task.words[facts.label].lower()
        if word is None:
            raise InputError(f"This {task} item has no exact answer; give one that does.")
        reason = f"By the {task} task's solver, the answer is {word}."
        if task.is_open:
            reason = f"By the {task} task's solver, this reply earns full credit."
        return BaseSolution(word, facts.label, reason, [reason])

    def solve(self, text: str) -> BaseSolution:
        """The same for a text that the user has typed."""
        return self.explain(Item.from_text(text))


class Auditing(Offer):
    """What ``audit`` says of a file besides its wrong labels."""

    shortcuts: Mapping[str, Callable[[Facts], int]] = MappingProxyType({})
    """Rules that answer without reasoning, by name. Each is scored on the file's labels."""

    def caveats(self, item: Item) -> Sequence[str]:
        """What a readable item's verdict rests on. The rows are listed under each sentence."""
        return ()

    def is_ambiguous(self, item: Item) -> bool:
        """Whether another reading of the item's words would give it the other label."""
        return False


class Formats(Offer):
    """The columns of its files."""

    row_formats: Sequence[RowFormat] = ()
    """The layouts of its published benchmarks' files, which are then read without a flag."""
    class_column: str | None = None
    """The column that holds ``Item.class_name``."""
    class_labels: Mapping[str, int] = MappingProxyType({})
    """The 0 or 1 that goes with each name in that column."""

    def is_own_group(self, group: str | None) -> bool:
        """Whether ``group`` names a structure, as ``Facts.group`` does, and not just a row."""
        return not (group or "p_").startswith("p_")


class Role(Enum):
    """The part that a sentence plays in an item."""

    OPENING = auto()
    STATEMENT = auto()
    CLAIM = auto()
    """Ends the item, and is put as a statement."""
    QUESTION = auto()
    """Ends the item, and is put as a question."""


class Locating(Offer):
    """How an item is found inside someone else's prompt."""

    role_of: Callable[[str], Role | None] | None = None
    """The role of a sentence in a built-in wording. Without it, only a pattern finds an item."""

    def variable_names(self, item: Item) -> Collection[str]:
        """What the item calls its variables. Text round it that names one may be evidence."""
        return lone_capitals(item)


def lone_capitals(item: Item) -> set[str]:
    return set(re.findall(r"\b[A-Z]\d?\b", item.text))


@dataclass(frozen=True)
class Ceiling:
    """The best accuracy and the best macro-F1 that any model could reach.

    They peak under different rules, so no one model reaches both.
    """

    accuracy: float
    macro_f1: float
    dags: int
    items: int
    note: str = ""


class Diagnosing(Offer):
    """What a model's answers are checked for, and measured against."""

    evidence: str = "premise"
    """The part of an item that the simplest baselines ignore, as findings call it."""
    glossary: Mapping[str, str] = MappingProxyType({})
    """Plain words for its own terms: its probes, claims, kinds of twin, aspects and baselines."""
    sighted_baselines: Collection[str] = ()
    """Those of its ``baselines`` that do look at that part, though they do not reason."""
    reasoning_baselines: Collection[str] = ()
    """Those of its ``baselines`` that reason, as the solver does. No margin is over them."""

    def checks(self) -> Sequence[Check]:
        """Checks for shortcuts, beyond the one that each probe gets."""
        return ()

    def ceiling(self, sizes: Counter[int], seed: int) -> Ceiling | None:
        """The best scores on so many items of each size, where the text leaves the label open."""
        return None


class Profiling(Offer):
    """Its part in ``profile``, which asks only the built-in families."""

    abilities: Sequence[Ability] = ()


class Judging(Offer):
    """What is said of an open task's episodes, besides their credit."""

    rubric: Rubric = Rubric()

    def score_unfinished(self, episode: Episode) -> Score:
        """The figures and blames of an episode whose next reply is missing or cut off."""
        return Score(None, 0)

    def replay(self, episode: Episode) -> Sequence[ReplayStep]:
        """An episode, step by step. It lacks a last reply that is missing or cut off."""
        notes = [{"it was told": message} for message in episode.turns[1::2]]
        notes += [{}] * (len(episode.replies) - len(notes))
        return [ReplayStep(turn, own) for turn, own in enumerate(notes, 1)]


class Teaching(Offer):
    """What a model that is trained on the items can learn from, besides their labels."""

    shares_premises: bool = False
    """Whether many items have one premise, which training then reads once."""
    demonstration: Callable[[Item], Episode] | None = None
    """An episode to imitate. Each reply gives true reasons, and its move on the last line."""

    def reward(self, episode: Episode) -> float:
        """What reinforcement learning pays for an episode, from 0 to 1."""
        return self.family.score(episode).credit

    def rationale(self, item: Item) -> str | None:
        """True reasons that end in the answer."""
        return None
