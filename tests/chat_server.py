"""An OpenAI-compatible chat server on loopback, which misbehaves on request."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-test-0123456789"


@dataclass(frozen=True)
class Response:
    """A ``body`` of text or bytes goes out as it is. With ``status`` 0 the server hangs up.

    A reply may ``trickle``: its "headers" or its "body" then grow by a space at a time.
    """

    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)
    trickle: str | None = None


def completion(content, ending="stop", prompt_tokens=10, **message):
    return Response(
        {
            "model": "served-name",
            "choices": [{"message": {"content": content, **message}, "finish_reason": ending}],
            "usage": {
                "prompt_tokens": prompt_tokens,
                "completion_tokens": 3,
                "completion_tokens_details": {"reasoning_tokens": 2},
            },
        }
    )


def amended(response, **fields):
    return replace(response, body=response.body | fields)


def echo(call):
    return completion(f"on {call.message}")


def error(status, message="Something went wrong.", retry_after="0.001", **more):
    return Response({"error": {"message": message, **more}}, status, {"Retry-After": retry_after})


@dataclass(frozen=True)
class Call:
    """``number`` counts all requests from 0, and ``attempt`` those with this message."""

    body: dict
    key: str
    number: int
    attempt: int
    time: float

    @property
    def message(self):
        return self.body["messages"][0]["content"]


class ChatServer(ThreadingHTTPServer):
    """Set ``respond`` to a function from a ``Call`` to a ``Response``, and ``models`` to a list."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.respond = lambda call: completion("Yes")
        self.models = None
        self.calls, self.lock, self.closing = [], threading.Lock(), threading.Event()

    @property
    def messages(self):
        return [call.message for call in self.calls]

    def stall(self):
        self.closing.wait()
        return Response("", 0)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        found = self.path == "/v1/models" and self.server.models is not None
        self.reply(Response({"data": self.server.models}) if found else error(404))

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        key = self.headers.get("Authorization", "").removeprefix("Bearer ")
        with server.lock:
            attempt = sum(call.body["messages"] == body["messages"] for call in server.calls)
            server.calls.append(call := Call(body, key, len(server.calls), attempt, time.time()))
        found = self.path == "/v1/chat/completions"
        response = server.respond(call) if found else error(404, "No such path.")
        self.reply(response)

    def reply(self, response):
        if not response.status:
            return
        if response.trickle:
            self.trickle(b"\r\n" if response.trickle == "body" else b"X-Wait: a")
            return
        sent = (
            response.body if isinstance(response.body, str | bytes) else json.dumps(response.body)
        )
        sent = sent.encode() if isinstance(sent, str) else sent
        headers = {"Content-Type": "application/json", "Content-Length": len(sent)}
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in (headers | response.headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(sent)

    def trickle(self, start):
        """After some seconds it does end, so that a client that waits fails its test."""
        with suppress(ConnectionError):
            self.wfile.write(b"HTTP/1.0 200 OK\r\n" + start)
            for _ in range(250):
                self.wfile.write(b" ")
                if self.server.closing.wait(0.02):
                    return

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(monkeypatch):
    """The environment names this server's key, and no other server or proxy."""
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ChatServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
