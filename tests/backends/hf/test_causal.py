import random
from unittest import mock

import pytest
import torch
from accelerate import dispatch_model
from accelerate.utils import send_to_device
from torch.overrides import TorchFunctionMode

from causeprobe.backends.hf import devices, speedups
from causeprobe.backends.hf.architectures import TREE_TYPES, ModelKind
from causeprobe.backends.hf.causal import CausalModel
from causeprobe.backends.hf.checkpoint import Checkpoint
from causeprobe.backends.hf.settings import HfSettings
from causeprobe.backends.hf.tree_pass import tree_logprobs
from tests.backends.hf import tiny

ANSWERS = [(5,), (6, 7), (6, 8, 9)]
LONGROPE = {
    "original_max_position_embeddings": 16,
    "rope_parameters": {
        "rope_type": "longrope",
        "short_factor": [1.0] * 4,
        "long_factor": [7.0] * 4,
    },
}
SCALED = {
    "rope_parameters": {
        "rope_type": "yarn",
        "factor": 64.0,
        "original_max_position_embeddings": 4,
        "llama_4_scaling_beta": 1.0,
    }
}
WINDOWED = [
    ("mistral", {"sliding_window": 16}),
    ("gemma3_text", {"sliding_window": 16}),
    ("phi3", LONGROPE),
]
UNSUITED = [
    ("mamba", {}),
    ("bloom", {}),
    ("falcon", {"alibi": True}),
    ("lfm2", {"layer_types": ["conv", "full_attention"]}),
]


def branching_prompts():
    """An instruction, two premises with two questions each, a repeat and a bare prefix."""
    rng = random.Random(1)

    def draw(length):
        return tuple(rng.choices(range(3, 250), k=length))

    start = draw(4)
    prompts = [p + draw(n) for p in (start + draw(3), start + draw(22)) for n in (4, 2)]
    return [*prompts, prompts[0], start]


def wrap(network, words=None, **settings):
    checkpoint = Checkpoint(ModelKind.CAUSAL, network, words or tiny.tokenizer(tiny.CHAT), None)
    return CausalModel(checkpoint, HfSettings(**settings))


@torch.no_grad()
def check_logprobs(model, network=None):
    prompts, network = branching_prompts(), network or model.network
    expected = [[tiny.continuation_logprob(network, p, a) for a in ANSWERS] for p in prompts]
    found = model.logprobs(prompts, ANSWERS)
    torch.testing.assert_close(found, torch.tensor(expected), atol=1e-4, rtol=0)


@pytest.mark.parametrize("model_type", sorted(TREE_TYPES))
def test_the_tree_gives_each_listed_architecture_its_own_logprobs(model_type):
    model = wrap(tiny.network(model_type), batch_tokens=16)
    check_logprobs(model)
    assert model.paths == {"prefix tree": 6}


class Attention(TorchFunctionMode):
    """Notes how many keys each call of torch's attention is given."""

    def __init__(self):
        super().__init__()
        self.keys = []

    def __torch_function__(self, function, _types, args=(), kwargs=None):
        if function is torch.nn.functional.scaled_dot_product_attention:
            self.keys.append(args[1].size(2))
        return function(*args, **kwargs or {})


@pytest.mark.parametrize("model_type", sorted(TREE_TYPES))
@torch.no_grad()
def test_attention_skips_other_branches_and_stays_exact(model_type):
    network = tiny.network(model_type, num_attention_heads=4, num_key_value_heads=2, hidden_size=32)
    rng, own = random.Random(0), network.config._attn_implementation
    prompts = [(3,) * 30 + tuple(rng.choices(range(3, 250), k=n)) for n in (41, 9, 70, 55, 1, 66)]
    expected = [[tiny.continuation_logprob(network, prompt, [5])] for prompt in prompts]

    with Attention() as attention:
        found = wrap(network).logprobs(prompts, [(5,)])

    torch.testing.assert_close(found, torch.tensor(expected), atol=1e-4, rtol=0)
    assert network.config._attn_implementation == own
    if own == "sdpa":
        assert max(attention.keys) <= 176  # of 272 nodes: a path of 100 and a block of 64, rounded


@pytest.mark.parametrize("model_type", sorted(TREE_TYPES))
@torch.no_grad()
def test_the_last_feed_forward_block_runs_only_where_logits_are_read(model_type):
    network, widths = tiny.network(model_type), []
    for name, module in network.named_modules():
        if name.endswith(".mlp"):
            module.register_forward_hook(lambda _m, _args, output: widths.append(output.size(1)))
    tree_logprobs(network, [(3, 4, 5, 6), (3, 4, 7)], [5], 100)
    assert widths == [5] * (network.config.num_hidden_layers - 1) + [2]


@torch.no_grad()
def test_a_failed_pass_leaves_the_network_as_it_was():
    network, prompt = tiny.network("llama"), (3, 4, 5, 6)
    before = network(torch.tensor([prompt])).logits
    with pytest.raises(IndexError):
        tree_logprobs(network, [(3, tiny.VOCABULARY)], [5], 100)
    assert torch.equal(network(torch.tensor([prompt])).logits, before)


@pytest.mark.parametrize(("dtype", "by_columns"), [(torch.float32, True), (torch.bfloat16, False)])
def test_float32_weights_are_stored_by_columns_with_the_same_values(dtype, by_columns):
    network = tiny.network("llama", tie_word_embeddings=True).to(dtype)
    before = {name: weights.clone() for name, weights in network.state_dict().items()}
    wrap(network)
    torch.testing.assert_close(network.state_dict(), before, atol=0, rtol=0)
    assert network.model.layers[0].mlp.up_proj.weight.T.is_contiguous() == by_columns
    assert network.get_input_embeddings().weight.is_contiguous()


@pytest.mark.parametrize("model_type", sorted(TREE_TYPES))
@torch.no_grad()
def test_products_as_convolutions_give_the_same_logprobs(model_type, monkeypatch):
    monkeypatch.setattr(speedups, "mkl_is_slow", lambda: True)
    monkeypatch.setattr(speedups, "_FEWEST_TOKENS", 2)
    monkeypatch.setattr(speedups, "_WEIGHTS", range(2**23))
    check_logprobs(wrap(tiny.network(model_type)), tiny.network(model_type))


@pytest.mark.parametrize(
    ("vendor", "inputs", "shape", "convolves"),
    [
        ("AuthenticAMD", 256, (1, 131), True),
        ("AuthenticAMD", 256, (3, 50), True),
        ("AuthenticAMD", 256, (200,), True),
        ("AuthenticAMD", 256, (6, 1), False),
        ("AuthenticAMD", 256, (1, 0), False),
        ("AuthenticAMD", 4096, (1, 131), False),
        ("GenuineIntel", 256, (1, 131), False),
    ],
)
@torch.no_grad()
def test_a_product_is_a_convolution_only_where_that_is_faster(
    vendor, inputs, shape, convolves, tmp_path, monkeypatch
):
    (tmp_path / "cpuinfo").write_text(f"vendor_id : {vendor}")
    monkeypatch.setattr(devices, "_PROCESSOR", tmp_path / "cpuinfo")
    network = tiny.network("llama")
    network.extra, given = torch.nn.Linear(inputs, 301), torch.randn(*shape, inputs)
    expected = network.extra(given)
    wrap(network)
    with mock.patch("torch.conv_transpose2d", wraps=torch.conv_transpose2d) as convolution:
        found = network.extra(given)
    torch.testing.assert_close(found, expected, check_stride=bool(given.numel()))
    assert convolution.called == convolves


@pytest.mark.parametrize("batch_tokens", [1, 2, 7, 1000])
def test_the_size_of_a_run_changes_nothing(batch_tokens):
    check_logprobs(wrap(tiny.network("llama"), batch_tokens=batch_tokens))


@pytest.mark.parametrize(("model_type", "options"), WINDOWED)
def test_prompts_that_outgrow_a_window_take_the_plain_path(model_type, options):
    model = wrap(tiny.network(model_type, **options))
    check_logprobs(model)
    assert model.paths == {"prefix tree": 4, "plain": 2}


def test_attention_that_scales_with_the_position_is_exact_in_the_tree():
    model = wrap(tiny.network("ministral3", **SCALED), batch_tokens=16)
    check_logprobs(model)
    assert model.paths == {"prefix tree": 6}


def test_the_tree_would_be_wrong_past_a_window():
    network, long = tiny.network("mistral", sliding_window=16), branching_prompts()[2]
    with torch.no_grad():
        forced = tree_logprobs(network, [long], [5], 100).item()
    assert abs(forced - tiny.continuation_logprob(network, long, [5])) > 1e-2


@pytest.mark.parametrize(("model_type", "options"), UNSUITED)
def test_recurrent_and_alibi_models_take_the_plain_path(model_type, options):
    model = wrap(tiny.network(model_type, **options), batch_tokens=100)
    check_logprobs(model)
    assert model.paths == {"plain": 6}


def test_a_model_in_parts_gets_the_same_logprobs(tmp_path):
    """A layer on disk runs under the hooks that accelerate also uses between GPUs."""
    network = tiny.network("llama")
    places = dict.fromkeys(["lm_head", "model"], "cpu") | {"model.layers.1": "disk"}
    dispatch_model(network, places, offload_dir=tmp_path)
    check_logprobs(wrap(network, batch_tokens=16), tiny.network("llama"))


def test_the_places_of_the_logits_are_not_sent_to_the_first_device():
    """They index the last layer's output, which torch refuses to an index on another GPU."""
    network, sent = tiny.network("llama"), []
    network.register_forward_pre_hook(
        lambda _module, _args, given: sent.append(send_to_device(given, "meta")), with_kwargs=True
    )
    wrap(network).logprobs(branching_prompts(), ANSWERS)
    assert sent[0]["input_ids"].is_meta
    assert not torch.as_tensor(sent[0]["logits_to_keep"]).is_meta


@torch.no_grad()
def test_each_token_is_computed_once_in_bounded_memory():
    network = tiny.network("llama")
    masks, logits = [], []

    def watch(_module, _args, given, output):
        masks.append(given["attention_mask"].shape[2:])
        logits.append(output.logits.size(1))

    network.register_forward_hook(watch, with_kwargs=True)
    prompts = [(3,) * 10 + (p,) * 100 + (q, 9) for p in range(10, 15) for q in range(20, 30)]

    wrap(network, batch_tokens=32).logprobs(prompts, [(5,), (6,)])

    assert sum(rows for rows, _ in masks) == 10 + 5 * (100 + 10 * 2)
    assert max(rows for rows, _ in masks) <= 32
    assert max(columns for _, columns in masks) <= 112 + 32
    assert sum(logits) == len(prompts)


@pytest.mark.parametrize(
    ("model_type", "options", "path"),
    [
        ("llama", {}, "prefix tree"),
        ("gpt2", {}, "prefix tree"),
        ("gemma3_text", {}, "prefix tree"),
        ("ministral3", SCALED, "prefix tree"),
        ("mistral", {"sliding_window": 16}, "plain"),
        ("bloom", {}, "plain"),
    ],
)
@torch.no_grad()
def test_batched_replies_are_the_greedy_ones(model_type, options, path):
    network = tiny.network(model_type, tie_word_embeddings=False, **options)
    network.generation_config.update(do_sample=True, temperature=5.0, repetition_penalty=3.0)
    model, prompts = wrap(network, max_new_tokens=4), branching_prompts()

    replies = model.replies(prompts)

    expected = [tiny.greedy(network, prompt, 4) for prompt in prompts]
    assert [reply.text for reply in replies] == model.tokenizer.decode(
        expected, skip_special_tokens=True
    )
    assert len({reply.text for reply in replies}) > 2
    assert model.paths == {path: 6}


@pytest.mark.parametrize(
    ("chat", "special", "text", "answer"),
    [
        (tiny.CHAT, "start", "<s>user\nHi</s><s>bot\n", ["Yes"]),
        (None, None, "Hi\nAnswer:", ["ĠYes"]),
        (None, "start", "<s>Hi\nAnswer:", ["ĠYes"]),
        (None, "both", "<s>Hi\nAnswer:", ["ĠYes"]),
    ],
)
def test_a_prompt_has_one_start_token_and_stays_open(chat, special, text, answer):
    words = tiny.tokenizer(chat, special)
    model = wrap(tiny.network("llama"), words)
    assert words.decode(model.encode("Hi", at_once=True)) == text
    assert words.convert_ids_to_tokens(list(model.encode_answer("Yes"))) == answer


def test_thinking_is_turned_off_only_for_an_answer_at_once():
    chat = "{{ messages[0].content }}{% if enable_thinking is false %}<think></think>{% endif %}"
    model = wrap(tiny.network("llama"), tiny.tokenizer(chat))
    assert model.frame("Hi", at_once=True) == "Hi<think></think>"
    assert model.frame("Hi", at_once=False) == "Hi"
