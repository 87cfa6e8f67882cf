"""Reading a checkpoint: safetensors only, and none of its own code."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import transformers
from transformers.utils import CONFIG_NAME
from transformers.utils import logging as transformers_logging
from transformers.utils.hub import cached_file, extract_commit_hash

from causeprobe.errors import InputError, first_line, quote
from causeprobe.models.hf.architectures import Kind, context_of, kind_of
from causeprobe.models.hf.processes import process_state
from causeprobe.models.hf.settings import Dtype, HfSettings

_LOADERS = {
    Kind.CAUSAL: "AutoModelForCausalLM",
    Kind.SEQ2SEQ: "AutoModelForSeq2SeqLM",
    Kind.CLASSIFIER: "AutoModelForSequenceClassification",
}
_FIND_IT = "give a hub name or a folder with config.json, a tokenizer and safetensors weights"


@dataclass(frozen=True)
class Checkpoint:
    """``revision`` is the hub commit, and None for a folder."""

    kind: Kind
    network: Any
    tokenizer: Any
    context: int | None
    revision: str | None = None

    def describe(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "architecture": type(self.network).__name__,
            "revision": self.revision,
            "dtype": str(self.network.dtype).removeprefix("torch."),
            "device": self.network.device.type,
            "processes": process_state().num_processes,
            "context": self.context,
        }


@dataclass(frozen=True)
class Source:
    """A model's config, which is enough to refuse it before its weights are fetched."""

    name: str
    revision: str | None
    config: Any
    kind: Kind

    @classmethod
    def find(cls, name: str, revision: str | None) -> "Source":
        folder = Path(name).expanduser()
        if name and folder.is_dir():
            if revision:
                raise InputError(f"{quote(name)} is a folder; leave out --revision.")
            name = str(folder)
        elif folder.exists() or name.startswith((".", "/", "~")):
            raise InputError(f"{quote(name)} is not a folder; {_FIND_IT}.")
        with _reading(name, _FIND_IT):
            # Naming the commit keeps all files to one revision. It also stops transformers from
            # asking the hub to convert a model that has only pickled weights.
            path = cached_file(name, CONFIG_NAME, revision=revision)
            commit = None if folder.is_dir() else extract_commit_hash(path, None)
            if path is None:
                raise FileNotFoundError(f"it has no {CONFIG_NAME}")
            stated = json.loads(Path(path).read_text(encoding="utf-8"))
            if "auto_map" in stated and stated.get("model_type") not in transformers.CONFIG_MAPPING:
                raise InputError(
                    f"{quote(name)} brings its own code, which causeprobe does not run; serve it "
                    "and use api:NAME."
                )
            if str(stated.get("transformers_weights")).endswith(".bin"):
                raise InputError(f"{quote(name)} names pickled weights; save it as safetensors.")
            config = transformers.AutoConfig.from_pretrained(
                name, revision=commit, trust_remote_code=False
            )
        return cls(name, commit, config, kind_of(name, config))

    def load(self, settings: HfSettings) -> Checkpoint:
        state = process_state()
        dtype = settings.dtype
        if dtype is Dtype.AUTO and state.device.type == "cpu":
            dtype = Dtype.FLOAT32
        spread = state.device.type == "cuda" and state.num_processes == 1
        files = {"revision": self.revision, "trust_remote_code": False}
        with _reading(self.name, "save a working tokenizer beside it"):
            tokenizer = transformers.AutoTokenizer.from_pretrained(self.name, **files)
            # Without the tokenizer's files, transformers makes one that knows no words.
            if len(tokenizer.get_vocab().keys() - tokenizer.get_added_vocab().keys()) < 2:
                raise FileNotFoundError("it has no vocabulary")
            if self.kind is Kind.CAUSAL and tokenizer.chat_template:
                tokenizer.apply_chat_template([{"role": "user", "content": "Is it so?"}])
        with _reading(self.name, "it needs whole safetensors weights, and the memory to hold them"):
            network, report = getattr(transformers, _LOADERS[self.kind]).from_pretrained(
                self.name,
                config=self.config,
                dtype=str(dtype),
                device_map="auto" if spread else state.device,
                use_safetensors=True,
                output_loading_info=True,
                **files,
            )
        if missing := sorted(report["missing_keys"]):
            raise InputError(
                f"{quote(self.name)} lacks weights such as {missing[0]}, so its answers would be "
                "random; give a model that was saved with its head."
            )
        if tokenizer.vocab_size > network.get_input_embeddings().weight.size(0):
            raise InputError(
                f"The tokenizer of {quote(self.name)} has more words than its network; save the "
                "one that it was trained with."
            )
        context = context_of(network, tokenizer, settings.context)
        return Checkpoint(self.kind, network.eval(), tokenizer, context, self.revision)


@contextmanager
def _reading(name: str, remedy: str) -> Iterator[None]:
    """Keep transformers quiet, and make one line of whatever a bad checkpoint raises in it."""
    verbosity = transformers_logging.get_verbosity()
    bars = transformers_logging.is_progress_bar_enabled()
    transformers_logging.set_verbosity_error()
    if not sys.stderr.isatty():
        transformers_logging.disable_progress_bar()
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"Cannot load {quote(name)} ({first_line(error)}); {remedy}.") from error
    finally:
        transformers_logging.set_verbosity(verbosity)
        if bars:
            transformers_logging.enable_progress_bar()
