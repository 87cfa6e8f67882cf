"""One request to a chat endpoint. The openai client does the waiting and the retries."""

import json
import logging
import os
import re
from dataclasses import replace
from typing import Any

import openai

from causeprobe.errors import InputError, RunError, first_line, quote
from causeprobe.models.api.settings import ApiSettings
from causeprobe.models.replies import CUT_OFF, FAILED, TOO_LONG, Reply

log = logging.getLogger(__name__)

_SHORTEST_SECRET = 8  # local servers take keys such as "x", which ordinary words contain
_CONNECT_SECONDS = 10
_TOO_LONG = re.compile(
    r"context[ _](?:length|size|window)|maximum model length|(?:prompt|input) is too long", re.I
)
_REMEDIES = {
    401: "check the key in OPENAI_API_KEY",
    403: "check that the key in OPENAI_API_KEY may use this model",
    404: "check the model's name, and that --base-url ends where /chat/completions would follow",
}


class Endpoint:
    """Until a request has worked (``proven``), a refusal means that all would be refused."""

    def __init__(self, name: str, url: str, settings: ApiSettings, *, proven: bool) -> None:
        self.name, self.url, self.settings, self.proven = name, url, settings, proven
        self._body = settings.body()
        self._key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError("OPENAI_API_KEY holds characters that no key has; set it again.")
        self.client = openai.OpenAI(
            base_url=url,
            api_key=self._key or "none",
            timeout=openai.Timeout(settings.timeout, connect=_CONNECT_SECONDS),
            max_retries=settings.retries,
        )

    def ask(self, message: str) -> Reply:
        body = self._body
        try:
            response = self.client.chat.completions.with_raw_response.create(
                model=self.name, messages=[{"role": "user", "content": message}], extra_body=body
            )
        except openai.APIStatusError as error:
            if (adapted := self._adapted(body, error)) != body:
                self._body = adapted
                return self.ask(message)
            return self._refused(error)
        except openai.APITimeoutError:
            return Reply(fault=FAILED, error=f"no reply in {self.settings.timeout:g} s")
        except openai.APIConnectionError as error:
            reason = self._without_key(first_line(error.__cause__ or error))
            if self.proven or "connect" not in type(error.__cause__).__name__.lower():
                return Reply(fault=FAILED, error=reason)
            raise RunError(
                f"Cannot reach {self.url} ({reason}); start the server or correct --base-url."
            ) from None
        reply = _read(self._without_key(response.text))
        self.proven |= reply.fault != FAILED
        return replace(reply, parameters=body)

    def _adapted(self, body: dict[str, object], error: openai.APIStatusError) -> dict[str, object]:
        """Reasoning models refuse two of our defaults. What the user set is never changed."""
        if error.status_code not in (400, 422) or _TOO_LONG.search(error.message):
            return body
        ours = body.keys() - self.settings.parameters.keys()
        if "temperature" in ours and "temperature" in error.message.lower():
            log.warning("%s refuses a temperature of 0, so it runs at its own.", self.name)
            return {name: value for name, value in body.items() if name != "temperature"}
        if "max_tokens" in ours and "max_completion_tokens" in error.message:
            return {"max_completion_tokens" if k == "max_tokens" else k: v for k, v in body.items()}
        return body

    def _refused(self, error: openai.APIStatusError) -> Reply:
        status = error.status_code
        said = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        reason = f"status {status}, {quote(self._without_key(str(said or '')))}"
        if status in (400, 413, 422) and (status == 413 or _TOO_LONG.search(error.message)):
            return Reply(fault=TOO_LONG, error=reason)
        if status in _REMEDIES or (status in (400, 405, 422) and not self.proven):
            remedy = _REMEDIES.get(status, "check the model's name, --base-url and any --param")
            raise InputError(
                f"{self.url} refused a request for {quote(self.name)} ({reason}); {remedy}."
            ) from None
        return Reply(fault=FAILED, error=reason)

    def _without_key(self, text: str) -> str:
        """Some servers quote the key back."""
        return text.replace(self._key, "[key]") if len(self._key) >= _SHORTEST_SECRET else text


def _read(body: str) -> Reply:
    try:
        completion = json.loads(body)
        choice, usage = completion["choices"][0], completion.get("usage") or {}
        message, ending = choice["message"], choice.get("finish_reason")
        if ending in ("error", "abort"):
            return Reply(fault=FAILED, error=f"the server ended the reply with {quote(ending)}")
        details = usage.get("completion_tokens_details") or {}
        return Reply(
            _text(message.get("content") or message.get("refusal")),
            CUT_OFF if ending == "length" else None,
            reasoning=_text(message.get("reasoning_content") or message.get("reasoning")) or None,
            served_by=_text(completion.get("model")) or None,
            prompt_tokens=int(usage.get("prompt_tokens") or 0),
            completion_tokens=int(usage.get("completion_tokens") or 0),
            reasoning_tokens=int(details.get("reasoning_tokens") or 0),
        )
    except (ValueError, LookupError, TypeError, AttributeError):
        return Reply(fault=FAILED, error=f"not a chat completion: {quote(body)}")


def _text(content: Any) -> str:
    if isinstance(content, list):
        return "".join(part["text"] for part in content if part.get("type") == "text")
    return str(content or "")
