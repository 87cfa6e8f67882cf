"""Commands that ask a run's model again, with the options that it was asked with."""

import json
import keyword
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from causeprobe.backends.api.backend import REPLIES_FILE
from causeprobe.backends.api.settings import REPLY_LIMITS, TEMPERATURE
from causeprobe.backends.hf.settings import HfSettings
from causeprobe.core.prompts import DIRECT, STEP_BY_STEP
from causeprobe.data.files.columns import ReadOptions
from causeprobe.evaluation.storage.profile_results import ModelProfile
from causeprobe.evaluation.storage.results import ModelResult

_READING = [each.name for each in fields(ReadOptions)]


@dataclass(frozen=True)
class Asker:
    """A ``model`` as the command line names it, which for a Python function is None."""

    name: str
    model: str | None
    options: Mapping[str, Any]
    result: ModelResult | ModelProfile
    folder: Path

    @classmethod
    def of(
        cls,
        name: str,
        result: ModelResult | ModelProfile,
        settings: Mapping[str, Any],
        folder: Path,
    ) -> "Asker":
        options = dict(settings.get("options") or _as_earlier_runs_tell(result, settings))
        model, prompt = options.pop("model", None), result.prompt.name if result.prompt else DIRECT
        if model and prompt != DIRECT and not prompt.startswith("template "):
            options.setdefault("prompt", prompt)  # a file of answers may have told it
        if settings.get("command") == "study":
            model, options = str(folder / "models" / name), {}
        return cls(name, model, options, result, folder)

    @property
    def is_file(self) -> bool:
        return (self.model or "").lower().startswith("file:")

    @property
    def answers_at_once(self) -> bool:
        """Whether it was told to, and so could be told to reason first."""
        return bool(self.result.prompt and self.result.prompt.name == DIRECT)

    def reasoning_first(self) -> "Asker":
        sent = {k: v for k, v in self.options.get("param", {}).items() if k not in REPLY_LIMITS}
        return self.given(
            prompt=STEP_BY_STEP, scoring=None, max_new_tokens=None, param=sent or None
        )

    def with_longer_replies(self) -> "Asker | None":
        """None if the limit was the server's own, which is not known."""
        sent, least = self.options.get("param", {}), 2 * HfSettings.max_new_tokens
        if limits := {key: 4 * max(sent[key], least) for key in REPLY_LIMITS if sent.get(key)}:
            return self.given(param=sent | limits)
        own = self.options.get("max_new_tokens", 0 if self.result.usage else least)
        return self.given(max_new_tokens=4 * max(own, least)) if own else None

    def given(self, **options: Any) -> "Asker":
        return replace(self, options={**self.options, **options})

    def again(self, command: str, **items: Any) -> str:
        """The run itself, into the folder that has its replies."""
        out = {"out": str(self.folder)} if (self.folder / REPLIES_FILE).exists() else {}
        return self._written(command, {**self.options, **items, **out})

    def command(self, command: str, **items: Any) -> str:
        """A run on generated items. A file cannot answer those, so it gets their prompts."""
        options = {**self.options, **dict.fromkeys(_READING), **items}
        played = self.result.episodes
        if command == "evaluate" and not (played and items.get("task") == played.task):
            options["tools"] = None
        if not self.is_file:
            return self._written(command, options)
        how, samples = self.result.asking or {}, self.result.samples
        own = {
            "profile": command == "profile",
            "prompt": options.get("prompt"),
            "samples": options.get("samples", samples and samples.count),
            "batch": how.get("served_by") if how.get("kind") == "batch" else None,
        }
        flags = _flags({**items, **own, "out": "next-prompts.jsonl"})
        return shlex.join(["causeprobe", "prompts", *flags])

    def _written(self, command: str, options: Mapping[str, Any]) -> str:
        if self.model is not None:
            return shlex.join(["causeprobe", command, self.model, *_flags(options)])
        is_own = self.name.isidentifier() and self.name.islower() and "name" not in options
        function = self.name if is_own and not keyword.iskeyword(self.name) else "model"
        given = (f"{name}={value!r}" for name, value in options.items() if value is not None)
        return f"causeprobe.{command}({', '.join([function, *given])})"


def _as_earlier_runs_tell(
    result: ModelResult | ModelProfile, settings: Mapping[str, Any]
) -> dict[str, Any]:
    how, model = result.asking or {}, settings.get("model")
    sent = dict(how.get("parameters") or {})
    options = {
        "model": None if how.get("kind") == "function" and ":" not in str(model) else model,
        "base_url": how.get("base_url"),
        "answer_pattern": settings.get("answer_pattern"),
        "param": {k: v for k, v in sent.items() if (k, v) != ("temperature", TEMPERATURE)},
    }
    return {key: value for key, value in options.items() if value}


def keywords_in(flags: str) -> dict[str, Any]:
    """The keywords that flags stand for.

    >>> keywords_in("--task effects --test-size 40 --hidden")
    {'task': 'effects', 'test_size': 40, 'hidden': True}
    """
    return {
        name.replace("-", "_"): int(value) if value.isdecimal() else value or True
        for name, value in re.findall(r"--(\S+)(?: (?!--)(\S+))?", flags)
    }


def _flags(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = f"--{name.replace('_', '-')}"
        if isinstance(value, Mapping):
            for key, each in value.items():
                is_bare = isinstance(each, str) and (name != "param" or _is_word(each))
                yield from (flag, f"{key}={each if is_bare else json.dumps(each)}")
        elif isinstance(value, bool):
            yield from [flag] if value else ["--single-text"] * (name == "text_pair")
        elif value is not None:
            yield from (flag, ",".join(map(str, value)) if isinstance(value, list) else str(value))


def _is_word(text: str) -> bool:
    """Whether ``--param`` takes it for text without JSON's quotes."""
    return text.isalpha() and text not in ("true", "false", "null")
