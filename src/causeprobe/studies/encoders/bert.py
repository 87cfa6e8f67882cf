"""Quick ways through a BERT classifier's own layers. Attention weights get no dropout here."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

# In bfloat16 a CPU compiles and keeps kernels for each shape of batch, so shapes come in steps.
WIDTH_STEP = 64
_ROW_STEP = 2
_NEVER = -1e4


def summarise_texts(bert: Any, tokens: Tensor, present: Tensor) -> Tensor:
    """The final ``[CLS]`` states of a padded batch ``[text, token]``.

    The last layer computes no other states. With two layers that halves the work and changes no
    result.
    """
    *lower, last = bert.encoder.layer
    positions = torch.arange(tokens.size(1), device=tokens.device)
    states = _through(bert, lower, tokens, positions, present[:, None, None])
    first, hidden = states[:, :1], _hiding(present[:, None, None], states)
    return finish_layer(last, _attend_once(last, first, states, hidden), first)[:, 0]


def token_states(bert: Any, tokens: Tensor, present: Tensor, layers: Sequence[Any]) -> Tensor:
    """The states after ``layers``, as ``[token, width]`` with the texts end to end.

    Short texts share rows and attend only to themselves, so little is spent on padding.
    """
    lengths = present.sum(dim=1).tolist()
    width = -(-max(lengths) // WIDTH_STEP) * WIDTH_STEP
    starts, count = _shared_rows(lengths, width)
    texts, places = present.nonzero().T
    cells = tokens.new_tensor(starts)[texts] + places
    rows = tokens.new_zeros(3, (count + -count % _ROW_STEP) * width)
    rows[:, cells] = torch.stack([tokens[present], places, texts + 1])
    words, positions, owners = rows.unflatten(1, (-1, width))
    visible = owners[:, None, :, None] == owners[:, None, None]
    return _through(bert, layers, words, positions, visible).flatten(0, 1).index_select(0, cells)


def _through(
    bert: Any, layers: Sequence[Any], tokens: Tensor, positions: Tensor, visible: Tensor
) -> Tensor:
    """The states ``[row, place, width]`` after ``layers``.

    Without dropout, a token at a position always starts alike, so it is projected only once.
    """
    kinds = None
    if tokens.is_cpu and not (bert.training or torch.is_autocast_enabled("cpu")):
        width = tokens.size(1)
        distinct, kinds = (tokens * width + positions).unique(return_inverse=True)
        tokens, positions = distinct // width, distinct % width
    states = _embedded(bert, tokens, positions)
    hidden = _hiding(visible, states)
    for layer in layers:
        attended = _attend(layer, states, kinds, hidden)
        states, kinds = finish_layer(layer, attended, _spread(states, kinds)), None
    return _spread(states, kinds)


def _spread(states: Tensor, kinds: Tensor | None) -> Tensor:
    if kinds is None:
        return states
    return states.index_select(0, kinds.flatten()).view(*kinds.shape, -1)


@dataclass(frozen=True)
class Packing:
    """Texts that lie end to end, as rows of the longest one's width for attention alone."""

    cells: Tensor  # [token]: its place in the rows
    tokens: Tensor  # [row, place]: its token, or any for padding
    hidden: Tensor  # [row, place, place]: what keeps a text from attending to another

    @classmethod
    def of(cls, lengths: Sequence[int], device: torch.device) -> "Packing":
        starts, count = _shared_rows(lengths, width := max(lengths))
        texts, places = (torch.arange(width) < torch.tensor(lengths)[:, None]).nonzero().T
        cells = torch.tensor(starts)[texts] + places
        rows = torch.zeros(2, count * width, dtype=torch.long)
        rows[:, cells] = torch.stack([torch.arange(len(cells)), texts + 1])
        tokens, owners = rows.view(2, count, width).to(device)
        return cls(cells.to(device), tokens, (owners[:, :, None] != owners[:, None]) * _NEVER)

    def by_head(self, states: Tensor, heads: int) -> Tensor:
        """``[token, width]`` as ``[head, row, place, width of a head]``."""
        rows = states.index_select(0, self.tokens.flatten()).view(*self.tokens.shape, heads, -1)
        return rows.permute(2, 0, 1, 3).contiguous()

    def attended(self, scores: Tensor, values: Tensor) -> Tensor:
        """``[token, width]``, from scores ``[head, row, place, place]``."""
        rows = (scores + self.hidden).softmax(dim=-1) @ values
        return rows.flatten(1, 2).transpose(0, 1).index_select(0, self.cells).flatten(1)


def _shared_rows(lengths: Sequence[int], width: int) -> tuple[list[int], int]:
    """Where each text starts, and how many rows they fill. Long ones go first, then short ones.

    >>> _shared_rows([3, 6, 4, 2], width=8)
    ([12, 0, 8, 6], 2)
    """
    left = sorted(range(len(lengths)), key=lengths.__getitem__)
    starts, count = [0] * len(lengths), 0
    while left:
        filled = 0
        for end in (-1, 0):
            while left and filled + lengths[left[end]] <= width:
                text = left.pop(end)
                starts[text] = count * width + filled
                filled += lengths[text]
        count += 1
    return starts, count


def by_head(layer: Any, tensor: Tensor) -> Tensor:
    """``[text, token, width]`` as ``[text, head, token, width of a head]``."""
    heads = layer.attention.self.num_attention_heads
    return torch.unflatten(tensor, -1, (heads, -1)).transpose(1, 2)


def finish_layer(layer: Any, attended: Tensor, states: Tensor) -> Tensor:
    states = _added(layer.attention.output, attended, states)
    return _added(layer.output, layer.intermediate(states), states)


def classify(classifier: Any, summaries: Tensor) -> Tensor:
    pooled = classifier.bert.pooler(summaries[:, None])
    logits: Tensor = classifier.classifier(classifier.dropout(pooled))
    return logits


def _embedded(bert: Any, tokens: Tensor, positions: Tensor) -> Tensor:
    """The first states. Under autocast they stay in its precision, which saves conversions."""
    own = bert.embeddings
    places = own.position_embeddings(positions) + own.token_type_embeddings.weight[0]
    states: Tensor = own.LayerNorm(own.word_embeddings(tokens) + places)
    if torch.is_autocast_enabled(device := tokens.device.type):
        states = states.to(torch.get_autocast_dtype(device))
    return dropped(own.dropout, states)


def _added(block: Any, inputs: Tensor, states: Tensor) -> Tensor:
    result: Tensor = block.LayerNorm(dropped(block.dropout, block.dense(inputs)) + states)
    return result


def dropped(dropout: nn.Dropout, states: Tensor) -> Tensor:
    """Dropout. On a CPU, where torch draws slowly, each 64 random bits make four choices."""
    if not (dropout.training and dropout.p):
        return states
    if not states.is_cpu:
        return nn.functional.dropout(states, dropout.p)
    bits = states.new_empty(-(-states.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
    lots = bits.view(torch.int16)[: states.numel()].view(states.shape)
    kept = (lots >= round((dropout.p - 0.5) * 2**16)).view(torch.uint8)
    return states * kept.to(states.dtype) / (1 - dropout.p)


def _hiding(visible: Tensor, like: Tensor) -> Tensor:
    return (~visible).to(like.dtype) * _NEVER


def _attend(layer: Any, states: Tensor, kinds: Tensor | None, hidden: Tensor) -> Tensor:
    """A layer's self-attention, with ``hidden`` added to the scores."""
    own = layer.attention.self
    projected = (project(states) for project in (own.query, own.key, own.value))
    query, key, value = (by_head(layer, _spread(each, kinds)) for each in projected)
    if query.is_cpu and query.dtype == torch.bfloat16:
        # There the fused kernel's backward pass takes longer than all the rest of a step.
        scores = query * query.size(-1) ** -0.5 @ key.mT
        attended: Tensor = scores.add_(hidden).softmax(dim=-1) @ value
    else:
        attended = scaled_dot_product_attention(query, key, value, hidden.to(query.dtype))
    return attended.transpose(1, 2).flatten(2)


def _attend_once(layer: Any, asking: Tensor, states: Tensor, hidden: Tensor) -> Tensor:
    """Attention for one token, whose query and result are cheaper to project than all states.

    The keys' bias adds the same to each score, and so has no effect.
    """
    own = layer.attention.self
    query = by_head(layer, own.query(asking))[:, :, 0]
    keys, values = (p.weight.unflatten(0, query.shape[1:]) for p in (own.key, own.value))
    sought = torch.einsum("thd,hdw->thw", query * query.size(-1) ** -0.5, keys)
    found = (sought @ states.mT + hidden[:, 0]).softmax(dim=-1) @ states
    attended: Tensor = torch.einsum("thw,hdw->thd", found, values).flatten(1) + own.value.bias
    return attended[:, None]
