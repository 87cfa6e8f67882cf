"""Tiny encoders with random weights, whose vocabulary covers the generated items."""

from string import ascii_lowercase, digits, punctuation

import torch
import transformers

_WORDS = """premise hypothesis suppose there is closed system of variables and all the statistical
relations among these are as follows correlates with however independent given directly causes
something else which cause for but not direct one exists at least collider confounder common effect
because therefore entailed rain wind snow heat frost soil river cloud storm grass stone light
""".split()
_SIZES = {
    "bert": {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2},
    "distilbert": {"dim": 16, "hidden_dim": 32, "num_hidden_layers": 1},
}


def save_encoder(folder, kind="bert"):
    signs = [*ascii_lowercase, *digits, *punctuation]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *signs, *_WORDS]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(tokens), num_attention_heads=2, initializer_range=0.3, **_SIZES[kind]
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return folder
