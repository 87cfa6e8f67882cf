"""A state for each ordered pair of variables, and one update that runs until nothing changes.

No weight belongs to a variable or to a round, and third variables are pooled by their maximum. So
what is learned on 10 variables holds for 26, and renaming or reordering cannot change an answer.
"""

from itertools import count
from typing import NamedTuple, cast

import torch
from torch import Tensor, nn

MEANINGS = 16

_WIDTH = 40
_PARTS = [_WIDTH, _WIDTH, _WIDTH, 2 * _WIDTH]  # as x to z, as y to z, as x to y, and hidden units
_NEVER = -1e4
_SETTLED = 0.05
_ROUNDS_PER_VARIABLE = 4
_NOISE = 0.35
_ASTRAY, _LINGERING = 0.5, 0.15  # shares of the training steps


class Conclusions(NamedTuple):
    """``logits`` is ``[premise, x, y, meaning, class]``. The others serve training alone."""

    logits: Tensor
    can_hold: Tensor
    change: Tensor
    """The mean square of what the last round changed."""


class Reasoner(nn.Module):
    def __init__(self, pair_facts: int, triple_facts: int, classes: int) -> None:
        super().__init__()
        self.pairs = nn.Linear(pair_facts, _WIDTH)
        self.triples = nn.Linear(3 * triple_facts, _WIDTH, bias=False)
        for layer in (self.pairs, self.triples):
            nn.init.normal_(layer.weight, std=0.7)
        self.first_update, self.update = _Update(), _Update()
        self.update_offsets = nn.Linear(_WIDTH, sum(_PARTS))
        self.answer = nn.Linear(_WIDTH, MEANINGS * (classes + 1))

    def forward(self, pairs: Tensor, triples: Tensor, sizes: Tensor) -> Conclusions:
        """Judge every claim about every pair.

        ``pairs[premise, x, y]`` is what was said of x and y, and ``triples[premise, x, y, z]`` what
        was said of them given z. Only the first update sees these, and every round its result.
        """
        order = torch.arange(pairs.size(1), device=pairs.device)
        present = order < sizes[:, None]
        is_pair = (present[:, :, None] & present[:, None] & (order[:, None] != order))[..., None]
        is_side = torch.arange(sum(_PARTS), device=pairs.device) < 2 * _WIDTH
        barred = (is_side & ~is_pair) * _NEVER
        said = torch.cat([triples, triples.transpose(2, 3), triples.transpose(1, 3)], dim=-1)
        states = self.first_update(self.pairs(pairs), barred, self.triples(said))
        offsets = self.update_offsets(states) + barred
        if torch.is_grad_enabled():
            states, change = self._practised(states, offsets)
        else:
            states, change = self._settled(states, offsets, is_pair, sizes), states.new_zeros(())
        logits = self.answer(states).unflatten(-1, (MEANINGS, -1))
        return Conclusions(logits[..., 1:], logits[..., 0], (change * is_pair).square().mean())

    def _settled(self, states: Tensor, offsets: Tensor, is_pair: Tensor, sizes: Tensor) -> Tensor:
        """Each premise stops by itself, so that the others in its batch change no answer."""
        left = torch.arange(len(states), device=states.device)
        for rounds in count(1):
            new = self.update(old := states[left], offsets[left])
            states[left] = new
            change = ((new - old).abs() * is_pair[left]).amax(dim=(1, 2, 3))
            left = left[(change > _SETTLED) & (rounds < _ROUNDS_PER_VARIABLE * sizes[left])]
            if not len(left):
                break
        return states

    def _practised(self, states: Tensor, offsets: Tensor) -> tuple[Tensor, Tensor]:
        """A random number of noisy rounds, of which only the last few are learned from.

        In a large graph an arrow's reason arrives late, and must undo whatever was guessed before.
        So the rounds often start from the conclusions of another premise. The noise teaches the
        update to damp small errors, which a long path would otherwise amplify.
        """

        def after(rounds: int, states: Tensor, noise: float = 0.0) -> Tensor:
            for _ in range(rounds):
                noisy = states + noise * torch.randn_like(states) if noise else states
                states = self.update(noisy, offsets)
            return states

        length, lingering, astray = torch.rand(3).tolist()
        with torch.no_grad():
            if astray < _ASTRAY:
                states = after(6, states).roll(1, dims=0)
            rounds = int(states.size(1) * (0.6 + 0.7 * length)) + 16 * (lingering < _LINGERING)
            states = after(rounds, states, _NOISE)
        before = after(1, after(2, states, _NOISE))
        states = after(1, before)
        return states, states - before


class _Update(nn.Module):
    """Asks, for each ordered pair, whether some third variable stands to it in certain ways."""

    def __init__(self) -> None:
        super().__init__()
        self.parts = nn.Linear(2 * _WIDTH, sum(_PARTS), bias=False)
        self.found = nn.Linear(_WIDTH, 2 * _WIDTH, bias=False)
        self.change = nn.Linear(2 * _WIDTH, _WIDTH)
        self.norm = nn.LayerNorm(_WIDTH)

    def forward(self, states: Tensor, offsets: Tensor, thirds: Tensor | None = None) -> Tensor:
        both_ways = torch.cat([states, states.transpose(1, 2)], dim=-1)
        from_x, from_y, own, hidden = (self.parts(both_ways) + offsets).split(_PARTS, dim=-1)
        found = self.found((_best_third(from_x, from_y, thirds) + own).relu())
        return cast(Tensor, self.norm(states + self.change((hidden + found).relu())))


def _best_third(from_x: Tensor, from_y: Tensor, thirds: Tensor | None) -> Tensor:
    """The maximum over z of ``from_x[x, z] + from_y[y, z] + thirds[x, y, z]``."""
    if thirds is not None or not torch.is_grad_enabled():
        sums = from_x[:, :, None] + from_y[:, None]
        return (sums if thirds is None else sums + thirds).amax(dim=3)
    # With z in the low five bits, one integer maximum finds it, and no gradient has a z axis.
    of_x, of_y = ((side * 1024).int() << 5 for side in (from_x, from_y))
    places = torch.arange(of_x.size(1), dtype=torch.int32, device=of_x.device)[:, None]
    z = (((of_x + places)[:, :, None] + of_y[:, None]).amax(dim=3) & 31).long()
    return from_x.gather(2, z) + from_y.transpose(1, 2).gather(1, z)
