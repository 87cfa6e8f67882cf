"""How models of earlier releases reason: six updates of states for pairs, each with its weights."""

from collections.abc import Sequence
from typing import Any, cast

import torch
from torch import Tensor, nn

from causeprobe.studies.encoders.layout import BatchRow
from causeprobe.studies.encoders.network import Network
from causeprobe.studies.methods.structured.reasoning import Reasoning, pooled

READINGS = 32
"""A sentence's reading is one of 16 meanings, each forwards (even) or backwards."""

_WIDTH = 64
_LAYERS = 6
_NEVER = -1e4


class FormerReasoning(Reasoning):
    @classmethod
    def added(cls, encoder: Any) -> dict[str, nn.Module]:
        return {"pairs": PairNetwork(encoder.config.num_labels)}

    def logits(self, network: Network, batch: Sequence[BatchRow]) -> Tensor:
        said, sizes = pooled([self.premises[row[0]] for row in batch], network.device)
        said = said.maximum(said.transpose(1, 2))
        answers: Tensor = network.added["pairs"](
            torch.cat([said.amax(dim=3), said[:, :, :, 0]], dim=-1),
            said[:, :, :, 1:],
            torch.arange(said.size(1), device=network.device) < sizes[:, None],
        )
        row, reading, x, y, _ = self.asked(batch, network.device)
        return answers[row, x, y, reading]


class PairNetwork(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.pairs = nn.Linear(2 * READINGS, _WIDTH)
        self.triples = nn.Linear(3 * READINGS, _WIDTH, bias=False)
        self.updates = nn.ModuleList(_Update() for _ in range(_LAYERS))
        self.answer = nn.Sequential(
            nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, READINGS // 2 * classes)
        )

    def forward(self, pairs: Tensor, triples: Tensor, present: Tensor) -> Tensor:
        """Logits ``[premise, x, y, reading, class]`` of every hypothesis about every pair.

        ``pairs[premise, x, y]`` pools the readings of the sentences about x and y, then those of
        the sentences that name nobody else. ``triples[premise, x, y, z]`` pools those that also
        name z. ``present[premise, x]`` is false for padding.
        """
        other = ~torch.eye(present.size(1), dtype=torch.bool, device=present.device)
        is_third = present[:, None, None, :] & other[:, None, :] & other[None, :, :]
        # What was said of x and y given z, of x and z given y, and of z and y given x.
        said = torch.cat([triples, triples.transpose(2, 3), triples.transpose(1, 3)], dim=-1)
        thirds = self.triples(said).masked_fill(~is_third[..., None], _NEVER)
        states = self.pairs(pairs)
        for update in self.updates:
            states = update(states, thirds)
        forwards = self.answer(states).unflatten(-1, (READINGS // 2, -1))
        return torch.stack([forwards, forwards.transpose(1, 2)], dim=4).flatten(3, 4)


class _Update(nn.Module):
    """Asks, for each ordered pair, whether some third variable stands to it in certain ways."""

    def __init__(self) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(_WIDTH)
        self.sides = nn.Linear(2 * _WIDTH, 3 * _WIDTH)
        self.change = nn.Sequential(
            nn.Linear(2 * _WIDTH, 2 * _WIDTH), nn.ReLU(), nn.Linear(2 * _WIDTH, _WIDTH)
        )

    def forward(self, states: Tensor, thirds: Tensor) -> Tensor:
        normed = self.norm(states)
        own, from_x, from_y = self.sides(torch.cat([normed, normed.transpose(1, 2)], -1)).chunk(
            3, -1
        )
        best = (thirds + from_x[:, :, None] + from_y[:, None]).max(dim=3).values
        return cast(Tensor, states + self.change(torch.cat([normed, (best + own).relu()], dim=-1)))
