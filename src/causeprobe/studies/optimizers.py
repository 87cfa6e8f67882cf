"""AdamW, Muon for the matrices that a recipe names, and the schedule of their rates."""

import re
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

from causeprobe.studies.recipe import Recipe

_WARM_UP = 0.05
_FINAL_RATE = 0.02
_EXTRA_RATE = 0.1
_MOMENTUM = 0.9


class Muon(torch.optim.Optimizer):
    """Momentum with each matrix's update made nearly orthogonal (Jordan et al., 2024).

    torch's own does that one matrix at a time, and in bfloat16 also where it is emulated.
    """

    def __init__(self, groups: Iterable[dict[str, Any]], precision: torch.dtype) -> None:
        super().__init__(groups, {})
        self.precision = precision

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            alike: dict[torch.Size, list[tuple[Tensor, Tensor]]] = {}
            for weight in group["params"]:
                if weight.grad is not None:
                    if not (state := self.state[weight]):
                        state["mean"] = torch.zeros_like(weight)
                    update = weight.grad.lerp(
                        state["mean"].lerp_(weight.grad, 1 - _MOMENTUM), _MOMENTUM
                    )
                    alike.setdefault(weight.shape, []).append((weight, update))
            for shape, pairs in alike.items():
                # This size is that of a usual AdamW update, so that one rate serves both.
                size = 0.2 * max(shape) ** 0.5 * group["lr"]
                updates = torch.stack([update for _, update in pairs]).to(self.precision)
                for (weight, _), update in zip(pairs, _orthogonalised(updates), strict=True):
                    weight.sub_(update, alpha=size)


def _orthogonalised(matrices: Tensor) -> Tensor:
    """Four Newton-Schulz steps, which move the singular values towards 1."""
    is_tall = matrices.size(1) > matrices.size(2)
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(4):
        gram = matrices.mT @ matrices if is_tall else matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        factors = (matrices, polynomial) if is_tall else (polynomial, matrices)
        matrices = torch.baddbmm(matrices, *factors, beta=3.4445)
    return matrices


def optimizers_for(
    trained: nn.Module, recipe: Recipe, *, bf16: bool = False
) -> list[torch.optim.Optimizer]:
    """The recipe's optimisers. As in transformers, biases and normalisation do not decay."""
    groups: dict[tuple[bool, bool, bool], list[nn.Parameter]] = {}
    for name, weight in trained.named_parameters():
        if weight.requires_grad:
            by_muon = weight.ndim == 2 and bool(recipe.muon and re.search(recipe.muon, name))
            groups.setdefault((by_muon, ".added." in name, weight.ndim > 1), []).append(weight)
    settings: dict[bool, list[dict[str, Any]]] = {False: [], True: []}
    for (by_muon, added, decays), weights in groups.items():
        peak = recipe.learning_rate * (recipe.added_rate if added else 1)
        decay = recipe.weight_decay * decays
        settings[by_muon].append({"params": weights, "peak": peak, "weight_decay": decay})
    adam = torch.optim.AdamW(settings[False], betas=(0.9, 0.999), fused=recipe.fused_optimizer)
    precision = torch.bfloat16 if bf16 else torch.float32
    return [adam, Muon(settings[True], precision)] if settings[True] else [adam]


def set_rates(optimizers: Iterable[torch.optim.Optimizer], recipe: Recipe, done: float) -> None:
    """Warm up, hold, and fall over the second half. ``done`` passes 1 in extra epochs."""
    factor = 1.0
    if recipe.warm_up_and_decay:
        planned = min(done / _WARM_UP, 1, 2 * (1 - done) + _FINAL_RATE)
        factor = planned if done <= 1 else _EXTRA_RATE
    for optimizer in optimizers:
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * factor
