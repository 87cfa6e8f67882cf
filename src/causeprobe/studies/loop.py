"""The training loop."""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import cycle, islice

import torch
from accelerate.utils import reduce, set_seed
from sklearn.metrics import (
    accuracy_score,
    balanced_accuracy_score,
    f1_score,
    log_loss,
    recall_score,
)
from torch import nn

from causeprobe.backends.hf.processes import process_state
from causeprobe.core.errors import RunError
from causeprobe.core.predictions import Examples
from causeprobe.core.progress import progress
from causeprobe.core.seeds import stream
from causeprobe.core.task import Task
from causeprobe.studies.catalogue import layout_named
from causeprobe.studies.checkpoint import TrainingCheckpoint
from causeprobe.studies.determinism import repeatable
from causeprobe.studies.encoders.encoder import EncoderModel
from causeprobe.studies.encoders.layout import BatchRow, InputLayout, Lengths, items_of
from causeprobe.studies.method import Objective, Step
from causeprobe.studies.optimizers import optimizers_for, set_rates
from causeprobe.studies.recipe import Recipe
from causeprobe.studies.tracking import Track
from causeprobe.studies.training_set import EpochExamples

log = logging.getLogger(__name__)

_HEADLINES: dict[str, Callable[..., float]] = {
    "f1": partial(f1_score, zero_division=0),
    "macro_f1": partial(f1_score, average="macro", zero_division=0),
    "accuracy": accuracy_score,
    "balanced_accuracy": balanced_accuracy_score,
}

SECONDS_BETWEEN_CHECKPOINTS = 30.0
_BATCHES_FOR_FIT = 40


@dataclass(frozen=True)
class Validation:
    """The figures after an epoch. ``score`` is the task's headline metric."""

    epoch: int
    step: int
    loss: float
    accuracy: float
    score: float


@dataclass
class History:
    """A training's record. ``train_lengths`` is of the last epoch, and ``shown`` of all.

    ``fit`` is the finished model's balanced accuracy on some of the last epoch's batches.
    """

    device: str
    precision: str
    processes: int
    losses: list[float] = field(default_factory=list)
    validations: list[Validation] = field(default_factory=list)
    shown: int = 0
    seconds: float = 0.0
    fit: float | None = None
    train_lengths: Lengths | None = None
    dev_lengths: Lengths | None = None


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware has bfloat16; emulating it is slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # The public torch.cpu.get_capabilities is too recent for the oldest supported torch.
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def start_model(recipe: Recipe, task: Task) -> EncoderModel:
    """The pretrained encoder with a new head, which the seed fixes."""
    set_seed(recipe.seed % 2**32)
    return EncoderModel.load(
        recipe.encoder, task, layout_named(recipe.layout), layers=recipe.layers
    )


class Trainer:
    """Trains ``model`` in place. Under ``accelerate launch`` each process takes its own batches.

    It uses no ``Accelerator``, which would scale the loss as a launcher's settings say, for float16
    or for accumulation. Training is in float32 or bfloat16, which need no scaling.
    """

    def __init__(
        self, model: EncoderModel, recipe: Recipe, task: Task, objective: type[Objective]
    ) -> None:
        self.model, self.recipe, self.task = model, recipe, task
        self.process = process_state()
        device = model.network.device
        bf16 = model.network.bf16 = recipe.bf16 and has_bf16(device)
        model.network.encoder.get_input_embeddings().requires_grad_(not recipe.frozen_words)
        self.objective = objective(model.network, recipe).to(device)
        self.trained = nn.ModuleDict({"network": model.network, "objective": self.objective})
        self.weights = [weight for weight in self.trained.parameters() if weight.requires_grad]
        self.optimizers = optimizers_for(self.trained, recipe, bf16=bf16)
        precision = "bf16" if bf16 else "float32"
        self.history = History(device.type, precision, self.process.num_processes)
        self._clock = time.perf_counter()

    def fit(
        self,
        for_epoch: EpochExamples,
        dev: Examples,
        checkpoint: TrainingCheckpoint | None = None,
        track: Track = lambda figures, step: None,
    ) -> History:
        """Train, and validate after each epoch. ``track`` gets the figures of both."""
        with repeatable(self.model.network.device):
            return self._fit(for_epoch, dev, checkpoint, track)

    def _fit(
        self,
        for_epoch: EpochExamples,
        dev: Examples,
        checkpoint: TrainingCheckpoint | None,
        track: Track,
    ) -> History:
        history, recipe = self.history, self.recipe
        self._clock = time.perf_counter()
        if checkpoint:
            self._resume(checkpoint)
        dev_layout = self.model.lay_out(dev.parts)
        examples = layout = None
        while not self._is_finished():
            epoch = len(history.validations) + 1
            if (fresh := for_epoch(epoch)) is not examples or layout is None:
                examples, layout = fresh, self.model.lay_out(fresh.parts)
            batches = self._own_batches(layout, epoch)
            start = history.validations[-1].step if history.validations else 0
            self.model.network.train(recipe.dropout)
            for number in progress(
                range(len(history.losses) - start, len(batches)), f"Epoch {epoch}"
            ):
                done = (epoch - 1 + (number + 1) / len(batches)) / recipe.epochs
                self._step(examples, layout, batches[number], done)
                self._record(checkpoint, track)
            if checkpoint and epoch >= recipe.epochs:
                self._save(checkpoint)  # nothing is lost to a kill while the model is being written
            history.shown += len(examples.parts)
            history.train_lengths, history.dev_lengths = layout.lengths(), dev_layout.lengths()
            latest = self._validate(dev_layout, dev, epoch)
            figures = {"loss": latest.loss, "accuracy": latest.accuracy, "score": latest.score}
            track({f"dev/{name}": value for name, value in figures.items()}, latest.step)
            if self._is_finished():
                history.fit = self._fit_on(examples, layout, batches[:_BATCHES_FOR_FIT])
        self._count_time()
        return history

    @torch.no_grad()
    def _fit_on(self, given: Examples, layout: InputLayout, batches: list[list[BatchRow]]) -> float:
        logits = torch.cat([layout.logits(self.model.network, batch) for batch in batches])
        targets = [given.targets[item] for batch in batches for item in items_of(batch)]
        answers, labels = logits.argmax(1).tolist(), sorted(set(targets))
        return float(recall_score(targets, answers, labels=labels, average="macro"))

    def _record(self, checkpoint: TrainingCheckpoint | None, track: Track) -> None:
        track({"train/loss": self.history.losses[-1]}, len(self.history.losses))
        if checkpoint and time.perf_counter() - self._clock > SECONDS_BETWEEN_CHECKPOINTS:
            self._save(checkpoint)

    def _is_finished(self) -> bool:
        validations, recipe = self.history.validations, self.recipe
        return len(validations) >= recipe.epochs + recipe.extra_epochs or (
            len(validations) >= recipe.epochs and validations[-1].score >= (recipe.target or 0)
        )

    def _own_batches(self, layout: InputLayout, epoch: int) -> list[list[BatchRow]]:
        """This process's batches. All get equally many; the first make up the number."""
        recipe, processes = self.recipe, self.process.num_processes
        rng = stream(recipe.seed, "batches", epoch)
        batches = layout.training_batches(recipe.batch_size, rng, like_lengths=recipe.like_lengths)
        batches = list(islice(cycle(batches), recipe.epoch_steps or len(batches)))
        batches += (batches * processes)[: -len(batches) % processes]
        return batches[self.process.process_index :: processes]

    def _step(
        self, examples: Examples, layout: InputLayout, batch: Sequence[BatchRow], done: float
    ) -> None:
        process, losses = self.process, self.history.losses
        # Each step is seeded by its number, so a checkpoint needs no generator's state.
        rng = stream(self.recipe.seed, "step", len(losses), process.process_index)
        torch.manual_seed(rng.getrandbits(63))
        set_rates(self.optimizers, self.recipe, done)
        loss, risk = self.objective(Step(self.model.network, examples, layout, batch, done, rng))
        if not loss.isfinite():
            raise RunError(f"The loss diverged at step {len(losses) + 1}; lower --learning-rate.")
        loss.backward()
        if process.num_processes > 1:
            self._average_gradients()
        nn.utils.clip_grad_norm_(self.weights, self.recipe.max_gradient_norm)
        for optimizer in self.optimizers:
            optimizer.step()
            optimizer.zero_grad()
        losses.append(round(reduce(risk.detach(), "mean").item(), 4))

    def _average_gradients(self) -> None:
        """Average over the processes. Layouts call layers directly, which DDP cannot follow."""
        gradients = [weight.grad for weight in self.weights if weight.grad is not None]
        mean = reduce(torch.cat([g.flatten() for g in gradients]), "mean")
        for gradient, part in zip(
            gradients, mean.split([g.numel() for g in gradients]), strict=True
        ):
            gradient.copy_(part.view_as(gradient))

    def _validate(self, layout: InputLayout, dev: Examples, epoch: int) -> Validation:
        classes = len(self.task.classes)
        given = self.model.probabilities(layout)
        probabilities = given.nan_to_num(1 / classes).numpy()
        wrong = (torch.tensor(dev.targets) + 1) % classes  # which no answer counts as
        answers = torch.where(given[:, 0].isnan(), wrong, given.argmax(dim=1)).numpy()
        headline = "macro_f1" if self.task.headline == "f1" and classes > 2 else self.task.headline
        result = Validation(
            epoch,
            len(self.history.losses),
            loss=float(log_loss(dev.targets, probabilities, labels=range(classes))),
            accuracy=float(accuracy_score(dev.targets, answers)),
            score=float(_HEADLINES[headline](dev.targets, answers)),
        )
        self.history.validations.append(result)
        if self.process.is_main_process:
            figures = {
                "loss": result.loss,
                "accuracy": result.accuracy,
                self.task.metric: result.score,
            }
            shown = ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
            log.info("Epoch %d: validation %s", epoch, shown)
        return result

    def _count_time(self) -> None:
        now = time.perf_counter()
        self.history.seconds = round(self.history.seconds + now - self._clock, 1)
        self._clock = now

    def _save(self, checkpoint: TrainingCheckpoint) -> None:
        self._count_time()
        if self.process.is_main_process:
            checkpoint.save(self.trained, self.optimizers, asdict(self.history))

    def _resume(self, checkpoint: TrainingCheckpoint) -> None:
        if stored := checkpoint.restore(self.trained, self.optimizers):
            history = self.history
            history.losses, history.shown = stored["losses"], stored["shown"]
            history.validations = [Validation(**entry) for entry in stored["validations"]]
            history.seconds = stored["seconds"]
            log.info("Resuming after step %d.", len(history.losses))
        self.process.wait_for_everyone()
