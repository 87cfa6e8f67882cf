"""The voices of the ``paraphrase`` probe: whole ways of writing a premise and its hypothesis.

Each has a file beside this one, which teaches both the writer and the parser. They are
model-written, blind to the training bank. Nothing that trains a model may draw on them, and a
change to any of them makes a new test set.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from causeprobe.tasks.entailment.language.document import Passage
from causeprobe.tasks.entailment.language.wordings import (
    Assertion,
    Completeness,
    Confounding,
    Form,
    Opening,
    Relation,
    ResultForm,
    Style,
    Wording,
    rule_of,
)
from causeprobe.tasks.entailment.solver.claims import Claim
from causeprobe.tasks.entailment.solver.statements import Scope
from causeprobe.text.templates import load_rules


@dataclass(frozen=True, eq=False)
class Voice:
    """``says`` has a form for each thing that an item says, under the names of a voice's file.

    In a form, ``{0}`` is X, ``{1}`` is Y, ``{names}`` lists the variables and ``{given}`` the
    conditioning set. A form is one sentence without its end mark, so it holds none of ``.;?!``.
    ``nothing`` follows ``closed`` or ``compact``, after a colon, when there is no statement.
    ``opening_if_hidden`` replaces ``opening`` before ``hidden``, which calls a hidden cause by
    the noun that the claims use for a third variable, since it counts as one.
    ``between`` separates statements, and ``last`` comes before the last name of a list.
    """

    name: str
    says: Mapping[str, str]
    between: str = ". "
    last: str = " and "

    @cached_property
    def style(self) -> Style:
        says = self.says
        return Style(
            Opening(says["opening"]),
            Completeness(says["closed"], Scope.CLOSED),
            Completeness(says["compact"], Scope.COMPACT),
            Relation(says["independent"], says["dependent"]),
            Relation(says["independent_given"], says["dependent_given"]),
            given="",
            last_name=self.last,
            last_given=self.last,
            between=self.between,
            before_list=". ",
            empty_list=says["nothing"],
            opening_if_hidden=Opening(says["opening_if_hidden"], closed=False),
            hidden=Confounding(says["hidden"]),
            outcome=ResultForm(says["changes"], says["no_change"]),
        )

    @cached_property
    def assertions(self) -> dict[Claim | None, Assertion]:
        """The row for each claim, and for None the pair task's question."""
        forms = {claim: self.says[rule_of(claim)] for claim in (*Claim, None)}
        return {claim: Assertion(form, claim, Wording.HELD_OUT) for claim, form in forms.items()}

    @cached_property
    def rows(self) -> tuple[Form, ...]:
        """Every sentence of this voice."""
        return (*self.style.rows, *self.assertions.values())

    @cached_property
    def extension(self) -> frozenset[Form]:
        """The sentences that only items with hidden causes or experiments need."""
        style, claim = self.style, self.assertions[Claim.HIDDEN_CAUSE]
        return frozenset(
            (style.opening_if_hidden, style.hidden, style.outcome, style.outcome.opposite, claim)
        )

    @property
    def forms(self) -> tuple[str, ...]:
        return tuple(row.form for row in self.rows)


def _voice(name: str) -> Voice:
    rules = load_rules(Path(__file__).with_name(f"{name}.txt"))
    says = {rule: template.form for rule, (template,) in rules.items()}
    return Voice(name, says, *_PUNCTUATION.get(name, ()))


_NAMES = """textbook lab-note shorthand chat legal news lecture engineer detective interview
    clinical forecaster code philosopher"""
_LINES, _TERSE = (".\n",), ("; ", ", ")
_PUNCTUATION = {"lab-note": _LINES, "engineer": _LINES, "shorthand": _TERSE, "code": _TERSE}

VOICES = tuple(map(_voice, _NAMES.split()))
VOICE_OF_ROW = {row: voice for voice in VOICES for row in voice.rows}


def voice_in(passage: Passage) -> Voice | None:
    """The voice in which ``passage`` begins, if any."""
    return VOICE_OF_ROW.get(passage.sentences[0].row) if passage.sentences else None


def voice_of(passage: Passage) -> str | None:
    """The name of that voice."""
    voice = voice_in(passage)
    return voice.name if voice else None
