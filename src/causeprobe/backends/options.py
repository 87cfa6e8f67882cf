"""How a model is asked. Every function and command that asks one takes this one list.

The command line's help waits for this module, so it imports little.
"""

# ruff: noqa: RUF009  (option gives a field)

from collections.abc import Mapping
from dataclasses import dataclass, fields
from numbers import Integral
from pathlib import Path
from typing import Any

from causeprobe.backends.api.settings import ApiSettings
from causeprobe.backends.hf.settings import HfSettings
from causeprobe.core.errors import InputError, quote
from causeprobe.core.options import non_defaults, option
from causeprobe.data.files.columns import ReadOptions

MAX_SAMPLES = 256


def checked_samples(count: int | None) -> int:
    """How often to ask each text: once, unless a ``count`` is given."""
    if count is not None and not (isinstance(count, Integral) and 1 <= count <= MAX_SAMPLES):
        raise InputError(f"--samples must be a whole number from 1 to {MAX_SAMPLES}.")
    return int(count or 1)


@dataclass(frozen=True)
class BackendOptions:
    """How to ask. An option that is ``only`` for some kinds of model is refused for the others.

    ``files`` and ``data`` come from the options for items, for answers that are stored with them.
    """

    name: str | None = option(None, "The model's name in the results.")
    prompt: str | Path | None = option(
        None,
        "direct, step-by-step, pc, stages, estimand, few-shot, or a file. By default, direct.",
        "NAME|FILE",
        only="--prompt is for hf:, api: and file: models",
    )
    device: str | None = option(
        None,
        "For a local model: cpu, cuda, cuda:1 or mps. By default, the best.",
        "NAME",
        only="--device is for hf: models and trained folders",
    )
    base_url: str | None = option(
        None,
        "The server of an api: model. Its key is in OPENAI_API_KEY.",
        "URL",
        only="--base-url is for api: models",
    )
    answer_pattern: str | None = option(
        None,
        "Finds the answer in a reply, for a format of your own.",
        "REGEX",
        only="--answer-pattern is for models that reply in text",
    )
    price: str | tuple[float, float] | None = option(
        None,
        "api: The prices of a million prompt tokens and of a million reply tokens.",
        "IN,OUT",
        only="--price is for api: models",
    )
    max_cost: float | None = option(
        None,
        "api: Stop before the run has cost this much. A higher one goes on from there.",
        "X",
        only="--max-cost is for api: models",
    )
    tools: bool = option(
        False,
        "api: Let the model make its moves as tool calls, in a task that has any.",
        only="--tools is for api: models",
    )
    samples: int | None = option(
        None, "Ask each text K times. By default once, or as often as a file answers it.", "K"
    )
    api: ApiSettings | None = option(
        None, "How to send requests.", only="Options for requests are for api: models"
    )
    hf: HfSettings | None = option(
        None, "How to run a local model.", only="Options for local models are for hf: models"
    )
    files: ReadOptions | None = None
    data: object = None

    def __post_init__(self) -> None:
        checked_samples(self.samples)
        if self.answer_pattern is not None:
            from causeprobe.text.replies.answers import check_pattern

            check_pattern(self.answer_pattern)

    @classmethod
    def apart(cls, keywords: Mapping[str, Any]) -> tuple["BackendOptions", dict[str, Any]]:
        """The options among a function's ``keywords``, and the rest, which choose the items."""
        rest = dict(keywords)
        own = {each.name: rest.pop(each.name) for each in ASKING if each.name in rest}
        return cls(**own, files=rest.get("options"), data=rest.get("data")), rest

    @property
    def is_sampled(self) -> bool:
        """Whether answers must be drawn at random, as greedy ones would all be the same."""
        return checked_samples(self.samples) > 1

    def recorded(self, model: object) -> dict[str, Any]:
        """What asks ``model`` alike again, by the names of the flags. A function has no flag."""
        given = {"model": model if isinstance(model, str | Path) else None}
        given |= non_defaults(self.api) | non_defaults(self.hf) | non_defaults(self.files)
        given |= {f.name: own for f in ASKING if (own := getattr(self, f.name)) != f.default}
        flags = {"max_tokens": "max_new_tokens", "parameters": "param"}
        return {flags.get(name, name): v for name, v in given.items() if name not in ("api", "hf")}

    @property
    def response_column(self) -> str | None:
        return self.files.response_column if self.files else None

    def allow(self, model: str, *allowed: str) -> None:
        """Refuse each option that was given, and is neither ``allowed`` nor for every model."""
        limited = {each.name: each.metadata.get("only") for each in ASKING}
        limited["response_column"] = "--response-column is for file: models"
        for name, message in limited.items():
            if message and getattr(self, name) and name not in allowed:
                raise InputError(f"{message}, not {quote(model)}; leave that out.")


ASKING = [each for each in fields(BackendOptions) if each.metadata]
"""Those that are keywords and flags."""
