"""Two quick ways through a BERT classifier's own layers.

Only the ``[CLS]`` states reach the classifier, so the last layer computes no others. With two
layers that halves the work and changes no result. Attention weights get no dropout here, because
it would rule out the fused attention kernel.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import BertForSequenceClassification

Network = BertForSequenceClassification


def classify_texts(network: Network, tokens: Tensor, present: Tensor) -> Tensor:
    """Logits for a padded batch ``[text, token]`` in which every token sees its whole text."""
    states = network.bert.embeddings(tokens)
    visible = present[:, None, None, :]
    layers = list(network.bert.encoder.layer)
    for layer in layers:
        asking = states[:, :1] if layer is layers[-1] else states
        states = _apply(layer, asking, _keys_and_values(layer, states), visible)
    return _logits(network, states[:, 0])


def classify_packed(
    network: Network,
    premise: Tensor,
    present: Tensor,
    tail: Tensor,
    owner: Tensor,
    place: Tensor,
    starts: Tensor,
) -> Tensor:
    """Logits ``[row, hypothesis, class]`` for rows of one premise and several hypotheses.

    ``premise`` and ``present`` are ``[row, window, token]``; each window is encoded alone. ``tail``
    holds a row's hypotheses end to end, with each token's hypothesis in ``owner`` and its position
    in ``place``; ``starts`` points at their ``[CLS]`` tokens. A hypothesis sees itself and every
    window, never another hypothesis, so its logits do not depend on what is packed beside it.
    """
    rows = len(premise)
    embed = network.bert.embeddings
    windows = embed(premise.flatten(0, 1))
    in_window = present.flatten(0, 1).clone()
    in_window[:, 0] = True  # a window of padding must attend to something
    states = embed(tail, token_type_ids=torch.ones_like(tail), position_ids=place)
    layers = list(network.bert.encoder.layer)
    for layer in layers:
        of_windows = _keys_and_values(layer, windows)
        keys, values = (
            torch.cat([shared.reshape(rows, -1, shared.size(-1)), own], dim=1)
            for shared, own in zip(of_windows, _keys_and_values(layer, states), strict=True)
        )
        asker = owner
        if layer is layers[-1]:
            states = states.take_along_dim(starts[:, :, None], dim=1)
            asker = owner.take_along_dim(starts, dim=1)
        else:
            windows = _apply(layer, windows, of_windows, in_window[:, None, None, :])
        sees_premise = present.flatten(1)[:, None, :].expand(-1, asker.size(1), -1)
        visible = torch.cat([sees_premise, asker[:, :, None] == owner[:, None, :]], dim=2)
        states = _apply(layer, states, (keys, values), visible[:, None])
    return _logits(network, states.flatten(0, 1)).unflatten(0, starts.shape)


def _keys_and_values(layer: Any, states: Tensor) -> tuple[Tensor, Tensor]:
    return layer.attention.self.key(states), layer.attention.self.value(states)


def _apply(layer: Any, states: Tensor, memory: tuple[Tensor, Tensor], visible: Tensor) -> Tensor:
    attention = layer.attention.self
    query, key, value = (
        tensor.unflatten(-1, (attention.num_attention_heads, -1)).transpose(1, 2)
        for tensor in (attention.query(states), *memory)
    )
    attended = scaled_dot_product_attention(query, key, value, attn_mask=visible)
    result: Tensor = layer.feed_forward_chunk(
        layer.attention.output(attended.transpose(1, 2).flatten(2), states)
    )
    return result


def _logits(network: Network, summaries: Tensor) -> Tensor:
    pooler: Any = network.bert.pooler
    logits: Tensor = network.classifier(network.dropout(pooler(summaries[:, None])))
    return logits
