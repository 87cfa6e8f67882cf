"""Proxies, redirects, certificates and headers. Every address here is on loopback."""

import os
import shutil
import socketserver
import ssl
import subprocess
import threading
import time
from email.utils import formatdate

import pytest

from causeprobe.backends.api.connection import advised_wait
from causeprobe.core.errors import InputError, RunError
from tests.chat_server import KEY, Response, completion, serving


@pytest.fixture
def proxy(server, monkeypatch):
    """The heads of the requests that reach a proxy, which refuses them all."""
    heads = []

    class Refuser(socketserver.StreamRequestHandler):
        def handle(self):
            heads.append(b"".join(iter(self.rfile.readline, b"\r\n")).decode())
            self.wfile.write(b"HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Refuser) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.01,), daemon=True).start()
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"127.0.0.1:{proxy.server_address[1]}")
        monkeypatch.setenv("no_proxy", "")
        yield heads
        proxy.shutdown()


@pytest.mark.parametrize("login", ["", "me:hush@"])
def test_a_proxy_is_not_given_the_key_and_its_password_is_not_shown(
    server, chat, proxy, monkeypatch, login
):
    monkeypatch.setenv("https_proxy", login + os.environ["https_proxy"])

    with pytest.raises(RunError, match=r"Cannot reach.*407") as refusal:
        chat(url=server.url.replace("http", "https"), retries=0).replies(["q"])

    assert {head.split()[0] for head in proxy} == {"CONNECT"}
    assert ("Basic" in proxy[0]) == bool(login)
    assert KEY not in str(proxy)
    assert "hush" not in str(refusal.value)


@pytest.mark.parametrize("exempt", ["127.0.0.1", "a, *", "*.0.0.1"])
def test_an_exempt_server_is_asked_directly(chat, proxy, monkeypatch, exempt):
    monkeypatch.setenv("no_proxy", exempt)

    assert (chat().replies(["q"])[0].text, proxy) == ("on q", [])


def test_a_socks_proxy_is_refused(chat, proxy, monkeypatch):
    monkeypatch.setenv("http_proxy", f"socks5://{os.environ['http_proxy']}")

    with pytest.raises(InputError, match="SOCKS"):
        chat().replies(["q"])


def test_the_key_does_not_follow_a_redirect_to_another_server(server, chat, monkeypatch):
    with serving(monkeypatch) as other:
        moved = {"Location": f"{other.url}/chat/completions"}
        server.respond = lambda call: Response("", 307, moved)

        assert chat().replies(["q"])[0].text == "Yes"

    assert (server.calls[0].key, other.calls[0].key) == (KEY, "")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_certificate_is_trusted_only_if_the_environment_names_it(
    server, chat, monkeypatch, tmp_path
):
    pem, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    line = (
        "openssl req -x509 -newkey ed25519 -nodes -subj /CN=t -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([*line.split(), "-out", pem, "-keyout", key], check=True, capture_output=True)
    (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(pem, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    url = server.url.replace("http", "https")

    with pytest.raises(RunError, match="certificate"):
        chat(url=url, retries=0).replies(["q"])
    monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    assert chat(url=url).replies(["q"])[0].text == "on q"


def test_a_long_header_loses_no_reply(server, chat):
    server.respond = lambda call: Response(completion("Yes").body, headers={"X": "x" * 20_000})

    assert chat(retries=0).replies(["q"])[0].text == "Yes"


def test_retry_after_may_be_a_date():
    later = formatdate(time.time() + 100, usegmt=True)

    assert advised_wait({"retry-after": later}) == pytest.approx(100, abs=10)
    assert advised_wait({"retry-after": "soon"}) is None
