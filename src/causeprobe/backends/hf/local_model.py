"""What all kinds of local model share: texts that do not fit, sharding, and a description."""

import logging
import re
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from random import Random
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor

from causeprobe.backends.hf.architectures import position_limit
from causeprobe.backends.hf.checkpoint import Checkpoint
from causeprobe.backends.hf.processes import is_main_process, sharded
from causeprobe.backends.hf.settings import PREMISE_CUT, HfSettings
from causeprobe.backends.replies import CUT_OFF, TOO_LONG
from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import InputError, RunError
from causeprobe.core.predictions import Prediction
from causeprobe.core.seeds import stream
from causeprobe.core.text import split_text

log = logging.getLogger(__name__)

_STATEMENT_END = re.compile(r"(?<=[.;!?])\s|\n")
Encoded = TypeVar("Encoded")


class LocalModel(ABC, Generic[Encoded]):
    def __init__(self, checkpoint: Checkpoint, settings: HfSettings) -> None:
        self.checkpoint, self.settings = checkpoint, settings
        self._given: list[Prediction] = []
        self._warned: set[str] = set()

    @abstractmethod
    def _encode(self, conversation: Conversation) -> Encoded | None:
        """The network's input, or None if it does not fit."""

    @abstractmethod
    def _answer(self, inputs: Sequence[Encoded]) -> list[Prediction]: ...

    def _sample(self, inputs: Sequence[Encoded], streams: Sequence[Random]) -> list[Prediction]:
        """An answer drawn from each stream. A classifier draws nothing, and reads an input once."""
        distinct = list(dict.fromkeys(inputs))
        answers = dict(zip(distinct, self._answer(distinct), strict=True))
        return [answers[each] for each in inputs]

    @abstractmethod
    def _details(self) -> dict[str, Any]:
        """This kind's part of the description."""

    def predict(self, texts: Sequence[str]) -> list[Prediction]:
        return self.converse(list(map(Conversation.of, texts)))

    def converse(
        self, conversations: Sequence[Conversation], seed: int | None = None
    ) -> list[Prediction]:
        """The next reply in each. They open with the items' own texts.

        With a ``seed`` replies are sampled, each from a stream of its own, whatever else is asked.
        """
        predictions = sharded(partial(self._predict_share, seed), conversations)
        self._given += predictions
        self._gather_counts()
        for warning in self._warnings() if is_main_process() else ():
            if (gist := re.sub(r"[0-9,.]", "", warning)) not in self._warned:
                self._warned.add(gist)
                log.warning("%s", warning)
        return predictions

    def describe(self) -> dict[str, Any]:
        """How the texts so far were answered, for ``results.json``."""
        return {
            **self.checkpoint.describe(),
            **self._details(),
            "too_long": self._faults[TOO_LONG],
            "premise_cut": self._faults[PREMISE_CUT],
            "warnings": self._warnings(),
        }

    @property
    def _faults(self) -> Counter[str | None]:
        return Counter(prediction.fault for prediction in self._given)

    def _gather_counts(self) -> None:
        """Sum over all processes what each has counted for the description and the warnings."""

    def _predict_share(self, seed: int | None, texts: Sequence[Conversation]) -> list[Prediction]:
        encode = cache(lambda turns: self._encode(Conversation(turns)))
        inputs: list[Encoded | None] = [encode(text.turns) for text in texts]
        long = {index for index, encoded in enumerate(inputs) if encoded is None}
        if self.settings.cut_premise:
            for index in long:
                inputs[index] = self._encode_cut(texts[index])
        fitting = {index: encoded for index, encoded in enumerate(inputs) if encoded is not None}
        predictions = [Prediction(None, fault=TOO_LONG)] * len(texts)
        with running():
            if seed is None or not fitting:
                answers = self._answer(list(fitting.values())) if fitting else []
            else:
                streams = [stream(seed, "sample", texts[i].sample, texts[i]) for i in fitting]
                answers = self._sample(list(fitting.values()), streams)
        for index, answer in zip(fitting, answers, strict=True):
            predictions[index] = replace(answer, fault=PREMISE_CUT) if index in long else answer
        return predictions

    def _encode_cut(self, conversation: Conversation) -> Encoded | None:
        """Keep the whole hypothesis and prompt, and as many of the premise's statements as fit.

        Part of a statement could say something false, so each stays or goes whole.
        """
        premise, hypothesis = split_text(conversation.turns[0])
        gap = premise[len(premise.rstrip()) :]
        ends = [match.start() for match in _STATEMENT_END.finditer(premise)]

        def encode(end: int) -> Encoded | None:
            return self._encode(conversation.opened(lambda _: premise[:end] + gap + hypothesis))

        fitting = bisect_left(ends, True, key=lambda end: encode(end) is None)
        return encode(ends[fitting - 1]) if fitting else None

    def _warnings(self) -> list[str]:
        """What a reader of the scores must know."""
        context = f"{self.checkpoint.context or 0:,} tokens"
        outcome = "They get no answer."
        if not self.settings.cut_premise:
            outcome += " --cut-premise would shorten them."
        if self.checkpoint.context != position_limit(self.checkpoint.network):
            outcome += " A larger --context would let the model read them."
        messages = {
            TOO_LONG: f"do not fit the model's {context}{self._room_needed()}. {outcome}",
            PREMISE_CUT: f"lost the end of their premise, to fit the model's {context}.",
            CUT_OFF: "got a reply that was cut off, which counts as wrong unless it opens with the "
            "answer; raise --max-new-tokens.",
        }
        return [
            f"{count:,} of {self._faults.total():,} texts {message}"
            for fault, message in messages.items()
            if (count := self._faults[fault])
        ]

    def _room_needed(self) -> str:
        """Words for what else must fit beside a text."""
        return ""


@contextmanager
def running() -> Iterator[None]:
    try:
        with torch.inference_mode():
            yield
    except torch.OutOfMemoryError as error:
        raise RunError(
            "The device ran out of memory; lower --batch-tokens, or use --dtype bfloat16."
        ) from error


def chances(scores: Tensor) -> Tensor:
    """Each row's softmax."""
    shares = scores.cpu().double().softmax(-1)
    if shares.isnan().any():
        raise InputError(
            "The model's scores are not numbers; use --dtype float32, or check its weights."
        )
    return shares
