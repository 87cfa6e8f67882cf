"""Episodes: the exchange with a model about one item. The shortest is a question and a reply."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle

from causeprobe.core.items import Item
from causeprobe.core.predictions import Prediction
from causeprobe.core.seeds import digest

_SPEAKERS = ("\n\nAssistant: ", "\n\nUser: ")


@dataclass(frozen=True, slots=True)
class Conversation:
    """What a back end is asked to go on with: the user's ``turns`` and the model's, by turns.

    The first and the last are the user's. ``sample`` tells repeats of one conversation apart.

    >>> print(Conversation(("Pick a number.", "4", "Double it.")))
    Pick a number.
    <BLANKLINE>
    Assistant: 4
    <BLANKLINE>
    User: Double it.
    """

    turns: tuple[str, ...]
    sample: int = 0

    @classmethod
    def of(cls, message: str) -> "Conversation":
        return cls((message,))

    def __str__(self) -> str:
        """As one text, for a model that takes no messages."""
        return self.turns[0] + "".join(map(str.__add__, cycle(_SPEAKERS), self.turns[1:]))

    @staticmethod
    def opening(text: str) -> str:
        """The first turn of a conversation that is given as one text."""
        return text.partition(_SPEAKERS[0])[0]

    @property
    def messages(self) -> list[dict[str, str]]:
        roles = cycle(("user", "assistant"))
        return [{"role": next(roles), "content": turn} for turn in self.turns]

    def opened(self, render: Callable[[str], str]) -> "Conversation":
        """With the first turn, an item's text, put into a prompt."""
        return replace(self, turns=(render(self.turns[0]), *self.turns[1:]))


@dataclass(frozen=True, slots=True)
class Episode:
    """An ``item`` as ``probe`` changed it, and the ``turns`` that have followed its text.

    Those are the model's reply, the family's next message, the next reply, and so on. Replies
    come without their reasoning blocks.
    """

    item: Item
    probe: str = "original"
    sample: int = 0
    turns: tuple[str, ...] = ()

    @property
    def replies(self) -> tuple[str, ...]:
        return self.turns[::2]

    @property
    def conversation(self) -> Conversation:
        return Conversation((self.item.text, *self.turns), self.sample)

    @property
    def unanswered(self) -> "Episode":
        """As it was before the reply that it ends in."""
        return replace(self, turns=self.turns[:-1])

    def continued(self, turn: str) -> "Episode":
        return replace(self, turns=(*self.turns, turn))


@dataclass(frozen=True, slots=True)
class Blame:
    """The name of a ``mistake``, the ``turn`` whose reply made it, and a sentence on it."""

    mistake: str
    turn: int
    reason: str


@dataclass(frozen=True, slots=True)
class Score:
    """A family's judgement of an episode: the ``answer`` that it read, and ``credit`` from 0 to 1.

    An answer of None says that the model gave none. ``figures`` are further numbers by name, which
    a run averages over the episodes that have them. ``blames`` say where the episode fell short.
    """

    answer: str | float | None
    credit: float
    figures: Mapping[str, float] = field(default_factory=dict, hash=False)
    blames: Sequence[Blame] = field(default=(), hash=False)

    @property
    def code(self) -> int | None:
        """A number that stands for the answer, as an index does for a class."""
        return None if self.answer is None else int(digest([self.answer])[:12], 16)


@dataclass(frozen=True, slots=True)
class Played(Prediction):
    """How an episode ended: its last reply, with all its ``turns`` and any ``score``.

    ``thoughts`` has the reasoning that came with each reply, abridged.
    """

    turns: tuple[str, ...] = ()
    score: Score | None = None
    thoughts: tuple[str | None, ...] = ()
