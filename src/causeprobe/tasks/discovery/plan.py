"""``solve --plan``: the best next intervention, given a premise and any results so far."""

from dataclasses import dataclass
from fractions import Fraction

from causeprobe.core.errors import counted
from causeprobe.core.picture import Picture
from causeprobe.core.solution import BaseSolution
from causeprobe.graphs.bits import members
from causeprobe.tasks.discovery.evidence import Evidence, read_evidence
from causeprobe.tasks.discovery.moves import Arrows, Intervene, write_arrows, write_move
from causeprobe.text.words import listing

_RESULTS_SHOWN = 12


@dataclass(frozen=True)
class Outcome:
    """A result: the variables that it ``changes``, and the ``dags`` that it would leave."""

    changes: list[str]
    probability: float
    dags: int
    expected: float


@dataclass(frozen=True)
class Plan(BaseSolution):
    """The verdict is ``intervene`` or, if only one of the ``dags`` fits, ``settled``.

    ``move`` says what to do, as a reply would. ``ties`` are as good as ``target``, whose possible
    results are the ``outcomes``. ``expected`` counts the interventions to come, that one too.
    ``arrows`` are known, and the direction of the ``undirected`` edges is not.
    """

    move: str
    target: str | None
    ties: list[str]
    expected: float
    dags: int
    regrets: dict[str, float]
    outcomes: list[Outcome]
    arrows: list[list[str]]
    undirected: list[list[str]]

    @property
    def heading(self) -> str:
        return self.move

    def pictures(self) -> list[Picture]:
        marked = [self.target] if self.target else []
        return [Picture(self.reason, [*self.regrets], self.arrows, self.undirected, marked=marked)]


def plan(text: str) -> Plan:
    """
    >>> found = plan("A ⊥ C | B. There are no other independences.")
    >>> found.target, found.expected, found.dags
    ('B', 1.0, 3)
    """
    evidence = read_evidence(text)
    names, state = evidence.passage.names, evidence.state
    arrows, best = state.arrows, state.best
    lines = [(names[u], names[v]) for u, v in state.lines if not {(u, v), (v, u)} & arrows]
    steps, outcomes = [], list[Outcome]()
    if best:
        results = {seen: left for seen, left in state.results(best[0]).items() if left.is_possible}
        outcomes = [
            Outcome(
                [names[v] for v in members(seen)],
                *(left.count / state.count, left.count, float(left.optimum)),
            )
            for seen, left in sorted(results.items(), key=lambda r: (-r[1].count, members(r[0])))
        ]
        ties = listing([names[v] for v in best[1:]], " or ")
        reason = f"{state.count:,} DAGs fit, and the best next intervention is on {names[best[0]]}."
        steps += [f"One on {ties} is as good."] * bool(ties)
        steps.append(
            f"Interventions to expect, this one included: {_exact(state.optimum)}, if the DAGs are "
            "equally likely."
        )
        steps += [f"Known: {write_arrows(arrows, names)}."] * bool(arrows)
        steps.append(f"Open: {', '.join(map(' - '.join, lines))}.")
        steps += map(_outcome, outcomes[:_RESULTS_SHOWN])
        if more := len(outcomes[_RESULTS_SHOWN:]):
            steps.append(f"--json lists {counted(more, 'more result')}.")
    else:
        reason = "Only one DAG fits, so no intervention is needed."
    return Plan(
        *("intervene" if best else "settled", None, reason, [reason, *steps, *_doubts(evidence)]),
        read=evidence.in_plain_words(),
        move=write_move(Intervene(best[0]) if best else Arrows(frozenset(arrows)), names),
        target=names[best[0]] if best else None,
        ties=[names[v] for v in best[1:]],
        expected=float(state.optimum),
        dags=state.count,
        regrets={name: float(state.regret(v)) for v, name in enumerate(names)},
        outcomes=outcomes,
        arrows=[[names[u], names[v]] for u, v in sorted(arrows)],
        undirected=list(map(list, lines)),
    )


def _exact(number: Fraction) -> str:
    return f"{number} = {float(number):.2f}" if number.denominator > 1 else str(number)


def _outcome(outcome: Outcome) -> str:
    left = f"{outcome.dags:,} DAGs are left, with {outcome.expected:.2f} more to expect"
    seen = f"{listing(outcome.changes) or 'nothing'} (chance {outcome.probability:.2g})"
    return f"If it changes {seen}, {left if outcome.dags > 1 else 'the graph is settled'}."


def _doubts(evidence: Evidence) -> list[str]:
    targets = listing([*{evidence.passage.names[r.target]: None for r in evidence.doubtful}])
    return [
        f"The list of what {targets} changed was read as complete. If some variables were not "
        'watched, write "changes at least".'
    ] * bool(targets)
