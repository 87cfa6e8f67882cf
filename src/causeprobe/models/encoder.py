"""A BERT classifier: load it, ask it, save it."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import PartialState
from transformers import AutoConfig, AutoTokenizer, PreTrainedTokenizerBase
from transformers.utils import logging as transformers_logging

from causeprobe.errors import InputError, first_line, quote
from causeprobe.models.base import Prediction
from causeprobe.models.bert import Network
from causeprobe.models.layouts import LAYOUTS, MAX_TOKENS, Layout
from causeprobe.progress import progress
from causeprobe.seeds import digest
from causeprobe.tasks import Task
from causeprobe.text import split_text

_PREDICTION_BATCH = 32
_HEAD = ("classifier.", "bert.pooler.")


@dataclass(frozen=True)
class EncoderModel:
    network: Network
    tokenizer: PreTrainedTokenizerBase
    layout: str

    @classmethod
    def load(
        cls, source: str | Path, task: Task, layout: str, *, whole: bool = False
    ) -> "EncoderModel":
        """Load a hub name or a folder onto the best device.

        A missing head is drawn at random, unless the model must be ``whole``. Only safetensors weights are read, since the older format is a pickle.
        """
        with _loading(source):
            config = AutoConfig.from_pretrained(
                source, trust_remote_code=False, id2label=dict(enumerate(map(str, task.classes)))
            )
        if config.model_type != "bert" or config.max_position_embeddings < MAX_TOKENS:
            raise InputError(
                f"{quote(source)} is a {config.model_type} model, and the training methods need a "
                f"BERT that reads {MAX_TOKENS} tokens; choose another --encoder."
            )
        with _loading(source):
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            loaded: Any = Network.from_pretrained(
                source,
                config=config,
                use_safetensors=True,
                dtype=torch.float32,
                ignore_mismatched_sizes=True,
                output_loading_info=True,
            )
        network, report = loaded
        absent = [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]
        absent = [key for key in absent if whole or not key.startswith(_HEAD)]
        if absent or len(tokenizer) <= len(tokenizer.all_special_ids) or layout not in LAYOUTS:
            what = min(absent, default="a vocabulary or a known layout")
            raise InputError(f"{quote(source)} lacks {what}; train or download it again.")
        return cls(network.to(PartialState().device), tokenizer, layout)

    def save(self, folder: Path) -> None:
        with _quietly():
            self.network.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)

    def fingerprint(self) -> str:
        """Changes with any weight, with the vocabulary and with the layout."""
        weights = (w.cpu().numpy().tobytes() for w in self.network.state_dict().values())
        hashes = (hashlib.sha256(tensor).hexdigest() for tensor in weights)
        return digest([self.layout, sorted(self.tokenizer.get_vocab().items()), *hashes])

    def lay_out(self, parts: Sequence[tuple[str, str]]) -> Layout:
        return LAYOUTS[self.layout](self.tokenizer, parts)

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        layout = self.lay_out([split_text(text) for text in texts])
        return [Prediction.most_likely(row) for row in self.probabilities(layout).tolist()]

    @torch.no_grad()
    def probabilities(self, layout: Layout) -> torch.Tensor:
        """``[item, class]``, always in float32, so that scores do not depend on the processor."""
        self.network.eval()
        found = torch.empty(len(layout.parts), self.network.num_labels, dtype=torch.float64)
        for batch in progress(layout.prediction_batches(_PREDICTION_BATCH), "Predicting"):
            logits = layout.logits(self.network, batch).cpu().double()
            found[[item for row in batch for item in row]] = logits.softmax(dim=-1)
        return found


@contextmanager
def _quietly() -> Iterator[None]:
    """Hide transformers' report on the new head, and its bars for work that takes no time."""
    verbosity = transformers_logging.get_verbosity()
    had_bars = transformers_logging.is_progress_bar_enabled()
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        yield
    finally:
        transformers_logging.set_verbosity(verbosity)
        if had_bars:
            transformers_logging.enable_progress_bar()


@contextmanager
def _loading(source: str | Path) -> Iterator[None]:
    try:
        with _quietly():
            yield
    except Exception as error:  # the hub, HTTP and safetensors errors share no narrower base
        raise InputError(
            f"Cannot load the model {quote(source)} ({first_line(error)}); check the name and the "
            "network connection, or give a folder with safetensors weights."
        ) from error
