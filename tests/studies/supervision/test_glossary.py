"""The glossary's labels, against the parser and against its own texts."""

import re
from collections import defaultdict
from random import Random

import pytest

from causeprobe.core.errors import InputError
from causeprobe.graphs.bits import members
from causeprobe.studies.glosses import Place
from causeprobe.studies.methods.structured.masking import mask
from causeprobe.studies.supervision.drafts import MEANINGS, RESULTS, bank
from causeprobe.studies.supervision.glossary import BankGlossary
from causeprobe.tasks.entailment.language.parser import parse_parts
from causeprobe.tasks.entailment.probes.invariant import WORD_NAMES
from causeprobe.text.matching import Matcher, Words

WORDS = "apple brick candle daisy engine fossil guitar helmet".split()


@pytest.fixture(scope="module")
def glosses():
    glossary, rng = BankGlossary(WORDS), Random(0)
    return [gloss for _ in range(4000) for gloss in glossary.sentences(rng)]


def test_every_rule_that_is_used_exists_and_no_notation_is_left(glosses):
    slots = dict.fromkeys("0 1 given others pairs names name count".split(), Words(bool))
    assert Matcher((t for own in bank().values() for t in own), bank(), slots).vocabulary
    assert not [
        g.text for g in glosses if re.search(r"<\w|\{(names|pairs|count)\}|\\[][|]", g.text)
    ]


def test_a_fact_points_at_different_names(glosses):
    for gloss in glosses:
        for fact in gloss.facts:
            named = [gloss.text[start] for start in (fact.x, fact.y, *fact.given)]
            assert len(set(named)) == len(named)
            assert set(named) <= set(gloss.names)
            assert {fact.x, fact.y, *fact.given} <= set(mask(gloss.text, gloss.names).starts)
    assert {fact.meaning for gloss in glosses for fact in gloss.facts} == set(range(len(MEANINGS)))


def test_no_sentence_has_two_meanings(glosses):
    meanings = defaultdict(set)
    for gloss in glosses:
        masked = re.sub(r"\b[A-Z]\b", "X", gloss.text)
        meanings[masked, gloss.place is Place.HYPOTHESIS].add(gloss.facts)
    assert len(meanings) > 4000
    assert not [text for text, own in meanings.items() if len(own) > 1]


def test_the_parser_agrees_wherever_it_can_read_a_sentence(glosses):
    agreed = 0
    for gloss in (gloss for gloss in glosses if len(gloss.facts) == 1 and len(gloss.text) < 45):
        (fact,), opening = gloss.facts, f"Variables: {', '.join(gloss.names)}. "
        x, y, *given = (gloss.names.index(gloss.text[at]) for at in (fact.x, fact.y, *fact.given))
        is_claim = gloss.place is Place.HYPOTHESIS
        claim = gloss.text if is_claim else "{} causes {}".format(*gloss.names)
        try:
            problem = parse_parts(opening + f"{gloss.text}. " * (not is_claim), f"{claim}.")
        except InputError:
            continue
        if MEANINGS[fact.meaning] in RESULTS:
            (read,) = problem.passage.premise.experiments
            assert (read.target, read.outcome) == (x, y), gloss.text
            assert read.changes == (MEANINGS[fact.meaning] == "changes"), gloss.text
        elif not is_claim:
            (read,) = problem.passage.premise.statements
            assert read.independent == (MEANINGS[fact.meaning] == "independent"), gloss.text
            assert ({read.x, read.y}, set(members(read.given))) == ({x, y}, set(given)), gloss.text
        elif read := problem.question.hypothesis:
            assert read.claim == MEANINGS[fact.meaning], gloss.text
            assert (read.x, read.y) == (x, y) or not read.claim.has_direction, gloss.text
        agreed += 1
    assert agreed > 50


def test_premises_avoid_the_names_of_the_words_probe():
    glossary, rng = BankGlossary([*WORDS, *WORD_NAMES]), Random(0)
    names = {name.lower() for _ in range(200) for name in glossary.premise(rng)[1]}
    assert "guitar" in names
    assert WORD_NAMES.isdisjoint(names)
