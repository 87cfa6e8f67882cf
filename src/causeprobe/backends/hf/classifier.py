"""Sequence classifiers: NLI models zero-shot, and models fine-tuned on the task."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from causeprobe.backends.hf.batches import Tokens, longest_first, pad, pass_budget
from causeprobe.backends.hf.checkpoint import Checkpoint
from causeprobe.backends.hf.labels import Labels
from causeprobe.backends.hf.local_model import LocalModel, chances
from causeprobe.backends.hf.settings import HfSettings
from causeprobe.core.episodes import Conversation
from causeprobe.core.predictions import Prediction
from causeprobe.core.progress import progress
from causeprobe.core.prompts import bare_parts
from causeprobe.core.task import Task


@dataclass(frozen=True)
class _Encoding:
    tokens: Tokens
    segments: Tokens


class Classifier(LocalModel[_Encoding]):
    """The answer is the class of the top label; a class's probability is that of its labels."""

    def __init__(
        self, checkpoint: Checkpoint, settings: HfSettings, task: Task, labels: Labels
    ) -> None:
        super().__init__(checkpoint, settings)
        self.task, self.labels = task, labels
        self.text_pair = labels.is_nli if settings.text_pair is None else settings.text_pair

    def _encode(self, conversation: Conversation) -> _Encoding | None:
        text = str(conversation)
        parts = bare_parts(text) if self.text_pair else (text,)
        # A text that spells out a separator must not get one: BART counts them.
        encoded = self.checkpoint.tokenizer(*parts, split_special_tokens=True, verbose=False)
        tokens, context = tuple(encoded["input_ids"]), self.checkpoint.context
        if context and len(tokens) > context:
            return None
        return _Encoding(tokens, tuple(encoded.get("token_type_ids") or ()))

    def _answer(self, inputs: Sequence[_Encoding]) -> list[Prediction]:
        network = self.checkpoint.network
        padding = getattr(network.config.get_text_config(), "pad_token_id", None)
        # A decoder finds its last token by the padding, and XLNet reads the last column.
        can_pad = padding is not None and self.checkpoint.tokenizer.padding_side == "right"
        budget = pass_budget(self.settings.batch_tokens, network.device) if can_pad else 1
        logits = torch.empty(len(inputs), len(self.labels.names))
        lengths = [len(row.tokens) for row in inputs]
        for batch in progress(longest_first(lengths, budget), "Classifying"):
            tokens, mask = pad([inputs[i].tokens for i in batch], padding or 0, network.device)
            segments = [row for i in batch if (row := inputs[i].segments)]
            more = {"token_type_ids": pad(segments, 0, network.device)[0]} if segments else {}
            output = network(input_ids=tokens, attention_mask=mask, **more)
            logits[batch] = output.logits.float().cpu()
        classes = torch.tensor(self.labels.classes)
        if len(classes) == 1:
            logits, classes = torch.nn.functional.pad(logits, (1, 0)), torch.tensor([0, 1])
        shares = chances(logits)
        totals = shares.new_zeros(len(inputs), len(self.task.classes)).index_add(1, classes, shares)
        answers = classes[shares.argmax(1)].tolist()
        return [
            Prediction(answer, tuple(row))
            for answer, row in zip(answers, totals.clamp(max=1).tolist(), strict=True)
        ]

    def _details(self) -> dict[str, Any]:
        meanings = (self.task.classes[index] for index in self.labels.classes)
        return {
            "uses_prompt": False,
            "labels": dict(zip(self.labels.names, meanings, strict=True)),
            "text_pair": self.text_pair,
        }
