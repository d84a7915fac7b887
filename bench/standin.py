"""Just enough of Discord for a real bot process to log in and play, on 127.0.0.1 only."""

import asyncio
import json
import random
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from aiohttp import web
from discord.utils import DISCORD_EPOCH

from bench import payloads
from bench.gateway import Gateway
from bench.payloads import BOT_ID, Json

TOKEN = "stand.in.token"
GUILD, CHANNEL = 900_000_000_000_000_001, 900_000_000_000_000_002
COMMAND, PRESS, FORM = 2, 3, 5
NEW_MESSAGE, THINKING, UPDATE = 4, 5, 7
EPHEMERAL = 64
REMEMBERED = 20_000  # Messages and interactions.
PATIENCE_SECONDS = 10


class Player(NamedTuple):
    id: int
    guild_id: int = GUILD
    channel_id: int = CHANNEL
    admin: bool = False


class Answer(NamedTuple):
    """An interaction's first response. `body` is the message or the modal, if there is one."""

    kind: int
    body: Json
    seconds: float


@dataclass
class Faults:
    """How often each thing goes wrong, from 0 to 1."""

    rate_limited: float = 0
    server_error: float = 0
    slow: float = 0
    repeated: float = 0
    dice: random.Random = field(default_factory=random.Random)

    def strikes(self, rate: float) -> bool:
        return rate > 0 and self.dice.random() < rate


@dataclass
class _Interaction:
    player: Player
    message_id: int  # The one pressed, and then the one that answers.
    answer: asyncio.Future[Answer]
    sent_at: float = field(default_factory=time.perf_counter)
    answered: bool = False


def _json(body: object, status: int = 200, **headers: str) -> web.Response:
    # discord.py reads a body as JSON only if the type has no charset after it.
    encoded = json.dumps(body).encode()
    return web.Response(
        body=encoded, status=status, headers=headers, content_type="application/json"
    )


def _error(status: int, code: int = 0) -> web.Response:
    return _json({"message": "refused by the stand-in", "code": code}, status)


def _body(raw: bytes) -> Json:
    """The JSON of a request. With files, it is the form's first part."""
    if raw.startswith(b"--"):
        raw = raw.split(b"\r\n\r\n", 1)[1].split(b"\r\n--", 1)[0]
    body: Json = json.loads(raw or b"{}")
    return body


class StandIn:
    def __init__(self, guilds: dict[int, list[int]], shards: int) -> None:
        self.port = 0
        self.gateway = Gateway(guilds, shards)
        self.faults = Faults()
        self.messages: OrderedDict[int, Json] = OrderedDict()  # The public ones.
        self.on_shown: Callable[[Json, int | None], None] = lambda message, interaction_id: None
        """Called for every message that is posted or edited, with the interaction it answers."""
        self._counter = count()
        self._commands: list[Json] = []
        self._interactions: OrderedDict[int, _Interaction] = OrderedDict()

    def new_id(self) -> int:
        return (int(time.time() * 1000) - DISCORD_EPOCH << 22) + next(self._counter) % 2**22

    async def slash(self, player: Player, name: str, /, **options: str | int) -> Answer:
        """Like `press` and `submit`, raises `TimeoutError` if no answer comes."""
        return await self._interact(player, COMMAND, payloads.command(name, options))

    async def press(self, player: Player, message: Json, custom_id: str) -> Answer:
        data = {"custom_id": custom_id, "component_type": 2}
        return await self._interact(player, PRESS, data, message)

    async def submit(self, player: Player, message: Json, modal: Json, **fields: str) -> Answer:
        boxes = [{"type": 4, "custom_id": name, "value": text} for name, text in fields.items()]
        rows = [{"type": 18, "component": box} for box in boxes]
        data = {"custom_id": modal["custom_id"], "components": rows}
        return await self._interact(player, FORM, data, message)

    async def _interact(
        self, player: Player, kind: int, data: Json, message: Json | None = None
    ) -> Answer:
        interaction_id = self.new_id()
        permissions = payloads.MANAGE_SERVER if player.admin else payloads.PERMISSIONS
        event = {
            "id": str(interaction_id),
            "application_id": str(BOT_ID),
            "type": kind,
            "token": f"token-{interaction_id}",
            "version": 1,
            "guild_id": str(player.guild_id),
            "channel": payloads.channel(player.channel_id),
            "member": payloads.member(player.id) | {"permissions": permissions},
            "app_permissions": payloads.PERMISSIONS,
            "attachment_size_limit": 10 * 2**20,
            "data": data,
        } | ({"message": message} if message else {})
        pending = _Interaction(player, int(message["id"]) if message else 0, asyncio.Future())
        self._interactions[interaction_id] = pending
        if len(self._interactions) > REMEMBERED:
            self._interactions.popitem(last=False)
        for _ in range(1 + self.faults.strikes(self.faults.repeated)):
            await self.gateway.dispatch(player.guild_id, "INTERACTION_CREATE", event)
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await pending.answer

    async def rest(self, request: web.Request) -> web.Response:
        try:
            body = _body(await request.read())
        except ConnectionError:  # The bot was killed in mid-request.
            return _error(400)
        path = request.match_info["path"].split("/")
        by_token = path[0] in ("interactions", "webhooks")
        if not by_token and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _error(401)
        if not by_token and path[0] != "channels":
            return self._logging_in(request.method, path, body)
        faults = self.faults
        if faults.strikes(faults.slow):
            await asyncio.sleep(faults.dice.uniform(0.1, 1.5))
        if faults.strikes(faults.rate_limited):
            return _json({"retry_after": 0.2, "global": False, "code": 0}, 429, Via="stand-in")
        if faults.strikes(faults.server_error):
            return _error(faults.dice.choice((500, 502, 503)))
        if by_token:
            return self._by_token(request.method, path, body)
        return self._in_channel(request.method, int(path[1]), path[3:], body)

    def _logging_in(self, method: str, path: list[str], body: object) -> web.Response:
        match path:
            case ["users", "@me"]:
                return _json(payloads.user(BOT_ID))
            case ["oauth2", "applications", "@me"]:
                return _json(payloads.application())
            case ["gateway", "bot"]:
                limits = dict.fromkeys(("total", "remaining", "reset_after", "max_concurrency"), 1)
                gateway = {"url": self.gateway.url, "shards": self.gateway.shards}
                return _json(gateway | {"session_start_limit": limits})
            case ["applications", _, "commands"]:
                if method == "PUT" and isinstance(body, list):
                    ours = {"application_id": str(BOT_ID)}
                    self._commands = [c | ours | {"id": str(self.new_id())} for c in body]
                return _json(self._commands)
        return _error(404, 10004 if path[0] == "guilds" else 0)

    def _by_token(self, method: str, path: list[str], body: Json) -> web.Response:
        interaction_id = int(path[2].removeprefix("token-"))
        if not (interaction := self._interactions.get(interaction_id)):
            return _error(404, 10062)
        channel_id = interaction.player.channel_id
        if path[0] == "webhooks":
            message_id = interaction.message_id if method == "PATCH" else self.new_id()
            return _json(self._show(message_id, channel_id, body, interaction_id))
        if interaction.answered:
            return _error(400, 40060)
        interaction.answered, kind, data = True, body["type"], body.get("data") or {}
        response: Json = {"interaction": {"id": str(interaction_id), "type": COMMAND}}
        if kind in (NEW_MESSAGE, THINKING):
            interaction.message_id = self.new_id()
            response["interaction"]["response_message_id"] = str(interaction.message_id)
        if kind in (NEW_MESSAGE, UPDATE):
            data = self._show(interaction.message_id, channel_id, data, interaction_id)
            response["resource"] = {"type": kind, "message": data}
        if not interaction.answer.done():
            interaction.answer.set_result(
                Answer(kind, data, time.perf_counter() - interaction.sent_at)
            )
        return _json(response)

    def _in_channel(
        self, method: str, channel_id: int, rest: list[str], body: Json
    ) -> web.Response:
        if method == "POST":
            return _json(self._show(self.new_id(), channel_id, body, None))
        if (message_id := int(rest[0])) not in self.messages:
            return _error(404, 10008)
        if method == "DELETE":
            del self.messages[message_id]
            return web.Response(status=204)
        return _json(self._show(message_id, channel_id, body, None))

    def _show(self, message_id: int, channel_id: int, body: Json, answering: int | None) -> Json:
        """A public message is updated in place, so whoever holds it sees it change."""
        message = self.messages.get(message_id) or payloads.message(message_id, channel_id)
        message.update({key: body[key] for key in ("embeds", "components", "flags") if key in body})
        message["content"] = body.get("content") or ""
        if not message["flags"] & EPHEMERAL:
            self.messages[message_id] = message
            self.messages.move_to_end(message_id)
            if len(self.messages) > REMEMBERED:
                self.messages.popitem(last=False)
        self.on_shown(message, answering)
        return message


@asynccontextmanager
async def standing_in(
    guilds: dict[int, list[int]] | None = None, shards: int = 1
) -> AsyncIterator[StandIn]:
    """`guilds` maps each guild's id to its channels' ids."""
    discord, app = StandIn(guilds or {GUILD: [CHANNEL]}, shards), web.Application()
    app.router.add_get("/gateway", discord.gateway.serve)
    app.router.add_route("*", "/api/{path:.*}", discord.rest)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        discord.port = runner.addresses[0][1]
        discord.gateway.url = f"ws://127.0.0.1:{discord.port}/gateway"
        yield discord
    finally:
        await runner.cleanup()
