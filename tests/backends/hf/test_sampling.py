"""Local models really sample, and a seed repeats them."""

from collections import Counter

import pytest
import torch

from causeprobe.backends.hf.loading import load_hf
from causeprobe.backends.hf.settings import HfSettings
from causeprobe.core.episodes import Conversation
from tests.backends.hf import tiny
from tests.families import ENTAILMENT


def load(folder, **settings):
    return load_hf(folder, ENTAILMENT.task, tiny.prompt(), HfSettings(**settings))


def samples(texts, count):
    return [Conversation((text,), k) for k in range(count) for text in texts]


def test_answers_are_drawn_from_their_probabilities_after_one_pass(chat_folder):
    model = load(chat_folder)
    [weighed] = load(chat_folder).predict(tiny.TEXTS[:1])
    drawn = model.converse(samples(tiny.TEXTS[:1], 2000), seed=1)
    assert 0.05 < (chance := weighed.probabilities[1]) < 0.95
    assert sum(each.answer for each in drawn) / 2000 == pytest.approx(chance, abs=0.035)
    assert model.describe()["paths"] == {"prefix tree": 1}


def test_written_tokens_follow_the_network_s_probabilities(chat_folder):
    model = load(chat_folder, scoring="generate", max_new_tokens=1)
    chances = dict(zip(model.model.tokenizer.encode("xyz")[-3:], (0.6, 0.3, 0.1), strict=True))

    def plant(_module, _args, output):
        output.logits[:] = -torch.inf
        output.logits[..., list(chances)] = torch.tensor(list(chances.values())).log()

    model.checkpoint.network.register_forward_hook(plant)
    said = Counter(each.response for each in model.converse(samples(tiny.TEXTS[:1], 600), seed=1))
    assert {text: count / 600 for text, count in said.items()} == pytest.approx(
        {"x": 0.6, "y": 0.3, "z": 0.1}, abs=0.06
    )


@pytest.mark.parametrize(("kind", "head"), [("llama", "CausalLM"), ("t5", "Seq2SeqLM")])
def test_a_sampled_reply_depends_on_the_seed_and_not_on_its_batch(tmp_path, kind, head):
    folder = tiny.save(
        tmp_path, tiny.network(kind, head, decoder_start_token_id=tiny.PAD), tiny.tokenizer()
    )
    model = load(folder, scoring="generate", max_new_tokens=6)
    asked = samples(tiny.TEXTS[:3], 3)
    together = model.converse(asked, seed=1)
    assert len({each.response for each in together[::3]}) == 3
    assert [model.converse([each], seed=1)[0] for each in asked[::4]] == together[::4]
    assert model.converse(asked, seed=2) != together
