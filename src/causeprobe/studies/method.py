"""What a training method is: its settings, its layout, its examples and its loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from causeprobe.core.family import TaskFamily
from causeprobe.core.predictions import Examples
from causeprobe.studies.encoders.encoder import EncoderModel
from causeprobe.studies.encoders.layout import BatchRow, InputLayout, items_of
from causeprobe.studies.encoders.network import Network
from causeprobe.studies.recipe import Recipe
from causeprobe.studies.supervision.supervisor import supervision_for
from causeprobe.studies.training_set import TrainingSet

_Examples = TypeVar("_Examples", bound=Examples)
_Layout = TypeVar("_Layout", bound=InputLayout)


@dataclass(frozen=True)
class Step(Generic[_Examples, _Layout]):
    """One batch. ``done`` is the share of the planned steps that has run."""

    network: Network
    examples: _Examples
    layout: _Layout
    batch: Sequence[BatchRow]
    done: float
    rng: Random

    def column(self, values: Sequence[Any]) -> Tensor:
        """The batch's entries in one field of the examples."""
        return torch.tensor([values[i] for i in items_of(self.batch)], device=self.network.device)

    @cached_property
    def targets(self) -> Tensor:
        return self.column(self.examples.targets)


class Objective(nn.Module):
    """Plain cross-entropy. A subclass's own parameters are trained too, and then thrown away."""

    weights: Tensor

    def __init__(self, network: Network, recipe: Recipe) -> None:
        super().__init__()
        self.recipe = recipe
        self.register_buffer("weights", torch.ones(network.classes))
        self.weights[1] = recipe.positive_weight

    def risk(self, logits: Tensor, targets: Tensor) -> Tensor:
        return cross_entropy(logits.float(), targets, weight=self.weights)

    def forward(self, step: Step[Any, Any]) -> tuple[Tensor, Tensor]:
        """The loss to minimise, and the classifier's cross-entropy for the loss curve."""
        risk = self.risk(step.layout.logits(step.network, step.batch), step.targets)
        return risk, risk


@dataclass(frozen=True)
class TrainingMethod:
    summary: str
    recipe: Callable[[TaskFamily], Recipe]
    layout: type[InputLayout]
    examples: type[TrainingSet] = TrainingSet
    objective: type[Objective] = Objective
    learns_from: str = "labels"
    """What a family lacks if the method does not suit it."""
    suits: Callable[[TaskFamily], bool] = lambda family: True
    exact: "TrainingMethod | None" = None
    """What ``--exact`` trains in its place."""
    pretrain: Callable[[EncoderModel, Recipe], None] = lambda model, recipe: None
    """What the model learns before it sees an item."""
    former_layouts: tuple[type[InputLayout], ...] = ()
    """Those of the models that earlier releases trained."""


def has_supervision(family: TaskFamily) -> bool:
    return supervision_for(family) is not None
