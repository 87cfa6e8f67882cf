"""How ``structured`` weighs a premise's forms, when it gives no answer, and its stored readers."""

from dataclasses import replace

import pytest
import torch

from causeprobe.studies.catalogue import recipe_for
from causeprobe.studies.encoders.encoder import EncoderModel
from causeprobe.studies.glosses import DEPENDENT, INDEPENDENT, Fact, Place
from causeprobe.studies.loop import start_model
from causeprobe.studies.methods.structured import pretraining
from causeprobe.studies.methods.structured.layout import Structured
from causeprobe.studies.methods.structured.reader import Parse
from causeprobe.studies.methods.structured.reasoner import Conclusions
from causeprobe.studies.supervision.glossary import BankGlossary
from tests.families import ENTAILMENT

HEADERS = {"frost": (1, 0, 0), "cloud": (0, 1, 0), "storm": (0, 1, 1), "light": (0, 0, 0)}
"""Words that stand for a sentence on hidden causes, a closed list, a compact one, and a remark."""


@pytest.fixture
def planted(encoder, monkeypatch):
    """A model whose reader gives each verb the log-odds of independence that a test asks for."""
    model = EncoderModel.load(encoder, ENTAILMENT.task, Structured)
    monkeypatch.setattr(model.network.added["names"], "find", lambda p, *_: [tuple("ABC")] * len(p))

    def plant(chances=None, **leanings):
        claims = tuple((Fact(meaning, 0, 1), p) for meaning, p in (chances or {2: 1}).items())

        def parse(sentence):
            words = model.tokenizer.convert_ids_to_tokens(sentence.tokens)
            if sentence.place is Place.HYPOTHESIS:
                return Parse((claims[0][0],), 1.0, claims=claims)
            if not sentence.mentions:
                return Parse((), 1.0, cues=HEADERS[words[1]])
            leaning, given = leanings[words[2]], tuple(range(2, len(sentence.mentions)))
            return Parse((Fact(int(leaning < 0), 0, 1, given),), 1.0, leaning)

        reader = model.network.added["reader"]
        monkeypatch.setattr(reader, "read", lambda _, batch: list(map(parse, batch)))
        return model

    return plant


def premise_of(model, text):
    return model.lay_out([(text, "A causes B.")]).premises[0]


@pytest.mark.parametrize(
    ("text", "leanings", "meanings"),
    [
        ("cloud. A rain B. B rain C. A snow C.", {"rain": -7, "snow": -1}, "DDI"),
        ("cloud. A rain B. B rain C. A snow C.", {"rain": 1, "snow": 7}, "DDI"),
        ("cloud. A rain B. B rain C. A snow C.", {"rain": -9, "snow": -9}, "DDD"),
        ("cloud. A rain B. B rain C. A rain C.", {"rain": -1}, "DDD"),
        ("storm. A snow C. A wind B given C.", {"snow": -2, "wind": -2}, "II"),
        ("storm. A snow C. A wind B given C.", {"snow": 5, "wind": -12}, "ID"),
        ("A snow C. A wind B given C.", {"snow": -1, "wind": -1}, "DD"),
    ],
)
def test_context_settles_an_unsure_form_and_no_sure_one(planted, text, leanings, meanings):
    readings = premise_of(planted(**leanings), text).said[:, 0].tolist()
    assert readings == [2 * {"I": INDEPENDENT, "D": DEPENDENT}[each] for each in meanings]


@pytest.mark.parametrize(
    ("header", "is_hidden", "is_open"),
    [
        ("", False, True),
        ("frost.", True, True),
        ("frost. cloud.", True, False),
        ("light.", False, False),
    ],
)
def test_a_premise_is_open_only_if_no_sentence_can_close_it(planted, header, is_hidden, is_open):
    read = premise_of(planted(snow=9), f"{header} A snow C.")
    assert (read.is_hidden, read.is_open) == (is_hidden, is_open)


def test_an_item_with_an_unsure_sentence_gets_no_answer_and_its_subset_the_doubt(planted):
    model = planted(snow=9, wind=0.1)
    parts = [(premise, "A causes B.") for premise in ("A snow C.", "A snow C. A wind B.")]
    layout = model.lay_out(parts)
    assert [each.answer is None for each in model.predictions(layout)] == [False, True]
    (doubt,) = layout.subset([1], model.network).doubts()
    assert (doubt.sentence, doubt.items) == ("A wind B", (0,))
    assert not layout.subset([0], model.network).doubts()


@pytest.mark.parametrize(
    ("chances", "answer"),
    [
        ({2: 0.5, 3: 0.4, 4: 0.1}, 1),
        ({4: 0.36, 2: 0.32, 3: 0.32}, 1),
        ({4: 0.7, 2: 0.3}, 0),
        ({2: 0.5, 4: 0.5}, None),
        ({2: 0.3, 3: 0.2}, None),
    ],
)
def test_doubt_about_a_claim_costs_the_answer_only_where_it_matters(
    planted, monkeypatch, chances, answer
):
    """The planted reasoner says yes to the meanings 2 and 3 alone."""
    model = planted(chances, snow=9)
    logits = torch.tensor([9.0, 0]).repeat(1, 3, 3, 16, 1)
    logits[0, 0, 1, 2:4] = torch.tensor([0, 9.0])
    reasoner = model.network.added["pairs"]
    monkeypatch.setattr(reasoner, "forward", lambda *_: Conclusions(logits, None, None))
    layout = model.lay_out([("A snow C.", "A causes B.")])
    assert model.predictions(layout)[0].answer == answer
    assert [doubt.sentence for doubt in layout.doubts()] == ["A causes B"]


def test_a_stored_reader_is_the_same_and_serves_only_what_it_was_made_for(
    encoder, tmp_path, monkeypatch
):
    def learned(**changes):
        """The weights, and whether they had to be trained."""
        own, fits = replace(recipe, **changes), []
        with monkeypatch.context() as patch:
            patch.setattr(pretraining, "_fit", lambda *each: fits.append(fit(*each)))
            pretraining.learn_to_read(model := start_model(own, ENTAILMENT.task), own)
        return model.fingerprint(), bool(fits)

    def read_only(*_):
        raise PermissionError

    recipe, fit = recipe_for("structured", ENTAILMENT).on(encoder), pretraining._fit
    recipe = replace(recipe, reading_steps=3)
    monkeypatch.setattr(pretraining, "cached_assets_path", lambda *_: tmp_path)
    weights, was_trained = learned()
    assert was_trained
    assert weights != start_model(recipe, ENTAILMENT.task).fingerprint()
    assert learned(epochs=7) == (weights, False)

    (stored,) = tmp_path.glob("*.safetensors")
    stored.write_bytes(stored.read_bytes()[:1000])
    assert learned() == (weights, True)
    assert learned(seed=1)[1]
    assert learned(reading_steps=2)[1]
    monkeypatch.setattr(BankGlossary, "fingerprint", lambda self: "another bank")
    assert learned()[1]
    monkeypatch.setattr(pretraining, "cached_assets_path", read_only)
    assert learned() == (weights, True)
