"""How texts become batches of tokens: cut at the length limit, or packed behind their premise."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import ceil
from random import Random

import numpy as np
import torch
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from causeprobe.errors import LimitError, quote
from causeprobe.models.bert import Network, classify_packed, classify_texts

MAX_TOKENS = 512
_TOKENS_PER_PASS = 8192  # when predicting; more only spills out of the processor's cache
_BATCHES_SORTED_TOGETHER = 50

Row = tuple[int, ...]
"""The positions of the items that one row of a batch serves."""


@dataclass(frozen=True)
class Lengths:
    """How many of the items were too long for one pass, and what that cost them."""

    items: int
    too_long: int
    hypothesis_cut: int
    hypothesis_lost: int


class Layout(ABC):
    """Tokenised texts. Each distinct premise and hypothesis is tokenised once."""

    def __init__(
        self, tokenizer: PreTrainedTokenizerBase, parts: Sequence[tuple[str, str]]
    ) -> None:
        distinct = list(dict.fromkeys(part for text in parts for part in text))
        tokens: dict[str, list[int]] = {}
        for start in range(0, len(distinct), 256):
            chunk = distinct[start : start + 256]
            encoded = tokenizer(chunk, add_special_tokens=False, verbose=False)["input_ids"]
            tokens.update(zip(chunk, encoded, strict=True))
        self.tokenizer = tokenizer
        self.parts = parts
        self.premises = [tokens[premise] for premise, _ in parts]
        self.hypotheses = [tokens[hypothesis] for _, hypothesis in parts]
        self._first, self._last = tokenizer("")["input_ids"]

    @abstractmethod
    def rows(self, rng: Random | None = None) -> list[Row]:
        """Rows that serve every item once; ``rng`` shuffles them for an epoch of training."""

    @abstractmethod
    def width(self, row: Row) -> int:
        """The number of tokens in a row."""

    @abstractmethod
    def logits(self, network: Network, batch: Sequence[Row]) -> Tensor:
        """``[item, class]``, for the items of the rows in their order."""

    @abstractmethod
    def lengths(self) -> Lengths: ...

    def training_batches(self, size: int, rng: Random, *, like_lengths: bool) -> list[list[Row]]:
        rows = self.rows(rng)
        if like_lengths:
            pools = _chunks(rows, size * _BATCHES_SORTED_TOGETHER)
            rows = [row for pool in pools for row in sorted(pool, key=self.width)]
        batches = _chunks(rows, size)
        rng.shuffle(batches)
        return batches

    def prediction_batches(self, size: int) -> list[list[Row]]:
        batches: list[list[Row]] = []
        room = 0
        for row in sorted(self.rows(), key=self.width, reverse=True):
            if not room:
                batches.append([])
                room = min(size, max(1, _TOKENS_PER_PASS // self.width(row)))
            batches[-1].append(row)
            room -= 1
        return batches

    def _framed(self, tokens: list[int]) -> list[int]:
        return [self._first, *tokens, self._last]


class Truncated(Layout):
    """One text to a row, cut at 512 tokens, as the reference study reads it."""

    _ROOM = MAX_TOKENS - 2

    def tokens(self, item: int) -> list[int]:
        return self._framed((self.premises[item] + self.hypotheses[item])[: self._ROOM])

    def rows(self, rng: Random | None = None) -> list[Row]:
        if rng:
            return [(item,) for item in rng.sample(range(len(self.parts)), len(self.parts))]
        # Items that lose their hypothesis are one input, so one row answers them all.
        alike: dict[tuple[str, str], list[int]] = {}
        for item, (premise, hypothesis) in enumerate(self.parts):
            lost = len(self.premises[item]) >= self._ROOM
            alike.setdefault((premise, "" if lost else hypothesis), []).append(item)
        return list(map(tuple, alike.values()))

    def width(self, row: Row) -> int:
        return min(MAX_TOKENS, len(self.premises[row[0]]) + len(self.hypotheses[row[0]]) + 2)

    def logits(self, network: Network, batch: Sequence[Row]) -> Tensor:
        padded = _padded([self.tokens(row[0]) for row in batch], network.device)
        logits = self._classify(network, padded.clamp(min=0), padded >= 0)
        return logits[[index for index, row in enumerate(batch) for _ in row]]

    def _classify(self, network: Network, tokens: Tensor, present: Tensor) -> Tensor:
        return classify_texts(network, tokens, present)

    def lengths(self) -> Lengths:
        pairs = zip(self.premises, self.hypotheses, strict=True)
        cut = sum(len(premise) + len(hypothesis) > self._ROOM for premise, hypothesis in pairs)
        lost = sum(len(premise) >= self._ROOM for premise in self.premises)
        return Lengths(len(self.parts), too_long=cut, hypothesis_cut=cut, hypothesis_lost=lost)


class Stock(Truncated):
    """As ``Truncated``, through transformers' own forward pass with all of its dropout."""

    def _classify(self, network: Network, tokens: Tensor, present: Tensor) -> Tensor:
        logits: Tensor = network(input_ids=tokens, attention_mask=present.long()).logits
        return logits


class Packed(Layout):
    """A premise is encoded once, in windows, with many hypotheses behind it. Nothing is cut."""

    HYPOTHESES_PER_ROW = 30
    WINDOW = MAX_TOKENS

    def __init__(
        self, tokenizer: PreTrainedTokenizerBase, parts: Sequence[tuple[str, str]]
    ) -> None:
        super().__init__(tokenizer, parts)
        self._sentence_ends = set(tokenizer(". ;", add_special_tokens=False)["input_ids"])
        self._sharing: dict[str, list[int]] = {}
        for item, (premise, hypothesis) in enumerate(parts):
            self._sharing.setdefault(premise, []).append(item)
            if len(self.hypotheses[item]) > MAX_TOKENS - 2:
                raise LimitError(
                    f"The hypothesis {quote(hypothesis)} passes the limit of {MAX_TOKENS} tokens; "
                    'shorten it, or put "Hypothesis:" where it starts.'
                )

    def rows(self, rng: Random | None = None) -> list[Row]:
        rows: list[Row] = []
        for items in self._sharing.values():
            order = rng.sample(items, len(items)) if rng else items
            count = ceil(len(items) / self.HYPOTHESES_PER_ROW)
            rows += [tuple(order[start::count]) for start in range(count)]
        return rng.sample(rows, len(rows)) if rng else rows

    def width(self, row: Row) -> int:
        return len(self.premises[row[0]]) + sum(len(self.hypotheses[item]) + 2 for item in row)

    def windows(self, premise: list[int]) -> list[list[int]]:
        """Pieces of about equal length that end where a sentence does, if one ends near by."""
        room = self.WINDOW - 2
        windows, start = [], 0
        while (rest := len(premise) - start) > room:
            stop = start + min(room, ceil(rest / ceil(rest / room)) + room // 16)
            ends = range(stop, (start + stop) // 2, -1)
            stop = next((end for end in ends if premise[end - 1] in self._sentence_ends), stop)
            windows.append(self._framed(premise[start:stop]))
            start = stop
        return [*windows, self._framed(premise[start:])]

    def logits(self, network: Network, batch: Sequence[Row]) -> Tensor:
        device = network.device
        windows = [self.windows(self.premises[row[0]]) for row in batch]
        most = max(map(len, windows))
        premise = _padded([w for of_row in windows for w in (*of_row, *[[]] * most)[:most]], device)
        premise = premise.unflatten(0, (len(batch), most))
        tails = [[self._framed(self.hypotheses[item]) for item in row] for row in batch]
        tail = _padded([[token for h in row for token in h] for row in tails], device)
        owner = _padded([[i for i, h in enumerate(row) for _ in h] for row in tails], device)
        place = _padded([[i for h in row for i in range(len(h))] for row in tails], device)
        starts = _padded([[0, *accumulate(map(len, row[:-1]))] for row in tails], device)
        logits = classify_packed(
            network,
            premise.clamp(min=0),
            premise >= 0,
            tail.clamp(min=0),
            owner,
            place.clamp(min=0),
            starts.clamp(min=0),
        )
        return logits[starts >= 0]

    def lengths(self) -> Lengths:
        split = sum(len(premise) > self.WINDOW - 2 for premise in self.premises)
        return Lengths(len(self.parts), too_long=split, hypothesis_cut=0, hypothesis_lost=0)


LAYOUTS: dict[str, type[Layout]] = {"truncated": Truncated, "stock": Stock, "packed": Packed}


def _chunks(rows: list[Row], size: int) -> list[list[Row]]:
    return [rows[start : start + size] for start in range(0, len(rows), size)]


def _padded(sequences: Iterable[Sequence[int]], device: torch.device) -> Tensor:
    """The sequences as the rows of one tensor, filled up with -1."""
    rows = list(sequences)
    array = np.full((len(rows), max(map(len, rows))), -1, dtype=np.int64)
    for target, row in zip(array, rows, strict=True):
        target[: len(row)] = row
    return torch.from_numpy(array).to(device)
