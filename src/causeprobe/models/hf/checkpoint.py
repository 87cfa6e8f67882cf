"""Reading a checkpoint: safetensors only, and none of its own code."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import transformers
from transformers.utils import CONFIG_NAME, cached_file
from transformers.utils import logging as transformers_logging
from transformers.utils.hub import extract_commit_hash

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
        with _reading(name, "serve it and use api:NAME, since causeprobe runs no model's own code"):
            config = transformers.AutoConfig.from_pretrained(
                name, revision=commit, trust_remote_code=False
            )
        if not str(getattr(config, "transformers_weights", "") or ".json").endswith(
            (".safetensors", ".json")
        ):
            raise InputError(f"{quote(name)} names pickled weights; save it as safetensors.")
        return cls(name, commit, config, kind_of(name, config))

    def load(self, settings: HfSettings) -> Checkpoint:
        state = process_state()
        dtype = settings.dtype
        if dtype is Dtype.AUTO and state.device.type == "cpu":
            dtype = Dtype.FLOAT32
        spread = state.device.type == "cuda" and state.num_processes == 1
        files = {"revision": self.revision, "trust_remote_code": False}
        with _reading(self.name, "save its tokenizer beside it"):
            tokenizer = transformers.AutoTokenizer.from_pretrained(self.name, **files)
            # Without the tokenizer's files, transformers makes one that knows no words.
            if len(tokenizer.get_vocab().keys() - tokenizer.get_added_vocab().keys()) < 2:
                raise FileNotFoundError("it has no vocabulary")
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
        context = context_of(network, tokenizer, settings.context)
        return Checkpoint(self.kind, network.eval(), tokenizer, context, self.revision)


@contextmanager
def _reading(name: str, remedy: str) -> Iterator[None]:
    """Keep transformers quiet, and make one line of whatever a bad checkpoint raises in it."""
    verbosity = transformers_logging.get_verbosity()
    transformers_logging.set_verbosity_error()
    try:
        yield
    except Exception as error:
        raise InputError(f"Cannot load {quote(name)} ({first_line(error)}); {remedy}.") from error
    finally:
        transformers_logging.set_verbosity(verbosity)
