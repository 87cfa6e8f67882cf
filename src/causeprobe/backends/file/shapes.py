"""What a stored reply says, in each shape that providers and harnesses give it."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from causeprobe.backends.api.responses import read_response
from causeprobe.backends.replies import FAILED, Reply
from causeprobe.core.errors import InputError, quote
from causeprobe.data.files.columns import plain
from causeprobe.data.files.nesting import decoded, value_at
from causeprobe.data.frames.messages import ASSISTANT, Messages, is_chat

_FIGURE = re.compile(r"([0-9]+,[0-9]+|[0-9]+(?:\.[0-9]+)?(?= ?%))( ?%)?")
_GAPS = ("NA", "NaN", "nan", "null", "NULL", "#N/A")  # as R, pandas, SQL and Excel write them
_PRINTED = re.compile(r"""[\s\[]*(?:\{\s*["']|[A-Z]\w+\(\w+=|\w+=["'][^=]*["'] \w+=)""")
_ANSWER = re.compile(r"(?:final_?)?(?:answer|verdict|label|prediction|conclusion|decision)")
_REASONS = re.compile(
    r"why|reason(?:s|ing)?|explanation|rationale|justification|thoughts?|thinking|analysis|steps"
    r"|confidence"
)
_MEMBER = re.compile(r"""["']([^"'\n]{1,80})["']\s*:""")
_THINKING = ("thinking", "redacted_thinking", "reasoning")
_TOKENS = {
    "prompt": "prompt_tokens input_tokens prompt_token_count cache_read_input_tokens "
    "cache_creation_input_tokens input_tokens_cache_read input_tokens_cache_write",
    "completion": "completion_tokens output_tokens candidates_token_count thoughts_token_count",
    "reasoning": "reasoning_tokens output_tokens_details.reasoning_tokens "
    "output_tokens_details.thinking_tokens thoughts_token_count",
}
"""The providers' counts that add up to each of ours."""
_ENDINGS = {
    **dict.fromkeys(("completed", "unknown"), "stop"),
    **dict.fromkeys(("max_output_tokens", "continuation"), "length"),
    **dict.fromkeys(
        "refusal safety recitation language blocklist prohibited_content spii escalation "
        "model_armor".split(),
        "content_filter",
    ),
}
"""Other providers' endings, in the words of a chat completion."""


@dataclass(frozen=True)
class Content:
    """A ``reply``, a ``figure``, or the log-probability of each of some ``choices``.

    ``sent`` is when a provider sent it, or 0 if it does not say; it is None for bare text.
    ``is_odd`` marks text that looks like a program's output, of no known shape.
    """

    reply: Reply = field(default_factory=Reply)
    figure: object = None
    choices: Mapping[str, float] = field(default_factory=dict)
    sent: float | None = field(default=None, compare=False)
    is_odd: bool = False


def unquoted(cell: object) -> object:
    """The value that a cell's text spells. A spreadsheet may write 0.85 as 0,85 or 85%."""
    if not isinstance(cell, str):
        return cell
    if figure := _FIGURE.fullmatch(text := cell.strip()):
        return float(figure[1].replace(",", ".")) / (100 if figure[2] else 1)
    with suppress(ValueError, RecursionError):
        return None if text in _GAPS else json.loads(text)
    return decoded(text) or None


def content_of(cell: object, *, figures: bool = False) -> Content:
    """What a cell says. With ``figures``, a text that is a number stands for that number."""
    if not isinstance(cell, str):
        return _structured(cell, figures)
    if figures and isinstance(number := unquoted(cell), int | float):
        return _structured(number, figures)
    if cell.strip() in _GAPS:
        return Content()
    value = decoded(cell)
    if value is not cell and not _is_own_json(value):
        with suppress(InputError):
            if (content := _structured(value, figures)).figure is None or figures:
                return content
        return Content(Reply(cell), is_odd=True)
    is_odd = value is cell and _PRINTED.match(cell) and not _are_own(_MEMBER.findall(cell))
    return Content(Reply(cell), is_odd=bool(is_odd))


def _structured(value: object, figures: bool) -> Content:
    match value:
        case None | [] | {} if not value:
            return Content()
        case int() | float() | [int() | float(), *_]:
            return Content(figure=value) if value == value else Content()  # not NaN
        case dict() if _is_own_json(value):
            return Content(Reply(json.dumps(value, default=str)))
        case dict() if content := shaped(value):
            return content
        case dict() if _answer_names(value):  # a pattern may say how to read it
            return Content(Reply(json.dumps(value, default=str)), is_odd=True)
        case [*_, dict(last)] if is_chat(value):
            text = Messages(value).reply
            said = {"role": ASSISTANT, "content": _first(last, "content", "parts") or text}
            return content_of(last | said) if text else Content()
        case [*_, {"type": "message"}]:
            return content_of({"output": value})
        case [{"type": str()}, *_]:
            return content_of({"role": ASSISTANT, "content": value})
        case [only]:
            return content_of(only, figures=figures)
    raise not_understood(value)


def _is_own_json(value: object) -> bool:
    """Whether an object is what a model that was asked for JSON writes: an answer, and reasons."""
    if not _are_own(members := _as_dict(value)):
        return False
    nested = _MEMBER.findall(json.dumps(list(members.values()), default=str))
    return isinstance(members[_answer_names(members)[0]], str | int) and not _answer_names(nested)


def _are_own(names: Collection[object]) -> bool:
    """Whether one of an object's members names the answer, and each of the others a reason.

    Any other may be a script's or a server's, and the answer beside it a copy of the label.
    """
    others = [name for name in names if not _REASONS.fullmatch(plain(str(name)))]
    return len(others) == len(_answer_names(others)) == 1


def _answer_names(names: Iterable[Any]) -> list[Any]:
    return [name for name in names if _ANSWER.fullmatch(plain(str(name)))]


def not_understood(cell: object) -> InputError:
    return InputError(
        f"{quote(cell)} is in no form of reply that causeprobe knows; name the part that holds the "
        "reply, as in --response-column response.text, or store that as text."
    )


def failed(error: object) -> Content:
    said = _first(error, "error.message", "message", "code") or error
    return Content(Reply(fault=FAILED, error=f"the error {quote(said)}"), sent=0)


def shaped(value: Mapping[str, Any]) -> Content | None:
    """What a cell or a whole row says, or None if it has none of the known shapes."""
    try:
        return _shaped(value)
    except InputError:
        raise
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        raise not_understood(value) from None


def _shaped(value: Mapping[str, Any]) -> Content | None:
    members = {plain(str(k)): decoded(v) for k, v in value.items() if v is not None and v != ""}
    match members:
        # Lines of batches: OpenAI's, then Anthropic's.
        case {"statuscode": int(status), **rest} if status >= 300:
            return _from_server(status, rest.get("body"))
        case {"statuscode": _, "body": body} | {"type": "succeeded", "message": body}:
            return shaped(body) or _from_server(200, body)
        case {"customid": _, "result": result}:
            return content_of(result)
        case {"type": "expired" | "canceled" as outcome}:
            return failed(f"request {outcome}")
        # Samples of harnesses: Inspect's, then lm-eval's.
        case {"epoch": int(epoch), "output": dict(output)}:
            if not output.get("choices"):
                return failed(members.get("error") or output.get("error") or "no output")
            return replace(content_of(output), sent=epoch)
        case {"arguments": dict(requests), "resps": list(results)}:
            return _harness_results(list(requests.values()), results)
        # Responses: OpenAI's Responses, chat completions, Inspect's, Gemini's and Anthropic's.
        case {"error": dict(error)} if error:
            return failed(error)
        case {"output": list(), "status": "failed" | "cancelled" | "queued" | "in_progress" as why}:
            return failed(f"response {why}")
        case {"output": list(items)} if all("type" in item for item in map(_as_dict, items)):
            ending = _first(members, "incomplete_details.reason", "status")
            return _completed(members, _output_blocks(items), ending)
        case {"choices": [{"message": _, "finish_reason": _}, *_]}:
            return _from_server(200, members)
        case {"choices": [{"message": {"content": blocks}} as choice, *_]}:
            return _completed(members, blocks, choice.get("stop_reason"))
        case {"choices": [{"text": str(text), "finish_reason": ending}, *_]}:
            return _completed(members, text, ending)
        case {"choices": [], "model": _}:
            return failed(members.get("error") or "no output")
        case {"candidates": [dict(first), *_]}:
            return _completed(
                members, _first(first, "content.parts"), _first(first, "finish_reason")
            )
        case {"promptfeedback": feedback} if reason := _first(feedback, "block_reason"):
            return failed(f"prompt blocked: {reason}")
        case {"role": "assistant"}:
            refusal = [{"refusal": members["refusal"]}] if "refusal" in members else None
            return _completed(members, value.get("content") or refusal, members.get("stopreason"))
        case {"error": error} if error:
            return failed(error)
    return None


def _from_server(status: int, body: object) -> Content:
    sent = _first(body, "created", "created_at")
    reply = read_response(status, json.dumps(body, default=str)).reply
    return Content(reply, sent=sent if isinstance(sent, int | float) else 0)


def _completed(response: Mapping[str, Any], blocks: Any, ending: str | None) -> Content:
    """Any provider's blocks of content, read as the chat completion that they amount to."""
    message = dict.fromkeys(("content", "reasoning", "refusal"), "")
    for block in [blocks] if isinstance(blocks, str) else blocks or ():
        block = {"text": block} if isinstance(block, str) else block
        if block.get("thought") or block.get("type") in _THINKING:
            message["reasoning"] += _first(block, "thinking", "reasoning", "text") or "(hidden)"
        else:
            part = "refusal" if block.get("refusal") else "content"
            message[part] += _first(block, "text", "refusal") or ""
    usage = _first(response, "usage", "usage_metadata")
    counts = {
        f"{kind}_tokens": sum(_first(usage, path) or 0 for path in paths.split())
        for kind, paths in _TOKENS.items()
    }
    ending = _ENDINGS.get((ending or "").lower(), ending)
    completion = {
        "model": _first(response, "model", "model_version"),
        "created": _first(response, "created", "created_at"),
        "choices": [{"message": message, "finish_reason": ending}],
        "usage": counts | {"completion_tokens_details": counts},
    }
    return _from_server(200, completion)


def _output_blocks(items: Iterable[Any]) -> Iterator[Any]:
    """The blocks of a Responses output. Commentary counts as reasoning."""
    for item in items:
        if item["type"] == "reasoning" or item.get("phase") == "commentary":
            yield {"type": "reasoning"}
        elif item["type"] == "message":
            yield from item["content"]


def _harness_results(requests: Sequence[Any], results: list[Any]) -> Content:
    """lm-eval's results: one generated reply, or the log-probability of each choice."""
    if not isinstance(requests[0]["arg_1"], str):
        return content_of(results)
    choices = {
        request["arg_1"]: float(result[0][0])
        for request, result in zip(requests, results, strict=True)
        if request["arg_0"] == requests[0]["arg_0"]  # others serve its mutual information
    }
    if len(choices) < 2:
        raise ValueError("nothing to choose from")
    return Content(choices=choices)


def _as_dict(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _first(value: object, *names: str) -> Any:
    """The first part that is filled. Gemini's API spells names in camel case, and its SDK not."""
    return next(filter(None, (value_at(value, name) for name in names)), None)
