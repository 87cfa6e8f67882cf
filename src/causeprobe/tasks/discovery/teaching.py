"""What a model can be trained on: the reward of an episode, and the best play with its reasons."""

from collections.abc import Iterable, Sequence

from causeprobe.core.episodes import Episode
from causeprobe.core.items import Item
from causeprobe.graphs.dag import Edge
from causeprobe.tasks.discovery.game import State
from causeprobe.tasks.discovery.judging import judge
from causeprobe.tasks.discovery.moves import Arrows, Illegal, Intervene, write_arrows, write_move
from causeprobe.tasks.discovery.steps import Step, steps_of
from causeprobe.tasks.discovery.world import world_of


def reward(episode: Episode) -> float:
    """0 unless the answer is justified, over a half just if it is economical too, and 1 at best.

    A play is economical if every turn before the answer is an experiment whose result was not
    certain. Trying every variable never is, since the last has no open edge left. Within each half
    the reward falls with regret, and not with the number of experiments, which depends on luck.
    """
    score, steps = judge(episode), steps_of(episode)
    is_economical = all(step.after != step.before for step in steps[:-1])
    lost = score.figures["regret"] + sum(isinstance(step.move, Illegal) for step in steps)
    optimal = score.figures["optimal"]
    return score.credit * (is_economical + optimal / (optimal + lost)) / 2


def demonstration(item: Item) -> Episode:
    """The best policy's episode. Each reply has its reasons, and then its move on the last line.

    They rest on the premise and on the results so far, and never on the true DAG.
    """
    world = world_of(item)
    names, state, episode = world.names, world.start, Episode(item)
    learned = _from_premise(state, names)
    while not state.is_settled:
        target = state.best[0]
        move = write_move(Intervene(target), names)
        episode = episode.continued(f"{learned}\n{_choice(state, target, names)}\n{move}")
        step = steps_of(episode)[-1]
        episode, state = episode.continued(step.message or ""), step.after
        learned = _from_result(step, target, names)
    move = write_move(Arrows(frozenset(state.known.edges())), names)
    return episode.continued(f"{learned}\nNo edge is open, so only one graph fits.\n{move}")


def _from_premise(state: State, names: Sequence[str]) -> str:
    skeleton = sorted([*state.lines, *((min(edge), max(edge)) for edge in state.known.edges())])
    edges = f"The pairs that nothing separates are adjacent: {_lines(skeleton, names)}."
    if forced := write_arrows(state.known.edges(), names):
        return f"{edges} The colliders, and what follows from them, force {forced}."
    return f"{edges} There is no collider, so no arrow is forced."


def _choice(state: State, target: int, names: Sequence[str]) -> str:
    name, own = names[target], [line for line in state.lines if target in line]
    most = max(after.count for after in state.results(target).values())
    return (
        f"Still open: {_lines(state.lines, names)}. So {state.count:,} graphs fit.\n"
        f"Intervening on {name} directs {_lines(own, names)}, and leaves at most {most:,} of the "
        f"graphs. With it the expected number of experiments is {float(state.optimum):.2f}, and "
        "with no other target is it lower."
    )


def _from_result(step: Step, target: int, names: Sequence[str]) -> str:
    new = set(step.after.known.edges()) - set(step.before.known.edges())
    shown = {edge for edge in new if target in edge}
    said = (
        f"A neighbour of {names[target]} is its effect if it changed, and else its cause: "
        f"{write_arrows(shown, names)}."
    )
    if implied := write_arrows(new - shown, names):
        return f"{said} To avoid a cycle or a new collider, also {implied}."
    return said


def _lines(edges: Iterable[Edge], names: Sequence[str]) -> str:
    return ", ".join(f"{names[u]} - {names[v]}" for u, v in edges)
