"""Premises cut into sentences, each of which is encoded alone.

So a sentence is encoded once however many items hold it, and no premise is too long.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import PreTrainedTokenizerBase

from causeprobe.core.errors import LimitError, quote
from causeprobe.core.text import sentences_of
from causeprobe.studies.encoders.layout import (
    MAX_TOKENS,
    ROOM,
    BatchRow,
    InputLayout,
    Lengths,
    Parts,
    padded,
    rows_by_premise,
)
from causeprobe.studies.encoders.network import Network

HYPOTHESES_PER_ROW = 24
_MOST_KEPT = 25_000_000  # numbers in the states of sentences, which take 100 MB


@dataclass(frozen=True)
class Encoded:
    """The tokens of a batch's distinct sentences, and tables of places among them, padded with -1.

    Sentence 0 of each premise is an empty one, which gives even an empty premise a sentence.
    """

    words: Tensor  # [place]: the token
    states: Tensor  # [place, width]
    tokens: Tensor  # [row, token]: the places of the premise's tokens
    owners: Tensor  # [row, token]: the number of each one's sentence
    firsts: Tensor  # [row, sentence]: the place of its first token
    asking: Tensor  # [row, hypothesis]: the place of its first token
    lengths: Tensor  # [row, hypothesis]


class Sentencewise(InputLayout):
    PASS_WIDTH = 16_384
    DISGUISED = 0.0
    """The share of tokens that training shows the encoder as random ones, as if they were new."""

    def __init__(self, tokenizer: PreTrainedTokenizerBase, parts: Parts) -> None:
        super().__init__(tokenizer, parts)
        premises = dict.fromkeys(premise for premise, _ in parts)
        split = {premise: sentences_of(premise) for premise in premises}
        texts = [*(s for sentences in split.values() for s in sentences), *(h for _, h in parts)]
        self._pieces = [self.framed([])]
        numbers: dict[str, range] = {}
        sizes: dict[str, int] = {}
        for text, tokens in self.tokenised(texts).items():
            pieces = [tokens[at : at + ROOM] for at in range(0, len(tokens) or 1, ROOM)]
            numbers[text] = range(len(self._pieces), len(self._pieces) + len(pieces))
            sizes[text] = len(tokens)
            self._pieces += map(self.framed, pieces)
        for _, hypothesis in parts:
            if len(numbers[hypothesis]) > 1:
                raise LimitError(
                    f"The hypothesis {quote(hypothesis)} passes the limit of {MAX_TOKENS} tokens; "
                    'shorten it, or put "Hypothesis:" where it starts.'
                )
        self._sizes = np.array([len(piece) for piece in self._pieces])
        self._hypotheses = np.array([numbers[hypothesis][0] for _, hypothesis in parts])
        # For each premise, its pieces above the sentences that they belong to.
        self._premises = {
            premise: np.array(
                [(0, 0), *((n, i) for i, s in enumerate(sentences, 1) for n in numbers[s])]
            ).T
            for premise, sentences in split.items()
        }
        self._tokens = {p: sum(map(sizes.__getitem__, split[p])) for p in split}
        self._too_long = sum(self._tokens[p] + sizes[h] > ROOM for p, h in parts)
        self._kept: dict[int, Tensor] = {}

    def rows(self, rng: Random | None = None) -> list[BatchRow]:
        premises = enumerate(premise for premise, _ in self.parts)
        return rows_by_premise(premises, HYPOTHESES_PER_ROW, rng)

    def width(self, row: BatchRow) -> int:
        return self._tokens[self.parts[row[0]][0]] + 2 * len(row)

    def lengths(self) -> Lengths:
        return Lengths(len(self.parts), self._too_long)

    def prediction_batches(self) -> list[list[BatchRow]]:
        self._kept.clear()  # the weights may have changed since the last pass
        return super().prediction_batches()

    def _states(self, network: Network, pieces: list[int], last: bool) -> Tensor:
        """Without gradients, those of a piece are kept for the later batches."""
        kept = self._kept
        if self._sizes[list(kept)].sum() * network.width > _MOST_KEPT:
            kept.clear()
        if new := [n for n in pieces if n not in kept]:
            tokens = self.token_batch((self._pieces[n] for n in new), network.device)
            states = network.token_states(*tokens, last=last).split(self._sizes[new].tolist())
            kept.update(zip(new, states, strict=True))
        return torch.cat([kept[n] for n in pieces])

    def encoded(self, network: Network, batch: Sequence[BatchRow], *, last: bool) -> Encoded:
        """The states of a batch's sentences. ``last`` says whether to run a BERT's last layer."""
        device = network.device
        premises = [self._premises[self.parts[row[0]][0]] for row in batch]
        hypotheses = [self._hypotheses[list(row)] for row in batch]
        used = np.unique(np.concatenate([*(pieces for pieces, _ in premises), *hypotheses]))
        words, present = self.token_batch((self._pieces[n] for n in used), device)
        starts = np.zeros_like(self._sizes)
        starts[used] = self._sizes[used].cumsum() - self._sizes[used]
        shown = words
        if self.DISGUISED and torch.is_grad_enabled():
            is_disguised = torch.rand(words.shape, device=device) < self.DISGUISED
            shown = torch.randint_like(words, self.tokenizer.vocab_size).where(is_disguised, words)
        return Encoded(
            words[present],
            network.token_states(shown, present, last=last)
            if torch.is_grad_enabled()
            else self._states(network, used.tolist(), last),
            padded((_ranges(starts[p], self._sizes[p]) for p, _ in premises), device),
            padded((np.repeat(of, self._sizes[p]) for p, of in premises), device),
            padded((starts[p[np.diff(of, prepend=-1) > 0]] for p, of in premises), device),
            padded((starts[h] for h in hypotheses), device),
            padded((self._sizes[h] for h in hypotheses), device),
        )


def _ranges(starts: NDArray[np.int64], sizes: NDArray[np.int64]) -> NDArray[np.int64]:
    """The ranges of the given starts and sizes, end to end."""
    shifts: NDArray[np.int64] = np.repeat(starts - sizes.cumsum() + sizes, sizes)
    return shifts + np.arange(len(shifts))
