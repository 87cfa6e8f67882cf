"""A quick way through DeBERTa-v3's own layers (He et al. 2021), for short texts.

transformers scores every token against 512 relative positions, and pads. Here only the positions
that occur are used, and only attention sees padding.
"""

from typing import Any

import torch
from torch import Tensor

from causeprobe.studies.encoders.bert import Packing, finish_layer


def is_deberta(encoder: Any) -> bool:
    config = encoder.config
    return bool(
        config.model_type == "deberta-v2"
        and config.relative_attention
        and getattr(config, "share_att_key", False)
        and set(config.pos_att_type or ()) == {"c2p", "p2c"}
        and not getattr(config, "conv_kernel_size", 0)
    )


def layer_states(deberta: Any, tokens: Tensor, present: Tensor) -> list[Tensor]:
    """The embeddings and each layer's states, as ``[token, width]`` with the texts end to end."""
    encoder, packing = deberta.encoder, Packing.of(present.sum(dim=1).tolist(), tokens.device)
    table = encoder.get_rel_embedding()
    apart = (encoder.get_rel_pos(tokens[..., None])[0] + len(table) // 2).clamp(0, len(table) - 1)
    positions, apart = table[apart.min() : apart.max() + 1], apart - apart.min()
    states = [deberta.embeddings(input_ids=tokens)[present]]
    for layer in encoder.layer:
        own = layer.attention.self
        query, key, value = (
            packing.by_head(project(states[-1]), own.num_attention_heads)
            for project in (own.query_proj, own.key_proj, own.value_proj)
        )
        scores = query @ key.mT + _to_positions(query, own.key_proj(positions), apart)
        scores += _to_positions(key, own.query_proj(positions), apart.T).mT
        attended = packing.attended(scores * (3 * query.size(-1)) ** -0.5, value)
        states.append(finish_layer(layer, attended, states[-1]))
    return states


def _to_positions(states: Tensor, positions: Tensor, apart: Tensor) -> Tensor:
    """``[head, row, token, other]``: each token's score for where the other stands from it."""
    by_head = torch.unflatten(positions, 1, (len(states), -1)).permute(1, 2, 0)
    scores = (states.flatten(1, 2) @ by_head).view(*states.shape[:3], -1)
    return scores.gather(3, apart.expand(*states.shape[:2], -1, -1))
