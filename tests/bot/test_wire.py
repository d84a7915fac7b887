"""Requests that are written straight to a connection, against real servers on loopback."""

import asyncio
import shutil
import ssl
import subprocess
from contextlib import asynccontextmanager, closing

import pytest
from aiohttp import web

from bot.delivery import wire
from bot.delivery.failures import FAILURES
from bot.delivery.wire import Request, Wire
from bot.version import VERSION

OK = b"HTTP/1.1 200 OK\r\n"


def wire_to(server):
    return closing(Wire(f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/api"))


@pytest.fixture
def impatient(monkeypatch):
    for name, seconds in {"PATIENCE": 0.3, "IDLE": 0.3, "SWEEP": 0.05}.items():
        monkeypatch.setattr(wire, f"{name}_SECONDS", seconds)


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
    async with server:
        with wire_to(server) as to_it:
            yield lambda: to_it.send(Request("PATCH", "/x", b"{}")), connections
        for writer in connections:
            writer.close()


@pytest.mark.skipif(not shutil.which("openssl"), reason="it makes a certificate with openssl")
async def test_a_request_goes_over_tls_and_only_to_a_server_that_is_trusted(tmp_path, monkeypatch):
    key, certificate, seen = tmp_path / "key", tmp_path / "certificate", []
    making = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    named = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    await asyncio.to_thread(subprocess.run, [*making.split(), *named], capture_output=True)
    (ours := ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)).load_cert_chain(certificate, key)

    async def note(request):
        seen.append((request.method, request.raw_path, dict(request.headers), await request.read()))
        return web.Response(text="ü", headers={"X-RateLimit-Bucket": "b"})

    runner = web.ServerRunner(web.Server(note))
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=ours).start()
    base, body = f"https://127.0.0.1:{runner.addresses[0][1]}/api", '{"a":"♠"}'.encode()
    path = "/webhooks/1/a_b-c/messages/@original?wait=1"
    with closing(Wire(base)) as wary, pytest.raises(ssl.SSLCertVerificationError):
        await wary.send(Request("PATCH", path, body))
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    with closing(Wire(base)) as trusting:
        reply = await trusting.send(Request("PATCH", path, body))
    await runner.cleanup()

    assert (reply.status, reply.body.decode()) == (200, "ü")
    assert reply.header("x-ratelimit-BUCKET") == "b"
    headers = {
        "Host": base.split("/")[2],
        "User-Agent": f"Bubkiss/{VERSION}",
        "Accept-Encoding": "identity",
        "Content-Type": "application/json",
        "Content-Length": str(len(body)),
    }
    assert seen == [("PATCH", f"/api{path}", headers, body)]


async def test_every_form_of_answer_is_read_and_one_connection_serves_them_all():
    answers = (
        OK + b"Transfer-Encoding: chunked\r\n\r\n2\r\non\r\n1\r\ne\r\n0\r\n\r\n",
        b"HTTP/1.1 204 No Content\r\n\r\n",
        b"HTTP/1.1 103 Early Hints\r\n\r\n" + OK + b"Content-Length: 3\r\n\r\ntwo",
        OK + b"content-length: 5\r\n\r\nthree",
        (OK + b"Connection: close\r\n\r\nfour",),
    )
    async with answering(*answers) as (send, connections):
        assert [(await send()).body for _ in answers] == [b"one", b"", b"two", b"three", b"four"]
        assert len(connections) == 1


@pytest.mark.parametrize(
    "broken", [(b"",), (OK + b"Content-Length: 9\r\n\r\ncut",), b"<html>\r\n\r\n", None]
)
async def test_a_broken_or_missing_answer_is_a_failure_and_spoils_no_other(broken, impatient):
    async with answering(broken, OK + b"Content-Length: 2\r\n\r\nok") as (send, connections):
        with pytest.raises(FAILURES):
            await send()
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
    async with server:
        with wire_to(server) as to_it:
            for body in (bytes(50 * 2**20), b"{}"):
                assert (await to_it.send(Request("POST", "/x", body))).status == 413
        for writer in connections:
            writer.close()
    assert len(connections) == 2


async def test_a_connection_that_has_long_been_idle_is_not_used_again(impatient):
    async with answering(*[OK + b"Content-Length: 0\r\n\r\n"] * 2) as (send, connections):
        await send()
        await asyncio.sleep(0.6)
        assert (await send()).ok
        assert len(connections) == 2


async def test_an_answer_that_nobody_asked_for_is_not_taken_for_the_next():
    twice = OK + b"Content-Length: 3\r\n\r\none" + OK + b"Content-Length: 5\r\n\r\nextra"
    async with answering(twice, OK + b"Content-Length: 3\r\n\r\ntwo") as (send, connections):
        assert [(await send()).body for _ in range(2)] == [b"one", b"two"]
        assert len(connections) == 2
