"""The structured method: how it cuts and masks a text, and what a tiny model of it learns."""

import textwrap
from dataclasses import replace

import pytest
import torch

import causeprobe
from causeprobe.core.text import split_text
from causeprobe.data.files.item_file import read_items
from causeprobe.studies.catalogue import METHODS, recipe_for
from causeprobe.studies.encoders.encoder import EncoderModel
from causeprobe.studies.glosses import Fact, Place
from causeprobe.studies.methods.structured.layout import Structured
from causeprobe.studies.methods.structured.masking import mask, sentences
from causeprobe.studies.methods.structured.reader import Parse
from causeprobe.studies.recipe import DEFAULT_ENCODER
from causeprobe.studies.scoring.doubts import unsure_sentences
from tests.families import ENTAILMENT, PROBES, apply_probe
from tests.sample_rows import CHAIN, TEXTS, text_of


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def folder(encoder, splits, tmp_path_factory):
    out = tmp_path_factory.mktemp("structured")
    return causeprobe.train("structured", out, data=splits, base_model=encoder, size=1500).folder


@pytest.fixture
def model(folder, monkeypatch):
    """So small a model is sure of little, and would give few answers."""
    monkeypatch.setattr(Structured, "SURE_ENOUGH", 0.0)
    return EncoderModel.load(folder, ENTAILMENT.task, Structured, trained=True)


def chances(model, texts):
    return torch.tensor([prediction.probabilities[1] for prediction in model.predict(texts)])


def test_lines_are_sentences_unless_they_were_wrapped():
    for width in range(55, 100, 5):
        assert sentences(textwrap.fill(CHAIN, width)) == sentences(CHAIN)
    listed = "We measured these three things all through the summer: A, B and C\n- A ~ B\n- B ~ C"
    assert sentences(listed)[1:] == ["- A ~ B", "- B ~ C"]


def test_masking_keeps_negated_symbols_apart_and_takes_the_longest_name():
    templates = {mask(f"r(A, B) {sign} 0", ("A", "B")).template for sign in ("=", "≠", "=\u0338")}
    assert len(templates) == 2
    assert all(map(str.isascii, templates))
    assert mask("A ⊥\u0338 B", ("A", "B")).template.split() == ["x", "not", "up", "tack", "y"]
    masked = mask("Acid rain is a guide to rain, and rain to A", ("rain", "acid rain", "A"))
    assert (masked.template, masked.variables) == ("x is a guide to y, and y to z", (1, 0, 0, 2))


def test_it_learns_to_find_names_that_no_word_announces(model):
    text = "Q, R and T are all that we logged. Q tracks R. Given R, Q and T are independent."
    layout = model.lay_out([(text, "Q causes T."), (text, "Q causes M.")])
    assert layout.premises[0].size == 3
    assert [p.answer is None for p in model.predictions(layout)] == [False, True]


def test_neither_names_nor_the_other_texts_change_an_answer(model, splits):
    items = read_items(splits / "test.csv").items
    changed = [row.item.text for row in apply_probe(PROBES["rename"], items, 1)]
    before = chances(model, [item.text for item in items])
    assert before.std() > 1e-3
    torch.testing.assert_close(chances(model, changed), before, atol=1e-5, rtol=0)
    alone = torch.cat([chances(model, [text]) for text in changed[:8]])
    torch.testing.assert_close(chances(model, changed)[:8], alone, atol=1e-5, rtol=0)


def test_every_fact_of_a_sentence_reaches_the_reasoner(model, monkeypatch):
    def read(encoder, batch):
        two = (Fact(1, 0, 1), Fact(0, 3, 4, (2,)))
        facts = {Place.FIRST: (), Place.LATER: two, Place.HYPOTHESIS: (Fact(2, 1, 0),)}
        return [Parse(facts[sentence.place], 1.0) for sentence in batch]

    monkeypatch.setattr(model.network.added["reader"], "read", read)
    monkeypatch.setattr(model.network.added["names"], "find", lambda *_: [("A", "B", "C")])
    premise = "Take A, B and C. A tracks B, but given B, C ignores A."
    layout = model.lay_out([(premise, "C comes from A.")])
    assert layout.premises[0].said.tolist() == [[2, 0, 1, -1], [0, 2, 0, 1]]
    assert layout.hypotheses[0].said.tolist() == [[4, 0, 2, -1]]
    assert not layout.doubts()


def test_an_endless_sentence_is_counted_as_cut(model):
    long = text_of(f"{CHAIN} A correlates with B{' and so on' * 200}.", "A causes B.")
    assert model.lay_out([split_text(long), split_text(TEXTS[0])]).lengths().too_long == 1


def test_the_report_shows_the_sentences_that_it_is_unsure_of(folder, splits):
    run = causeprobe.evaluate(folder, data=splits / "test.csv", probes="original")
    result = run.results["models"]["structured"]
    unsure, texts = result["unsure"], [item.text for item in read_items(splits / "test.csv").items]
    worst = unsure["least_sure"][0]

    assert 0 < worst["items"] <= unsure["items"]["original"] <= len(texts)
    assert worst["confidence"] < 0.8
    assert any(worst["sentence"] in text for text in texts)
    assert worst["sentence"] in run.report.read_text(encoding="utf-8")
    assert result["training"]["parameters"] > 300_000


def test_an_unsure_sentence_is_listed_once_whatever_its_names(encoder, monkeypatch):
    def doubts(x, y):
        monkeypatch.setattr(added["names"], "find", lambda *_: [(x, y)])
        return model.lay_out([(f"{x} shadows {y}.", f"{y} shapes {x}.")]).doubts()

    model = EncoderModel.load(encoder, ENTAILMENT.task, Structured)
    added = model.network.added
    monkeypatch.setattr(added["reader"], "read", lambda _, batch: [Parse((), 0.5)] * len(batch))
    unsure = unsure_sentences({"original": doubts("A", "B"), "words": doubts("rain", "ice")}, [])
    assert [row.sentence for row in unsure.least_sure] == ["A shadows B", "B shapes A"]
    assert (unsure.sentences, unsure.items) == (2, {"original": 1, "words": 1})


def test_a_sentence_that_is_cut_is_listed_as_unsure(encoder, monkeypatch):
    model = EncoderModel.load(encoder, ENTAILMENT.task, Structured)
    added, long = model.network.added, f"A shadows B {'and so on ' * 200}unless it rains"
    monkeypatch.setattr(added["names"], "find", lambda *_: [("A", "B")])
    monkeypatch.setattr(added["reader"], "read", lambda _, batch: [Parse((), 1.0)] * len(batch))
    doubts = model.lay_out([(f"B shadows A. {long}.", "A shapes B.")]).doubts()
    assert [(doubt.sentence, doubt.confidence) for doubt in doubts] == [(long, 0)]


def test_only_it_has_its_own_encoder_and_another_is_kept_whole():
    recipes = {method: recipe_for(method, ENTAILMENT) for method in METHODS}
    assert [m for m, recipe in recipes.items() if recipe.encoder != DEFAULT_ENCODER] == [
        "structured"
    ]
    own = recipes["structured"]
    assert own.on(None) == own
    assert own.on(DEFAULT_ENCODER) == replace(own, encoder=DEFAULT_ENCODER, layers=None)


def test_the_pair_task_trains(encoder):
    causeprobe.generate("pairs", task="pair", size=60)
    card = causeprobe.train("structured", data="pairs", base_model=encoder, size=40).card
    assert card.training["validations"][0]["step"] > 0


def test_it_trains_on_experiments_and_draws_no_group_of_the_test_file(encoder, splits):
    causeprobe.generate("made", variables=6, size=100, experiments=1)
    options = {"data": "made", "test": splits / "train.csv", "base_model": encoder, "size": 40}
    card = causeprobe.train("structured", epochs=1, **options).card
    assert {item.group for item in read_items(options["test"]).items}.isdisjoint(card.groups)
    assert any(group.startswith("g10_") for group in card.groups)
