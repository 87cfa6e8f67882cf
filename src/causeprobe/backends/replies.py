"""Replies that cost time or money, kept on disk from the moment they arrive."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from causeprobe.core.atomic import check_replaceable, make_folder
from causeprobe.core.episodes import Conversation
from causeprobe.core.seeds import digest
from causeprobe.core.tools import Tool

TOO_LONG = "too long"
CUT_OFF = "cut off"
FAILED = "failed"
MISSING = "missing"
EMPTY = "empty"
NO_ROOM = "no room"
PROMPT_CUT = "prompt cut"

LACKING = frozenset({FAILED, MISSING, TOO_LONG, EMPTY, NO_ROOM, PROMPT_CUT})
"""The model did not get to reply. ``CUT_OFF`` is not among these: it spent its own budget."""

RAISE_CONTEXT = "raise its context (start Ollama with OLLAMA_CONTEXT_LENGTH=16384) and run again"
FAULT_WARNINGS: Mapping[str, str] = {
    FAILED: "requests failed; run the same command again to ask only for those",
    MISSING: "rows have no line in the file of answers; add their lines",
    TOO_LONG: "prompts were too long for the model; give it a longer context, or choose a shorter "
    "--prompt or fewer --variables",
    NO_ROOM: "replies ran out of tokens before their first one; raise --max-new-tokens or the "
    "server's context",
    EMPTY: "replies were empty; check the server's log and chat template, and ask for those again",
    PROMPT_CUT: f"prompts were cut by the server, going by its token counts; {RAISE_CONTEXT}",
    CUT_OFF: "replies were cut off, and count as wrong unless they open with the answer; raise "
    "--max-new-tokens",
}
"""For each fault, the end of a sentence that starts with a count such as "12 of 600"."""

_LINE_START = b'{"key": "'


@dataclass(frozen=True, slots=True)
class WithTools(Conversation):
    """A conversation in which the model makes its moves by calling ``tools``."""

    tools: tuple[Tool, ...] = ()


@dataclass(frozen=True)
class Reply:
    """A model's reply, or the lack of one.

    ``fault`` is ``CUT_OFF``, or one of ``LACKING`` with no text; ``error`` has the reason.

    ``parameters`` are those that were sent, and ``served_by`` is the model that the server named.
    ``unknown_ending`` is a finish reason that says neither "finished" nor "out of tokens".
    ``fingerprint`` is the server's own, and ``listed`` a hash of what its list of models says of
    the weights. ``session`` counts the runs that have written to the store; it may be 0, unknown.

    ``message`` is the server's whole one, if it calls tools. ``cost`` is the server's own figure.
    The request had so many ``characters``, if it may have been paid for. It was for ``task`` in
    ``run``, was ``started`` by its session's clock, and took ``seconds``. A cap on cost kept room
    for ``limit`` tokens of reply.
    """

    text: str | None = None
    fault: str | None = None
    error: str | None = None
    reasoning: str | None = None
    served_by: str | None = None
    parameters: dict[str, object] | None = None
    prompt_tokens: int = 0
    completion_tokens: int = 0
    reasoning_tokens: int = 0
    unknown_ending: str | None = None
    fingerprint: str | None = None
    listed: str | None = None
    session: int = 0
    message: dict[str, Any] | None = None
    cost: float | None = None
    characters: int = 0
    limit: int = 0
    task: str = ""
    run: str | None = None
    started: float = 0
    seconds: float = 0


def token_counts(replies: Collection[Reply]) -> dict[str, int]:
    """What the replies cost together, by the server's count."""
    counts = ("prompt_tokens", "completion_tokens", "reasoning_tokens")
    return {name: sum(getattr(reply, name) for reply in replies) for name in counts}


class ReplyStore:
    """A file with a line for each reply, found again by its conversation and the ``asker``.

    ``asker`` is everything else that could change a reply: the model, its server, its settings.
    A later line replaces an earlier one, but no line is ever removed.
    """

    def __init__(self, path: Path, asker: object) -> None:
        check_replaceable(path, _is_store, "a file of replies that causeprobe stored")
        self.path = path
        self._asker = json.dumps(asker, sort_keys=True)
        self._replies: dict[str, Reply] = {}
        self._lines: list[tuple[str, Reply]] = []
        self._places: dict[str, list[int]] = defaultdict(list)
        self._keys: dict[Conversation, str] = {}
        stored = path.read_bytes() if path.exists() else b""
        for line in stored.splitlines():
            with suppress(ValueError, KeyError, TypeError):  # a line that a kill left unfinished
                fields = json.loads(line)
                self._remember(fields["key"], Reply(**fields["reply"]))
        self.session = 1 + max((reply.session for _, reply in self._lines), default=0)
        self._gap = "\n" if stored and not stored.endswith(b"\n") else ""

    def get(self, conversation: Conversation) -> Reply | None:
        return self._replies.get(self.key(conversation))

    def __getitem__(self, conversation: Conversation) -> Reply:
        return self._replies[self.key(conversation)]

    def missing(self, conversations: Iterable[Conversation]) -> list[Conversation]:
        """The distinct conversations still to ask: new ones first, then those tried longest ago."""
        keys = {conversation: self.key(conversation) for conversation in conversations}
        known = {conversation: self._replies.get(key) for conversation, key in keys.items()}
        missing = [m for m, reply in known.items() if reply is None or reply.fault in LACKING]
        return sorted(missing, key=lambda each: max(self._places[keys[each]], default=-1))

    def history(self, conversations: Iterable[Conversation]) -> list[Reply]:
        """All the replies ever stored for these conversations, in the order of their arrival."""
        places = {at for each in conversations for at in self._places[self.key(each)]}
        return [self._lines[at][1] for at in sorted(places)]

    def of_run(self, run: str) -> list[Reply]:
        return [reply for _, reply in self._lines if reply.run == run]

    def pass_over(self, is_outdated: Callable[[Reply], bool]) -> None:
        """Go by the other lines alone, as if those replies had never come."""
        self._replies = {key: reply for key, reply in self._lines if not is_outdated(reply)}

    def add(self, conversation: Conversation, reply: Reply) -> None:
        self._append(self.key(conversation), reply)

    def set_aside(self, reply: Reply) -> None:
        """Keep for its cost alone a reply that answers nothing."""
        self._append("", reply)

    def _append(self, key: str, reply: Reply) -> None:
        fields = {name: v for name, v in vars(reply).items() if v != getattr(Reply, name)}
        if not self.path.exists():
            make_folder(self.path.parent)
        with self.path.open("ab") as file:
            file.write(f"{self._gap}{json.dumps({'key': key, 'reply': fields})}\n".encode())
        self._gap = ""
        self._remember(key, reply)

    def _remember(self, key: str, reply: Reply) -> None:
        self._places[key].append(len(self._lines))
        self._lines.append((key, reply))
        self._replies[key] = reply

    def key(self, conversation: Conversation) -> str:
        if (key := self._keys.get(conversation)) is None:
            sample = [conversation.sample] if conversation.sample else []
            tools = conversation.tools if isinstance(conversation, WithTools) else ()
            parts = [self._asker, *conversation.turns, *sample, *tools]
            key = self._keys[conversation] = digest(parts)[:32]
        return key


def _is_store(path: Path) -> bool:
    with path.open("rb") as file:
        return _LINE_START.startswith(file.readline(len(_LINE_START)).rstrip(b"\n"))
