"""A request whose body is ready, written straight to one of the session's connections.

aiohttp still opens and pools the connections, and parses the answer. What is left out is its work
on cookies, redirects, proxies and headers, which Discord's API never calls for. This uses its
private parts, as docs/architecture.md lists.
"""

import asyncio
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import aiohttp
from aiohttp.http import SERVER_SOFTWARE, HttpProcessingError
from aiohttp.tracing import Trace
from yarl import URL

JSON = "application/json"
_CONNECTING = aiohttp.ClientTimeout(sock_connect=30)


class Reply(NamedTuple):
    """As much of a response as discord.py reads."""

    status: int
    reason: str
    headers: Mapping[str, str]
    body: bytes

    async def text(self, encoding: str) -> str:
        return self.body.decode(encoding, "replace")


async def send(
    session: aiohttp.ClientSession,
    method: str,
    base: str,
    path: str,
    body: bytes,
    patience_seconds: float | None = None,
    content_type: str = JSON,
) -> Reply:
    """`path` follows `base`, and is already encoded. It fails as the session itself would."""
    if not (connector := session.connector):
        raise aiohttp.ClientConnectionError  # The bot has stopped.
    request = (connector, method, base, path, body, patience_seconds, content_type)
    if not session.trace_configs:
        return await _exchange(*request)
    traces = [Trace(session, each, each.trace_config_ctx()) for each in session.trace_configs]
    asked: Any = (method, URL(base + path, encoded=True), {})
    for trace in traces:
        await trace.send_request_start(*asked)
    try:
        reply = await _exchange(*request)
    except BaseException as failure:
        for trace in traces:
            await trace.send_request_exception(*asked, failure)  # type: ignore[call-arg]
        raise
    for trace in traces:
        await trace.send_request_end(*asked, reply)  # type: ignore[call-arg]
    return reply


async def _exchange(
    connector: aiohttp.BaseConnector,
    method: str,
    base: str,
    path: str,
    body: bytes,
    patience_seconds: float | None,
    content_type: str,
) -> Reply:
    server, prefix, headers = _about(base)
    connection = await connector.connect(server, [], _CONNECTING)
    try:
        protocol, transport = connection.protocol, connection.transport
        if protocol is None or transport is None or transport.is_closing():
            raise aiohttp.ServerDisconnectedError
        protocol.set_response_params(read_until_eof=True, read_timeout=patience_seconds)
        kind = f"Content-Type: {content_type}\r\n" if body else ""
        head = f"{method} {prefix}{path} HTTP/1.1\r\n{headers}{kind}Content-Length: {len(body)}"
        transport.write(f"{head}\r\n\r\n".encode() + body)
        protocol.start_timeout()
        message, content = await protocol.read()
        while message.code < 200:  # It only says that the answer is coming.
            message, content = await protocol.read()
        reply = Reply(message.code, message.reason, message.headers, await content.read())
        if not transport.get_write_buffer_size():  # A refusal can come before an upload has ended.
            connection.release()
    except HttpProcessingError as garbled:
        raise aiohttp.ClientPayloadError from garbled
    finally:
        connection.close()  # Unless it has been released, an answer may still be on its way to it.
    return reply


@lru_cache(maxsize=4)
def _about(base: str) -> tuple[aiohttp.ClientRequest, str, str]:
    """Which server to connect to, and what every request to it begins with."""
    url = URL(base)
    server = aiohttp.ClientRequest("GET", url, loop=asyncio.get_running_loop())
    headers = f"Host: {server.headers['Host']}\r\nUser-Agent: {SERVER_SOFTWARE}\r\n"
    return server, url.raw_path, headers
