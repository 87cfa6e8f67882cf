"""Facts that have been read, pooled into the pairs and triples of variables they are about."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from causeprobe.core.errors import InputError
from causeprobe.studies.encoders.layout import BatchRow, InputLayout, Lengths, rows_by_premise
from causeprobe.studies.encoders.network import Network
from causeprobe.studies.methods.structured.reasoner import MEANINGS, Conclusions, Reasoner

MAX_NAMES = 26
_HYPOTHESES_PER_ROW = 256
_NOBODY = -1
_STATEMENTS = slice(0, 4, 2)  # the readings "independent" and "dependent"
_RESULTS = slice(24, 28, 2)  # and "changes" and "does not change"


@dataclass(frozen=True)
class Read:
    """What some text says of ``size`` variables. ``is_cut``: a sentence of it was too long.

    A row of ``said`` is a reading, x, y, and one variable that is given or ``_NOBODY``. A premise
    ``is_hidden`` if it allows hidden causes, and ``is_open`` unless it says that it is complete.
    """

    size: int
    said: NDArray[np.int64]
    is_cut: bool = False
    is_hidden: bool = False
    is_open: bool = False

    @classmethod
    def of(cls, size: int, facts: Iterable[Sequence[int]], **flags: bool) -> "Read":
        """What ``facts`` say. Each is a reading, x, y and the given variables."""
        said = [(*fact[:3], third) for fact in facts for third in fact[3:] or (_NOBODY,)]
        return cls(size, np.array(said, dtype=np.int64).reshape(-1, 4), **flags)


class Reasoning(InputLayout):
    """A layout that answers from facts, which ``prepare`` reads from premise and hypothesis.

    An item whose hypothesis is about no two of its premise's variables gets no answer.
    """

    PASS_WIDTH = 16_384

    premises: list[Read]
    hypotheses: list[Read]

    @classmethod
    def added(cls, encoder: Any) -> dict[str, nn.Module]:
        classes = encoder.config.num_labels
        return {"pairs": Reasoner(pair_facts=8, triple_facts=2, classes=classes)}

    def rows(self, rng: Random | None = None) -> list[BatchRow]:
        answerable = (i for i, read in enumerate(self.hypotheses) if len(read.said))
        return rows_by_premise(
            ((i, self.parts[i][0]) for i in answerable), _HYPOTHESES_PER_ROW, rng
        )

    def training_batches(
        self, size: int, rng: Random, *, like_lengths: bool
    ) -> list[list[BatchRow]]:
        if batches := super().training_batches(size, rng, like_lengths=like_lengths):
            return batches
        raise InputError(
            "The model finds no training item that asks about two variables of its premise; "
            "check the items with `causeprobe audit`, or choose another method."
        )

    def width(self, row: BatchRow) -> int:
        return self.premises[row[0]].size ** 3

    def lengths(self) -> Lengths:
        """How many items were cut. Only a single sentence can be too long."""
        both = zip(self.premises, self.hypotheses, strict=True)
        too_long = sum(premise.is_cut or hypothesis.is_cut for premise, hypothesis in both)
        return Lengths(len(self.parts), too_long, sum(read.is_cut for read in self.hypotheses))

    def logits(self, network: Network, batch: Sequence[BatchRow]) -> Tensor:
        answers = reasoned(network, [self.premises[row[0]] for row in batch]).logits
        row, reading, x, y, _ = self.asked(batch, network.device)
        size = answers.size(1)
        cells = ((row * size + x) * size + y) * MEANINGS + reading // 2
        return answers.flatten(0, 3).index_select(0, cells)

    def asked(self, batch: Sequence[BatchRow], device: torch.device) -> Tensor:
        """For each item, its row in the batch and then its hypothesis as in ``Read.said``."""
        asked = [np.array([self.hypotheses[i].said[0] for i in items]) for items in batch]
        return _stacked(asked, device)


def pooled(premises: Sequence[Read], device: torch.device) -> tuple[Tensor, Tensor]:
    """``[premise, x, y, 1 + z, reading]``, with place 0 for nobody given; and the sizes."""
    sizes = [premise.size for premise in premises]
    row, reading, x, y, third = _stacked([premise.said for premise in premises], device)
    size = max(sizes)
    said = torch.zeros(len(sizes), size, size, size + 1, 2 * MEANINGS, device=device)
    said[row, x, y, third + 1, reading] = 1
    return said, torch.tensor(sizes, device=device)


def reasoned(network: Network, premises: Sequence[Read]) -> Conclusions:
    """What the ``Reasoner`` makes of the statements, the results and the premises' two flags."""
    said, sizes = pooled(premises, network.device)
    stated, results = said[..., _STATEMENTS], said[:, :, :, 0, _RESULTS]
    stated = stated.maximum(stated.transpose(1, 2))
    flags = said.new_tensor([(premise.is_hidden, premise.is_open) for premise in premises])
    flags = flags[:, None, None].expand_as(results)
    pairs = torch.cat([stated.amax(dim=3), stated[:, :, :, 0], results, flags], dim=-1)
    return cast(Conclusions, network.added["pairs"](pairs, stated[:, :, :, 1:], sizes))


def _stacked(tables: Sequence[NDArray[np.int64]], device: torch.device) -> Tensor:
    """The columns of the tables end to end, below one that numbers the tables."""
    numbers = np.repeat(np.arange(len(tables)), [len(table) for table in tables])
    return torch.from_numpy(np.vstack([numbers, np.concatenate(tables).T])).to(device)
