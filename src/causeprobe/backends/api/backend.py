"""``api:NAME``: a model behind a chat endpoint."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from threading import Lock

from causeprobe.backends.api.account import Account, Price
from causeprobe.backends.api.chat import Chat
from causeprobe.backends.api.settings import ApiSettings, checked_url
from causeprobe.backends.api.tool_calls import as_text
from causeprobe.backends.base import Backend, Plan, Queries, Responses, Usage
from causeprobe.backends.options import BackendOptions
from causeprobe.backends.reading import read_reply
from causeprobe.backends.replies import MISSING, Reply, WithTools
from causeprobe.core.episodes import Conversation
from causeprobe.core.predictions import Prediction
from causeprobe.core.prompts import Prompt

REPLIES_FILE = "replies.jsonl"


class ApiBackend(Backend):
    OPTIONS = ("prompt", "base_url", "api", "answer_pattern", "price", "max_cost", "tools")
    is_concurrent = True

    def __init__(self, model: str, options: BackendOptions) -> None:
        self.name, self.model, self.options = f"api:{model}", model, options
        self.url = checked_url(options.base_url)
        self.settings = options.api or ApiSettings()
        if options.is_sampled:
            parameters = {"temperature": None, **self.settings.parameters}
            self.settings = replace(self.settings, parameters=parameters)
        price = None if options.price is None else Price.read(options.price)
        self._account = Account(self.settings, price, options.max_cost)
        self._chats: dict[Path, Chat] = {}
        self._lock = Lock()

    def expect(self, queries: Queries) -> None:
        asked = self._asked(queries)[1]
        self._chat(queries).expect(asked, queries.task.name, queries.turns, queries.stands_for)

    def plan(self, queries: Queries) -> Plan:
        self.expect(queries)
        return self._chat(queries).plan()

    def stored(self, queries: Queries) -> Sequence[Prediction]:
        prompt, asked = self._asked(queries)
        found, missing = self._chat(queries).stored(asked), Reply(fault=MISSING)
        return [self._read(found.get(each, missing), queries, prompt) for each in asked]

    def answer(self, queries: Queries) -> Responses:
        chat, (prompt, asked) = self._chat(queries), self._asked(queries)
        replies = chat.replies(asked, queries.task.name, queries.turns, is_urgent=queries.is_urgent)
        predictions = [self._read(reply, queries, prompt) for reply in replies]
        how = chat.describe()
        warnings = how.pop("warnings")
        if self.options.is_sampled:
            how["temperature"] = how["parameters"].get("temperature", "the server's own")
        return Responses(predictions, how, prompt, warnings, Usage(**chat.usage()))

    def cancel(self) -> None:
        for chat in self._chats.values():
            chat.cancel()

    def _chat(self, queries: Queries) -> Chat:
        with self._lock:
            if (store := queries.folder / REPLIES_FILE) not in self._chats:
                self._chats[store] = Chat(self.model, self.url, self.settings, store, self._account)
            return self._chats[store]

    def _asked(self, queries: Queries) -> tuple[Prompt, Sequence[Conversation]]:
        prompt = queries.prompt()
        if not (self.options.tools and prompt.tools):
            return prompt, queries.prompted()
        prompt, asked = prompt.with_tools(), []
        for conversation in queries.conversations:
            turns = list(conversation.opened(prompt.render).turns)
            turns[2::2] = map(prompt.worded_for_tools, turns[2::2])
            asked.append(WithTools(tuple(turns), conversation.sample, prompt.tools))
        return prompt, asked

    def _read(self, reply: Reply, queries: Queries, prompt: Prompt) -> Prediction:
        text = reply.text
        if text is not None and reply.message:
            text = as_text(text, reply.message, prompt.tools)
        read = read_reply(text, queries.task, reply.fault, self.options.answer_pattern)
        return replace(read, reasoning=reply.reasoning)
