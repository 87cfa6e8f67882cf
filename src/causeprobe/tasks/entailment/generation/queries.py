"""Items of the entailment task for one equivalence class."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, permutations
from random import Random
from string import ascii_uppercase

from causeprobe.core.items import Item
from causeprobe.data.verdicts import Verdict
from causeprobe.graphs.dag import Dag
from causeprobe.tasks.entailment.language.wordings import (
    CORR2CAUSE_STYLE,
    NOT_A_DIRECT_ONE,
    PLUS_STYLE,
    Assertion,
    Style,
    Wording,
    assertions,
)
from causeprobe.tasks.entailment.language.writing import write_premise, write_question
from causeprobe.tasks.entailment.solver.claims import Claim, Hypothesis
from causeprobe.tasks.entailment.solver.fits import ClassFits
from causeprobe.tasks.entailment.solver.fitting import MAX_VARIABLES
from causeprobe.tasks.entailment.solver.statements import Experiment, Premise, Scope, describe

WRITTEN_WORDINGS = (Wording.CORR2CAUSE, Wording.PARAPHRASE, Wording.PLUS)

# Corr2Cause's templates: the claim, and whether the later name of the pair is the cause.
TEMPLATES = {
    "parent": (Claim.DIRECT, False),
    "non-parent ancestor": (Claim.MEDIATED, False),
    "child": (Claim.DIRECT, True),
    "non-child descendant": (Claim.MEDIATED, True),
    "has_collider": (Claim.COMMON_EFFECT, False),
    "has_confounder": (Claim.COMMON_CAUSE, False),
}
_CAUSES = {"ancestor": (Claim.CAUSE, False), "descendant": (Claim.CAUSE, True)}
_HIDDEN = {"has_hidden_cause": (Claim.HIDDEN_CAUSE, False)}
_TEMPLATE_OF = {kind: name for name, kind in (TEMPLATES | _CAUSES | _HIDDEN).items()} | {
    (Claim.INDIRECT, False): "indirect ancestor",
    (Claim.INDIRECT, True): "indirect descendant",
    (Claim.COMMON_CHILD, False): "has_common_child",
    (Claim.COMMON_PARENT, False): "has_common_parent",
}
_PLUS_CLAIMS = {
    Claim.MEDIATED: Claim.INDIRECT,
    Claim.COMMON_EFFECT: Claim.COMMON_CHILD,
    Claim.COMMON_CAUSE: Claim.COMMON_PARENT,
}


@dataclass(frozen=True, slots=True)
class PairClaim:
    """One of the six hypotheses about a pair, with the texts that may express it."""

    number: int
    template: str
    hypothesis: Hypothesis
    texts: tuple[str, ...]


@cache
def queries(
    size: int, wording: Wording, *, extended: bool = False, hidden: bool = False
) -> tuple[PairClaim, ...]:
    """``extended`` adds whether X causes Y, and ``hidden`` whether they share a hidden cause."""
    templates = TEMPLATES | (_CAUSES if extended else {}) | (_HIDDEN if hidden else {})
    found: list[PairClaim] = []
    for pair in combinations(range(size), 2):
        for template, (claim, backwards) in templates.items():
            x, y = reversed(pair) if backwards else pair
            asked = _PLUS_CLAIMS.get(claim, claim) if wording is Wording.PLUS else claim
            texts = tuple(
                write_question(row, *order).text(ascii_uppercase)
                for row in _rows(asked, wording)
                for order in ([(x, y)] if claim.has_direction else [(x, y), (y, x)])
            )
            found.append(PairClaim(len(found), template, Hypothesis(asked, x, y), texts))
    return tuple(found)


def _rows(claim: Claim, wording: Wording) -> tuple[Assertion, ...]:
    rows = assertions(wording, claim) or assertions(Wording.TYPED, claim)[:1]
    if (wording, claim) == (Wording.PLUS, Claim.DIRECT):
        rows += assertions(Wording.PARAPHRASE, claim)
    return rows


def premise_text(
    graph: Dag,
    scope: Scope,
    wording: Wording,
    hidden: bool = False,
    experiments: tuple[Experiment, ...] = (),
) -> str:
    correlations = _style(wording).lists_correlations and scope is Scope.CLOSED
    statements = tuple(describe(graph, scope, correlations=correlations))
    return written_premise(Premise(graph.named, statements, scope, hidden, experiments), wording)


def written_premise(premise: Premise, wording: Wording) -> str:
    return write_premise(premise, ascii_uppercase[: premise.size], _style(wording)).text


def _style(wording: Wording) -> Style:
    return PLUS_STYLE if wording is Wording.PLUS else CORR2CAUSE_STYLE


def question_text(hypothesis: Hypothesis, wording: Wording, rng: Random) -> str:
    row = rng.choice(_rows(hypothesis.claim, wording))
    return write_question(row, hypothesis.x, hypothesis.y).text(ascii_uppercase)


def template_of(hypothesis: Hypothesis) -> str:
    """Corr2Cause's name for the claim, or one like it."""
    claim, backwards = hypothesis.claim, hypothesis.x > hypothesis.y
    return _TEMPLATE_OF[claim, backwards and claim.has_direction]


def items_of(
    fits: ClassFits,
    asked: Sequence[PairClaim],
    scope: Scope,
    wording: Wording,
    rng: Random,
    verdicts: Sequence[Verdict] = (),
) -> list[Item]:
    """The queries are solved here, unless their ``verdicts`` are known."""
    verdicts = verdicts or [fits.verdict(query.hypothesis) for query in asked]
    size, group = fits.dag.size, fits.group
    text = premise_text(fits.dag, scope, wording)
    return [
        Item(
            f"{group}_{query.number}",
            text,
            rng.choice(query.texts),
            verdict.label,
            group,
            verdict,
            size,
            query.template,
        )
        for query, verdict in zip(asked, verdicts, strict=True)
    ]


def with_training_wordings(items: Iterable[Item], rng: Random) -> list[Item]:
    """Give half of the mediated claims Corr2Cause's ambiguous sentence, as its own files do.

    A model that had never seen it would meet a new wording in one row of six of the test split.
    """
    (plain,) = assertions(Wording.CORR2CAUSE, Claim.MEDIATED)
    other = {
        write_question(plain, *pair).text(ascii_uppercase): (
            write_question(NOT_A_DIRECT_ONE, *pair).text(ascii_uppercase)
        )
        for pair in permutations(range(MAX_VARIABLES), 2)
    }
    return [
        replace(item, hypothesis=other[item.hypothesis])
        if item.hypothesis in other and rng.random() < 0.5
        else item
        for item in items
    ]
