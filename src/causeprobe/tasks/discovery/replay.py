"""An episode as the report shows it: the graph after each move, the move, and the best one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from causeprobe.core.episodes import Episode
from causeprobe.core.picture import Picture
from causeprobe.core.rubric import ReplayStep
from causeprobe.graphs.dag import Edge
from causeprobe.tasks.discovery.game import State
from causeprobe.tasks.discovery.judging import answer_in, either
from causeprobe.tasks.discovery.moves import Arrows, Intervene, write_arrows
from causeprobe.tasks.discovery.steps import Step, steps_of
from causeprobe.tasks.discovery.world import World, world_of

_KEY = (
    "Plain lines have no known direction. The target is yellow, and new arrows are thick. "
    "Left are the graphs that still fit, and the experiments that the best policy expects to need."
)


def replay(episode: Episode) -> Iterator[ReplayStep]:
    world, steps = world_of(episode.item), steps_of(episode)
    start = _picture(world, "What the premise shows", world.start)
    yield ReplayStep(None, {"left": _left(world.start), "key": _KEY}, start)
    for turn, step in enumerate(steps, 1):
        yield ReplayStep(turn, *_shown(world, step))
    if answer_in(steps) is not None:
        true = world.truth.edges()
        picture = Picture("The true graph", start.names, _named(world, true))
        yield ReplayStep(None, {"arrows": write_arrows(true, world.names)}, picture)


def _shown(world: World, step: Step) -> tuple[dict[str, str], Picture | None]:
    best = f"intervene on {either(world, step.before.best)}" if step.before.useful else "answer"
    if isinstance(step.move, Intervene):
        name = world.names[step.move.target]
        notes = {"move": f"intervene on {name}", "result": step.message or "", "best move": best}
        notes |= {"regret": f"{float(step.regret):.2f}", "left": _left(step.after)}
        new = set(step.after.known.edges()) - set(step.before.known.edges())
        picture = _picture(world, f"After intervening on {name}", step.after)
        return notes, replace(picture, marked=[name], chain=_named(world, new))
    if not isinstance(step.move, Arrows):
        return {"move": "none", "best move": best}, None
    given, true = step.move.edges, set(world.truth.edges())
    wrong, lacking = given - true, {(u, v) for u, v in true - given if (v, u) not in given}
    notes = {
        "move": "answer",
        "wrong (thick)": write_arrows(wrong, world.names),
        "left out (dotted)": write_arrows(lacking, world.names),
        "best move": best,
    }
    drawn = _named(world, given), (), _named(world, lacking)
    picture = Picture("Its answer", list(world.names), *drawn, chain=_named(world, wrong))
    return {label: note for label, note in notes.items() if note}, picture


def _left(state: State) -> str:
    if state.is_settled:
        return "one graph"
    return f"{state.count:,} graphs, {float(state.optimum):.2f} experiments"


def _picture(world: World, title: str, state: State) -> Picture:
    edges = _named(world, state.known.edges()), _named(world, state.lines)
    return Picture(title, list(world.names), *edges)


def _named(world: World, edges: Iterable[Edge]) -> list[list[str]]:
    return [[world.names[u], world.names[v]] for u, v in sorted(edges)]
