"""Causal language models."""

from collections.abc import Sequence
from functools import cached_property

import torch
from torch import Tensor

from causeprobe.models.hf.architectures import tree_limit
from causeprobe.models.hf.batches import Tokens, pad
from causeprobe.models.hf.language_model import PLAIN, TREE, LanguageModel, Reply
from causeprobe.models.hf.plain_pass import plain_logprobs
from causeprobe.models.hf.tree_pass import tree_cache, tree_logprobs
from causeprobe.models.prompts import ANSWER_CUE

_NEXT_ITEM = "\nPremise:"


class CausalModel(LanguageModel):
    reply_shares_context = True

    def frame(self, message: str, *, at_once: bool) -> str:
        """The text that the network reads: the chat template's, or the message and a cue."""
        if not self.tokenizer.chat_template:
            return message + ANSWER_CUE if at_once else message + "\n"
        text: str = self.tokenizer.apply_chat_template(
            [{"role": "user", "content": message}],
            add_generation_prompt=True,
            tokenize=False,
            **({"enable_thinking": False} if at_once else {}),
        )
        return text

    def encode(self, message: str, *, at_once: bool) -> Tokens:
        tokens = self._tokens(self.frame(message, at_once=at_once))
        return tokens if self.tokenizer.chat_template else self._opening + tokens

    def encode_answer(self, word: str) -> Tokens:
        """Tokenized behind a prompt, since many tokenizers spell a text's first word otherwise."""
        frame = self.frame("Is it so?", at_once=True)
        word = word if self.tokenizer.chat_template else f" {word}"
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

    def _continue(self, prompts: Sequence[Tokens]) -> Tensor:
        tokens, mask = pad(prompts, self._padding, self.network.device, left=True)
        longest = tokens.size(1) + self.settings.max_new_tokens
        shares = longest <= tree_limit(self.network.config) and min(map(len, prompts)) > 1
        self.paths[TREE if shares else PLAIN] += len(prompts)
        more: dict[str, object] = {}
        if shares:
            # The last token is left for ``generate``, which needs its logits.
            heads = [prompt[:-1] for prompt in prompts]
            cache = tree_cache(self.network, heads, self.settings.batch_tokens)
            more = {"cache": cache, "use_cache": True, "cache_implementation": None}
        if not self.tokenizer.chat_template:
            more |= {"stop_strings": _NEXT_ITEM, "tokenizer": self.tokenizer}
        return self._generate(tokens, mask, **more)[:, tokens.size(1) :]

    def _decode(self, tokens: list[int]) -> Reply:
        """A model that was never taught to stop has finished once it makes up another item."""
        reply = super()._decode(tokens)
        if not self.tokenizer.chat_template and _NEXT_ITEM in reply.text:
            return Reply(reply.text.partition(_NEXT_ITEM)[0], cut_off=False)
        return reply
