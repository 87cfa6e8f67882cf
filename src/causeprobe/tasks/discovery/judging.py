"""What an episode earns, and exactly where it fell short."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from causeprobe.core.episodes import Blame, Episode, Score
from causeprobe.core.rubric import Mistake, Rubric
from causeprobe.graphs.dag import Dag, Edge
from causeprobe.tasks.discovery.moves import Arrows, Illegal, Intervene, write_arrows
from causeprobe.tasks.discovery.steps import Step, steps_of
from causeprobe.tasks.discovery.world import World, world_of
from causeprobe.text.words import listing

EARLY = Mistake("early stop", "answered while several graphs still fit", "stops early")
LUCKY = Mistake("lucky guess", "did the same, and happened to be right", EARLY.finding)
PREMISE = Mistake(
    "misread premise", "gave arrows that the premise rules out", "misreads the premise"
)
RESULT = Mistake("misread result", "gave an arrow that a result rules out", "misreads results")
WASTED = Mistake(
    "wasted experiment", "intervened where the result was certain", "wastes experiments"
)
WEAK = Mistake(
    "weak experiment", "chose a useful target, but not the best", "chooses weak experiments", 0.4
)
ILLEGAL = Mistake("illegal move", "made a move that had to be corrected", "makes illegal moves")
FORCED = Mistake("forced guess", "had to answer in its last turn, while several graphs still fit")
SILENT = Mistake("no answer", "never gave its arrows")

RUBRIC = Rubric(
    figures={
        "justified": "the arrows are right, and the results seen leave no other graph",
        "regret": "the experiments that it needs beyond the best policy, where 0 is best",
        "efficiency": "optimal / (optimal + regret) in a justified episode, and else 0",
        "experiments": "interventions made",
        "optimal": "those that the best policy expects to make",
        "right": "the arrows are right, if only by luck",
    },
    costs=("regret", "experiments"),
    mistakes=(EARLY, LUCKY, RESULT, PREMISE, WASTED, ILLEGAL, WEAK, FORCED, SILENT),
    proof="No guess earns credit here, since an answer counts only once the results prove it.",
)


def judge(episode: Episode) -> Score:
    """The credit is ``justified``. An episode that does not end in arrows has no answer."""
    world, steps = world_of(episode.item), steps_of(episode)
    edges = answer_in(steps)
    is_right = edges == frozenset(world.truth.edges())
    is_justified = is_right and steps[-1].before.is_settled
    optimal, regret = float(world.start.optimum), float(sum(step.regret for step in steps))
    figures = {
        "justified": float(is_justified),
        "right": float(is_right),
        "experiments": sum(isinstance(step.move, Intervene) for step in steps),
        "optimal": optimal,
        "regret": regret,
        "efficiency": is_justified * optimal / (optimal + regret),
    }
    blames = [
        Blame(mistake.name, turn, reason)
        for turn, step in enumerate(steps, 1)
        for mistake, reason in _mistakes(world, step, steps)
    ]
    if edges is None:
        turn = len(steps) + (len(episode.turns) % 2 == 0)  # that of a reply which never came whole
        blames.append(Blame(SILENT.name, turn, "The episode ended without its arrows."))
    answer = None if edges is None else write_arrows(edges, world.names)
    return Score(answer, float(is_justified), figures, tuple(blames))


def answer_in(steps: Sequence[Step]) -> frozenset[Edge] | None:
    return steps[-1].move.edges if steps and isinstance(steps[-1].move, Arrows) else None


def either(world: World, targets: Sequence[int]) -> str:
    return listing([world.names[target] for target in targets], " or ")


def _mistakes(world: World, step: Step, steps: Sequence[Step]) -> Iterator[tuple[Mistake, str]]:
    state = step.before
    if isinstance(step.move, Arrows):
        edges = step.move.edges
        for mistake, reasons in (
            (PREMISE, _against_premise(world, edges)),
            (RESULT, _against_results(world, edges, steps)),
        ):
            if reason := next(reasons, None):
                yield mistake, reason
        if not state.is_settled:
            line = " and ".join(world.names[v] for v in state.lines[0])
            chosen = LUCKY if edges == frozenset(world.truth.edges()) else EARLY
            yield (
                FORCED if len(steps) == world.turns else chosen,
                f"It answered while {state.count:,} graphs still fit. Nothing had yet shown the "
                f"direction between {line}.",
            )
    elif isinstance(step.move, Illegal):
        yield ILLEGAL, f"It had to be told: {step.move.fault}"
    elif step.regret:
        name, best = world.names[step.move.target], either(world, state.best)
        if step.move.target in state.useful:
            more = f"{float(step.regret):.2g} more experiments"
            yield WEAK, f"Intervening on {name} costs {more} on average than on {best}."
        elif state.is_settled:
            yield WASTED, f"Only one graph was left, so intervening on {name} could show nothing."
        else:
            yield (
                WASTED,
                f"No edge of {name} was still open, so it could show nothing; {best} is best.",
            )


def _against_premise(world: World, edges: frozenset[Edge]) -> Iterator[str]:
    """Why the arrows are none of the DAGs that fit the premise. Only the first reason is sure."""
    names, truth = world.names, world.truth

    def are_adjacent(u: int, v: int) -> bool:
        return truth.has_edge(u, v) or truth.has_edge(v, u)

    for u, v in sorted(edges):
        if not are_adjacent(u, v):
            yield f"By the premise no edge joins {names[u]} and {names[v]}, but it gave one."
    for u, v in truth.edges():
        if edges.isdisjoint({(u, v), (v, u)}):
            yield f"By the premise an edge joins {names[u]} and {names[v]}, but it gave none."
    for u, v in world.start.known.edges():
        if (v, u) in edges:
            yield f"The premise forces {names[u]} -> {names[v]}, but it gave the opposite."
    for (u, v), (w, also) in combinations(sorted(edges), 2):
        is_collider = v == also and not are_adjacent(u, w)
        if is_collider and not (truth.has_edge(u, v) and truth.has_edge(w, v)):
            yield f"The premise rules out its collider {names[u]} -> {names[v]} <- {names[w]}."
    try:
        Dag.from_edges(truth.size, edges)
    except ValueError:
        yield "Its arrows run in a cycle."


def _against_results(world: World, edges: frozenset[Edge], steps: Sequence[Step]) -> Iterator[str]:
    """A result tells just the directions of its target's edges, so only those can go against it."""
    for turn, step in enumerate(steps, 1):
        if not isinstance(step.move, Intervene):
            continue
        target = step.move.target
        for u, v in world.truth.edges():
            if target in (u, v) and (v, u) in edges and not world.start.known.has_edge(u, v):
                seen = (
                    f"changed {world.names[v]}"
                    if target == u
                    else f"did not change {world.names[u]}"
                )
                yield (
                    f"Intervening on {world.names[target]} at turn {turn} {seen}, which shows "
                    f"{world.names[u]} -> {world.names[v]}, but it gave the opposite."
                )
