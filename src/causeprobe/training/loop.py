"""The training loop."""

import logging
import time
from copy import deepcopy
from dataclasses import dataclass

import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from sklearn.metrics import accuracy_score, f1_score, log_loss
from torch.nn.functional import cross_entropy

from causeprobe.models.base import Examples
from causeprobe.models.bert import Network
from causeprobe.models.encoder import EncoderModel
from causeprobe.models.layouts import Layout, Lengths
from causeprobe.progress import progress
from causeprobe.seeds import stream
from causeprobe.tasks import Task
from causeprobe.training.recipe import Recipe

log = logging.getLogger(__name__)

_WARM_UP = 0.05
_FINAL_RATE = 0.1


@dataclass(frozen=True)
class Validation:
    """``score`` is the task's headline metric."""

    epoch: int
    step: int
    loss: float
    accuracy: float
    score: float


@dataclass(frozen=True)
class History:
    losses: list[float]
    validations: list[Validation]
    kept_epoch: int
    train_lengths: Lengths
    dev_lengths: Lengths
    seconds: float
    device: str
    precision: str


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware has bfloat16; emulating it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities() if device.type == "cpu" else {}
    return any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))


def start_model(recipe: Recipe, task: Task) -> EncoderModel:
    """The pretrained encoder with a new head; the seed fixes the head and the dropout to come."""
    set_seed(recipe.seed)
    return EncoderModel.load(recipe.encoder, task, recipe.layout)


def fit(model: EncoderModel, recipe: Recipe, task: Task, train: Examples, dev: Examples) -> History:
    """Train ``model`` in place, and validate it after each epoch."""
    started = time.perf_counter()
    accelerator = Accelerator()
    device, network = accelerator.device, model.network
    bf16 = recipe.bf16 and has_bf16(device)
    layout, dev_layout = model.lay_out(train.parts), model.lay_out(dev.parts)
    targets = torch.tensor(train.targets, device=device)
    weights = torch.ones(len(task.classes), device=device)
    weights[1] = recipe.positive_weight
    optimizer = _optimizer(network, recipe)
    rng = stream(recipe.seed, "batches")
    losses: list[float] = []
    validations: list[Validation] = []
    best, best_weights = None, None

    for epoch in range(1, recipe.epochs + recipe.extra_epochs + 1):
        batches = layout.training_batches(recipe.batch_size, rng, like_lengths=recipe.like_lengths)
        network.train(recipe.dropout)
        for batch in progress(batches, f"Epoch {epoch}"):
            for group in optimizer.param_groups:
                group["lr"] = _rate(recipe, (len(losses) + 1) / (len(batches) * recipe.epochs))
            with torch.autocast(device.type, torch.bfloat16, enabled=bf16):
                logits = layout.logits(network, batch)
            items = [item for row in batch for item in row]
            loss = cross_entropy(logits.float(), targets[items], weight=weights)
            accelerator.backward(loss)
            accelerator.clip_grad_norm_(network.parameters(), recipe.max_gradient_norm)
            optimizer.step()
            optimizer.zero_grad()
            losses.append(round(loss.item(), 4))

        latest = _validate(model, dev_layout, dev, task, epoch, len(losses))
        validations.append(latest)
        if recipe.target is None or best is None or latest.score > best.score:
            best, best_weights = latest, deepcopy(network.state_dict())
        if epoch >= recipe.epochs and best.score >= (recipe.target or 0):
            break

    if best is None or best_weights is None:
        raise ValueError("a recipe needs at least one epoch")
    network.load_state_dict(best_weights)
    return History(
        losses,
        validations,
        best.epoch,
        layout.lengths(),
        dev_layout.lengths(),
        seconds=round(time.perf_counter() - started, 1),
        device=device.type,
        precision="bf16" if bf16 else "float32",
    )


def _optimizer(network: Network, recipe: Recipe) -> torch.optim.AdamW:
    """AdamW that, like transformers' Trainer, does not decay biases and normalisation weights."""
    groups = [
        {"params": [p for p in network.parameters() if p.ndim > 1]},
        {"params": [p for p in network.parameters() if p.ndim <= 1], "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(
        groups,
        recipe.learning_rate,
        betas=(0.9, 0.999),
        weight_decay=recipe.weight_decay,
        fused=recipe.fused_optimizer,
    )


def _rate(recipe: Recipe, done: float) -> float:
    """The learning rate when the share ``done`` of the planned steps has run."""
    if not recipe.warm_up_and_decay:
        return recipe.learning_rate
    return recipe.learning_rate * min(done / _WARM_UP, max(1 - done, _FINAL_RATE))


def _validate(
    model: EncoderModel, layout: Layout, dev: Examples, task: Task, epoch: int, step: int
) -> Validation:
    probabilities = model.probabilities(layout).numpy()
    answers = probabilities.argmax(axis=1)
    average = "macro" if task.is_pair else "binary"
    result = Validation(
        epoch,
        step,
        loss=float(log_loss(dev.targets, probabilities, labels=range(len(task.classes)))),
        accuracy=float(accuracy_score(dev.targets, answers)),
        score=float(f1_score(dev.targets, answers, average=average, zero_division=0)),
    )
    log.info(
        "Epoch %d: validation loss %.3f, accuracy %.3f, %s %.3f",
        *(epoch, result.loss, result.accuracy, "macro-F1" if task.is_pair else "F1", result.score),
    )
    return result
