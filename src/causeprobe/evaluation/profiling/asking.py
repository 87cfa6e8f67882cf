"""Ask a model every part of a profile, and climb the ladder as its answers lead."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing.pool import ThreadPool

from causeprobe.backends.hf.settings import PREMISE_CUT
from causeprobe.backends.replies import LACKING, NO_ROOM, PROMPT_CUT, TOO_LONG
from causeprobe.core.episodes import Conversation, Episode, Played
from causeprobe.core.errors import UnsuitedError
from causeprobe.core.forks import Starmap
from causeprobe.core.predictions import Prediction
from causeprobe.core.twins import DISTANCE
from causeprobe.evaluation.profiling.design import Design, Part
from causeprobe.evaluation.running.episodes import once_each, play
from causeprobe.evaluation.scoring.ladder import FARTHEST, ROUNDS, Ladder, Trial

Replier = Callable[[Part, Sequence[Conversation]], Sequence[Prediction]]
"""Gives the next reply in each of a part's conversations, or raises ``UnsuitedError``."""

_UNREAD = (TOO_LONG, PROMPT_CUT)
_PAST_CONTEXT = (*_UNREAD, NO_ROOM, PREMISE_CUT)


@dataclass(frozen=True)
class Answered:
    """How each episode of a part ended, in one sample after another."""

    part: Part
    predictions: Sequence[Prediction]

    @property
    def lacking(self) -> int:
        return sum(each.fault in LACKING for each in self.predictions)

    @property
    def credits(self) -> list[float]:
        labels = [item.label for item in self.part.items] * self.part.samples
        return [
            float(p.score.credit if isinstance(p, Played) and p.score else p.answer == label)
            for p, label in zip(self.predictions, labels, strict=True)
        ]

    @property
    def distances(self) -> list[int]:
        return [int(str((item.cells or {})[DISTANCE])) for item in self.part.items]

    @property
    def trials(self) -> list[Trial]:
        """Each pair's first sample, as its further ones are no independent trials."""
        right = self.credits
        pairs = list(enumerate(self.distances))[::2]
        return [Trial(distance, int(right[at] + right[at + 1])) for at, distance in pairs]

    def nearer_than(self, limit: int) -> "Answered":
        kept = [at for at, distance in enumerate(self.distances) if distance < limit]
        part = replace(self.part, items=[self.part.items[at] for at in kept])
        return Answered(part, [self.predictions[at] for at in kept])


@dataclass
class Answers:
    """What one model has answered of a ``design``, and why any ability is ``left_out``."""

    design: Design
    reply: Replier
    abilities: dict[str, Answered] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    rounds: list[Answered] = field(default_factory=list)
    too_long_from: int | None = None

    def __iter__(self) -> Iterator[Answered]:
        """All that is scored, in the design's order."""
        yield from (self.abilities[name] for name in self.design.parts if name in self.abilities)
        yield from self.rounds

    @property
    def on_ladder(self) -> list[Answered]:
        foot = self.abilities.get(self.design.foot.name)
        return [foot, *self.rounds] if foot else []

    def ask(
        self,
        parts: Collection[Part],
        ladder: Callable[[], None] | None = None,
        *,
        side_by_side: bool = False,
    ) -> None:
        """These abilities, and the ``ladder`` as soon as its foot is answered."""

        def ask_part(part: Part) -> None:
            try:
                self.abilities[part.name] = self._whole(part)
            except UnsuitedError as error:
                self.left_out[part.name] = str(error)
            if ladder and part.ability.at_distance and self.on_ladder:
                ladder()

        if side_by_side:
            with ThreadPool(len(parts)) as pool:  # its threads let Ctrl-C through at once
                pool.map(ask_part, parts, chunksize=1)
        else:
            list(map(ask_part, parts))

    def _played(self, part: Part) -> Answered:
        episodes = [Episode(item, sample=k) for k in range(part.samples) for item in part.items]
        return Answered(part, play(part.family, episodes, once_each(partial(self.reply, part))))

    def _whole(self, part: Part) -> Answered:
        """An ability is scored on all its items or not at all, so that its scores compare."""
        given = (answered := self._played(part)).predictions
        if long := sum(each.fault in _UNREAD for each in given):
            raise UnsuitedError(
                f"{long:,} of its {len(given):,} prompts are too long for the model; give it a "
                "longer context."
            )
        if part.family.task.is_open and not any(p.fault or _has_words(p) for p in given):
            raise UnsuitedError("It needs written replies, and the model gives none.")
        return answered

    def climb(self, starmap: Starmap | None = None) -> None:
        """Each round follows from the answers so far, so a rerun asks the same twins."""
        asked, left = Counter[int](), self.design.ladder_pairs
        for rounds_left in range(ROUNDS, 0, -1):
            if any(part.lacking for part in self.on_ladder):
                return
            trials = [trial for part in self.on_ladder for trial in part.trials]
            farthest = FARTHEST if self.too_long_from is None else self.too_long_from - 1
            spread = Ladder(trials).next_distances(left // rounds_left).elements()
            if not (wanted := Counter(min(distance, farthest) for distance in spread)):
                return
            if starmap:
                self.design.make_ahead(starmap, wanted, asked)
            self._add_round(self.design.round(wanted, asked))
            asked, left = asked + wanted, left - wanted.total()

    def prepare(self, starmap: Starmap) -> None:
        """Make now the first round of a model that never fails, whose twins take the longest."""
        trials = [Trial(distance, 2) for distance in Answered(self.design.foot, ()).distances[::2]]
        wanted = Ladder(trials).next_distances(self.design.ladder_pairs // ROUNDS)
        self.design.make_ahead(starmap, wanted, Counter())

    def climb_at_once(self) -> None:
        self._add_round([*self.design.at_once.values()][-1])

    def _add_round(self, part: Part) -> None:
        """Prompts that do not fit say nothing of reasoning, so the ladder ends before them."""
        self.rounds.append(answered := self._played(part))
        faults = zip(answered.distances, answered.predictions, strict=True)
        if long := [distance for distance, each in faults if each.fault in _PAST_CONTEXT]:
            self.too_long_from = max(1, min(long))
            self.rounds = [each.nearer_than(min(long)) for each in self.rounds]


def _has_words(ending: Prediction) -> bool:
    replies = ending.turns[::2] if isinstance(ending, Played) else ()
    return any(map(str.isalpha, "".join(replies)))
