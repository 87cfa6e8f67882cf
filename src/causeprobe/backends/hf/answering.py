"""The two ways to get a language model's answer: weigh the answer words, or read its reply."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random
from statistics import median
from typing import Any, ClassVar

import torch
from torch import Tensor

from causeprobe.backends.hf.batches import Tokens
from causeprobe.backends.hf.chat_template import has_thinking
from causeprobe.backends.hf.language_model import LanguageModel
from causeprobe.backends.hf.local_model import LocalModel, chances, running
from causeprobe.backends.hf.processes import gathered
from causeprobe.backends.hf.settings import Scoring
from causeprobe.backends.reading import read_reply
from causeprobe.backends.replies import CUT_OFF
from causeprobe.core.episodes import Conversation
from causeprobe.core.errors import InputError
from causeprobe.core.predictions import Prediction
from causeprobe.core.prompts import Prompt

_LITTLE_MASS = 0.05


class _Prompted(LocalModel[Tokens]):
    """A language model with a prompt, which reads at most ``reply_length`` tokens of a reply."""

    AT_ONCE: ClassVar[bool]

    def __init__(self, model: LanguageModel, prompt: Prompt, reply_length: int) -> None:
        super().__init__(model.checkpoint, model.settings)
        self.model, self.prompt, self._reply_length = model, prompt, reply_length
        self._paths: Counter[str] = Counter()
        self._tokens: Counter[str] = Counter()
        self._own_prompt_tokens = 0

    def _gather_counts(self) -> None:
        self._paths = sum(gathered([self.model.paths]), Counter())
        self._tokens["prompt_tokens"] = sum(gathered([self._own_prompt_tokens]))
        replies = (p.response for p in self._given if p.response)
        self._tokens["completion_tokens"] = sum(
            len(self.model.tokenizer.encode(reply, add_special_tokens=False)) for reply in replies
        )

    def _encode(self, conversation: Conversation) -> Tokens | None:
        turns = conversation.opened(self.prompt.render).turns
        tokens = self.model.encode(*turns, at_once=self.AT_ONCE)
        return tokens if self.model.fits(tokens, self._reply_length) else None

    def _details(self) -> dict[str, Any]:
        paths = dict(sorted(self._paths.items()))
        return {"uses_prompt": True, "paths": paths, **self._tokens}


class ByLogprobs(_Prompted):
    """The answer is the likeliest of the prompt's answer words, or is drawn from their chances."""

    AT_ONCE = True

    def __init__(self, model: LanguageModel, prompt: Prompt) -> None:
        self.answers = [model.encode_answer(word) for word in prompt.answer_words]
        if len(set(self.answers)) < len(self.answers) or not all(
            answer and model.tokenizer.unk_token_id not in answer for answer in self.answers
        ):
            raise InputError(
                f"This model's tokenizer cannot spell {', '.join(prompt.answer_words)}; choose "
                "another model."
            )
        super().__init__(model, prompt, max(map(len, self.answers)) - 1)
        self._masses: list[float] = []
        self._answer_mass: float | None = None
        self._skips_thinking = has_thinking(model.answer_cue())

    def would_answer(self, text: str) -> bool:
        """Whether a reply to this item may well open with an answer word."""
        tokens = self._encode(Conversation.of(text))
        with running():
            mass = self._whole_words([tokens]).exp().sum().item() if tokens else 1
        self.model.paths.clear()  # that was none of the run's prompts
        return mass >= _LITTLE_MASS

    def _gather_counts(self) -> None:
        super()._gather_counts()
        masses = gathered(self._masses)
        self._answer_mass = median(masses) if masses else None

    def _warnings(self) -> list[str]:
        warnings = super()._warnings()
        if self._skips_thinking:
            warnings.append(
                "This model can think before it answers, and was scored with its thinking skipped; "
                "--scoring generate reads its own replies."
            )
        if self._answer_mass is not None and self._answer_mass < _LITTLE_MASS:
            warnings.append(
                f"The model gives the answer words only {100 * self._answer_mass:.2g} % of its "
                "probability, so it would mostly begin otherwise; --scoring generate reads what it "
                "does say."
            )
        return warnings

    def _answer(self, inputs: Sequence[Tokens]) -> list[Prediction]:
        self._own_prompt_tokens += sum(map(len, inputs))
        logprobs = self._whole_words(inputs)
        self._masses += logprobs.exp().sum(1).tolist()
        return [Prediction.most_likely(row) for row in chances(logprobs).tolist()]

    def _sample(self, inputs: Sequence[Tokens], streams: Sequence[Random]) -> list[Prediction]:
        return [
            replace(each, answer=rng.choices(range(len(self.answers)), each.probabilities)[0])
            for each, rng in zip(super()._sample(inputs, streams), streams, strict=True)
        ]

    def _whole_words(self, prompts: Sequence[Tokens]) -> Tensor:
        """Each answer word's log-probability, less that of longer words that begin with it."""
        overruns = sorted(
            {
                (index, longer[: len(answer) + 1])
                for index, answer in enumerate(self.answers)
                for longer in self.answers
                if len(longer) > len(answer) and longer[: len(answer)] == answer
            }
        )
        scored = [*self.answers, *(tokens for _, tokens in overruns)]
        logprobs = self.model.logprobs(prompts, scored).double()
        words = logprobs[:, : len(self.answers)]
        stopping = torch.ones_like(words)
        for column, (index, _) in enumerate(overruns, len(self.answers)):
            stopping[:, index] -= (logprobs[:, column] - words[:, index]).exp()
        return words + stopping.clamp(min=0).log()

    def _details(self) -> dict[str, Any]:
        return {
            "scoring": Scoring.LOGPROBS,
            **super()._details(),
            "answer_mass": self._answer_mass and round(self._answer_mass, 4),
            "answer_follows": self.model.answer_cue(),
            "thinking": "skipped" if self._skips_thinking else None,
        }


class ByGeneration(_Prompted):
    """The answer is read from a reply, by the user's ``pattern`` if there is one."""

    AT_ONCE = False

    def __init__(self, model: LanguageModel, prompt: Prompt, pattern: str | None = None) -> None:
        if not model.fits((0,), model.settings.max_new_tokens):
            raise InputError(
                f"The reply would fill this model's {model.checkpoint.context:,} tokens; lower "
                "--max-new-tokens."
            )
        super().__init__(model, prompt, model.settings.max_new_tokens)
        self.pattern = pattern

    def _answer(self, inputs: Sequence[Tokens]) -> list[Prediction]:
        return self._sample(inputs, ())

    def _sample(self, inputs: Sequence[Tokens], streams: Sequence[Random]) -> list[Prediction]:
        self._own_prompt_tokens += sum(map(len, inputs))
        replies = self.model.replies(inputs, streams)
        return [read_reply(r.text, self.prompt.task, r.fault, self.pattern) for r in replies]

    def _room_needed(self) -> str:
        shared = self.model.reply_shares_context
        return f" beside --max-new-tokens {self._reply_length}" if shared else ""

    def _details(self) -> dict[str, Any]:
        thought = any(has_thinking(p.response or "") for p in self._given)
        return {
            "scoring": Scoring.GENERATE,
            **super()._details(),
            "max_new_tokens": self._reply_length,
            "cut_off": self._faults[CUT_OFF],
            "thinking": "generated" if thought else None,
        }
