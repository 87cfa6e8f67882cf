"""The text in a cell that holds chat messages, and the same cell with other text."""

import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from causeprobe.core.errors import InputError, quote
from causeprobe.data.files.nesting import decoded, stored_like

SYSTEM, USER, ASSISTANT = "system", "user", "assistant"
_ROLES = {
    **dict.fromkeys(("system", "developer", "tool", "function"), SYSTEM),
    **dict.fromkeys(("user", "human", "prompter"), USER),
    **dict.fromkeys(("assistant", "gpt", "model", "bot", "ai", "chatgpt"), ASSISTANT),
}
MARK, REPLY = "\ufdd0", "\ufdd1"
"""In a transcript, ends a message, and stands for a reply. Unicode keeps them out of real text."""

_NO_MARKS = str.maketrans(MARK + REPLY, "  ")
_ROLE_KEYS = ("role", "from", "type")
_CONTENT_KEYS = ("content", "value", "text", "parts")
# Where requests and harnesses' logs keep a prompt: lm-eval in arguments.gen_args_0.arg_0.
_PROMPT_KEYS = ("messages", "conversations", "contents", "input", "prompt", "query", "gen_args_0")
_INNER_KEYS = (*_PROMPT_KEYS, "arg_0", *_CONTENT_KEYS)
_SYSTEM_KEYS = ("system", "instructions", "instruction", "systemInstruction", "system_instruction")
_UNSAID_KEYS = ("metadata", "stop", "stop_sequences", "arg_1")
_SETTING = re.compile(r"\s*+[!-~]*+\s*+")  # one token, such as a model's name, an id or an address
_SERIALISED = re.compile(r"""\s*(?:\[\s*\{\s*["']|\{\s*["'](?:role|from|messages|model)["'])""")


@dataclass(frozen=True)
class _Text:
    """A string in a cell, by its place. It has no ``role`` if it is no part of a message."""

    role: str | None
    holder: Any
    key: str | int

    @property
    def content(self) -> str:
        return str(self.holder[self.key])


class Messages:
    """A list of messages, a request that has one, or either as JSON or as Python prints it.

    >>> chat = Messages('[{"from": "human", "value": "Is it?"}, {"from": "gpt", "value": "No"}]')
    >>> chat.asked, chat.reply
    ('Is it?', 'No')
    >>> chat.rewritten(chat.transcript.replace("Is it", "Was it"))
    '[{"from": "human", "value": "Was it?"}, {"from": "gpt", "value": "No"}]'
    """

    def __init__(self, cell: object) -> None:
        self._cell, self._root = cell, [decoded(cell)]
        if isinstance(self._root[0], str):
            raise InputError(f"Cannot read the messages {quote(cell)}; store them as whole JSON.")
        found = list(_texts(self._root, 0, None))
        self._texts = [text for text in found if text.role]
        ends = (at + 1 for at, text in enumerate(self._texts) if text.role != ASSISTANT)
        self._reply_start = max(ends, default=0)
        said = {text.content for text in self._texts}
        self._stray = [t for t in found if not (t.content in said or _SETTING.fullmatch(t.content))]
        if not self._texts:
            raise InputError(f"{quote(cell)} is not text, and holds no message; store it as text.")

    @staticmethod
    def are_in(cell: object) -> bool:
        if isinstance(cell, str):
            return _SERIALISED.match(cell) is not None
        return isinstance(cell, (list, dict))

    @property
    def transcript(self) -> str:
        """``asked``, with marks between the messages. Of a reply it shows only that it is one."""
        return MARK.join(
            REPLY if t.role == ASSISTANT else t.content.translate(_NO_MARKS) for t in self._asked()
        )

    @property
    def asked(self) -> str:
        """Every message up to the reply, if the chat ends in one."""
        return "\n\n".join(text.content for text in self._asked())

    def _asked(self) -> list[_Text]:
        """Refuses a cell with words outside its messages, since they may change the question."""
        for text in self._stray:
            raise InputError(
                f"{quote(text.content)} stands beside the messages, and may change the question; "
                "put it in a message or remove it."
            )
        return self._texts[: self._reply_start]

    @property
    def reply(self) -> str:
        """The assistant's messages that end the chat, if any do."""
        return "\n".join(text.content for text in self._texts[self._reply_start :])

    def rewritten(self, transcript: str) -> object:
        """A new cell of the same form."""
        copy = Messages(deepcopy(self._cell))
        for text, content in zip(copy._asked(), transcript.split(MARK), strict=True):
            if text.role != ASSISTANT:
                text.holder[text.key] = content
        return stored_like(self._cell, copy._root[0])

    def asking(self, text: str) -> object:
        """A new cell with ``text`` for ``asked``. What has changed goes in the last message."""
        start = last_message(transcript := self.transcript)
        earlier = self.asked.removesuffix(self._asked()[-1].content).lstrip()
        emptied = MARK * transcript.count(MARK, 0, start)
        kept = transcript[:start] if text.startswith(earlier) else emptied
        return self.rewritten(kept + text.removeprefix(earlier))


def last_message(transcript: str) -> int:
    """Where the last message starts. A plain text is one message."""
    return transcript.rfind(MARK) + 1


def is_chat(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_role_of, value))


def _role_of(value: object) -> str | None:
    if not isinstance(value, Mapping):
        return None
    names = (str(value.get(key)).strip().lower() for key in _ROLE_KEYS)
    return next(filter(None, map(_ROLES.get, names)), None)


def _texts(holder: Any, key: str | int, role: str | None) -> Iterator[_Text]:
    """The messages' texts in order, and every other string but those of a reply and of settings."""
    value = holder[key]
    if isinstance(value, str):
        yield _Text(role or (USER if isinstance(key, str) else None), holder, key)
    elif isinstance(value, list):
        for index in range(len(value)):
            yield from _texts(value, index, role)
    elif isinstance(value, dict):
        if value.get("role") and not _role_of(value):
            raise InputError(f"Unknown role {quote(value['role'])}; use system, user or assistant.")
        role = _role_of(value) or role
        inner = next((name for name in _INNER_KEYS if value.get(name) is not None), None)
        for name in value if role != ASSISTANT else ():
            if name in _SYSTEM_KEYS and value[name]:
                yield from _texts(value, name, SYSTEM)
            elif name != inner and name not in _UNSAID_KEYS:
                yield from _strings(value, name)
        if inner:
            yield from _texts(value, inner, role)


def _strings(holder: Any, key: str | int) -> Iterator[_Text]:
    value = holder[key]
    if isinstance(value, str):
        yield _Text(None, holder, key)
    elif isinstance(value, list | dict):
        for inner in value if isinstance(value, dict) else range(len(value)):
            yield from _strings(value, inner)
