import re
from random import Random

import pytest
import torch

from causeprobe.core.errors import InputError, LimitError
from causeprobe.core.text import split_text
from causeprobe.data.files.item_file import read_items
from causeprobe.studies.catalogue import layouts
from causeprobe.studies.encoders.encoder import EncoderModel
from causeprobe.studies.encoders.layout import Lengths, items_of
from tests.encoders import save_encoder
from tests.families import ENTAILMENT, PROBES, apply_probe
from tests.sample_rows import CHAIN, COLLIDER, TEXTS, text_of

LAYOUTS = {name: layout for name, layout in layouts().items() if "structured-" not in name}
"""Those find no names until they are trained, so test_structured.py trains one."""


def load(folder, layout):
    torch.manual_seed(0)
    return EncoderModel.load(folder, ENTAILMENT.task, LAYOUTS[layout])


def chances(model, texts):
    return torch.tensor([prediction.probabilities[1] for prediction in model.predict(texts)])


def long_text(sentences, hypothesis="A causes B."):
    """Each added sentence has 5 tokens."""
    return text_of(COLLIDER + " A correlates with C." * sentences, hypothesis)


@pytest.fixture(scope="module")
def items(splits):
    return read_items(splits / "test.csv").items


@pytest.fixture(scope="module")
def other_encoder(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("distilbert"), "distilbert")


@pytest.mark.parametrize("layout", ["truncated", "stock"])
def test_whole_texts_get_the_logits_of_transformers_own_classifier(encoder, layout):
    model, texts = load(encoder, layout), [*TEXTS, long_text(200), long_text(200, "B causes A.")]
    found = chances(model, texts)
    batch = model.tokenizer(
        texts, truncation=True, max_length=512, padding=True, return_tensors="pt"
    )
    expected = model.network.encoder(**batch).logits.softmax(-1)[:, 1]
    assert expected.std() > 0.005
    torch.testing.assert_close(found, expected.detach(), atol=1e-5, rtol=0)


def test_items_that_lose_their_hypothesis_are_counted(encoder):
    parts = [split_text(long_text(sentences)) for sentences in range(88, 98)]
    tokenizer = load(encoder, "stock").tokenizer
    cut = sum(len(tokenizer(" ".join(pair))["input_ids"]) > 512 for pair in parts)
    lost = sum(len(tokenizer(premise)["input_ids"]) >= 512 for premise, _ in parts)

    assert 0 < lost < cut < 10
    assert load(encoder, "truncated").lay_out(parts).lengths() == Lengths(10, cut, cut, lost)
    for layout in ("packed", "matched", "abridged"):
        assert load(encoder, layout).lay_out(parts).lengths() == Lengths(10, cut, 0, 0)


@pytest.mark.parametrize("layout", ["packed", "matched", "abridged"])
def test_the_hypothesis_behind_a_long_premise_is_read(encoder, layout):
    texts = [long_text(200), long_text(200, "C directly causes A.")]
    assert chances(load(encoder, layout), texts).diff().abs() > 1e-4


def test_packing_reads_the_end_of_a_long_premise_and_refuses_an_endless_hypothesis(encoder):
    model = load(encoder, "packed")
    changed = long_text(200).replace("\n", " B is independent of C given A.\n")
    assert chances(model, [long_text(200), changed]).diff().abs() > 1e-6
    with pytest.raises(LimitError, match="512 tokens"):
        model.predict([text_of(CHAIN, "A causes " * 300)])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", ["encoder", "other_encoder"])
def test_an_answer_does_not_depend_on_the_other_texts(request, items, kind, layout):
    model = load(request.getfixturevalue(kind), layout)
    texts = [*TEXTS, *(item.text for item in items[::6])]
    alone = torch.cat([chances(model, [text]) for text in texts])
    assert len(alone.unique()) > 2
    torch.testing.assert_close(chances(model, texts), alone, atol=1e-5, rtol=0)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_epoch_serves_each_item_once(encoder, items, layout):
    laid = load(encoder, layout).lay_out([(item.premise, item.hypothesis) for item in items])
    batches = laid.training_batches(3, Random(0), like_lengths=True)
    assert sorted(i for batch in batches for i in items_of(batch)) == list(range(len(items)))


@pytest.mark.parametrize("probe", ["rename", "words", "reorder"])
def test_no_weights_let_names_or_order_change_a_structured_answer(encoder, items, probe):
    model = load(encoder, "structured")
    before = chances(model, [item.text for item in items])
    after = chances(model, [row.item.text for row in apply_probe(PROBES[probe], items, 1)])
    assert before.std() > 1e-3
    torch.testing.assert_close(after, before, atol=1e-5, rtol=0)


def test_structured_gives_no_answer_without_two_declared_names(encoder):
    texts = [text_of("A correlates with B.", "A causes B."), text_of(CHAIN, "A causes Q.")]
    answers = [p.answer for p in load(encoder, "structured").predict([*texts, TEXTS[0]])]
    assert [answer is None for answer in answers] == [True, True, False]


def test_a_sentence_that_the_selector_drops_has_no_effect(encoder):
    model = load(encoder, "selective")
    model.network.eval()
    other = CHAIN.replace("A correlates with B.", "C is independent of B given A.")

    def logits(premise, dropped):
        encoded = model.lay_out([(premise, "A causes B.")]).encode(model.network, [(0,)])
        gates = encoded.stated.float()
        gates[..., dropped] = 0
        return encoded.logits(gates)

    torch.testing.assert_close(logits(CHAIN, 3), logits(other, 3))
    assert not torch.allclose(logits(CHAIN, 4), logits(other, 4), atol=1e-4)


@pytest.mark.parametrize("layout", layouts())
def test_a_layout_lies_where_the_import_contract_keeps_it_from_the_families(layout):
    pattern = r"causeprobe\.studies\.(encoders\.\w+|methods\.\w+\.(layout|released))"
    assert re.fullmatch(pattern, layouts()[layout].__module__)


def test_pickled_weights_are_never_opened(encoder, tmp_path):
    model = load(encoder, "stock")
    model.save(tmp_path)
    (tmp_path / "model.safetensors").unlink()
    torch.save(model.network.encoder.state_dict(), tmp_path / "pytorch_model.bin")
    with pytest.raises(InputError, match="safetensors"):
        load(tmp_path, "stock")


@pytest.mark.parametrize("added", [[], ["causes b"]])
def test_texts_get_the_tokenizers_own_tokens_though_each_word_is_tokenised_once(encoder, added):
    model = load(encoder, "truncated")
    model.tokenizer.add_tokens(added)
    texts = [*TEXTS, "", " A  causes B.\nÉ\u0301 \u0301x\t[SEP] 因果, a\x00b ΟΣ " + "c" * 120]
    expected = model.tokenizer(texts, add_special_tokens=False)["input_ids"]
    assert model.lay_out([]).tokenised(texts) == dict(zip(texts, expected, strict=True))
