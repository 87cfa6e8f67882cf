"""The baselines: policies that see what a model sees, which is the item's text and the turns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import InputError
from causeprobe.core.predictions import BaselineData, Prediction
from causeprobe.core.seeds import DEFAULT_SEED, stream
from causeprobe.graphs.bits import mask_of
from causeprobe.tasks.discovery.game import State
from causeprobe.tasks.discovery.moves import Arrows, Intervene, write_move
from causeprobe.tasks.discovery.results import RESULT, Result, replies_in, without_replies
from causeprobe.tasks.discovery.world import opening_of, turns_in

Policy = Callable[[State, int], Sequence[int]]
"""From the state and the set of targets so far, those to pick the next from; none to answer."""


def _most_open_edges(state: State, tried: int) -> list[int]:
    most = max(others.bit_count() for others in state.undirected)
    return [v for v in state.useful if state.undirected[v].bit_count() == most]


POLICIES: dict[str, Policy] = {
    "majority": lambda state, tried: (),  # the DAGs that fit are equally common
    "guess": lambda state, tried: (),
    "every-variable": lambda state, tried: [v for v in range(state.size) if not tried >> v & 1],
    "random": lambda state, tried: state.useful,
    "greedy": _most_open_edges,
    "solver": lambda state, tried: state.best,
}


def position(text: str) -> tuple[tuple[str, ...], State, int]:
    """The names, the state and the set of targets so far, from a conversation as one text."""
    names, _, state = opening_of(Conversation.opening(text))
    results = [Result.read(said, names) for said in RESULT.finditer(without_replies(text))]
    for result in results:
        state = _after(state, result)
    return names, state, mask_of({result.target for result in results})


@lru_cache(maxsize=1 << 14)
def _after(state: State, result: Result) -> State:
    if (after := state.after(result.target, result.changed)) is None:
        raise InputError("No DAG that fits the premise gives these results; check them.")
    return after


@dataclass(frozen=True)
class Player:
    """Follows its ``policy``, while its turns last, and answers with any DAG that still fits."""

    policy: Policy
    seed: int = DEFAULT_SEED

    def reply(self, text: str) -> str:
        names, state, tried = position(text)
        rng = stream(self.seed, "player", text)
        is_last = replies_in(text) + 1 >= turns_in(text)
        if not is_last and (targets := self.policy(state, tried)):
            return write_move(Intervene(rng.choice(targets)), names)
        return write_move(Arrows(frozenset(state.draw(rng).edges())), names)

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        return [Prediction(None, response=self._if_readable(text)) for text in texts]

    def _if_readable(self, text: str) -> str | None:
        try:
            return self.reply(text)
        except InputError:
            return None


def _player(policy: Policy, given: BaselineData) -> Player:
    return Player(policy, given.seed)


BASELINES = {f"baseline:{name}": partial(_player, policy) for name, policy in POLICIES.items()}
