"""Causal language models."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import torch
from torch import Tensor

from causeprobe.backends.hf.architectures import tree_limit
from causeprobe.backends.hf.batches import Tokens, pad
from causeprobe.backends.hf.chat_template import (
    ChatTemplate,
    block_end,
    is_thinking,
    thinking_start,
)
from causeprobe.backends.hf.checkpoint import Checkpoint
from causeprobe.backends.hf.language_model import PLAIN, TREE, LanguageModel
from causeprobe.backends.hf.local_model import running
from causeprobe.backends.hf.plain_pass import plain_logprobs
from causeprobe.backends.hf.settings import HfSettings
from causeprobe.backends.hf.speedups import tune_for_cpu
from causeprobe.backends.hf.tree_pass import cache_arguments, tree_cache, tree_logprobs
from causeprobe.backends.replies import Reply
from causeprobe.core.episodes import Conversation
from causeprobe.core.prompts import ANSWER_CUE

_NEXT_ITEM = "\nPremise:"
_MARKER_TOKENS = 8


class CausalModel(LanguageModel):
    """A decoder. ``_header`` goes between a chat template's prompt and an answer at once."""

    reply_shares_context = True

    def __init__(self, checkpoint: Checkpoint, settings: HfSettings) -> None:
        super().__init__(checkpoint, settings)
        self.chat = ChatTemplate.of(self.tokenizer)
        self._header = self.chat.header() if self.chat else ""
        if tree_limit(self.network.config):
            tune_for_cpu(self.network)

    def find_answer(self, message: str) -> bool:
        """Close any thinking block that the template or the network opens, if its end is known."""
        if not self.chat:
            return True
        cue, self._header = self.chat.cue(at_once=True), self.chat.header()
        prompt = self.encode(message, at_once=True)
        if not is_thinking(cue + self._header) and self.fits(prompt, _MARKER_TOKENS):
            tokens, mask = pad([prompt], self._padding, self.network.device)
            with running():
                start = self._generate(tokens, mask, _MARKER_TOKENS)
            self._header += thinking_start(self._spell(start[0, len(prompt) :].tolist()))
        end = block_end(cue + self._header)
        self._header += end or ""
        return end is not None

    def answer_cue(self) -> str:
        if not self.chat:
            return ANSWER_CUE
        return (self.chat.cue(at_once=True) + self._header).rstrip(" ")

    def frame(self, *turns: str, at_once: bool) -> str:
        """The text that the network reads. A space before the answer belongs to its first token."""
        if not self.chat:
            return str(Conversation(turns)) + (ANSWER_CUE if at_once else "\n")
        text = self.chat.prompt(*turns, at_once=at_once)
        return (text + self._header).rstrip(" ") if at_once else text

    def encode(self, *turns: str, at_once: bool) -> Tokens:
        tokens = self._tokens(self.frame(*turns, at_once=at_once))
        return tokens if self.chat else self._opening + tokens

    def encode_answer(self, word: str) -> Tokens:
        """The word's tokens behind a prompt, as many tokenizers spell a first word otherwise."""
        frame = self.frame("Is it so?", at_once=True)
        if not self.chat or (self.chat.cue(at_once=True) + self._header).endswith(" "):
            word = f" {word}"
        before, after = self._tokens(frame), self._tokens(frame + word)
        return after[len(before) :] if after[: len(before)] == before else self._tokens(word)

    def _tokens(self, text: str) -> Tokens:
        return tuple(self.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    @cached_property
    def _opening(self) -> Tokens:
        """The start token, if the tokenizer adds one. An end token would close the prompt."""
        first = tuple(self.tokenizer.encode("A")[:1])
        return first if first == (self.tokenizer.bos_token_id,) != self._tokens("A") else ()

    def _next_logprobs(
        self, prompts: Sequence[Tokens], stems: Sequence[Tokens], candidates: Sequence[int]
    ) -> Tensor:
        room = tree_limit(self.network.config) - max(map(len, stems))
        table = torch.empty(len(prompts), len(stems), len(candidates))
        for path, run in ((TREE, tree_logprobs), (PLAIN, plain_logprobs)):
            rows = [i for i, p in enumerate(prompts) if (len(p) <= room) == (path == TREE)]
            if rows:
                self.paths[path] += len(rows)
                sequences = [prompts[row] + stem for row in rows for stem in stems]
                found = run(self.network, sequences, candidates, self.settings.batch_tokens)
                table[rows] = found.unflatten(0, (len(rows), len(stems)))
        return table

    def _continue(self, prompts: Sequence[Tokens], **more: Any) -> Tensor:
        tokens, mask = pad(prompts, self._padding, self.network.device, left=True)
        longest = tokens.size(1) + self.settings.max_new_tokens
        shares = longest <= tree_limit(self.network.config) and min(map(len, prompts)) > 1
        self.paths[TREE if shares else PLAIN] += len(prompts)
        if shares:
            # The last token is left for ``generate``, which needs its logits.
            heads = [prompt[:-1] for prompt in prompts]
            cache = tree_cache(self.network, heads, self.settings.batch_tokens)
            more |= {**cache_arguments(self.network, cache), "cache_implementation": None}
        if not self.chat:
            more |= {"stop_strings": _NEXT_ITEM, "tokenizer": self.tokenizer}
        if hasattr(self.network.base_model, "rope_deltas"):
            # Qwen-VL takes a filled cache for the sequel of its last batch, and keeps its offsets.
            self.network.base_model.rope_deltas = None
        return self._generate(tokens, mask, **more)[:, tokens.size(1) :]

    def _decode(self, tokens: list[int]) -> Reply:
        """The reply, which ends where a model that was never taught to stop makes up an item."""
        text = (reply := super()._decode(tokens)).text or ""
        if not self.chat and _NEXT_ITEM in text:
            return Reply(text.partition(_NEXT_ITEM)[0])
        return Reply(self._opened_block + text, reply.fault)

    @cached_property
    def _opened_block(self) -> str:
        """A thinking block that the prompt opens; without it, thinking would pass for an answer."""
        return self.chat.opened_block() if self.chat else ""

    def _spell(self, tokens: list[int]) -> str:
        """The text, with those special tokens that have a sense, such as markers of thinking."""
        words = self.tokenizer
        silent = {words.pad_token_id, words.bos_token_id, words.unk_token_id}
        text: str = words.decode([token for token in tokens if token not in silent])
        return text
