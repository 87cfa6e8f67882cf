"""The solver's reasoning in words."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from causeprobe.data.verdicts import Verdict
from causeprobe.graphs.dag import Dag
from causeprobe.graphs.equivalence import ForcedArrow, Rule, forced_arrows
from causeprobe.tasks.entailment.language.document import Passage
from causeprobe.tasks.entailment.solver.claims import Claim, Hypothesis
from causeprobe.tasks.entailment.solver.fits import MAX_LISTED, ClassFits, Conflict, NoFit
from causeprobe.tasks.entailment.solver.graph_sets import GraphSet
from causeprobe.tasks.entailment.solver.outline import Outline, supporting_paths
from causeprobe.tasks.entailment.solver.statements import (
    Evidence,
    Experiment,
    Inseparable,
    Premise,
    Scope,
)
from causeprobe.text.words import listing

_MEANINGS = {
    Claim.DIRECT: "{0} → {1} is an edge",
    Claim.CAUSE: "a directed path leads from {0} to {1}",
    Claim.MEDIATED: "a directed path of two or more edges leads from {0} to {1}",
    Claim.INDIRECT: "a directed path leads from {0} to {1}, but no edge does",
    Claim.COMMON_EFFECT: "{0} and {1} each reach a third variable without passing the other",
    Claim.COMMON_CAUSE: "a third variable reaches each of {0} and {1} without passing the other",
    Claim.COMMON_CHILD: "{0} and {1} each have an edge into one third variable",
    Claim.COMMON_PARENT: "one third variable has an edge into each of {0} and {1}",
    Claim.HIDDEN_CAUSE: "one hidden variable has an edge into each of {0} and {1}",
}
_SCOPES = {
    Scope.CLOSED: "closed: whatever it does not call independent is dependent",
    Scope.COMPACT: "compact: only the pairs that it separates can be separated",
    Scope.OPEN: "open: it constrains only what it states",
}
_RULES = {
    Rule.COLLIDER: "part of a collider",
    Rule.NO_NEW_COLLIDER: "the reverse would make a new collider {2} → {0} ← {1}",
    Rule.NO_CYCLE: "the reverse would close a cycle with {0} → {2} → {1}",
    Rule.NEITHER: "the reverse would force a cycle or a new collider {2} → {0} ← {3}",
}
_CONFLICTS = {
    Conflict.OPPOSITES: "one relation is both affirmed and denied",
    Conflict.COLLIDER_OR_NOT: (
        "{1} is adjacent to both {0} and {2}, so it is in every set that separates them or in none"
    ),
    Conflict.BOTH_WAYS: "one collider needs {0} → {1} and another needs {1} → {0}",
    Conflict.NO_ORIENTATION: (
        "the edges among {all} cannot be directed without a cycle or a collider that the premise "
        "rules out"
    ),
    Conflict.FALSE_STATEMENT: (
        "the first of the clashing statements is false in the only graphs that the premise leaves"
    ),
    Conflict.UNLISTED: (
        "the only graphs that the premise leaves make {0} and {1} independent{given}, which its "
        "complete list omits"
    ),
    Conflict.JOINTLY: "the clashing statements cannot all be true, though any fewer can",
    Conflict.RESULTS: "those with the premise's independences never give these results",
}


def paths_in_words(paths: Iterable[Sequence[int]], names: Sequence[str], mark: str = " → ") -> str:
    return ", ".join(mark.join(names[v] for v in path) for path in paths) or "none"


def hidden_names(names: Sequence[str]) -> Iterator[str]:
    """U1, U2 and so on, but for any that a variable has."""
    taken = {name.casefold() for name in names}
    return (f"U{number}" for number in count(1) if f"u{number}" not in taken)


def with_hidden_names(graph: Dag, names: Sequence[str]) -> list[str]:
    """A name for each variable of ``graph``, which is empty for a hidden parent that it lacks."""
    free, parents = hidden_names(names), {u for u, _ in graph.edges()}
    return [*names, *(next(free) if v in parents else "" for v in range(len(names), graph.size))]


def drawn(graph: Dag, names: Sequence[str]) -> str:
    every, edges = with_hidden_names(graph, names), sorted(graph.edges())
    hidden = list(filter(None, every[len(names) :]))
    note = f" ({listing(hidden)} {'are' if hidden[1:] else 'is'} hidden)" if hidden else ""
    return paths_in_words(edges, every) + note if edges else "the one with no edges"


def describe_premise(passage: Passage) -> str:
    names, scope = passage.names, passage.premise.scope
    text = f"Variables: {listing(names)}. The premise is {_SCOPES[scope]}."
    if passage.premise.hidden:
        text += " Any two variables may also share a hidden parent; a world is such a graph."
    mentioned = {v for line in passage.evidence for v in line.variables}
    silent = [name for v, name in enumerate(names) if v not in mentioned]
    return (
        f"{text} No statement mentions {listing(silent)}."
        if silent and scope is Scope.OPEN
        else text
    )


def kind_of_graph(premise: Premise) -> str:
    return "world" if premise.hidden else "DAG"


def meaning_of(hypothesis: Hypothesis, names: Sequence[str]) -> str:
    return _MEANINGS[hypothesis.claim].format(names[hypothesis.x], names[hypothesis.y])


def describe_claim(hypothesis: Hypothesis, names: Sequence[str]) -> str:
    return f"Claim ({hypothesis.claim}): {meaning_of(hypothesis, names)}."


def describe_structure(
    fits: ClassFits | GraphSet, outline: Outline, names: Sequence[str]
) -> list[str]:
    """Skeleton, colliders and forced arrows."""
    steps = [f"Skeleton: {paths_in_words(outline.skeleton, names, ' — ')}."]
    if outline.possible:
        steps.append(
            f"Edges in only some fitting DAGs: {paths_in_words(outline.possible, names, ' — ')}."
        )
    colliders = (f"{names[x]} → {names[z]} ← {names[y]}" for x, z, y in outline.colliders)
    steps.append(f"Colliders: {', '.join(colliders) or 'none'}.")
    steps.append(f"Forced arrows: {paths_in_words(outline.arrows, names)}.")
    if isinstance(fits, ClassFits):
        derived = (a for a in forced_arrows(fits.pattern) if a.rule is not Rule.COLLIDER)
        steps += [f"  {_why_forced(arrow, names)}" for arrow in derived]
    fitting = f"more than {MAX_LISTED}" if fits.count is None else f"{fits.count:,}"
    return [*steps, f"Fitting DAGs: {fitting}."]


def _why_forced(arrow: ForcedArrow, names: Sequence[str]) -> str:
    involved = [names[v] for v in (arrow.cause, arrow.effect, *arrow.because_of)]
    return f"{involved[0]} → {involved[1]}, since {_RULES[arrow.rule].format(*involved)}."


def describe_outcome(
    hypothesis: Hypothesis,
    outline: Outline,
    example: Dag | None,
    counterexample: Dag | None,
    passage: Passage,
) -> str:
    """A fitting graph in which the claim fails, or why there is none."""
    names, kind = passage.names, kind_of_graph(passage.premise)
    if hypothesis.claim is Claim.HIDDEN_CAUSE and not passage.premise.is_extended:
        return (
            "The claim fails in every fitting DAG, since the premise allows nothing hidden; "
            'to allow it, add "There may be hidden common causes."'
        )
    if example and counterexample:
        return (
            f"The claim fails in this fitting {kind}: {drawn(counterexample, names)}. "
            f"It holds in this one: {drawn(example, names)}."
        )
    if counterexample:
        return f"The claim fails in every fitting {kind}, such as {drawn(counterexample, names)}."
    if example and passage.premise.is_extended:
        return f"The claim holds in every fitting {kind}, such as {drawn(example, names)}."
    x, y = names[hypothesis.x], names[hypothesis.y]
    no_edge = f", and none has the edge {x} → {y}" if hypothesis.claim is Claim.INDIRECT else ""
    if paths := supporting_paths(Dag.from_edges(outline.size, outline.arrows), hypothesis):
        forced = " and ".join(paths_in_words([path], names) for path in paths)
        return f"The claim cannot fail: every fitting DAG has {forced}{no_edge}."
    sample = supporting_paths(example, hypothesis) if example else []
    return (
        "The claim cannot fail: the forced arrows alone do not show it, but every way to complete "
        f"them that fits the premise makes it true{no_edge}. One such DAG has "
        f"{' and '.join(paths_in_words([path], names) for path in sample)}."
    )


def describe_conflict(no_fit: NoFit, passage: Passage) -> str:
    involved = [passage.names[v] for v in no_fit.variables]
    given = f" given {listing(involved[2:])}" if involved[2:] else ""
    why = _CONFLICTS[no_fit.conflict].format(*involved, all=listing(involved), given=given)
    return f"No {kind_of_graph(passage.premise)} fits: {why}."


def quoted(fact: Evidence, passage: Passage) -> str:
    if isinstance(fact, Inseparable):
        return f"No set separates {passage.names[fact.x]} and {passage.names[fact.y]}"
    if isinstance(fact, Experiment):
        return passage.trials[passage.premise.experiments.index(fact)].bare(passage.names)
    return passage.lines[passage.premise.statements.index(fact)].bare(passage.names)


def describe_ambiguity(claim: Claim, reads_as: Claim | None, literal: Verdict) -> str:
    return (
        f"This wording is ambiguous. It is read as Corr2Cause labels it ({claim}); read literally "
        f"({reads_as}), the verdict would be {literal}."
    )
