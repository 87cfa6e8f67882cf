"""How to run a Hugging Face model. This file needs no torch, so the command line can read it."""

from dataclasses import dataclass
from enum import StrEnum

from causeprobe.core.errors import InputError, choose

PREMISE_CUT = "premise cut"
"""The fault of a text that ``cut_premise`` shortened."""


class Scoring(StrEnum):
    """How answers are found. ``auto`` takes log-probabilities unless reasoning must come first."""

    AUTO = "auto"
    LOGPROBS = "logprobs"
    GENERATE = "generate"


class Dtype(StrEnum):
    """The weights' type. ``auto`` is float32 on a CPU, and the checkpoint's own elsewhere."""

    AUTO = "auto"
    FLOAT32 = "float32"
    BFLOAT16 = "bfloat16"
    FLOAT16 = "float16"


@dataclass(frozen=True)
class HfSettings:
    """How to run a local model. ``batch_tokens`` bounds the tokens, and so the memory, of a pass.

    ``context`` is the most tokens that the model may read, by default what its files state. A text
    that does not fit gets no answer, unless ``cut_premise`` lets the end of its premise go.

    For classifiers, ``positive_label`` names the label that means 1, and ``text_pair`` says whether
    premise and hypothesis go in as two segments. By default the config's labels decide both.
    """

    scoring: Scoring = Scoring.AUTO
    dtype: Dtype = Dtype.AUTO
    max_new_tokens: int = 512
    batch_tokens: int = 8192
    context: int | None = None
    cut_premise: bool = False
    positive_label: str | None = None
    text_pair: bool | None = None
    revision: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "scoring", choose(Scoring, self.scoring, "scoring"))
        object.__setattr__(self, "dtype", choose(Dtype, self.dtype, "dtype"))
        for name in ("max_new_tokens", "batch_tokens", "context"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise InputError(f"--{name.replace('_', '-')} must be 1 or more.")
