"""What every layout offers: rows, batches of them, and their logits."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from random import Random
from typing import Any, Self

import numpy as np
import torch
from torch import Tensor, nn
from transformers import PreTrainedTokenizerBase

from causeprobe.backends.hf.batches import longest_first
from causeprobe.studies.encoders.network import Network
from causeprobe.studies.glosses import UnsureReading

MAX_TOKENS = 512
ROOM = MAX_TOKENS - 2  # beside the first and the last token
_BATCHES_SORTED_TOGETHER = 50

BatchRow = tuple[int, ...]
"""The positions of the items that one row of a batch serves."""

Parts = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Lengths:
    """How many of the items pass 512 tokens, and what that cost them."""

    items: int
    too_long: int
    hypothesis_cut: int = 0
    hypothesis_lost: int = 0


class InputLayout(ABC):
    """Texts made ready for a network."""

    NAME: str
    """What model cards call it, so it never changes."""
    SHARES_PREMISES = True
    """Whether a premise is read once for all of its hypotheses."""
    PASS_WIDTH = 8192
    """The total width of a batch when predicting; more only spills out of the processor's cache."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, parts: Parts) -> None:
        self.tokenizer = tokenizer
        self.parts = parts
        self._first, self._last = tokenizer("")["input_ids"]

    @classmethod
    def added(cls, encoder: Any) -> dict[str, nn.Module]:
        """The modules that this layout needs beside the encoder."""
        return {}

    def prepare(self, network: Network) -> None:  # noqa: B027 (most layouts need no network)
        """Work out whatever the rows depend on that only the network can tell."""

    def subset(self, places: Sequence[int], network: Network) -> Self:
        """The layout of the items at these places."""
        part = type(self)(self.tokenizer, [self.parts[place] for place in places])
        with torch.no_grad():
            part.prepare(network)
        return part

    @abstractmethod
    def rows(self, rng: Random | None = None) -> list[BatchRow]:
        """Rows that serve each item it can answer once; ``rng`` shuffles them for training."""

    @abstractmethod
    def width(self, row: BatchRow) -> int:
        """What a row costs, in tokens or their like."""

    @abstractmethod
    def logits(self, network: Network, batch: Sequence[BatchRow]) -> Tensor:
        """``[item, class]``, for the items of the rows in their order."""

    def chances(self, network: Network, batch: Sequence[BatchRow]) -> Tensor:
        """The probabilities that it answers with, on the CPU. They are NaN for no answer."""
        return self.logits(network, batch).cpu().double().softmax(dim=-1)

    @abstractmethod
    def lengths(self) -> Lengths: ...

    def selections(self, network: Network) -> list[frozenset[int]] | None:
        """For a layout that selects, the sentences of each item's premise that it keeps."""
        return None

    def doubts(self) -> list[UnsureReading]:
        """For a layout that reads sentence by sentence, those that it is unsure of."""
        return []

    def training_batches(
        self, size: int, rng: Random, *, like_lengths: bool
    ) -> list[list[BatchRow]]:
        rows = self.rows(rng)
        if like_lengths:
            pools = _chunks(rows, size * _BATCHES_SORTED_TOGETHER)
            rows = [row for pool in pools for row in sorted(pool, key=self.width)]
        batches = _chunks(rows, size)
        rng.shuffle(batches)
        return batches

    def prediction_batches(self) -> list[list[BatchRow]]:
        rows = self.rows()
        batches = longest_first(list(map(self.width, rows)), self.PASS_WIDTH)
        return [[rows[at] for at in batch] for batch in batches]

    def tokenised(self, texts: Iterable[str]) -> dict[str, list[int]]:
        """The tokens of each distinct text, without the special ones."""
        distinct = list(dict.fromkeys(texts))
        if not _reads_by_words(self.tokenizer):
            return self._tokens_of(distinct)
        words = self._tokens_of(list({word for text in distinct for word in text.split(" ")}))
        return {text: [t for word in text.split(" ") for t in words[word]] for text in distinct}

    def _tokens_of(self, distinct: list[str]) -> dict[str, list[int]]:
        tokens: dict[str, list[int]] = {}
        for start in range(0, len(distinct), 256):
            chunk = distinct[start : start + 256]
            encoded = self.tokenizer(chunk, add_special_tokens=False, verbose=False)["input_ids"]
            tokens.update(zip(chunk, encoded, strict=True))
        return tokens

    def framed(self, tokens: list[int]) -> list[int]:
        return [self._first, *tokens, self._last]

    def token_batch(
        self, sequences: Iterable[Sequence[int]], device: torch.device
    ) -> tuple[Tensor, Tensor]:
        """Padded tokens ``[text, token]``, and which of them are real."""
        tokens = padded(sequences, device)
        present = tokens >= 0
        return tokens.masked_fill(~present, self.tokenizer.pad_token_id), present


def _reads_by_words(tokenizer: PreTrainedTokenizerBase) -> bool:
    """Whether a word's tokens never depend on its neighbours, so that it is tokenised once."""
    own = getattr(tokenizer, "backend_tokenizer", None)
    steps = [type(getattr(own, step, None)).__name__ for step in ("normalizer", "pre_tokenizer")]
    return steps == ["BertNormalizer", "BertPreTokenizer"] and not any(
        " " in token for token in tokenizer.get_added_vocab()
    )


def items_of(batch: Sequence[BatchRow]) -> list[int]:
    return [item for row in batch for item in row]


def rows_by_premise(
    parts: Iterable[tuple[int, str]], most: int, rng: Random | None
) -> list[BatchRow]:
    """Rows of at most ``most`` items that share their premise, from (position, premise) pairs."""
    sharing: dict[str, list[int]] = {}
    for item, premise in parts:
        sharing.setdefault(premise, []).append(item)
    rows: list[BatchRow] = []
    for items in sharing.values():
        order = rng.sample(items, len(items)) if rng else items
        count = ceil(len(items) / most)
        rows += [tuple(order[start::count]) for start in range(count)]
    return rng.sample(rows, len(rows)) if rng else rows


def padded(sequences: Iterable[Any], device: torch.device) -> Tensor:
    """Sequences of whole numbers as the rows of one tensor, filled up with -1."""
    rows = list(sequences)
    array = np.full((len(rows), max(map(len, rows))), -1, dtype=np.int64)
    for target, row in zip(array, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(array).to(device)


def gather(table: Tensor, places: Tensor) -> Tensor:
    """The rows of ``table`` at ``places``. Padding gets the first."""
    return torch.unflatten(table.index_select(0, places.clamp(min=0).flatten()), 0, places.shape)


def _chunks(rows: list[BatchRow], size: int) -> list[list[BatchRow]]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]
