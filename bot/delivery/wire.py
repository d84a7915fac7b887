"""Requests whose body is ready, written straight to a connection that is kept open.

aiohttp's work on cookies, redirects, proxies and headers takes longer than the rest of a request,
and an interaction's token calls for none of it. httptools reads the answers.
"""

import asyncio
import socket
import ssl
import time
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from aiohappyeyeballs import start_connection
from httptools import HttpParserError, HttpParserUpgrade, HttpResponseParser

from bot.version import VERSION

JSON = "application/json"
CONNECTING_SECONDS = 30
PATIENCE_SECONDS = 300  # As long as discord.py gives any other request.
SWEEP_SECONDS = 5
IDLE_SECONDS = 15  # After that, a router on the way may have forgotten the connection.
_HEADERS = f"User-Agent: Bubkiss/{VERSION}\r\nAccept-Encoding: identity\r\n"


class Request(NamedTuple):
    method: str
    path: str  # It is already encoded.
    body: bytes = b""
    content_type: str = JSON


class Reply(NamedTuple):
    status: int
    headers: dict[bytes, bytes]  # By their names in lower case.
    body: bytes
    reason: str = ""  # discord.py's errors read this.

    @property
    def ok(self) -> bool:
        return self.status < 300

    def header(self, name: str) -> str:
        return self.headers.get(name.lower().encode(), b"").decode("latin-1")


Observer = Callable[[Request, Reply | BaseException, float], None]
observer: ContextVar[Observer | None] = ContextVar("observer", default=None)
"""Told how each request of this task has ended, and after how many seconds."""


class _Connection(asyncio.Protocol):
    """It carries one request at a time. The parser calls everything that begins with `on_`."""

    transport: asyncio.Transport

    def __init__(self, open_ones: set["_Connection"]) -> None:
        self.reply: asyncio.Future[Reply] | None = None
        self.since = time.monotonic()  # When it last took a request, or had its answer.
        self._open_ones = open_ones
        self._headers: dict[bytes, bytes] = {}
        self._body: list[bytes] = []
        self.on_header, self.on_body = self._headers.__setitem__, self._body.append
        self._parser: HttpResponseParser | None = HttpResponseParser(self)

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        self._open_ones.add(self)

    def data_received(self, data: bytes) -> None:
        try:
            if self._parser:
                self._parser.feed_data(data)
        except (HttpParserError, HttpParserUpgrade):
            self.fail(ConnectionError("the answer was not HTTP"))

    def on_message_complete(self) -> None:
        assert self._parser
        reply = self._as_read()
        self._headers.clear()
        self._body.clear()
        if reply.status < 200:  # It only says that the answer is coming.
            return
        was_asked = self.reply and not self.reply.done()
        if self.reply and was_asked:
            self.reply.set_result(reply)
        # A refusal can come before an upload has ended.
        is_spent = not self._parser.should_keep_alive() or self.transport.get_write_buffer_size()
        if is_spent or not was_asked:
            self.transport.abort()

    def eof_received(self) -> None:
        """An answer that gives no length ends with its connection."""
        if self._parser and self._body:
            names = self._as_read().headers
            if b"content-length" not in names and b"transfer-encoding" not in names:
                self.on_message_complete()

    def connection_lost(self, _: Exception | None) -> None:
        self._open_ones.discard(self)
        self._parser = None  # It refers back to this.
        self.fail(ConnectionResetError("the connection closed before the answer"))

    def fail(self, failure: OSError) -> None:
        if self.reply and not self.reply.done():
            self.reply.set_exception(failure)
        self.transport.abort()

    def _as_read(self) -> Reply:
        assert self._parser
        headers = dict(zip(map(bytes.lower, self._headers), self._headers.values(), strict=True))
        return Reply(self._parser.get_status_code(), headers, b"".join(self._body))


class Wire:
    """To one server. Whatever goes wrong on the way is an `OSError`."""

    def __init__(self, base: str) -> None:
        """Each request's path follows `base`."""
        self._url = url = urlsplit(base)
        self._tls = ssl.create_default_context() if url.scheme == "https" else None
        self._prefix, self._headers = url.path, f"Host: {url.netloc}\r\n{_HEADERS}"
        self._loop = asyncio.get_running_loop()
        self._open: set[_Connection] = set()
        self._idle: list[_Connection] = []  # The one that was used last is last.
        self._sweeping: asyncio.TimerHandle | None = None
        self._closed = False

    async def send(self, request: Request) -> Reply:
        tell, began_at = observer.get(), time.monotonic()
        connection = None
        try:
            connection = self._an_idle_one() or await self._connect()
            connection.transport.write(self._head(request) + request.body)
            connection.reply, connection.since = self._loop.create_future(), began_at
            reply = await connection.reply
        except BaseException as failure:
            if connection:
                connection.transport.abort()  # The answer may still be on its way to it.
                connection.reply = None
            if tell:
                tell(request, failure, time.monotonic() - began_at)
            raise
        connection.reply, connection.since = None, time.monotonic()
        self._idle.append(connection)
        if tell:
            tell(request, reply, connection.since - began_at)
        return reply

    def close(self) -> None:
        self._closed = True
        for connection in list(self._open):
            connection.transport.abort()

    def _head(self, request: Request) -> bytes:
        method, path, body, content_type = request
        kind = f"Content-Type: {content_type}\r\n" if body else ""
        start = f"{method} {self._prefix}{path} HTTP/1.1\r\n{self._headers}"
        return f"{start}{kind}Content-Length: {len(body)}\r\n\r\n".encode()

    def _an_idle_one(self) -> _Connection | None:
        while self._idle:
            if not (connection := self._idle.pop()).transport.is_closing():
                return connection
        return None

    def _sweep(self) -> None:
        """One timer serves for all of them, for as long as any is open."""
        now = time.monotonic()
        for connection in list(self._open):
            if now - connection.since > (PATIENCE_SECONDS if connection.reply else IDLE_SECONDS):
                connection.fail(TimeoutError())
        self._idle = [each for each in self._idle if not each.transport.is_closing()]
        self._sweeping = self._loop.call_later(SWEEP_SECONDS, self._sweep) if self._open else None

    async def _connect(self) -> _Connection:
        if self._closed:
            raise ConnectionAbortedError("the bot has stopped")
        host, port = self._url.hostname, self._url.port or (443 if self._tls else 80)
        async with asyncio.timeout(CONNECTING_SECONDS):
            addresses = await self._loop.getaddrinfo(host, port, type=socket.SOCK_STREAM)
            transport, connection = await self._loop.create_connection(
                lambda: _Connection(self._open),
                sock=await start_connection(addresses, happy_eyeballs_delay=0.25),
                ssl=self._tls,
                server_hostname=host if self._tls else None,
            )
        if self._closed or transport.is_closing():
            transport.abort()
            raise ConnectionAbortedError("the connection closed as it opened")
        self._sweeping = self._sweeping or self._loop.call_later(SWEEP_SECONDS, self._sweep)
        return connection
