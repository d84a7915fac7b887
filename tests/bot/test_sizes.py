"""The check of Discord's published sizes: each passes at its limit, and fails one above."""

import aiohttp
import pytest

from bench.sizes import oversteps
from bench.standin import CHANNEL, TOKEN, standing_in
from tests.floor import open_floor

POST, CALLBACK, SYNC = "channels/1/messages", "interactions/1/t/callback", "applications/1/commands"


def row(*items):
    return {"type": 1, "components": list(items)}


def button(id_="a", label="a"):
    return {"type": 2, "custom_id": str(id_), "label": label}


def menu(options=1, label="a", **rest):
    listed = [{"label": label, "value": str(n)} for n in range(options)]
    return {"components": [row({"type": 3, "custom_id": "a", "options": listed, **rest})]}


def form(title="a", label="a", boxes=1):
    parts = [{"type": 4, "custom_id": str(n)} for n in range(boxes)]
    rows = [{"type": 18, "label": label, "component": part} for part in parts]
    return {"type": 9, "data": {"title": title, "custom_id": "a", "components": rows}}


def command(name="a", **rest):
    return {"name": str(name), "description": "a", **rest}


def long_command(length):
    choices = [{"name": "a" * 99, "value": "b"}] * 25
    options = [command(n, choices=choices) for n in range(3)]
    last = command(3, choices=[*choices[:4], {"name": "a" * (length - 7911), "value": "b"}])
    return [command(options=[*options, last])]


@pytest.mark.parametrize(
    ("path", "most", "body"),
    [
        (POST, 2000, lambda n: {"content": "a" * n}),
        ("webhooks/1/t", 10, lambda n: {"embeds": [{"title": "a"}] * n}),
        (CALLBACK, 256, lambda n: {"type": 7, "data": {"embeds": [{"title": "a" * n}]}}),
        (POST, 4096, lambda n: {"embeds": [{"description": "a" * n}]}),
        (POST, 2048, lambda n: {"embeds": [{"footer": {"text": "a" * n}}]}),
        (POST, 6000, lambda n: {"embeds": [{"description": "a" * m} for m in (3000, n - 3000)]}),
        (POST, 1024, lambda n: {"attachments": [{"description": "a" * n}]}),
        (POST, 25, lambda n: {"content": "a", "nonce": "a" * n}),
        (POST, 100, lambda n: {"content": "a", "allowed_mentions": {"users": [*range(n)]}}),
        (POST, 5, lambda n: {"components": [row(button(m)) for m in range(n)]}),
        (POST, 5, lambda n: {"components": [row(*map(button, range(n)))]}),
        (POST, 1, lambda n: {"components": [row(*[button()] * n)]}),
        (POST, 80, lambda n: {"components": [row(button(label="a" * n))]}),
        (POST, 100, lambda n: {"components": [row(button("a" * n))]}),
        (POST, 25, menu),
        (POST, 100, lambda n: menu(label="a" * n)),
        (POST, 150, lambda n: menu(placeholder="a" * n)),
        (CALLBACK, 45, lambda n: form(title="a" * n)),
        (CALLBACK, 45, lambda n: form(label="a" * n)),
        (CALLBACK, 5, lambda n: form(boxes=n)),
        (CALLBACK, 25, lambda n: {"type": 8, "data": {"choices": [{"name": "a", "value": 1}] * n}}),
        ("channels/1/threads", 100, lambda n: {"name": "a" * n}),
        (SYNC, 100, lambda n: [*map(command, range(n))]),
        (SYNC, 25, lambda n: [command(options=[*map(command, range(n))])]),
        (SYNC, 32, lambda n: [command(name_localizations={"de": "ä" * n})]),
        (SYNC, 100, lambda n: [command(description_localizations={"de": "ä" * n})]),
        (SYNC, 8000, long_command),
    ],
)
def test_each_limit_is_where_discord_puts_it(path, most, body):
    assert oversteps("POST", path, body(most)) == []
    assert len(oversteps("POST", path, body(most + 1))) == 1


async def test_a_scene_fails_on_a_request_that_was_too_large(db):
    async def scene():
        async with open_floor(db) as floor:
            channel = floor.bot.get_channel(floor.channel.id)
            await floor.as_the_bot(channel.send("a", nonce="a" * 26))

    with pytest.raises(AssertionError, match="nonce: 26"):
        await scene()


async def test_the_stand_in_refuses_one_and_then_fails():
    async def scene():
        async with standing_in() as discord, aiohttp.ClientSession() as session:
            url = f"http://127.0.0.1:{discord.port}/api/channels/{CHANNEL}/messages"
            headers = {"Authorization": f"Bot {TOKEN}"}
            await session.post(url, json={"content": "a" * 2001}, headers=headers)
            assert discord.statuses == {400: 1}

    with pytest.raises(AssertionError, match="content: 2001"):
        await scene()
