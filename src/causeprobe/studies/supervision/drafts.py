"""Draw a sentence from the model-written rules in ``bank/``, and say what it states."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from string import Formatter

from causeprobe.studies.glosses import Fact
from causeprobe.tasks.entailment.language.voices import VOICES
from causeprobe.tasks.entailment.language.wordings import (
    ASSERTIONS,
    HELD_OUT_STYLES,
    NOT_A_DIRECT_ONE,
    Assertion,
    Wording,
)
from causeprobe.tasks.entailment.solver.claims import DAG_CLAIMS, Claim
from causeprobe.text import drawing
from causeprobe.text.templates import Rules, forms, load_rules, refill
from causeprobe.text.words import NUMBER_WORDS, listing

RESULTS = ("changes", "does not change")
MEANINGS = ("independent", "dependent", *DAG_CLAIMS, "question", Claim.HIDDEN_CAUSE, *RESULTS)

CLAIM_RULES = {
    "direct": (Claim.DIRECT,),
    "cause": (Claim.CAUSE,),
    "mediated": (Claim.MEDIATED,),
    "indirect": (Claim.INDIRECT,),
    "common-effect": (Claim.COMMON_CHILD, Claim.COMMON_EFFECT),
    "common-cause": (Claim.COMMON_PARENT, Claim.COMMON_CAUSE),
    "question": ("question",),
    "hidden-cause": (Claim.HIDDEN_CAUSE,),
}
"""What each side of a rule means."""
_TEST_WORDINGS = (Wording.HELD_OUT, Wording.PARAPHRASE)
_NUMBERS = dict(enumerate(NUMBER_WORDS[2:12], 2))
# A capital in another word counts too, as it did when the reference study's models were trained.
_MENTION = re.compile(r"\{(?:0|1|others)\}|[XY]")
KINDS = ("", "idiomatic-", "composed-", "voiced-")
"""Prefixes of rules. All but the first two are harder, and only the glossary has them."""
_PAIR = {"0": "{0}", "1": "{1}"}

Frame = tuple[str, str, str]
"""The forms of what stands before a sentence, around each ``{name}`` in it, and after it."""


@cache
def bank() -> Rules:
    return load_rules(*sorted(Path(__file__).with_name("bank").glob("*.txt")))


def draw(rule: str, rng: Random) -> str:
    return drawing.draw(rule, bank(), rng)


@dataclass(frozen=True)
class DraftSentence:
    """A form in which ``{3}`` stands for variable 3, with ``facts`` about such numbers."""

    text: str
    facts: tuple[Fact, ...] = ()

    @property
    def variables(self) -> list[int]:
        return [int(slot) for _, slot, _, _ in Formatter().parse(self.text) if slot]

    def framed(self, frame: Frame) -> str:
        before, around, after = frame
        mentions = {str(n): refill(around, {"name": f"{{{n}}}"}) for n in self.variables}
        text = drawing.tidied(f"{before} {refill(self.text, mentions)}{after}").strip(", ")
        return text[:1].upper() + text[1:]


def draw_frame(rng: Random, *, is_hypothesis: bool = False) -> Frame:
    lead = "claim-lead" if is_hypothesis else "lead"
    before = draw(lead, rng) if rng.random() < 0.2 else ""
    around = draw("mention", rng) if rng.random() < 0.1 else "{name}"
    after = f", {draw('aside', rng)}" if rng.random() < 0.08 else ""
    return before, around, after


@cache
def _kept_for_tests() -> frozenset[str]:
    """The forms of ``paraphrase`` in either test set, and of Corr2Cause's paraphrase set."""
    kept = {row.form for row in ASSERTIONS if row.wording in _TEST_WORDINGS}
    kept.update(*(voice.forms for voice in VOICES))
    for style in HELD_OUT_STYLES:
        kept |= {style.opening.form, style.closed.form, style.compact.form}
        kept.add(style.hidden.form)
        for relation in (style.marginal, style.conditional, style.outcome):
            kept |= {relation.form, relation.opposite_form}
    return frozenset(map(str.casefold, kept))


def draw_forms(rule: str, rng: Random, kinds: Sequence[str] = KINDS[:2]) -> tuple[str, str]:
    """Both sides of a draw, neither of which is a sentence that a probe uses.

    The kind is drawn from those of the ``kinds`` that the bank has for the rule.
    """
    rule = rng.choice([kind + rule for kind in kinds if kind + rule in bank()])
    while True:
        sides = drawing.draw_sides(rule, bank(), rng)
        if _kept_for_tests().isdisjoint(map(str.casefold, sides)):
            return sides


def _slots(variables: Sequence[int], last: str = "and") -> str:
    return listing([f"{{{variable}}}" for variable in variables], f" {last} ")


def _pair_fact(form: str, meaning: int, x: int, y: int, given: Sequence[int] = ()) -> Fact:
    name = MEANINGS[meaning]
    has_direction = name == "question" or (isinstance(name, Claim) and name.has_direction)
    if not has_direction and _MENTION.findall(form)[0] not in ("{0}", "X"):
        x, y = y, x
    return Fact(meaning, x, y, tuple(given))


def statement(
    sides: Sequence[str], side: int, variables: Sequence[int], last: str
) -> DraftSentence:
    x, y, *given = variables
    text = refill(sides[side], {"0": f"{{{x}}}", "1": f"{{{y}}}", "given": _slots(given, last)})
    return DraftSentence(text, (_pair_fact(sides[side], side, x, y, given),))


def results(rng: Random) -> list[DraftSentence]:
    sides = zip(draw_forms("result", rng), RESULTS, strict=True)
    return [DraftSentence(form, (Fact(MEANINGS.index(m), 0, 1),)) for form, m in sides]


def claims(rule: str, rng: Random, kinds: Sequence[str] = KINDS[:2]) -> list[DraftSentence]:
    if rule == "published":
        row = rng.choice(_published(rng.choice((*[Wording.CORR2CAUSE] * 2, None))))
        sides = [(row.form, row.claim or "question")]
    else:
        sides = list(zip(draw_forms(rule, rng, kinds), CLAIM_RULES[rule], strict=False))
    return [DraftSentence(form, (_pair_fact(form, MEANINGS.index(m), 0, 1),)) for form, m in sides]


@cache
def _published(wording: Wording | None) -> list[Assertion]:
    """The rows of one wording, or of any that is not kept for tests."""
    tested = {row.form for row in ASSERTIONS if row.wording in _TEST_WORDINGS}
    written = (r for r in ASSERTIONS if r.wording is not Wording.TYPED and r != NOT_A_DIRECT_ONE)
    plain = (Assertion(f, c, Wording.TYPED) for c in Claim for f in forms(c.name, bank()))
    every = (*written, *plain, NOT_A_DIRECT_ONE)
    rows = (row for row in every if row.form not in tested)
    return [row for row in rows if wording in (None, row.wording)]


def without_facts(
    rule: str, size: int, rng: Random, kinds: Sequence[str] = KINDS[:2]
) -> DraftSentence:
    count = rng.choice((str(size), str(size), _NUMBERS.get(size, str(size))))
    names = _slots(range(size), draw("last", rng))
    slots = _PAIR | {"names": names, "count": count}
    return DraftSentence(refill(rng.choice(draw_forms(rule, rng, kinds)), slots))


def several_facts(rng: Random) -> DraftSentence:
    """Clauses joined, one variable against a list, or a list of pairs."""
    count, side = rng.choice((2, 2, 2, 2, 3, 3, 4)), rng.randrange(2)
    rule = rng.choice(("clauses", "clauses", "clauses", "one-to-many", "many-pairs", "likewise"))
    if rule == "clauses":
        clauses, used = [], 0
        for _ in range(min(count, 3)):
            size = rng.choice((2, 2, 2, 3, 3, 4))
            sides = draw_forms("brief-conditional" if size > 2 else "brief", rng)
            clauses.append(statement(sides, rng.randrange(2), range(used, used + size), "and"))
            used += size
        text = f"{rng.choice(',,, ')} {draw('joint', rng)} ".join(clause.text for clause in clauses)
        return DraftSentence(text, tuple(clause.facts[0] for clause in clauses))
    form = draw_forms(rule, rng)[side]
    if rule == "one-to-many":
        others = range(1, count + 1)
        text = refill(form, {"0": "{0}", "others": _slots(others)})
        return DraftSentence(text, tuple(_pair_fact(form, side, 0, y) for y in others))
    listed = [draw("listed-pair", rng)] * 2
    pairs = [statement(listed, side, (2 * n, 2 * n + 1), "") for n in range(count)]
    texts = [pair.text for pair in pairs[rule == "likewise" :]]
    slots = _PAIR | {"pairs": listing(texts, rng.choice((", ", ", and ")))}
    return DraftSentence(refill(form, slots), tuple(pair.facts[0] for pair in pairs))
