"""Sequence-to-sequence models. Their encoder reads both ways, so prompts can share no work."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from causeprobe.backends.hf.batches import Tokens, covering, longest_first, pad, pass_budget
from causeprobe.backends.hf.language_model import PLAIN, LanguageModel
from causeprobe.core.episodes import Conversation
from causeprobe.core.progress import progress


class Seq2SeqModel(LanguageModel):
    reply_shares_context = False

    def encode(self, *turns: str, at_once: bool) -> Tokens:
        return tuple(self.tokenizer.encode(str(Conversation(turns)), verbose=False))

    def encode_answer(self, word: str) -> Tokens:
        """The word as a training target, with any start token but not the end token."""
        target = self.tokenizer(text_target=word)["input_ids"]
        return tuple(target[: target.index(self._ends[0])] if self._ends[0] in target else target)

    def _next_logprobs(
        self, prompts: Sequence[Tokens], stems: Sequence[Tokens], candidates: Sequence[int]
    ) -> Tensor:
        network = self.network
        start = network.generation_config.decoder_start_token_id
        start = network.generation_config.bos_token_id if start is None else start
        self.paths[PLAIN] += len(prompts)
        table = torch.empty(len(prompts), len(stems), len(candidates))
        budget = pass_budget(self.settings.batch_tokens, network.device)
        for batch in progress(longest_first(list(map(len, prompts)), budget), "Scoring"):
            tokens, mask = pad([prompts[row] for row in batch], self._padding, network.device)
            encoded = network.get_encoder()(input_ids=tokens, attention_mask=mask)
            for stem, indices in covering(stems).items():
                logits = network(
                    encoder_outputs=encoded,
                    attention_mask=mask,
                    decoder_input_ids=tokens.new_tensor([(start, *stem)] * len(batch)),
                    use_cache=False,
                ).logits
                found = logits.float().log_softmax(-1)[..., candidates].cpu()
                for index in indices:
                    table[batch, index] = found[:, len(stems[index])]
        return table

    def _continue(self, prompts: Sequence[Tokens], **more: Any) -> Tensor:
        self.paths[PLAIN] += len(prompts)
        return self._generate(*pad(prompts, self._padding, self.network.device), **more)[:, 1:]
