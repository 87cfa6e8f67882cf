"""CLadder's rows as the effects family sees them."""

from dataclasses import replace
from functools import lru_cache

from causeprobe.core.errors import InputError
from causeprobe.core.items import Item
from causeprobe.core.seeds import digest
from causeprobe.tasks.effects.cladder.agreement import disagreement, unaccounted
from causeprobe.tasks.effects.cladder.caveats import caveats_of
from causeprobe.tasks.effects.cladder.legend import Legend
from causeprobe.tasks.effects.cladder.passage import StoryPassage, passage_of
from causeprobe.tasks.effects.cladder.sentences import OPENING, parse
from causeprobe.tasks.effects.problem import ProblemReading
from causeprobe.tasks.effects.solver.solving import answer

_OPENING_WITHIN = 400
_GROUP = "story_"


def _legend(item: Item) -> Legend | None:
    return item.legend if isinstance(item.legend, Legend) else None


def is_cladder(item: Item) -> bool:
    """Whether the text opens as CLadder's do, or else can be read as one of them.

    With the opening, or with CLadder's other fields, it may still be unreadable.
    """
    if OPENING.search(text := item.text, 0, _OPENING_WITHIN):
        return True
    legend = _legend(item)
    try:
        return " has a direct effect on " in text and bool(
            parse(text) if legend and legend.names else passage(item)
        )
    except InputError:
        return False


def passage(item: Item) -> StoryPassage:
    return passage_of(item.text, _legend(item))


def aspects(item: Item) -> tuple[tuple[str, str], ...]:
    """The kind of story that the row was published with, whatever a probe has made of its text."""
    legend = _legend(item)
    return (("story", legend.story.value),) if legend and legend.story else ()


def read(item: Item) -> ProblemReading:
    """What the fields make of a word that the story lacks stands, unless the label denies it."""
    reading = _read(item.text, _legend(item))
    is_checked = item.label is not None and not reading.disagreement
    if is_checked and answer(reading.problem).label not in (None, item.label):
        return replace(reading, disagreement=unaccounted(passage(item), _legend(item)))
    return reading


@lru_cache(maxsize=1 << 14)  # a command goes through a file's rows several times
def _read(text: str, legend: Legend | None) -> ProblemReading:
    """A group is one graph under one story's names: its rows share their words, and often figures.

    Up to renaming CLadder has ten graphs, which are too few to resample or to split.
    """
    problem = (found := passage_of(text, legend)).problem
    arrows = sorted(f"{cause} > {effect}".lower() for cause, effect in problem.graph.arrows)
    group, fault = _GROUP + digest(arrows)[:12], disagreement(found, legend)
    return ProblemReading(problem, group, bool(found.opening), fault)


def is_story_group(group: str | None) -> bool:
    return (group or "").startswith(_GROUP)


def caveats(item: Item) -> list[str]:
    return caveats_of(read(item), item.label)
