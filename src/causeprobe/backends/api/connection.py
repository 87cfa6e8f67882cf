"""HTTP to a served model, with the environment's key, proxy and certificates."""

import asyncio
import json
import os
import ssl
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from fnmatch import fnmatch
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import anyio
import truststore

from causeprobe.backends.api.key import api_key
from causeprobe.core.errors import InputError

_CONNECTING, _IDLE = 10, 4  # seconds; many servers close an idle connection after 5
_HEADERS = {"OpenAI-Organization": "OPENAI_ORG_ID", "OpenAI-Project": "OPENAI_PROJECT_ID"}


class Connection:
    """``models`` is the server's list of them, if it has one."""

    def __init__(self, url: str, timeout: float) -> None:
        if not ((key := api_key()).isascii() and key.isprintable()):
            raise InputError("OPENAI_API_KEY holds characters that no key has; set it again.")
        self._headers = {
            "Authorization": f"Bearer {key or 'none'}",
            "Content-Type": "application/json",
            **{name: os.environ[each] for name, each in _HEADERS.items() if os.environ.get(each)},
        }
        is_named = os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR")
        system = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._trust = ssl.create_default_context() if is_named else system
        self._url, self._proxy, self._timeout = url, _proxy_for(url), timeout
        self._session: aiohttp.ClientSession
        self._users, self._listing = 0, anyio.Lock()
        self.models: object = None

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        """It stays open for as long as anything is within this."""
        if not self._users:
            self._session = aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=_IDLE, ssl=self._trust),
                proxy=self._proxy,
                timeout=aiohttp.ClientTimeout(self._timeout, sock_connect=_CONNECTING),
                max_field_size=2**16,
            )
        self._users += 1
        try:
            async with self._listing:
                if self.models is None:
                    self.models = await self._list_models() or {}
            yield
        finally:
            self._users -= 1
            if not self._users:
                with anyio.CancelScope(shield=True):
                    await self._session.close()

    async def _list_models(self) -> object:
        with suppress(aiohttp.ClientError, OSError, ValueError, RecursionError):
            async with asyncio.timeout(_CONNECTING):
                return json.loads((await self.send("GET", "models"))[1])
        return None

    async def send(self, method: str, path: str, data: bytes | None = None) -> tuple[Any, str]:
        # The key is not among the session's headers, as aiohttp sends those to a proxy too.
        sending = self._session.request(
            method, f"{self._url}/{path}", data=data, headers=self._headers
        )
        async with sending as response:
            return response, (await response.read()).decode(errors="replace")


def _proxy_for(url: str) -> str | None:
    parts, proxies = urlsplit(url), getproxies()
    proxy = proxies.get(parts.scheme) or proxies.get("all")
    exempt = (fnmatch(parts.hostname or "", n.strip()) for n in proxies.get("no", "").split(","))
    if not proxy or any(exempt) or proxy_bypass(parts.netloc):
        return None
    if proxy.startswith("socks"):
        raise InputError("A SOCKS proxy is not supported; name an HTTP one, or set NO_PROXY.")
    return proxy if "://" in proxy else f"http://{proxy}"


def advised_wait(headers: Mapping[str, str]) -> float | None:
    """The seconds after which a response says to try again.

    >>> advised_wait({"retry-after-ms": "250", "retry-after": "1"})
    0.25
    """
    for name, unit in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return float(headers[name]) / unit
    with suppress(KeyError, ValueError, OverflowError):
        return parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    return None
