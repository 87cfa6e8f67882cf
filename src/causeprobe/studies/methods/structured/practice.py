"""What the reasoner learns from: drawn premises with every claim's verdict, and the items."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from causeprobe.core.predictions import Examples
from causeprobe.core.seeds import stream
from causeprobe.studies.method import Objective, Step
from causeprobe.studies.methods.structured.reasoning import Read, Reasoning, reasoned
from causeprobe.studies.supervision.solved import CAN_FAIL, CAN_HOLD, Solved, solved_premises
from causeprobe.studies.training_set import TrainingSet

_GRAPHS_PER_STEP = 0.4  # of each size
_ITEM_STEPS = 0.08
_SHARES = {3: 0.2, 4: 0.6, 5: 2, 6: 4, 7: 2.5, 8: 3, 9: 3, 10: 2.5}  # of the other steps, by size
_VARIABLES_PER_STEP = 64
# Gradients of a perfect fit sink into subnormal numbers, on which processors are slow.
_SMOOTHING = 1e-4


@dataclass(frozen=True)
class PracticeExamples(Examples):
    drawn: Mapping[int, Sequence[tuple[Read, NDArray[np.uint8]]]]
    """For each number of variables, premises with their verdicts."""


class PracticeSet(TrainingSet):
    """Premises are drawn only for a recipe that has ``epoch_steps``."""

    def for_epoch(self, epoch: int) -> PracticeExamples:
        items = super().for_epoch(epoch)
        drawn: dict[int, list[tuple[Read, NDArray[np.uint8]]]] = {}
        for each in self._solved:
            facts = ((2 * meaning, x, y, *given) for meaning, x, y, given in each.facts)
            read = Read.of(
                len(each.verdicts), facts, is_hidden=each.is_hidden, is_open=each.is_open
            )
            drawn.setdefault(read.size, []).append((read, each.verdicts))
        return PracticeExamples(items.parts, items.targets, drawn)

    def outside_texts(self) -> Sequence[object]:
        return sorted(self.held_out)

    def other_groups(self) -> set[str]:
        return {group for each in self._solved for group in each.groups}

    @cached_property
    def _solved(self) -> list[Solved]:
        count = round(_GRAPHS_PER_STEP * self.recipe.epochs * (self.recipe.epoch_steps or 0))
        return solved_premises(count, self.held_out, stream(self.recipe.seed, "solved"))


class Practice(Objective):
    """Whether a claim can hold is learned too. That helps with large graphs."""

    def forward(self, step: Step[PracticeExamples, Reasoning]) -> tuple[Tensor, Tensor]:
        drawn, rng = step.examples.drawn, step.rng
        if not drawn or rng.random() < _ITEM_STEPS:
            logits = step.layout.logits(step.network, step.batch)
            risk = cross_entropy(logits, step.targets, label_smoothing=2 * _SMOOTHING)
            return risk, risk
        (size,) = rng.choices(list(drawn), [_SHARES[size] for size in drawn])
        premises, tables = zip(
            *rng.choices(drawn[size], k=_VARIABLES_PER_STEP // size), strict=True
        )
        logits, can_hold, change = reasoned(step.network, premises)
        verdicts = torch.from_numpy(np.stack(tables)).to(logits.device)
        cells = verdicts.nonzero(as_tuple=True)
        guesses = torch.stack([logits[..., 1] - logits[..., 0], can_hold], dim=-1)[cells]
        truths = torch.stack([verdicts == CAN_HOLD, verdicts != CAN_FAIL], dim=-1)[cells]
        smoothed = truths.float().clamp(_SMOOTHING, 1 - _SMOOTHING)
        risk, other = binary_cross_entropy_with_logits(guesses, smoothed, reduction="none").mean(0)
        return risk + other / 2 + self.recipe.penalty * change, risk
