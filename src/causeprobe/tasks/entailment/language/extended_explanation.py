"""The solver's reasoning on hidden causes and experiments, in words."""

from collections.abc import Iterable, Sequence
from itertools import permutations

from causeprobe.graphs.dag import Edge
from causeprobe.tasks.entailment.language import explanation
from causeprobe.tasks.entailment.language.arguments import because, conclusion_of
from causeprobe.tasks.entailment.language.document import Passage
from causeprobe.tasks.entailment.language.explanation import drawn, paths_in_words, quoted
from causeprobe.tasks.entailment.solver.alternatives import Alternative
from causeprobe.tasks.entailment.solver.claims import Claim, Hypothesis
from causeprobe.tasks.entailment.solver.extended import ExtendedFits
from causeprobe.tasks.entailment.solver.fits import ClassFits
from causeprobe.tasks.entailment.solver.graph_sets import Supposition
from causeprobe.tasks.entailment.solver.interventions import Intervention, Result
from causeprobe.tasks.entailment.solver.outline import Outline, outline_of
from causeprobe.tasks.entailment.solver.statements import Evidence
from causeprobe.text.words import listing

_ALTERNATIVES = {
    Alternative.HOLDS: "the claim holds",
    Alternative.FAILS: "the claim fails",
    Alternative.REVERSE: "{1} causes {0}",
    Alternative.NEITHER: "neither of {0} and {1} causes the other",
    Alternative.OTHERWISE: "{0} causes {1}, but not as claimed,",
}
_MOST_RESULTS = 4


def describe_structure(fits: ExtendedFits, outline: Outline, passage: Passage) -> list[str]:
    """What the statements show, then what each experiment adds."""
    names, kind = passage.names, explanation.kind_of_graph(fits.premise)
    if fits.premise.hidden:
        steps = [] if fits.premise.experiments else _describe_worlds(fits, outline, names)
        steps.append(f"Fitting worlds: {fits.count:,}.")
    else:
        steps = explanation.describe_structure(fits.observed, outline_of(fits.observed), names)
    if not fits.premise.experiments:
        return steps
    left = fits.before_experiments
    steps[-1] = f"Before the experiments, fitting {kind}s: {left.count:,}."
    for experiment in dict.fromkeys(fits.premise.experiments):
        before, left = left.count, left.where(experiment)
        effect = f"leaves {left.count:,}" if left.count < before else "was already certain"
        steps.append(f'  "{quoted(experiment, passage)}" {effect}.')
    if fits.premise.hidden:
        return steps + _describe_worlds(fits, outline, names)
    added = sorted(set(outline.arrows) - set(outline_of(fits.observed).arrows))
    return [*steps, f"Arrows forced by the experiments: {paths_in_words(added, names)}."]


def _describe_worlds(fits: ExtendedFits, outline: Outline, names: Sequence[str]) -> list[str]:
    pairs = permutations(range(len(names)), 2)
    certain = [(x, y) for x, y in pairs if fits.entails(Hypothesis(Claim.CAUSE, x, y))]

    def causing(pairs: Iterable[Edge]) -> str:
        effects: dict[str, list[str]] = {}
        for x, y in pairs:
            effects.setdefault(names[x], []).append(names[y])
        return "; ".join(f"{x} of {listing(ys)}" for x, ys in effects.items()) or "none"

    shared = "; ".join(f"{names[x]} and {names[y]}" for x, y in outline.confounded)
    return [
        f"Pairs that no set separates: {paths_in_words(outline.skeleton, names, ' — ')}. "
        "With hidden causes, such a pair need not have an edge.",
        f"Never a cause: {causing(outline.barred)}.",
        f"Always a cause: {causing(certain)}.",
        f"Forced arrows: {paths_in_words(outline.arrows, names)}.",
        f"Pairs that always share a hidden parent: {shared or 'none'}.",
    ]


def describe_alternatives(
    fits: ExtendedFits,
    alternatives: dict[Alternative, tuple[Evidence, ...]],
    hypothesis: Hypothesis,
    passage: Passage,
) -> list[str]:
    pair = passage.names[hypothesis.x], passage.names[hypothesis.y]
    steps = []
    for alternative, evidence in alternatives.items():
        grounds = _grounds(fits, evidence, passage)
        steps.append(
            f"  That {_ALTERNATIVES[alternative].format(*pair)} is ruled out by: {grounds}."
        )
    return steps


def _grounds(fits: ExtendedFits, evidence: Iterable[Evidence], passage: Passage) -> str:
    facts = [quoted(fact, passage) for fact in evidence]
    if isinstance(fits.observed, ClassFits):
        facts.insert(0, "the skeleton and colliders")
    return "; ".join(facts) or "the definitions alone"


def write_argument(fits: ExtendedFits, hypothesis: Hypothesis, passage: Passage) -> str:
    """One sentence: a counterexample, or the evidence that leaves none."""
    kind = explanation.kind_of_graph(fits.premise)
    meaning = explanation.meaning_of(hypothesis, passage.names)
    if graph := fits.witness(hypothesis, holds=False):
        reasons = f'a fitting {kind} is {drawn(graph, passage.names)}, where "{meaning}" is false'
    else:
        grounds = _grounds(fits, fits.ruling_out(Supposition(hypothesis, holds=False)), passage)
        reasons = f"{meaning} in every {kind} that agrees with the evidence ({grounds})"
    return because(reasons, conclusion_of(entailed=graph is None))


def describe_interventions(found: Sequence[Intervention], names: Sequence[str]) -> list[str]:
    """The interventions that are sure to settle the claim or, if none is, those that might."""
    if not found:
        return ["No single intervention would settle the claim, whatever it showed."]
    sure = [intervention for intervention in found if intervention.always]
    lines = [] if sure else ["No single intervention is sure to settle the claim."]
    for intervention in sure or found:
        when = "whatever the result" if sure else "only for some results"
        results = [_result(result, names) for result in intervention.results[:_MOST_RESULTS]]
        if more := len(intervention.results[_MOST_RESULTS:]):
            results.append(f"--json lists {more} more")
        target = names[intervention.target]
        lines.append(f"Intervening on {target} would settle it {when}: {'; '.join(results)}.")
    return lines


def _result(result: Result, names: Sequence[str]) -> str:
    seen, verdict = result
    changed, unchanged = ([names[e.outcome] for e in seen if e.changes is c] for c in (True, False))
    parts = [
        f"{listing(some)} {plural if some[1:] else singular}"
        for some, singular, plural in (
            (changed, "changes", "change"),
            (unchanged, "does not change", "do not change"),
        )
        if some
    ]
    return f"if {' but '.join(parts)}, the claim {'holds' if verdict.label else 'fails'}"
