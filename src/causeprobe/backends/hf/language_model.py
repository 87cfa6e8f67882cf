"""What causal and sequence-to-sequence models share: scoring given answers, and replying."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import partial
from random import Random
from typing import Any, ClassVar

import torch
from torch import Tensor

from causeprobe.backends.hf.batches import Tokens, batches
from causeprobe.backends.hf.checkpoint import Checkpoint
from causeprobe.backends.hf.local_model import running
from causeprobe.backends.hf.processes import sharded
from causeprobe.backends.hf.settings import HfSettings
from causeprobe.backends.replies import CUT_OFF, Reply
from causeprobe.core.progress import progress

TREE, PLAIN = "prefix tree", "plain"


class LanguageModel(ABC):
    """A network that writes. ``paths`` counts this process's prompts by the pass they took."""

    reply_shares_context: ClassVar[bool]

    def __init__(self, checkpoint: Checkpoint, settings: HfSettings) -> None:
        self.checkpoint, self.settings = checkpoint, settings
        self.network, self.tokenizer = checkpoint.network, checkpoint.tokenizer
        self.paths: Counter[str] = Counter()
        stated = self.network.generation_config.eos_token_id
        ends = [*(stated if isinstance(stated, list) else [stated]), self.tokenizer.eos_token_id]
        self._ends = [end for end in dict.fromkeys(ends) if end is not None]
        self._padding = next(iter(self._ends), 0)

    @abstractmethod
    def encode(self, *turns: str, at_once: bool) -> Tokens:
        """The prompt for these turns; ``at_once`` asks for an answer with no reasoning."""

    @abstractmethod
    def encode_answer(self, word: str) -> Tokens:
        """The tokens of a reply that starts with ``word``."""

    @abstractmethod
    def _next_logprobs(
        self, prompts: Sequence[Tokens], stems: Sequence[Tokens], candidates: Sequence[int]
    ) -> Tensor:
        """``[prompt, stem, candidate]``: how likely a reply is to go on so after that stem."""

    @abstractmethod
    def _continue(self, prompts: Sequence[Tokens], **more: Any) -> Tensor:
        """The replies to one batch. ``more`` goes to ``_generate``."""

    def find_answer(self, message: str) -> bool:
        """Find out, on a typical message, where an answer at once begins, and whether it can."""
        return True

    def answer_cue(self) -> str:
        """The text between the user's message and an answer at once."""
        return ""

    def fits(self, prompt: Tokens, reply_length: int) -> bool:
        context = self.checkpoint.context
        length = len(prompt) + reply_length * self.reply_shares_context
        return context is None or length <= context

    def logprobs(self, prompts: Sequence[Tokens], answers: Sequence[Tokens]) -> Tensor:
        """``[prompt, answer]``: the log-probability that the reply starts with the answer."""
        stems = sorted({answer[:cut] for answer in answers for cut in range(len(answer))})
        candidates = sorted({token for answer in answers for token in answer})
        table = self._next_logprobs(prompts, stems, candidates)
        totals = [
            table[
                :,
                [stems.index(answer[:cut]) for cut in range(len(answer))],
                [candidates.index(token) for token in answer],
            ].sum(1)
            for answer in answers
        ]
        return torch.stack(totals, dim=1)

    def replies(self, prompts: Sequence[Tokens], streams: Sequence[Random] = ()) -> list[Reply]:
        """Greedy replies or, with a stream for each, samples at temperature 1."""
        # Sorting brings the prompts of one premise together.
        order = sorted(range(len(prompts)), key=prompts.__getitem__)
        lengths = [len(prompt) + self.settings.max_new_tokens for prompt in prompts]
        found: dict[int, Reply] = {}
        for batch in progress(batches(order, lengths, self.settings.batch_tokens), "Generating"):
            drawing = [partial(_drawn, [streams[index] for index in batch])] if streams else []
            rows = self._continue([prompts[i] for i in batch], logits_processor=drawing).tolist()
            found.update(zip(batch, map(self._decode, rows), strict=True))
        return [found[index] for index in range(len(prompts))]

    def complete(self, prompts: Sequence[str]) -> list[str | None]:
        """The greedy reply to each user message, or None where the message is too long."""
        return sharded(self._complete_share, prompts)

    def _complete_share(self, messages: Sequence[str]) -> list[str | None]:
        prompts = [self.encode(message, at_once=False) for message in messages]
        fitting = list({p: None for p in prompts if self.fits(p, self.settings.max_new_tokens)})
        with running():
            texts = {p: reply.text for p, reply in zip(fitting, self.replies(fitting), strict=True)}
        return [texts.get(prompt) for prompt in prompts]

    def _generate(self, tokens: Tensor, mask: Tensor, length: int = 0, **more: Any) -> Tensor:
        """Plain greedy decoding, whatever the checkpoint prefers for other work."""
        generated: Tensor = self.network.generate(
            input_ids=tokens,
            attention_mask=mask,
            max_new_tokens=length or self.settings.max_new_tokens,
            max_length=None,
            min_length=0,
            do_sample=False,
            num_beams=1,
            num_return_sequences=1,
            repetition_penalty=1.0,
            no_repeat_ngram_size=0,
            forced_eos_token_id=None,
            eos_token_id=self._ends or None,
            pad_token_id=self._padding,
            **more,
        )
        return generated

    def _decode(self, tokens: list[int]) -> Reply:
        end = next((place for place, token in enumerate(tokens) if token in self._ends), None)
        return Reply(self._spell(tokens[:end]), CUT_OFF if end is None else None)

    def _spell(self, tokens: list[int]) -> str:
        text: str = self.tokenizer.decode(tokens, skip_special_tokens=True)
        return text


def _drawn(streams: Sequence[Random], _tokens: Tensor, scores: Tensor) -> Tensor:
    """Scores whose best token is a draw from the softmax of ``scores``.

    torch's own sampling shares one generator, so a reply would depend on the rest of its batch.
    """
    reached = scores.float().softmax(-1).cumsum(-1)
    lots = reached.new_tensor([[rng.random()] for rng in streams]) * reached[:, -1:]
    drawn = (reached < lots).sum(-1, keepdim=True)
    return torch.zeros_like(scores).scatter(-1, drawn, 1.0)
