"""The stand-in keeps Discord's rules, and each of its limits bites."""

import asyncio
import math
import time
from contextlib import AsyncExitStack
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import aiohttp
import pytest
from discord.utils import snowflake_time

from bench.faults import delay, drop, refuse
from bench.interactions import DEFERRED_UPDATE, SUGGESTIONS
from bench.limits import Rate
from bench.payloads import BOT_ID
from bench.process import running
from bench.standin import (
    CHANNEL,
    EPHEMERAL,
    GUILD,
    NEW_MESSAGE,
    THINKING,
    TOKEN,
    UPDATE,
    Limits,
    Player,
    standing_in,
)

ANA = Player(800_000_000_000_000_001)
PROMPT = Limits(delay_seconds=0)
POST = f"channels/{CHANNEL}/messages"


class Reply(NamedTuple):
    status: int
    body: dict
    headers: dict

    @property
    def refusal(self):
        return self.status, self.body.get("code")


class Caller:
    """Makes the requests that a bot would."""

    def __init__(self, discord, http):
        self.discord, self.http = discord, http

    async def call(self, method, path, **body):
        async with self.http.request(method, f"/api/{path}", json=body) as response:
            return Reply(response.status, await response.json(content_type=None), response.headers)

    async def respond(self, asked, kind, **data):
        path = f"interactions/{asked.id}/token-{asked.id}/callback?with_response=1"
        return await self.call("POST", path, type=kind, data=data)

    async def follow_up(self, asked, **body):
        return await self.call("POST", f"webhooks/{BOT_ID}/token-{asked.id}", **body)

    async def on(self, asked, method, which="@original", **body):
        path = f"webhooks/{BOT_ID}/token-{asked.id}/messages/{which}"
        return await self.call(method, path, **body)

    async def asked(self, kind=None, **data):
        asked = await self.discord.send_slash(ANA, "slots")
        if kind:
            await self.respond(asked, kind, **data)
        return asked

    def public(self):
        return [message["content"] for message in self.discord.messages.values()]


@pytest.fixture
async def start():
    async with AsyncExitStack() as stack:

        async def start(limits=None):
            discord = await stack.enter_async_context(standing_in(limits=limits))
            http = aiohttp.ClientSession(
                f"http://127.0.0.1:{discord.port}", headers={"Authorization": f"Bot {TOKEN}"}
            )
            return Caller(discord, await stack.enter_async_context(http))

        yield start


@pytest.mark.parametrize(
    ("limits", "age", "expected"),
    [(PROMPT, 1, (200, None)), (PROMPT, 3.01, (404, 10062)), (None, 60, (200, None))],
)
async def test_a_first_response_is_due_in_three_seconds(start, limits, age, expected):
    bot = await start(limits)
    asked = await bot.asked()
    bot.discord.clock.ahead_seconds = age
    assert (await bot.respond(asked, NEW_MESSAGE, content="won")).refusal == expected
    assert bool(bot.public()) == (expected[0] == 200)


async def test_a_token_lasts_fifteen_minutes(start):
    bot = await start(PROMPT)
    asked = await bot.asked(NEW_MESSAGE, content="dealt")
    bot.discord.clock.ahead_seconds = 890
    assert (await bot.on(asked, "PATCH", content="flop")).status == 200
    bot.discord.clock.ahead_seconds = 901
    assert (await bot.on(asked, "PATCH", content="turn")).refusal == (401, 50027)
    assert (await bot.follow_up(asked, content="ping")).refusal == (401, 50027)
    assert bot.public() == ["flop"]


async def test_the_bots_token_has_fifty_requests_a_window_and_interactions_are_exempt(start):
    assert Limits().bot == (50, 1)
    bot = await start(Limits(bot=Rate(50, 60), delay_seconds=0))
    replies = [await bot.call("POST", f"channels/{n}/messages", content="hi") for n in range(51)]
    assert [reply.status for reply in replies] == [200] * 50 + [429]
    assert replies[-1].body["global"]
    assert (await bot.respond(await bot.asked(), NEW_MESSAGE, content="won")).status == 200
    assert (bot.discord.bot_requests, bot.discord.statuses[429]) == (51, 1)


async def test_a_channel_has_five_requests_in_five_seconds(start):
    bot = await start(PROMPT)
    replies = [await bot.call("POST", POST, content="hi") for _ in range(6)]
    assert [reply.headers["X-RateLimit-Remaining"] for reply in replies] == list("432100")
    assert float(replies[0].headers["X-RateLimit-Reset-After"]) == pytest.approx(5, abs=0.01)
    assert (replies[-1].status, replies[-1].body["global"]) == (429, False)
    assert len(bot.public()) == 5
    assert (await bot.call("POST", "channels/1/messages", content="hi")).status == 200


async def test_a_token_has_five_requests_and_more_after_the_wait_that_it_is_told(start):
    bot = await start(PROMPT)
    asked = await bot.asked(NEW_MESSAGE, content="dealt")
    replies = [await bot.on(asked, "PATCH", content=str(n)) for n in range(5)]
    assert [reply.status for reply in replies] == [200] * 4 + [429]
    assert "Via" in replies[-1].headers
    assert 0 < replies[-1].body["retry_after"] <= 2
    await asyncio.sleep(replies[-1].body["retry_after"])
    assert (await bot.on(asked, "PATCH", content="again")).status == 200


async def test_the_delay_counts_against_the_deadline(start):
    bot = await start(Limits())
    asked = await bot.asked()
    bot.discord.clock.ahead_seconds = 2.91
    assert (await bot.respond(asked, THINKING)).refusal == (404, 10062)


async def test_there_is_one_first_response_and_nothing_before_it(start):
    bot = await start()
    asked = await bot.asked()
    assert (await bot.follow_up(asked, content="early")).refusal == (404, 10015)
    assert (await bot.respond(asked, UPDATE, content="of what?")).refusal == (400, 50035)
    assert (await bot.respond(asked, NEW_MESSAGE, content="won")).status == 200
    assert (await bot.respond(asked, THINKING)).refusal == (400, 40060)
    assert bot.public() == ["won"]


@pytest.mark.parametrize(("defer", "asks"), [(EPHEMERAL, 0), (0, EPHEMERAL)])
async def test_a_follow_up_fills_an_empty_placeholder_and_keeps_its_visibility(start, defer, asks):
    bot = await start()
    asked = await bot.asked(THINKING, flags=defer)
    first = await bot.follow_up(asked, content="first", flags=asks)
    second = await bot.follow_up(asked, content="second", flags=asks)
    assert (await bot.on(asked, "GET")).body == first.body
    assert (first.body["flags"], second.body["flags"]) == (defer, asks)


async def test_a_private_defer_can_end_in_a_public_result(start):
    bot = await start()
    asked = await bot.asked(THINKING, flags=EPHEMERAL)
    await bot.on(asked, "PATCH", content="one moment", flags=0)
    await bot.follow_up(asked, content="won")
    await bot.on(asked, "DELETE")
    assert [(sent.how, sent.text, sent.private) for sent in asked.sent] == [
        ("response", "", True),
        ("edit", "one moment", True),
        ("follow-up", "won", False),
        ("delete", "one moment", True),
    ]
    assert (await asked.shown()).text == "one moment"
    assert (await bot.on(asked, "GET")).refusal == (404, 10008)
    assert bot.public() == ["won"]


@pytest.mark.parametrize(
    ("kind", "table"), [(UPDATE, "flop"), (DEFERRED_UPDATE, "flop"), (NEW_MESSAGE, "dealt")]
)
async def test_a_presss_original_is_the_pressed_message_unless_it_sent_another(start, kind, table):
    bot = await start()
    message = (await (await bot.asked(NEW_MESSAGE, content="dealt")).answer()).body
    press = await bot.discord.send_press(ANA, message, "call")
    await bot.respond(press, kind, content="dealt", flags=EPHEMERAL)
    await bot.on(press, "PATCH", content="flop")
    assert bot.public() == [table]


async def test_an_edit_keeps_what_it_leaves_out(start):
    bot = await start()
    asked = await bot.asked(NEW_MESSAGE, content="dealt", embeds=[{"title": "Table"}])
    assert (await bot.on(asked, "PATCH", embeds=[])).body["content"] == "dealt"
    assert (await bot.on(asked, "PATCH", content=None)).body["content"] == ""


async def test_a_token_reaches_only_its_own_messages_and_the_channel_only_public_ones(start):
    bot = await start()
    mine = await bot.asked(NEW_MESSAGE, content="cards", flags=EPHEMERAL)
    other = await bot.asked(NEW_MESSAGE, content="table")
    ping = (await bot.follow_up(mine, content="ping")).body["id"]
    assert (await bot.on(other, "DELETE", ping)).refusal == (404, 10008)
    assert (await bot.call("PATCH", f"{POST}/{mine.original_id}")).refusal == (404, 10008)
    assert (await bot.on(mine, "DELETE", ping)).status == 204
    assert (await bot.on(mine, "PATCH", ping, content="back")).refusal == (404, 10008)
    assert bot.public() == ["table"]


async def test_a_rule_strikes_only_the_next_requests_that_match(start):
    bot = await start()
    script = bot.discord.script
    uploads = script.add("*", "*", refuse(400, 400001), times=math.inf, with_file=True)
    script.add("PATCH", "channels/*", refuse(502))
    script.add("POST", "channels/*", refuse(429, retry_after=40), times=2)
    replies = [await bot.call("POST", POST, content="hi") for _ in range(3)]
    assert [reply.body.get("retry_after") for reply in replies] == [40, 40, None]

    async def upload():
        form = aiohttp.FormData({"payload_json": '{"content": "picture"}'})
        form.add_field("files[0]", b"png", filename="a.png")
        async with bot.http.post(f"/api/{POST}", data=form) as response:
            return response.status

    assert await upload() == 400
    uploads.lift()
    assert await upload() == 200
    assert bot.public() == ["hi", "picture"]


@pytest.mark.parametrize("acted", [False, True])
async def test_a_connection_drops_before_or_after_the_request_is_acted_on(start, acted):
    bot = await start()
    bot.discord.script.add("POST", POST, drop(acted=acted))
    with pytest.raises(aiohttp.ClientConnectionError):
        await bot.call("POST", POST, content="hi")
    assert bool(bot.public()) == acted


@pytest.mark.parametrize(("acted", "status"), [(False, 404), (True, 200)])
async def test_a_delay_before_acting_can_miss_the_deadline(start, acted, status):
    bot = await start(Limits(answer_seconds=1, delay_seconds=0))
    bot.discord.script.add("POST", "*/callback", delay(1.01, acted=acted))
    assert (await bot.respond(await bot.asked(), THINKING)).status == status


async def test_discords_clock_shows_in_ids_and_dates(start):
    bot = await start()
    bot.discord.clock.ahead_seconds = -3600
    reply = await bot.call("POST", POST, content="hi")
    for told in snowflake_time(int(reply.body["id"])), parsedate_to_datetime(reply.headers["Date"]):
        assert told.timestamp() == pytest.approx(time.time() - 3600, abs=60)


async def test_the_channels_of_a_guild_without_the_bot_are_shut(start):
    bot = await start()
    await bot.discord.send_slash(Player(ANA.id, GUILD + 10, CHANNEL + 10), "slots")
    reply = await bot.call("POST", f"channels/{CHANNEL + 10}/messages", content="hi")
    assert reply.refusal == (403, 50001)


async def test_the_real_bot_hears_suggestions_strangers_and_a_stalled_gateway(db):
    async with standing_in() as discord, running(discord, db) as bot:
        await bot.connected()
        typing = await discord.send_autocomplete(ANA, "poker", "bet", bet="")
        assert (await typing.answer()).kind == SUGGESTIONS
        assert (await typing.answer()).body["choices"]
        await (await discord.send_slash(Player(ANA.id, GUILD + 10, CHANNEL + 10), "help")).shown()
        discord.gateway.stall()
        held = await discord.send_slash(ANA, "slots")
        with pytest.raises(TimeoutError):
            await held.answer(patience=0.3)
        await discord.gateway.replay()
        await held.shown("Reels: ")
