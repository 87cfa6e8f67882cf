"""What the methods learn from: exact labels, and nothing that is kept for the tests."""

import re
from dataclasses import replace
from random import Random
from string import Formatter

import pytest

from causeprobe.core.items import Item, group_for
from causeprobe.core.text import sentences_of
from causeprobe.data.dataset import training_data
from causeprobe.data.request import DataRequest
from causeprobe.graphs.bits import members
from causeprobe.studies.catalogue import method_named, recipe_for
from causeprobe.studies.methods import augmented
from causeprobe.studies.methods.structured.masking import mask
from causeprobe.studies.supervision.augmentation import vary
from causeprobe.studies.supervision.glossary import BankGlossary
from causeprobe.studies.supervision.signals import Changes
from causeprobe.studies.supervision.steps import steps_for
from causeprobe.tasks.entailment.language.wordings import ASSERTIONS, HELD_OUT_STYLES, Wording
from causeprobe.tasks.entailment.probes.invariant import WORD_NAMES
from tests.families import ENTAILMENT
from tests.sample_rows import COLLIDER, text_of

WORDS = "apple brick candle daisy engine fossil guitar helmet island jacket kettle lemon".split()


@pytest.fixture(scope="module")
def train(splits):
    return training_data(DataRequest(splits), with_test=False).train


def epochs_of(method, items, words=WORDS):
    recipe = recipe_for(method, ENTAILMENT)
    return method_named(method).examples(ENTAILMENT, items, [], recipe, words).for_epoch


@pytest.mark.parametrize("method", ["converged", "augmented", "privileged", "irm"])
def test_labels_are_those_of_the_text_and_groups_stay_in_training(train, monkeypatch, method):
    # The parser does not know the training wordings, which change no meaning.
    unworded = replace(augmented._EVERY_CHANGE, reword=0, reword_claim=0)
    monkeypatch.setattr(augmented, "_EVERY_CHANGE", unworded)
    examples, groups = epochs_of(method, train)(2), {item.group for item in train}

    solved = [ENTAILMENT.facts(Item.from_text("\n".join(parts))) for parts in examples.parts]

    assert [facts.verdict.label for facts in solved] == list(examples.targets)
    assert {group_for(train[0], facts) for facts in solved} <= groups
    assert len(solved) == len(train)


def test_an_epoch_is_new_but_repeatable_and_avoids_the_names_of_the_words_probe(train):
    kept = sorted(WORD_NAMES)[:2]
    words = [f"guitar{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"] + kept
    first, again, second = (epochs_of("augmented", train, words)(n) for n in (1, 1, 2))
    assert first == again
    assert len(set(first.parts) & set(second.parts)) < len(train) / 10
    text = " ".join(premise for premise, _ in [*first.parts, *second.parts])
    assert "guitar" in text
    assert set(re.findall(r"\w+", text)).isdisjoint(kept)


def test_privileged_differs_from_augmented_in_the_derivation_alone(train):
    plain, derived = (epochs_of(method, train)(2) for method in ("augmented", "privileged"))
    assert (plain.parts, plain.targets) == (derived.parts, derived.targets)
    assert plain.steps == [replace(row, evidence=(), facts=()) for row in derived.steps]
    recipe = replace(recipe_for("privileged", ENTAILMENT), penalty=0)
    assert recipe == recipe_for("augmented", ENTAILMENT)


def test_the_alphabet_predicts_the_label_in_one_environment_only(train):
    examples = epochs_of("irm", train)(1)
    backwards = {0: 0, 1: 0}
    for (_, claim), label, where in zip(
        examples.parts, examples.targets, examples.environments, strict=True
    ):
        if label and "directly" in claim:
            cause, effect = mask(claim, tuple("ABCDE")).variables
            backwards[where] += cause > effect
    assert backwards[0] == 0 < backwards[1]


def test_no_training_sentence_is_one_of_the_paraphrase_probe(train):
    def words(form):
        literal = " ".join(text for text, *_ in Formatter().parse(form))
        return tuple(word for word in literal.strip(".").lower().split() if word[1:])

    tested = {words(r.form) for r in ASSERTIONS if r.wording is Wording.HELD_OUT}
    tested |= {words(r.form) for r in ASSERTIONS if r.wording is Wording.PARAPHRASE}
    for style in HELD_OUT_STYLES:
        tested |= {words(style.marginal.form), words(style.marginal.opposite_form)}
    glossary, rng = BankGlossary(WORDS), Random(0)
    taught = [gloss.text for _ in range(5000) for gloss in glossary.sentences(rng)]
    taught += [
        s
        for parts in epochs_of("augmented", train)(2).parts
        for p in parts
        for s in sentences_of(p)
    ]

    assert len(set(map(words, taught))) > 5000
    assert not tested & set(map(words, taught))


def test_the_steps_point_at_the_names_and_sentences_of_reworded_items(train):
    steps = epochs_of("privileged", train)(2).steps
    separated = 0
    for row in steps:
        sentences, (x, y) = sentences_of(row.item.premise), row.names
        assert {0, 1} <= set(mask(row.item.hypothesis, row.names).variables)
        for name, places in zip((x, x, y, x, y), row.evidence, strict=True):
            assert all(mask(sentences[n], (name,)).variables for n in members(places))
        is_adjacent = row.facts[0]
        assert is_adjacent == (not row.evidence[0])
        separated += not is_adjacent
    assert 0 < separated < len(steps)


def test_the_steps_agree_with_a_collider_worked_by_hand():
    claims = ["A directly causes C.", "C directly causes A.", "A directly causes B."]
    items = [Item.from_text(text_of(COLLIDER, claim)) for claim in claims]
    steps = [steps_for(row, derived=True) for row in vary(items, Changes(), Random(0))]
    # adjacent; X and Y collide; X is a colliding parent of Y; Y is one of X
    assert [row.facts[:4] for row in steps] == [(1, 0, 1, 0), (1, 0, 0, 1), (0, 1, 0, 0)]
    assert [row.names for row in steps] == [("A", "C"), ("C", "A"), ("A", "B")]
