"""The episode loop: ask a model, let the family respond, and go on until every episode is over."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from math import isfinite
from numbers import Real

from causeprobe.backends.replies import MISSING
from causeprobe.core.episodes import Blame, Conversation, Episode, Played, Score
from causeprobe.core.errors import InputError, quote
from causeprobe.core.family import TaskFamily
from causeprobe.core.offers import Judging
from causeprobe.core.predictions import Prediction
from causeprobe.text.replies.shown import abridged, apart
from causeprobe.text.replies.text import without_reasoning

Ask = Callable[[Sequence[Episode]], Sequence[Prediction]]
"""Gives the model's next reply in each episode."""


def once_each(ask: Callable[[Sequence[Conversation]], Sequence[Prediction]]) -> Ask:
    """Episodes that have gone alike so far share one request."""

    def asked(episodes: Sequence[Episode]) -> list[Prediction]:
        conversations = [episode.conversation for episode in episodes]
        distinct = list(dict.fromkeys(conversations))
        replies = dict(zip(distinct, ask(distinct), strict=True))
        return [replies[conversation] for conversation in conversations]

    return asked


def replaying(endings: Sequence[Prediction]) -> Ask:
    """Gives the replies of stored episodes again. They are in the order of the first turn's."""
    stored: dict[Episode, Prediction] = {}

    def reply(episode: Episode) -> Prediction:
        ending, at = stored[replace(episode, turns=())], len(episode.turns)
        turns = ending.turns if isinstance(ending, Played) else ("",)
        if at >= len(turns):
            return Prediction(None, fault=MISSING)
        if at and turns[at - 1] != episode.turns[-1]:
            raise InputError(
                f"On item {quote(episode.item.id)} the model was told {quote(turns[at - 1])}, and "
                "the task says otherwise; give the options for items that it was asked with."
            )
        return ending if at == len(turns) - 1 else Prediction(None, response=turns[at])

    def asked(episodes: Sequence[Episode]) -> list[Prediction]:
        if not stored:
            stored.update(zip(episodes, endings, strict=True))
        return list(map(reply, episodes))

    return asked


def play(family: TaskFamily, episodes: Sequence[Episode], ask: Ask) -> list[Prediction]:
    """How each episode ends. All take their next turn together, so that requests go in bulk.

    A reply that is lacking or cut off ends its episode.
    """
    if family.max_turns == 1 and not family.task.is_open:
        return list(ask(episodes))
    ended: dict[int, Prediction] = {}
    going = dict(enumerate(episodes))
    thoughts: list[list[str | None]] = [[] for _ in episodes]
    while going:
        for (at, episode), reply in zip([*going.items()], ask([*going.values()]), strict=True):
            episode = episode.continued(_said(family, reply))
            thoughts[at].append(abridged(apart(reply)[0]))
            is_over = reply.fault or len(episode.replies) >= family.max_turns or _is_silent(reply)
            if is_over or (message := family.respond(episode)) is None:
                ended[at] = _ending(family, episode, reply, tuple(thoughts[at]))
                del going[at]
            elif isinstance(message, str) and message.strip():
                going[at] = episode.continued(message)
            else:
                raise _fault(family, episode, "respond", message, "a message or None")
    return [ended[at] for at in range(len(episodes))]


def _is_silent(reply: Prediction) -> bool:
    return reply.response is None and reply.answer is None


def _said(family: TaskFamily, reply: Prediction) -> str:
    """A model that picks a class without writing is taken to have said its word."""
    if reply.response is None and reply.answer is not None:
        return family.task.words[reply.answer]
    return without_reasoning(reply.response or "")


def _ending(
    family: TaskFamily, episode: Episode, reply: Prediction, thoughts: tuple[str | None, ...]
) -> Played:
    last = reply.response, reply.fault, episode.turns
    if not family.task.is_open:
        return Played(reply.answer, reply.probabilities, *last, reasoning=reply.reasoning)
    if reply.fault or _is_silent(reply):
        score = Judging(family).score_unfinished(episode.unanswered)
    else:
        score = family.score(episode)
    if not (
        isinstance(score, Score)
        and isinstance(score.answer, str | int | float | None)
        and isinstance(score.credit, Real)
        and 0 <= score.credit <= 1
    ):
        wanted = "a Score with a text, a number or None, and a credit from 0 to 1"
        raise _fault(family, episode, "score", score, wanted)
    if not _are_figures(score.figures) or not _are_blames(score.blames):
        wanted = "a Score whose figures are finite numbers by name, and whose blames are Blames"
        raise _fault(family, episode, "score", score, wanted)
    score = replace(score, figures={name: float(each) for name, each in score.figures.items()})
    return Played(score.code, None, *last, score, thoughts, reasoning=reply.reasoning)


def _are_figures(figures: object) -> bool:
    return isinstance(figures, Mapping) and all(
        isinstance(name, str) and isinstance(value, Real) and isfinite(value)
        for name, value in figures.items()
    )


def _are_blames(blames: object) -> bool:
    return isinstance(blames, Sequence) and all(isinstance(blame, Blame) for blame in blames)


def _fault(
    family: TaskFamily, episode: Episode, method: str, value: object, wanted: str
) -> InputError:
    return InputError(
        f"On item {quote(episode.item.id)} the {family.name} task's {method} returned "
        f"{quote(repr(value))}; it must return {wanted}."
    )
