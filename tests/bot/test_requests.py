"""Requests with an interaction's token, against the stand-in's limits and failures."""

import asyncio
from contextlib import closing

import pytest
from aiohttp import web
from discord import Forbidden, HTTPException, NotFound

from bench.faults import refuse
from bench.limits import Rate
from bench.payloads import BOT_ID
from bench.standin import Limits, Player, standing_in
from bot.delivery import requests
from bot.delivery.render import File, Payload, with_files
from bot.delivery.requests import TokenRequests
from bot.delivery.wire import Wire

HELLO = Payload({"content": "Hello"})
ANSWER = Payload({"type": 4, "data": HELLO.body})


@pytest.fixture
async def discord():
    limits = Limits(token=Rate(5, 0.5), delay_seconds=0, answer_seconds=60)
    async with standing_in(limits=limits) as discord:
        yield discord


@pytest.fixture
async def token(discord, monkeypatch):
    monkeypatch.setattr(requests, "RETRY_SECONDS", (0.01,) * len(requests.RETRY_SECONDS))
    asked = await discord.send_slash(Player(1), "balance")
    with closing(Wire(f"http://127.0.0.1:{discord.port}/api")) as wire:
        yield TokenRequests(asked.id, BOT_ID, f"token-{asked.id}", wire)


async def test_a_token_waits_for_its_limit_and_is_never_refused_for_it(discord, token):
    await token.respond(ANSWER, read=False)
    for _ in range(9):
        await token.send("POST", "", HELLO)
    await asyncio.gather(*(token.send("POST", "", HELLO) for _ in range(12)))

    assert (len(discord.messages), discord.statuses[429]) == (22, 0)


@pytest.mark.parametrize("mishap", [refuse(429, retry_after=0.05), refuse(500), refuse(503)])
async def test_what_may_pass_is_tried_again(discord, token, mishap):
    discord.script.add("POST", "*/callback", mishap, times=2)
    discord.script.add("POST", "webhooks/*", mishap, times=4)

    answered = await token.respond(ANSWER, read=True)
    posted = await token.send("POST", "", HELLO, read=True)

    ids = answered["interaction"]["response_message_id"], posted["id"]
    assert list(map(int, ids)) == list(discord.messages)


async def banned(*_):
    return web.Response(status=429, text="<html>Too many requests from this address</html>")


@pytest.mark.parametrize(
    ("mishap", "failure", "status", "code", "tries"),
    [
        (refuse(403, 50013), Forbidden, 403, 50013, 1),
        (refuse(404, 10008), NotFound, 404, 10008, 1),
        (banned, HTTPException, 429, 0, 1),
        (refuse(502), HTTPException, 502, 0, 5),
        (refuse(429, retry_after=0.01), HTTPException, 429, 0, 5),
    ],
)
async def test_a_failure_is_discord_pys(discord, token, mishap, failure, status, code, tries):
    await token.respond(ANSWER, read=False)
    rule = discord.script.add("PATCH", "webhooks/*", mishap, times=99)

    with pytest.raises(failure) as failed:
        await token.send("PATCH", "/messages/@original", HELLO)

    assert (failed.value.status, failed.value.code, rule.struck) == (status, code, tries)


async def test_a_file_is_sent_whole_again_after_an_error(discord, token):
    bodies = []

    async def fail_once(request, serve):
        bodies.append(await request.read())
        return await serve() if bodies[1:] else web.Response(status=500)

    await token.respond(ANSWER, read=False)
    discord.script.add("POST", "webhooks/*", fail_once, times=2)
    await token.send("POST", "", with_files({}, [File("a.png", b"\x89PNG\x00\xff")]))

    assert [b'filename="a.png"' in b and b"\x89PNG\x00\xff" in b for b in bodies] == [True, True]
