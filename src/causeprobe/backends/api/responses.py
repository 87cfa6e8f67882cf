"""What a chat endpoint's response means, in the dialects of the usual servers."""

import json
import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from math import inf
from typing import Any

from causeprobe.backends.api.key import without_key
from causeprobe.backends.replies import CUT_OFF, EMPTY, FAILED, NO_ROOM, TOO_LONG, Reply
from causeprobe.core.errors import quote

REFUSAL = "[refused]"

_FINISHED = ("", "stop", "eos", "eos_token", "end_turn", "stop_sequence")
_OUT_OF_TOKENS = ("length", "model_length", "max_tokens", "model_context_window_exceeded")
_WITHHELD = ("abort", "content_filter")
_OUT_OF_CREDIT = ("insufficient_quota", "credit_balance_exhausted")
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|max(?:imum)?[ _]model[ _]len|(?:prompt|input) is too long",
    re.IGNORECASE,
)
_REPLY_LIMIT = re.compile(
    r"tokens'? is too large|[1-9]\d* (?:in the (?:completion|output)|output tokens)"
    r"|max_\w*tokens\W+(?:\d+ > \d|must be (?:less|<=)|value, the valid range)"
)
_NO_TOOLS = re.compile("jinja|support", re.IGNORECASE)  # llama.cpp says so with a status of 500
_THOUGHTS = ("thinking", "redacted_thinking", "reasoning", "thought")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can carry it, but no UTF-8 file can
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class ErrorKind(Enum):
    TRANSIENT = auto()  # worth another attempt
    REFUSED = auto()  # for this prompt, or for all: one response does not tell which
    UNREACHABLE = auto()
    NO_CREDIT = auto()
    RATE_LIMIT = auto()
    REPLY_LIMIT = auto()  # the longest reply that was asked for does not fit


@dataclass(frozen=True)
class RequestResult:
    """A reply, or an error with its ``status`` and what it ``said``, even in the body of a 200.

    ``wait`` is the seconds after which the body says to try again.
    """

    reply: Reply
    error_kind: ErrorKind | None = None
    status: int | None = None
    said: str = ""
    wait: float | None = None


def read_response(status: int, body: str, *, has_tools: bool = False) -> RequestResult:
    try:
        content = json.loads(body)
    except _MALFORMED:
        content = None
    if _at(content, 0, "error"):  # Gemini sends its errors in a list
        content = content[0]
    result = _result(status, body, content, has_tools)
    if has_tools and result.status == 500 and _NO_TOOLS.search(result.said):
        result = replace(result, error_kind=ErrorKind.REFUSED)
    reply = replace(result.reply, **_spent(_at(content, "usage")))  # a failure too may be paid for
    return replace(result, reply=without_silence(reply))


def _result(status: int, body: str, content: object, has_tools: bool) -> RequestResult:
    if status >= 300 or _at(content, "error"):
        return _error(status, _at(content, "error") or content, body)
    choice = _at(content, "choices", 0)
    if _at(choice, "error") or _at(choice, "finish_reason") == "error":
        return _error(status, _at(choice, "error"), body)
    try:
        return RequestResult(_completion(content, choice, has_tools))
    except _MALFORMED:
        # Blanks alone were sent to keep the connection open, for a reply that never came.
        failure = Reply(fault=FAILED, error=f"not a chat completion: {quote(without_key(body))}")
        return RequestResult(failure, None if body.strip() else ErrorKind.TRANSIENT)


def without_silence(reply: Reply) -> Reply:
    """Mark a reply without words as lacking, unless the model spent its tokens on reasoning."""
    if reply.text is None or reply.text.strip() or reply.message:
        return reply
    if reply.fault != CUT_OFF or reply.unknown_ending:
        return replace(reply, text=None, fault=EMPTY)
    may_have_reasoned = reply.reasoning or reply.completion_tokens or not reply.prompt_tokens
    return reply if may_have_reasoned else replace(reply, text=None, fault=NO_ROOM)


def _error(status: int, error: object, body: str) -> RequestResult:
    code, message = _at(error, "code"), _at(error, "message") or error
    if status < 300 and isinstance(code, int | str) and re.fullmatch("[45][0-9][0-9]", str(code)):
        status = int(code)
    said = without_key(message if isinstance(message, str) else body)
    failure = Reply(fault=FAILED, error=f"status {status}, {quote(said)}")
    if status == 402 or code in _OUT_OF_CREDIT or _at(error, "type") in _OUT_OF_CREDIT:
        return RequestResult(failure, ErrorKind.NO_CREDIT, status)
    if status in (400, 422) and _REPLY_LIMIT.search(said):
        error = f"{failure.error}; lower --max-new-tokens, or give the model a longer context"
        return RequestResult(replace(failure, error=error), ErrorKind.REPLY_LIMIT, status, said)
    if status == 413 or (status in (200, 400, 422) and _TOO_LONG.search(body)):
        return RequestResult(replace(failure, fault=TOO_LONG), None, status)
    if status == 429:
        return RequestResult(
            failure, ErrorKind.RATE_LIMIT, status, said, _wait(_at(error, "details"))
        )
    is_transient = status < 300 or status in (408, 409) or status >= 500
    return RequestResult(
        failure, ErrorKind.TRANSIENT if is_transient else ErrorKind.REFUSED, status, said
    )


def _wait(details: object) -> float | None:
    """The seconds in Google's ``RetryInfo``, which names some even when a day's quota is spent."""
    parts = details if isinstance(details, list) else []
    if any("PerDay" in str(_at(part, "violations")) for part in parts):
        return inf
    delays = (re.fullmatch(r"(\d+(?:\.\d+)?)s", _aside(part, "retryDelay")) for part in parts)
    return next((float(delay[1]) for delay in delays if delay), None)


def _spent(usage: object) -> dict[str, Any]:
    """The tokens, with reasoning counted once among the completion's, and any cost."""
    prompt, spent = _count(usage, "prompt_tokens"), _count(usage, "completion_tokens")
    reasoning = _count(usage, "completion_tokens_details", "reasoning_tokens")
    # Gemini and xAI count thinking in the total, but not in the completion.
    unlisted = max(0, _count(usage, "total_tokens") - prompt - spent) if prompt else 0
    unlisted = unlisted or reasoning * (reasoning > spent)
    costs = [_at(usage, "cost")]
    if _at(usage, "is_byok"):  # OpenRouter's cost is then only its fee
        costs.append(_at(usage, "cost_details", "upstream_inference_cost"))
    is_told = all(type(cost) in (int, float) and 0 <= cost < 2**53 for cost in costs)
    return {
        "prompt_tokens": prompt,
        "completion_tokens": spent + unlisted,
        "reasoning_tokens": reasoning or unlisted,
        "cost": sum(costs) if is_told else None,
    }


def _completion(completion: Any, choice: Any, has_tools: bool) -> Reply:
    ending = _text(choice.get("finish_reason"))
    if has_tools and ending == "tool_calls":
        ending = "stop"
    if (native := _aside(choice, "native_finish_reason")).lower() in _OUT_OF_TOKENS:
        ending = native  # OpenRouter passes on the provider's own word here
    if ending.lower() in _WITHHELD:
        return Reply(fault=FAILED, error=f"the server ended the reply with {quote(ending)}")
    message = (
        (choice.get("message") or {}) if ending.lower() in _OUT_OF_TOKENS else choice["message"]
    )
    calls = has_tools and message.get("tool_calls")
    if calls and not all(isinstance(call["function"], dict) for call in calls):
        raise ValueError("no function")
    text, refusal = _content(message | {"tool_calls": None} if calls else message)
    return Reply(
        REFUSAL if refusal and not text else text,  # "No, I will not" does not answer No
        None if ending.lower() in _FINISHED else CUT_OFF,
        error=refusal or None,
        reasoning=_aside(message, "reasoning_content") or _aside(message, "reasoning") or None,
        served_by=_aside(completion, "model") or None,
        fingerprint=_aside(completion, "system_fingerprint") or None,
        unknown_ending=None if ending.lower() in _FINISHED + _OUT_OF_TOKENS else ending,
        message=without_key({k: v for k, v in message.items() if v is not None}) if calls else None,
    )


def _content(message: Any) -> tuple[str, str]:
    """A message's text and its refusal. Raise for any part that is neither, nor a thought."""
    text, refusal = message.get("content"), _aside(message, "refusal")
    if isinstance(text, list):
        parts: dict[str, list[str]] = {kind: [] for kind in ("text", "refusal", *_THOUGHTS)}
        for part in text:
            parts[part["type"]].append(part.get(part["type"]))
        text, refusal = "".join(parts["text"]), refusal or "".join(parts["refusal"])
    if not text and any(map(message.get, ("tool_calls", "function_call", "audio"))):
        raise ValueError("no text")
    return _text(text), _text(refusal)


def _text(text: Any) -> str:
    return _HALF_A_CHARACTER.sub("\ufffd", without_key("" if text is None else text))


def _aside(content: object, name: str) -> str:
    """A field that a reply can do without, so that an odd value there does not lose it."""
    return _text(value) if isinstance(value := _at(content, name), str) else ""


def _count(usage: object, *path: str) -> int:
    count = _at(usage, *path)
    return int(count) if isinstance(count, int | float) and 0 < count < 2**53 else 0


def _at(content: Any, *path: str | int) -> Any:
    """The part of a JSON value at this path, or None."""
    try:
        for step in path:
            content = content[step]
    except (LookupError, TypeError):
        return None
    return content
