"""`/admin check` in a real process, against a Discord that is slow or loses its answers."""

import asyncio
import math
import re

import pytest

from bench import payloads
from bench.faults import delay, drop, refuse
from bench.limits import Rate
from bench.messages import EPHEMERAL
from bench.process import running
from bench.standin import CHANNEL, GUILD, TOKEN, Limits, Player, standing_in
from tests.bot.test_delivery import until

ADMIN = Player(800_000_000_000_000_009, admin=True)
ROOMY = Limits(answer_seconds=60, delay_seconds=0, channel=Rate(500, 1), token=Rate(400, 1))
DONE = "Cleaning up"


@pytest.fixture
async def discord(db):
    async with standing_in(limits=ROOMY) as discord, running(discord, db) as bot:
        await bot.logged("Ready in")
        discord.bot = bot
        await check(discord)  # On a busy machine, the first picture could be drawn too late.
        discord.served.clear()
        yield discord
        assert "Traceback" not in bot.log


async def results(asked):
    return await asked.shown(DONE, patience=60)


async def check(discord, admin=ADMIN):
    return await results(await discord.send_slash(admin, "admin check"))


def says(told, *lines):
    assert told.private
    for line in lines:
        assert line in told.text


def left(discord):
    return [*map(payloads.text_of, discord.messages.values()), *discord.threads]


async def test_the_report_has_its_own_requests_and_their_limits_but_no_secret(discord):
    uploads, release = [], asyncio.Event()

    async def keep(request, serve):
        uploads.append(await request.read())
        return await serve()

    async def hold(_, serve):
        await release.wait()
        return await serve()

    held = discord.script.add("PATCH", "channels/*", hold)
    discord.script.add("POST", f"channels/{CHANNEL}/messages", refuse(429, retry_after=0.1))
    discord.script.add("PATCH", "webhooks/*/messages/[0-9]*", keep, with_file=True)
    first = await discord.send_slash(ADMIN, "admin check")
    await until(lambda: held.struck)
    second = await discord.send_slash(ADMIN, "admin check")
    says(await second.shown(), "A check is already running")
    release.set()

    says(await results(first), "✅ An answer with a picture", "✅ A thread", "✅ Cleaning up")
    assert left(discord) == []
    report = uploads[0].decode().partition("Bubkiss ")[2].partition("\r\n--")[0]
    assert re.search(r"ms  PATCH channels/\*/messages/\* -> 200 limit=500 remaining=\d+", report)
    assert re.search(r"GET webhooks/\*/\*/messages/@original -> 200 limit=400 .*=token", report)
    assert "POST channels/*/messages -> 429 scope=user" in report
    assert report.count("callback") == 1
    assert not re.search(rf"{TOKEN}|token-|\d{{15}}|casino|Server|127\.0", report)


async def test_what_discord_did_without_saying_so_is_found_and_removed(discord):
    async def announced(request, serve):
        await serve()
        [thread] = discord.threads.values()
        await discord.gateway.dispatch(GUILD, "THREAD_CREATE", thread)
        await asyncio.sleep(0.1)
        return await drop()(request, serve)

    async def if_public(request, serve):
        is_private = (await request.json()).get("flags")
        return await (serve() if is_private else drop(acted=True)(request, serve))

    discord.script.add("POST", "webhooks/*", if_public, times=math.inf)
    discord.script.add("POST", "channels/*/messages", drop(acted=True))
    discord.script.add("POST", "channels/*/threads", announced)
    lost = ("A follow-up", "A ping, and its deletion", "A post through the channel", "A thread")
    told = await check(discord)
    says(told, *(f"❌ {line}: Discord did not answer" for line in lost), "✅ Cleaning up")
    assert left(discord) == []


async def test_an_edit_that_discord_takes_but_spoils_is_caught(discord):
    def spoiling(**fields):
        async def spoil(_, serve):
            response = await serve()
            for message in discord.messages.values():
                message.update(fields)
            return response

        return spoil

    discord.script.add("PATCH", "webhooks/*/@original", spoiling(attachments=[]), times=2)
    discord.script.add("PATCH", "channels/*", spoiling(embeds=[]))
    says(
        await check(discord),
        "❌ An edit through its token: The picture was not kept",
        "❌ An edit through the channel: Discord took it, but the message did not change",
    )
    discord.script.add("POST", "*/callback", spoiling(flags=EPHEMERAL))
    discord.script.add("DELETE", "webhooks/*/@original", refuse(404, 10008))
    says(
        await check(discord),
        "❌ An answer with a picture: Discord showed it only to you",
        "➖ An edit through the channel",
    )


async def test_a_dead_gateway_and_a_slow_call_are_told(discord):
    discord.script.add("PATCH", "channels/*", delay(3.1))
    asked = await discord.send_slash(ADMIN, "admin check")
    discord.gateway.stall()
    says(
        await results(asked),
        "❌ Delay to Discord: Discord does not answer me",
        "⚠️ An edit through the channel: It took",
    )


async def test_a_late_command_is_deferred_in_private_which_proves_no_edit(discord):
    discord.gateway.stall()
    asked = await discord.send_slash(ADMIN, "admin check")
    await asyncio.sleep(1.9)
    await discord.gateway.replay()
    told = await results(asked)
    says(told, "⚠️ Delay to Discord", "too late for a public answer", "➖ An edit through its token")
    assert left(discord) == []


async def test_a_thread_that_lands_after_the_results_is_still_deleted(discord):
    release = asyncio.Event()

    async def hold(_, serve):
        await release.wait()
        return await serve()

    discord.script.add("POST", "channels/*/threads", hold)
    says(await check(discord), "❌ A thread: Discord did not answer", "❌ Cleaning up")
    release.set()
    await until(lambda: any(re.fullmatch(r"channels/\d+", s.path) for s in discord.served))
    assert left(discord) == []


async def test_a_report_that_cannot_be_sent_is_logged(discord):
    discord.script.add("*", "webhooks/*", refuse(403, 400001), times=math.inf, with_file=True)
    says(await check(discord), "Discord would not take the file", "has limited uploads")
    await discord.bot.logged("BROKEN  token edit")

    discord.script.add("POST", "*/callback", drop(acted=True), times=2)
    await discord.send_slash(ADMIN, "admin check")
    await discord.bot.logged("BROKEN  answer")
    assert left(discord) == []


async def test_a_server_without_the_bot_user_gets_the_invite(discord):
    told = await check(discord, ADMIN._replace(guild_id=GUILD + 10, channel_id=CHANNEL + 10))
    says(told, "❌ My bot user", "oauth2/authorize", "❌ An edit through the channel")
    assert left(discord) == []
