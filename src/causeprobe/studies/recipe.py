"""The settings of one training run."""

from dataclasses import dataclass, replace
from pathlib import Path

from causeprobe.core.seeds import DEFAULT_SEED

DEFAULT_ENCODER = "google/bert_uncased_L-2_H-128_A-2"
_ITEMS_PER_STEP = 24
_FEWEST_STEPS = 40


@dataclass(frozen=True, kw_only=True)
class Recipe:
    layout: str = ""
    """The name of the method's layout, which ``recipe_for`` fills in."""
    learning_rate: float
    epochs: int
    batch_size: int
    """In rows: texts, or premises with their hypotheses."""
    train_size: int | None
    """The most distinct items to train on; None is all of them."""
    dev_size: int | None
    reading_steps: int = 0
    """Steps with no items, and with their own rates, before the first epoch."""
    epoch_size: int | None = None
    """How many of those items an epoch draws, premise by premise; None is all of them."""
    per_premise: int | None = None
    """The most hypotheses that such a draw takes from one premise."""
    epoch_steps: int | None = None
    """How many batches an epoch has, which repeat if they are too few; None is each one once."""
    added_rate: float = 1.0
    """The learning rate of the modules added to the encoder, as a multiple of the encoder's."""
    tuned_width: int | None = None
    """The width of the encoder on which the rate was tuned, if a wider one needs a lower rate."""
    weight_decay: float = 0.01
    max_gradient_norm: float = 1.0
    warm_up_and_decay: bool = False
    dropout: bool = True
    frozen_words: bool = False
    """Leave the word embeddings as they are, so that unseen words stay comparable to seen ones."""
    muon: str | None = None
    """Weight matrices with this pattern in their name are trained by Muon, the rest by AdamW."""
    positive_weight: float = 1.0
    penalty: float = 0.0
    """The weight of the method's own term in the loss."""
    selected_share: float = 0.2
    """The share of a premise's sentences that a selector should keep."""
    target: float | None = None
    """The validation score to reach."""
    extra_epochs: int = 0
    """How many more epochs may run while the target is not met."""
    like_lengths: bool = True
    fused_optimizer: bool = True
    bf16: bool = False
    """Used only where the processor has it."""
    encoder: str = DEFAULT_ENCODER
    layers: int | None = None
    """How many of that encoder's layers to keep, from the bottom; None is all of them."""
    seed: int = DEFAULT_SEED

    def on(self, encoder: str | Path | None) -> "Recipe":
        """The recipe with the whole of another encoder, if one is given."""
        if not encoder or str(encoder) == self.encoder:
            return self
        return replace(self, encoder=str(encoder), layers=None)

    def for_size(self) -> "Recipe":
        """The recipe with its fixed numbers of steps shortened to suit ``train_size``."""
        if not self.train_size:
            return self
        most = max(_FEWEST_STEPS, self.train_size // _ITEMS_PER_STEP)
        epoch_steps = self.epoch_steps and min(self.epoch_steps, most)
        return replace(self, reading_steps=min(self.reading_steps, most), epoch_steps=epoch_steps)

    def for_width(self, width: int) -> "Recipe":
        """Lower a wider encoder's rate in proportion. The added modules keep theirs."""
        if self.tuned_width is None or width <= self.tuned_width:
            return self
        factor = self.tuned_width / width
        return replace(
            self,
            learning_rate=self.learning_rate * factor,
            added_rate=self.added_rate / factor,
            tuned_width=width,
        )
