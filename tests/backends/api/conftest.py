import pytest

from causeprobe.backends.api.account import Account, Price
from causeprobe.backends.api.chat import Chat
from causeprobe.backends.api.settings import ApiSettings
from causeprobe.core.episodes import Conversation
from tests.chat_server import echo, serving


class _Chat(Chat):
    """Takes lone messages."""

    def plan(self, messages):
        self.expect(list(map(Conversation.of, messages)))
        return super().plan()

    def replies(self, messages, **more):
        return super().replies(list(map(Conversation.of, messages)), **more)


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        server.respond = echo
        yield server


@pytest.fixture
def store(tmp_path):
    return tmp_path / "replies.jsonl"


@pytest.fixture
def chat(server, store):
    def opened(name="m", url=server.url, price=None, cap=None, **more):
        settings = ApiSettings(**more)
        return _Chat(
            name, url, settings, store, Account(settings, price and Price.read(price), cap)
        )

    return opened
