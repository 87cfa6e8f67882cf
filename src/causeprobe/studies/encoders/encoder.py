"""A fine-tuned encoder: load it, ask it, save it."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import inf, isnan
from os.path import expanduser
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from transformers import (
    AutoConfig,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    PreTrainedTokenizerBase,
)
from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

from causeprobe.backends.hf.devices import current_device
from causeprobe.backends.hf.repository import quietly, reading
from causeprobe.core.errors import InputError, quote
from causeprobe.core.predictions import Prediction
from causeprobe.core.progress import progress
from causeprobe.core.seeds import digest
from causeprobe.core.task import Task
from causeprobe.core.text import split_text
from causeprobe.studies.encoders.layout import MAX_TOKENS, InputLayout, Parts, items_of
from causeprobe.studies.encoders.network import Network

_ADDED_FILE = "added.safetensors"
_REMEDY = "check the name and the network connection, or give a folder with safetensors weights"


@contextmanager
def _predicting() -> Iterator[None]:
    """Without oneDNN, whose kernel for each shape of batch would pin the memory freed around it."""
    with torch.no_grad(), torch.backends.mkldnn.flags(enabled=False, allow_tf32=None):
        yield


@dataclass(frozen=True)
class EncoderModel:
    network: Network
    tokenizer: PreTrainedTokenizerBase
    layout: type[InputLayout]

    @classmethod
    def load(
        cls,
        source: str | Path,
        task: Task,
        layout: type[InputLayout],
        *,
        trained: bool = False,
        layers: int | None = None,
    ) -> "EncoderModel":
        """Load a hub name or a folder onto the current device.

        What a pretrained encoder lacks is drawn at random; a ``trained`` one may lack nothing.
        Only safetensors weights are read, since the older format is a pickle.
        """
        source = expanduser(source)  # noqa: PTH111 (a Path would make "./a/b" a hub name)
        with reading(source, _REMEDY), quietly():
            config = AutoConfig.from_pretrained(
                source, trust_remote_code=False, id2label=dict(enumerate(map(str, task.classes)))
            )
            _check_kind(source, config)
            if layers:
                config.num_hidden_layers = layers
            tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=False)
            encoder, report = AutoModelForSequenceClassification.from_pretrained(
                source,
                config=config,
                use_safetensors=True,
                use_kernels=False,  # those from the hub ignore torch's deterministic mode
                dtype=torch.float32,
                ignore_mismatched_sizes=True,
                output_loading_info=True,
            )
            network = Network(encoder, layout.added(encoder))
            if trained and len(network.added):
                network.added.load_state_dict(load_file(Path(source, _ADDED_FILE)))
        absent = [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]
        body = f"{encoder.base_model_prefix}."
        absent = [k for k in absent if trained or (k.startswith(body) and ".pooler." not in k)]
        if absent or len(tokenizer) <= len(tokenizer.all_special_ids):
            what = min(absent, default="a vocabulary")
            raise InputError(f"{quote(source)} lacks {what}; train or download it again.")
        return cls(network.to(current_device()), tokenizer, layout)

    def save(self, folder: Path) -> None:
        with quietly():
            self.network.encoder.save_pretrained(folder)
            self.tokenizer.save_pretrained(folder)
        if len(self.network.added):
            save_file(self.network.added.state_dict(), folder / _ADDED_FILE)

    def fingerprint(self, part: torch.nn.Module | None = None) -> str:
        """A hash of the weights, or those of a ``part``, with the vocabulary and the layout."""
        weights = (
            w.cpu().contiguous().numpy() for w in (part or self.network).state_dict().values()
        )
        hashes = (hashlib.sha256(tensor.data).hexdigest() for tensor in weights)
        return digest([self.layout.NAME, sorted(self.tokenizer.get_vocab().items()), *hashes])

    def parameters(self) -> int:
        """How many the encoder and the added modules have."""
        return sum(weight.numel() for weight in self.network.parameters())

    def words(self, first: float = inf) -> list[str]:
        """The lower-case words of four letters or more among the ``first`` tokens."""
        tokens = (token for token, number in self.tokenizer.get_vocab().items() if number < first)
        spelled = (self.tokenizer.convert_tokens_to_string([token]) for token in tokens)
        words = (word.strip() for word in spelled)
        return sorted({w for w in words if w[3:] and w.isascii() and w.isalpha() and w.islower()})

    def lay_out(self, parts: Parts) -> InputLayout:
        layout = self.layout(self.tokenizer, parts)
        with _predicting():
            layout.prepare(self.network.eval())
        return layout

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        return self.predictions(self.lay_out([split_text(text) for text in texts]))

    def predictions(self, layout: InputLayout) -> list[Prediction]:
        return [
            Prediction(None) if isnan(row[0]) else Prediction.most_likely(row)
            for row in self.probabilities(layout).tolist()
        ]

    @_predicting()
    def probabilities(self, layout: InputLayout) -> torch.Tensor:
        """``[item, class]``, NaN where there is no answer."""
        self.network.eval()
        found = torch.full((len(layout.parts), self.network.classes), torch.nan).double()
        for batch in progress(layout.prediction_batches(), "Predicting"):
            found[items_of(batch)] = layout.chances(self.network, batch)
        return found


def _check_kind(source: str | Path, config: Any) -> None:
    is_encoder = config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES and not any(
        getattr(config, flag, False) for flag in ("is_encoder_decoder", "is_decoder")
    )
    if not is_encoder or getattr(config, "max_position_embeddings", MAX_TOKENS) < MAX_TOKENS:
        raise InputError(
            f"{quote(source)} is a {config.model_type} model, and training needs an encoder that "
            f"reads {MAX_TOKENS} tokens, such as BERT or RoBERTa; choose another --base-model."
        )
