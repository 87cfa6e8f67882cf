"""The sentences that causeprobe writes or asks for, apart from those of ``voices``.

In a form, ``{0}`` is X and ``{1}`` is Y. Adding a row here teaches both the writer and the parser.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path

from causeprobe.tasks.entailment.solver.claims import Claim
from causeprobe.tasks.entailment.solver.statements import Scope
from causeprobe.text.templates import load_rules

NO_STATEMENTS = "none"
NO_OTHERS = "There are no other independences"
TERMS = re.compile(r"dep|corr|associat|relat|separa|hypothesis|perp|[⊥⟂⫫]|\|\|", re.IGNORECASE)
"""Parts of words that are typical of this task's texts."""


class Wording(StrEnum):
    """Where a sentence comes from."""

    CORR2CAUSE = "corr2cause"
    PARAPHRASE = "paraphrase"  # Corr2Cause's own paraphrase set
    PLUS = "plus"  # Corr2Cause++
    TYPED = "typed"  # the plainest words, for a claim that another wording lacks
    HELD_OUT = "held-out"  # written by the paraphrase probe alone, never for training


@dataclass(frozen=True, slots=True)
class Opening:
    """Declares the variables. ``closed``: it also says that there are no others."""

    form: str
    closed: bool = True


@dataclass(frozen=True, slots=True)
class Confounding:
    """Says that there may be hidden common causes."""

    form: str


@dataclass(frozen=True, slots=True)
class Completeness:
    """Says that the statements are all there is to know."""

    form: str
    scope: Scope


@dataclass(frozen=True, slots=True)
class Relation:
    """One (in)dependence."""

    form: str
    opposite_form: str
    independent: bool = True

    @property
    def opposite(self) -> "Relation":
        return Relation(self.opposite_form, self.form, not self.independent)


@dataclass(frozen=True, slots=True)
class ResultForm:
    """What an experiment found: intervening on X changes Y, or does not."""

    form: str
    opposite_form: str
    changes: bool = True

    @property
    def opposite(self) -> "ResultForm":
        return ResultForm(self.opposite_form, self.form, not self.changes)


@dataclass(frozen=True, slots=True)
class Assertion:
    """A hypothesis, or the pair task's question when ``claim`` is None.

    ``reads_as`` is the claim that the words suggest, where the benchmark labels another.
    """

    form: str
    claim: Claim | None
    wording: Wording
    reads_as: Claim | None = None


Form = Opening | Confounding | Completeness | Relation | ResultForm | Assertion


def rule_of(claim: Claim | None) -> str:
    """What a file of templates calls this claim, or the pair task's question."""
    return claim.name.lower() if claim else "question"


_SYSTEM = "Suppose there is a system of {count} variables, {names}"


@dataclass(frozen=True, slots=True)
class Style:
    """How a whole premise is written.

    The conditioning set follows the word ``given``, unless the form has a slot ``{given}`` for it.
    """

    opening: Opening
    closed: Completeness
    compact: Completeness
    marginal: Relation
    conditional: Relation
    given: str
    last_name: str = " and "
    last_given: str = " and "
    between: str = ". "
    lists_correlations: bool = False
    small_sets_first: bool = False
    margin: str = " "
    foot: str = "\n"
    before_list: str = ": "
    empty_list: str = NO_STATEMENTS
    opening_if_hidden: Opening = Opening(_SYSTEM, closed=False)
    hidden: Confounding = Confounding("There may be hidden common causes")
    outcome: ResultForm = ResultForm(
        "Intervening on {0} changes {1}", "Intervening on {0} does not change {1}"
    )

    @property
    def headers(self) -> tuple[Opening | Confounding | Completeness, ...]:
        """The sentences that may come before the statements."""
        return self.opening, self.opening_if_hidden, self.hidden, self.closed, self.compact

    @property
    def rows(self) -> tuple[Form, ...]:
        """Its headers, and both sides of each kind of evidence."""
        evidence = (self.conditional, self.marginal, self.outcome)
        return (*self.headers, *(side for row in evidence for side in (row, row.opposite)))


_OPENING = "Suppose there is a closed system of {count} variables, {names}"
_FAITHFUL = ", whose causal structure forms a directed acyclic graph and satisfies faithfulness"
_COMPACT = Completeness(
    "One separating set for each separable pair is as follows, and no other pair can be separated",
    Scope.COMPACT,
)
_CORRELATED = Relation("{0} is not correlated with {1}", "{0} is correlated with {1}")
_INDEP = Relation("{0} indep {1}", "{0} not indep {1}")
_RELATED = Relation(
    "{0} and {1} are statistically unrelated", "{0} and {1} are statistically related"
)
_ASSOCIATION = Relation("{0} has no association with {1}", "{0} has an association with {1}")

CORR2CAUSE_STYLE = Style(
    Opening(_OPENING),
    Completeness(
        "All the statistical relations among these {count} variables are as follows", Scope.CLOSED
    ),
    _COMPACT,
    marginal=Relation("{0} is independent of {1}", "{0} correlates with {1}"),
    conditional=Relation("{0} and {1} are independent", "{0} and {1} are correlated"),
    given="given",
    lists_correlations=True,
)
PLUS_STYLE = Style(
    Opening(_OPENING + _FAITHFUL),
    Completeness("All the conditional independence relations are", Scope.CLOSED),
    _COMPACT,
    marginal=_INDEP,
    conditional=_INDEP,
    given="|",
    last_name=", and ",
    last_given=", ",
    between="; ",
    small_sets_first=True,
    margin="\n",
    foot="\n\n",
    opening_if_hidden=Opening(_SYSTEM + _FAITHFUL, closed=False),
)
PAIR_STYLE = Style(
    CORR2CAUSE_STYLE.opening, CORR2CAUSE_STYLE.closed, _COMPACT, _CORRELATED, _CORRELATED, "given"
)
HELD_OUT_STYLES = (
    Style(
        Opening("Consider a self-contained system with {count} variables, called {names}"),
        Completeness("Here is the complete list of their statistical relationships", Scope.CLOSED),
        Completeness(
            "For every pair that some set makes independent, one such set follows, and the other "
            "pairs have none",
            Scope.COMPACT,
        ),
        marginal=_RELATED,
        conditional=_RELATED,
        given="once we condition on",
        opening_if_hidden=Opening(
            "Consider a system with {count} observed variables, called {names}", closed=False
        ),
        hidden=Confounding("Any two of them might have an unobserved cause in common"),
        outcome=ResultForm(
            "Setting {0} from outside makes a difference to {1}",
            "Setting {0} from outside makes no difference to {1}",
        ),
    ),
    Style(
        Opening("The system consists of exactly {count} variables, namely {names}"),
        Completeness("Every statistical relation that holds among them comes next", Scope.CLOSED),
        Completeness(
            "Only the pairs named next can be made independent, each shown with one set that "
            "does it",
            Scope.COMPACT,
        ),
        marginal=_ASSOCIATION,
        conditional=_ASSOCIATION,
        given="after adjusting for",
        opening_if_hidden=Opening(
            "The system has exactly {count} measured variables, namely {names}", closed=False
        ),
        hidden=Confounding("Unmeasured shared causes cannot be excluded"),
        outcome=ResultForm(
            "{1} responds to a manipulation of {0}", "{1} does not respond to a manipulation of {0}"
        ),
    ),
)
STYLES = (CORR2CAUSE_STYLE, PLUS_STYLE, PAIR_STYLE, *HELD_OUT_STYLES)

CONTRAST = "However, "

GIVEN = tuple(dict.fromkeys(style.given for style in STYLES))

_CLAIMS = load_rules(Path(__file__).with_name("claims.txt"))
NOT_A_DIRECT_ONE = Assertion(
    "{0} is a cause for {1}, but not a direct one",
    Claim.MEDIATED,
    Wording.CORR2CAUSE,
    reads_as=Claim.INDIRECT,
)
"""Corr2Cause labels this as *mediated*. Only training data ever gets it from causeprobe."""

ASSERTIONS = (
    *(
        Assertion(template.form, claim, wording)
        for wording in Wording
        for claim in (*Claim, None)
        for template in _CLAIMS.get(f"{wording}-{rule_of(claim)}", ())
    ),
    NOT_A_DIRECT_ONE,
)
_PERP = Relation("{0} ⊥ {1}", "{0} not ⊥ {1}")
ROWS: tuple[Form, ...] = (
    *dict.fromkeys(row for style in STYLES for row in style.rows),
    Opening("Variables: {names}", closed=False),
    Completeness("These are all the relations", Scope.CLOSED),
    Completeness(NO_OTHERS, Scope.CLOSED),
    _PERP,
    _PERP.opposite,
    *ASSERTIONS,
)
"""Every sentence that is read, apart from those of the voices."""


@cache
def assertions(wording: Wording, claim: Claim | None) -> tuple[Assertion, ...]:
    """The unambiguous ways in which ``wording`` puts ``claim``."""
    wanted = wording, claim, None
    return tuple(a for a in ASSERTIONS if (a.wording, a.claim, a.reads_as) == wanted)


def plain_assertion(claim: Claim | None) -> Assertion:
    return (*assertions(Wording.TYPED, claim), *assertions(Wording.CORR2CAUSE, claim))[0]
