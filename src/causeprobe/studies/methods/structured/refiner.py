"""A small transformer on top of a frozen encoder.

The encoder sees each training sentence once. A step through these layers costs a thirtieth of one
that tunes the encoder, so there is time for many.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from causeprobe.studies.encoders.bert import Packing, dropped
from causeprobe.studies.encoders.layout import padded
from causeprobe.studies.encoders.network import Network

WIDTH = 128
_LAYERS = 2
_FARTHEST = 16
_DEPTHS = (2 / 3, 1)  # of the encoder's layers that it reads
_LEVELS = 24  # to a standard deviation, where a feature is kept in one byte
_HIGHEST = 127 / _LEVELS


class Refiner(nn.Module):
    mean: Tensor
    deviation: Tensor

    def __init__(self, encoder_width: int) -> None:
        super().__init__()
        features = len(_DEPTHS) * encoder_width
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("deviation", torch.ones(features))
        self.dropout = nn.Dropout(0.2)
        self.project = nn.Linear(features, WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(_LAYERS))
        self.norm = nn.LayerNorm(WIDTH)

    def calibrate(self, network: Network, sentences: Sequence[Sequence[int]]) -> None:
        """Make each feature's mean 0 and its deviation 1 on these sentences."""
        deviation, self.mean = torch.std_mean(_encoded(network, sentences), dim=0)
        self.deviation = deviation + 1e-6

    def features(self, network: Network, sentences: Sequence[Sequence[int]]) -> Tensor:
        """``[token, feature]``, with the sentences end to end."""
        return ((_encoded(network, sentences) - self.mean) / self.deviation).clamp(
            -_HIGHEST, _HIGHEST
        )

    def forward(self, features: Tensor, lengths: Sequence[int]) -> Tensor:
        packing = Packing.of(lengths, features.device)
        order = torch.arange(max(lengths), device=features.device)
        apart = (order - order[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        states = self.project(dropped(self.dropout, features))
        for layer in self.layers:
            states = layer(states, packing, apart)
        normed: Tensor = self.norm(states)
        return normed


def in_bytes(features: Tensor) -> Tensor:
    return (features * _LEVELS).round().to(torch.int8)


def from_bytes(stored: Tensor) -> Tensor:
    return stored.float() / _LEVELS


@torch.no_grad()
def _encoded(network: Network, sentences: Sequence[Sequence[int]]) -> Tensor:
    tokens = padded(sentences, network.device)
    states = network.layer_states(tokens.clamp(min=0), tokens >= 0)
    return torch.cat([states[round(depth * (len(states) - 1))] for depth in _DEPTHS], dim=1)


class _Layer(nn.Module):
    """Its heads start by looking ahead, behind, nearby and everywhere."""

    def __init__(self) -> None:
        super().__init__()
        apart = torch.arange(-_FARTHEST, _FARTHEST + 1.0)
        slopes = ((2, 0.4), (-2, 0.4), (0, 0.1), (0, 0.0))
        self.bias = nn.Parameter(torch.stack([-(apart - at).abs() * s for at, s in slopes]))
        self.attend = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 3 * WIDTH))
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.change = nn.Sequential(
            nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * WIDTH), nn.GELU(), nn.Linear(2 * WIDTH, WIDTH)
        )

    def forward(self, states: Tensor, packing: Packing, apart: Tensor) -> Tensor:
        query, key, value = packing.by_head(self.attend(states), 3 * len(self.bias)).chunk(3)
        bias = self.bias.index_select(1, apart.flatten()).view(-1, 1, *apart.shape)
        scores = query @ key.mT * query.size(-1) ** -0.5 + bias
        states = states + self.mix(packing.attended(scores, value))
        changed: Tensor = states + self.change(states)
        return changed
