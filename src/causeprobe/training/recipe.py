"""The settings of one training run."""

from dataclasses import dataclass

from causeprobe.seeds import DEFAULT_SEED

DEFAULT_ENCODER = "google/bert_uncased_L-2_H-128_A-2"


@dataclass(frozen=True)
class Recipe:
    layout: str
    learning_rate: float
    epochs: int
    batch_size: int
    """In rows: texts, or premises with their packed hypotheses."""
    train_size: int | None
    """The most items to train on; None is all of them."""
    dev_size: int | None
    whole_premises: bool = False
    """Draw those items premise by premise, so that packing pays."""
    weight_decay: float = 0.01
    max_gradient_norm: float = 1.0
    warm_up_and_decay: bool = False
    dropout: bool = True
    positive_weight: float = 1.0
    target: float | None = None
    """The validation score to reach. With one, the best epoch's weights are kept."""
    extra_epochs: int = 0
    """How many more epochs may run while the target is not met."""
    like_lengths: bool = True
    fused_optimizer: bool = True
    bf16: bool = True
    """Used only where the processor has it."""
    encoder: str = DEFAULT_ENCODER
    seed: int = DEFAULT_SEED
