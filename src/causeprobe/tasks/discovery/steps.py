"""An episode as its steps: what each reply did, and what that was worth."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from causeprobe.core.episodes import Episode
from causeprobe.tasks.discovery.game import State
from causeprobe.tasks.discovery.moves import Arrows, Illegal, Intervene, Move, read_move
from causeprobe.tasks.discovery.prompts import HOW_TO_MOVE
from causeprobe.tasks.discovery.results import write_result
from causeprobe.tasks.discovery.world import World, world_of


@dataclass(frozen=True, slots=True)
class Step:
    """A reply's ``move``, between the states ``before`` and ``after``.

    ``message`` is what the model is told next: a result, a correction, or None after an answer.
    """

    before: State
    move: Move
    after: State
    message: str | None = None

    @property
    def regret(self) -> Fraction:
        """0 for a move that is no intervention."""
        move = self.move
        return self.before.regret(move.target) if isinstance(move, Intervene) else Fraction()


def steps_of(episode: Episode) -> list[Step]:
    """One for each reply, up to the first answer or the last turn."""
    world, steps = world_of(episode.item), list[Step]()
    for reply in episode.replies[: world.turns]:
        steps.append(step := _step(world, steps[-1].after if steps else world.start, reply))
        if isinstance(step.move, Arrows):
            break
    return steps


@lru_cache(maxsize=1 << 14)
def _step(world: World, before: State, reply: str) -> Step:
    match move := read_move(reply, world.names):
        case Intervene(target):
            changed = world.truth.descendants(target)
            after = before.after(target, changed)
            assert after is not None, "the true DAG is one of those that fit"
            return Step(before, move, after, write_result(target, changed, world.names))
        case Illegal(fault):
            return Step(before, move, before, f"{fault} {HOW_TO_MOVE}")
    return Step(before, move, before)
