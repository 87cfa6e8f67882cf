"""Put a premise or a hypothesis into wordings drawn from the bank, one for each sentence."""

import re
from dataclasses import replace
from random import Random

from causeprobe.studies.supervision.drafts import (
    CLAIM_RULES,
    DraftSentence,
    claims,
    draw,
    draw_forms,
    draw_frame,
    statement,
    without_facts,
)
from causeprobe.tasks.entailment.language.document import AnySentence, Passage, Question, Sentence
from causeprobe.tasks.entailment.language.wordings import Completeness, Opening, Relation
from causeprobe.tasks.entailment.solver.statements import Scope
from causeprobe.text.templates import refill

_RULE_OF_CLAIM = {
    None if claim == "question" else claim: (rule, side)
    for rule, sides in CLAIM_RULES.items()
    for side, claim in enumerate(sides)
}
_RULE_OF_SCOPE = {Scope.CLOSED: "complete", Scope.COMPACT: "compact"}
_BREAK = re.compile(r"[.;:!?](?=\s)")


def reworded_premise(passage: Passage, rng: Random) -> Passage:
    """Hidden causes and experiments keep their words. The bank's openings may deny the first."""
    last, size = draw("last", rng), len(passage.names)

    def reworded(sentence: AnySentence) -> AnySentence:
        row, count = sentence.row, len(sentence.variables)
        if isinstance(row, Relation):
            forms = draw_forms("conditional" if count > 2 else "marginal", rng)
            draft = statement(forms, int(not row.independent), range(count), last)
        elif isinstance(row, Opening) and not passage.premise.hidden:
            draft = without_facts("opening", count, rng)
        elif isinstance(row, Completeness) and row.scope in _RULE_OF_SCOPE:
            draft = without_facts(_RULE_OF_SCOPE[row.scope], size, rng)
        else:
            return sentence
        return Sentence(row, _template(draft, rng), sentence.variables)

    return replace(passage, sentences=tuple(map(reworded, passage.sentences)))


def reworded_question(question: Question, rng: Random) -> Question:
    """A sentence whose words suggest another claim than its label's stays as it is.

    Of a claim with no direction, X is the variable that is named first.
    """
    sentence = question.sentence
    if sentence.row.reads_as or sentence.row.claim not in _RULE_OF_CLAIM:
        return question
    rule, side = _RULE_OF_CLAIM[sentence.row.claim]
    draft = claims(rule, rng)[side]
    template = _template(draft, rng, is_hypothesis=True)
    if draft.facts[0].x:
        template = refill(template, {"0": "{1}", "1": "{0}"})
    return replace(question, sentence=Sentence(sentence.row, template, sentence.variables))


def _template(draft: DraftSentence, rng: Random, *, is_hypothesis: bool = False) -> str:
    """It has no break inside, so that it stays one of the ``sentences_of`` the text."""
    return _BREAK.sub(",", draft.framed(draw_frame(rng, is_hypothesis=is_hypothesis)))
