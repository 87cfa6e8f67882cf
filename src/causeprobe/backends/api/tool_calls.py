"""Tool calls as an episode's text moves, and an episode's text as a history of tool calls."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from causeprobe.backends.replies import ReplyStore, WithTools
from causeprobe.core.episodes import Conversation
from causeprobe.core.tools import Tool

Message = dict[str, Any]


def _name_and_arguments(call: Message) -> tuple[str, dict[str, object]]:
    """In a form that a server takes back in a later request."""
    arguments = call["function"].get("arguments")
    with suppress(ValueError, TypeError, RecursionError):  # some servers send an object
        arguments = json.loads(arguments)
    name = re.sub(r"[^A-Za-z0-9_-]", "_", str(call["function"].get("name") or "_"))[:64]
    return name, arguments if isinstance(arguments, dict) else {}


def as_text(text: str, message: Message, tools: Sequence[Tool]) -> str:
    """The reply as the episode has it. A faulty call is a note, in which no move can be read."""
    move, fault = _move(message, tools)
    return f"[{fault}]" if fault else f"{text.strip()}\n{move}".lstrip()


def told(message: Message, result: str, tools: Sequence[Tool]) -> str:
    """What a message's calls return: the family's ``result``, after any fault of theirs."""
    return ". ".join(filter(None, (_move(message, tools)[1], result)))


def _move(message: Message, tools: Sequence[Tool]) -> tuple[str | None, str | None]:
    """The move that a message's calls make, or else why they make none."""
    (name, arguments), *others = calls = list(map(_name_and_arguments, message["tool_calls"]))
    if others:
        return None, f"{len(calls)} tool calls at once, so none was carried out"
    if not (tool := next((tool for tool in tools if tool.name == name), None)):
        return None, f"There is no tool {name}"
    argument = arguments.get(tool.parameter)
    if not isinstance(argument, str) or len(arguments) > 1:
        return None, f"The tool {tool.name} takes one argument, {tool.parameter}, as a string"
    return tool.as_text(argument), None


def payload(conversation: Conversation, store: ReplyStore) -> dict[str, Any]:
    """The messages and any tools of a request. Earlier calls go back as the server sent them."""
    if not isinstance(conversation, WithTools):
        return {"messages": conversation.messages}
    turns, (first, *later) = conversation.turns, conversation.messages
    messages: list[Message] = [first]
    for at in range(1, len(turns), 2):
        earlier = store.get(replace(conversation, turns=turns[:at]))
        if earlier and earlier.message:
            messages += _exchange(earlier.message, turns[at + 1], conversation.tools, at)
        else:
            messages += later[at - 1 : at + 1]
    return {"messages": messages, "tools": list(map(schema, conversation.tools))}


def _exchange(message: Message, result: str, tools: Sequence[Tool], turn: int) -> list[Message]:
    """The message with all that its provider put there, and a result for each of its calls."""
    calls: dict[str, Message] = {}
    for place, given in enumerate(message["tool_calls"]):
        (name, arguments), id = _name_and_arguments(given), given.get("id")
        if not (id and isinstance(id, str)) or id in calls:
            id = f"call{turn:02}{place:03}"  # Mistral wants nine letters or digits
        function = {"name": name, "arguments": json.dumps(arguments)}
        calls[id] = given | {"id": id, "type": "function", "function": function}
    content = told(message, result, tools)
    return [
        {"content": None} | message | {"role": "assistant", "tool_calls": list(calls.values())},
        *({"role": "tool", "tool_call_id": id, "content": content} for id in calls),
    ]


def schema(tool: Tool) -> Message:
    parameters = {
        "type": "object",
        "properties": {tool.parameter: {"type": "string", "description": tool.meaning}},
        "required": [tool.parameter],
    }
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}
