"""Requests that are written straight to a connection, against real servers on loopback."""

import asyncio
import gzip
import shutil
import ssl
import subprocess
from contextlib import asynccontextmanager

import aiohttp
import pytest
from aiohttp import web

from bot.delivery import wire
from bot.delivery.failures import FAILURES

OK = b"HTTP/1.1 200 OK\r\n"


@asynccontextmanager
async def answering(*answers):
    """A server that gives these bytes in turn. `None` is silence, and a tuple then hangs up."""
    left, connections = list(answers), []

    async def serve(reader, writer):
        connections.append(writer)
        while left and await reader.read(4096):
            if answer := left.pop(0):
                writer.write(answer[0] if isinstance(answer, tuple) else answer)
            if isinstance(answer, tuple):
                writer.close()
                return

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    async with server, aiohttp.ClientSession() as session:
        base = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/api"
        yield lambda *more: wire.send(session, "PATCH", base, "/x", b"{}", *more), connections
        for writer in connections:
            writer.close()


@pytest.mark.skipif(not shutil.which("openssl"), reason="it makes a certificate with openssl")
async def test_a_server_sees_what_it_would_from_the_session_over_tls(tmp_path):
    key, certificate, seen = tmp_path / "key", tmp_path / "certificate", []
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    named = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    await asyncio.to_thread(subprocess.run, [*making.split(), *named], capture_output=True)
    (ours := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)).load_cert_chain(certificate, key)

    async def note(request):
        headers = {k: v for k, v in request.headers.items() if not k.startswith("Accept")}
        seen.append((request.method, request.raw_path, headers, await request.read()))
        return web.Response(text="ü")

    runner = web.ServerRunner(web.Server(note))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=ours).start()
    base, body = f"https://127.0.0.1:{runner.addresses[0][1]}/api", '{"a":"♠"}'.encode()
    path = "/webhooks/1/a_b-c/messages/@original?wait=1"
    trusting = aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=certificate))
    async with aiohttp.ClientSession(connector=trusting) as session:
        await session.patch(base + path, data=body, headers={"Content-Type": "application/json"})
        reply = await wire.send(session, "PATCH", base, path, body)
    async with aiohttp.ClientSession() as session:
        with pytest.raises(aiohttp.ClientConnectorCertificateError):
            await wire.send(session, "PATCH", base, path, body)
    await runner.cleanup()

    assert (reply.status, await reply.text("utf-8")) == (200, "ü")
    assert len(seen) == 2
    assert seen[0] == seen[1]


async def test_every_form_of_answer_is_read_and_one_connection_serves_them_all():
    packed = gzip.compress(b"three")
    answers = (
        OK + b"Transfer-Encoding: chunked\r\n\r\n2\r\non\r\n1\r\ne\r\n0\r\n\r\n",
        b"HTTP/1.1 204 No Content\r\n\r\n",
        b"HTTP/1.1 103 Early Hints\r\n\r\n" + OK + b"Content-Length: 3\r\n\r\ntwo",
        OK + b"Content-Encoding: gzip\r\nContent-Length: %d\r\n\r\n" % len(packed) + packed,
        (OK + b"Connection: close\r\n\r\nfour",),
    )
    async with answering(*answers) as (send, connections):
        assert [(await send()).body for _ in answers] == [b"one", b"", b"two", b"three", b"four"]
        assert len(connections) == 1


@pytest.mark.parametrize(
    "broken", [(b"",), (OK + b"Content-Length: 9\r\n\r\ncut",), b"<html>\r\n\r\n", None]
)
async def test_a_broken_or_missing_answer_is_a_failure_and_spoils_no_other(broken):
    async with answering(broken, OK + b"Content-Length: 2\r\n\r\nok") as (send, connections):
        with pytest.raises(FAILURES):
            await send(0.2)
        assert (await send()).body == b"ok"
        assert len(connections) == 2


async def test_the_late_answer_to_a_cancelled_request_is_not_taken_for_the_next():
    async with answering(None, OK + b"Content-Length: 3\r\n\r\nnew") as (send, connections):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(send(), 0.1)
        next_one = asyncio.create_task(send())
        connections[0].write(OK + b"Content-Length: 3\r\n\r\nold")
        assert (await next_one).body == b"new"


async def test_a_connection_is_not_reused_after_an_answer_that_came_before_the_body_had_gone():
    refusal, connections = b"HTTP/1.1 413 Too Large\r\nContent-Length: 0\r\n\r\n", []

    async def refuse_at_once(reader, writer):
        connections.append(writer)
        await reader.readline()
        writer.write(refusal)

    server = await asyncio.start_server(refuse_at_once, "127.0.0.1", 0)
    async with server, aiohttp.ClientSession() as session:
        base = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/api"
        for body in (bytes(50 * 2**20), b"{}"):
            assert (await wire.send(session, "POST", base, "/x", body, 5)).status == 413
        for writer in connections:
            writer.close()
    assert len(connections) == 2
