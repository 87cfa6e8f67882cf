"""Where a served model is and how to ask it. This file does not import the client."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import inf
from urllib.parse import urlsplit

from causeprobe.core.errors import InputError, quote

TEMPERATURE = 0
REPLY_LIMITS = frozenset({"max_tokens", "max_completion_tokens"})

_MAX_CONCURRENCY = 1000
_OUR_PARAMETERS = ("model", "messages", "stream", "n")


@dataclass(frozen=True)
class ApiSettings:
    """How to ask a served model.

    ``parameters`` go into each request's body; a value of None leaves that parameter out.

    The temperature is 0 unless they set it. ``timeout`` is in seconds, for each attempt.
    """

    concurrency: int = 8
    timeout: float = 300
    retries: int = 4
    max_tokens: int | None = None
    parameters: Mapping[str, object] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 1 <= self.concurrency <= _MAX_CONCURRENCY:
            raise InputError(f"--concurrency must lie between 1 and {_MAX_CONCURRENCY:,}.")
        if not 0 < self.timeout < inf or self.retries < 0:
            raise InputError("--timeout must be above 0, and --retries 0 or more.")
        if self.max_tokens is not None and self.max_tokens < 1:
            raise InputError("--max-new-tokens must be 1 or more.")
        for name in set(self.parameters).intersection(_OUR_PARAMETERS):
            raise InputError(f"causeprobe sets {quote(name)} itself; leave out that --param.")

    def body(self, *, has_tools: bool = True) -> dict[str, object]:
        """Everything in a request but the model, the messages and the tools."""
        body = {"temperature": TEMPERATURE, "max_tokens": self.max_tokens, **self.parameters}
        if not has_tools and "tools" not in body:  # servers refuse these without tools
            body |= {"tool_choice": None, "parallel_tool_calls": None}
        return {name: value for name, value in body.items() if value is not None}


def read_parameters(pairs: Iterable[str]) -> dict[str, object]:
    """Read ``NAME=VALUE`` pairs. A value is JSON if it can be, and text otherwise.

    >>> read_parameters(["top_p=0.9", "reasoning_effort=low", "temperature=null"])
    {'top_p': 0.9, 'reasoning_effort': 'low', 'temperature': None}
    """
    parameters: dict[str, object] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not (name and equals):
            raise InputError(f"Cannot read --param {quote(pair)}; write it as NAME=VALUE.")
        try:
            parameters[name] = json.loads(value, parse_constant=str)
        except ValueError:
            parameters[name] = value
    return parameters


def checked_url(base_url: str | None) -> str:
    """The server's address. There is no default host, so that no prompt is sent by surprise."""
    url = (base_url or os.environ.get("OPENAI_BASE_URL", "")).strip().rstrip("/")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError(
            "An api: model needs its server's address; give one such as --base-url "
            "http://localhost:8000/v1."
        )
    if "@" in parts.netloc or parts.query or parts.fragment:
        raise InputError(
            "--base-url is recorded in the results, so it may hold no password or query; put the "
            "key in OPENAI_API_KEY."
        )
    return url.removesuffix("/chat/completions")
