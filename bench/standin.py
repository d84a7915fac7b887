"""Just enough of Discord for a real bot process to log in and play, on 127.0.0.1 only."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from email.utils import formatdate
from functools import partial
from typing import NamedTuple

from aiohttp import web
from pydantic_core import from_json

from bench import payloads, responses
from bench.clock import Clock
from bench.faults import Faults, Script
from bench.gateway import Gateway
from bench.interactions import (
    AUTOCOMPLETE,
    CHANNEL,
    COMMAND,
    FORM,
    GUILD,
    NEW_MESSAGE,
    PATIENCE_SECONDS,
    PRESS,
    THINKING,
    UPDATE,
    Answer,
    Interaction,
    Player,
)
from bench.limits import Limiter, Limits
from bench.messages import EPHEMERAL, REMEMBERED, Messages
from bench.payloads import BOT_ID, Json, Value
from bench.responses import error, ok
from bench.roles import Roles
from bench.sizes import oversteps
from bench.tokens import Tokens

__all__ = [
    "CHANNEL",
    "COMMAND",
    "EPHEMERAL",
    "FORM",
    "GUILD",
    "NEW_MESSAGE",
    "PATIENCE_SECONDS",
    "PRESS",
    "REMEMBERED",
    "THINKING",
    "TOKEN",
    "UPDATE",
    "Answer",
    "Faults",
    "Limits",
    "Player",
    "StandIn",
    "standing_in",
]

TOKEN = "stand.in.token"
BY_TOKEN = ("interactions/", "webhooks/")
IN_PLAY = (*BY_TOKEN, "channels/")
MAX_REQUEST_BYTES = 25 * 2**20


class Served(NamedTuple):
    method: str
    path: str
    status: int


def _body(raw: bytes) -> Json:
    """The JSON of a request. With files, it is the form's first part."""
    if raw.startswith(b"--"):
        raw = raw.split(b"\r\n\r\n", 1)[1].split(b"\r\n--", 1)[0]
    body: Json = from_json(raw or b"{}")
    return body


def _has_files(body: object) -> bool:
    return isinstance(body, dict) and bool((body.get("data") or body).get("attachments"))


class StandIn:
    """A player whose guild is not in `guilds` is in a server that has the app but not its bot."""

    def __init__(
        self, guilds: dict[int, list[int]], shards: int, limits: Limits | None = None
    ) -> None:
        self.port = 0
        self.gateway = Gateway(guilds, shards)
        self.clock = Clock()
        self.faults = Faults()
        self.script = Script()
        self.on_shown: Callable[[Json, int | None], None] = lambda message, interaction_id: None
        """Called for every message that is posted or edited, with the interaction it answers."""
        self.bot_requests = 0  # Those that carry the bot's token, however they end.
        self.uploads = 0
        self.checks_sizes = True
        self.oversteps: list[str] = []  # Each request with one was refused.
        self.statuses: Counter[int] = Counter()  # Of all requests.
        self.served: deque[Served] = deque(maxlen=1000)
        self._messages = Messages(self.clock, lambda *shown: self.on_shown(*shown))
        self._tokens = Tokens(self._messages, self.clock, limits)
        self._limiter = Limiter(limits, self.clock) if limits else None
        self.commands: list[Json] = []
        self.allows_threads = True
        self.roles = Roles()
        self.threads: dict[int, Json] = {}
        self._by_nonce: dict[str, Json] = {}
        self._closed_channels: set[int] = set()
        self.messages = self._messages.public  # Remove one, and it has been deleted.
        self.interactions = self._tokens.interactions

    def live(self, message: Json) -> Json:
        """The message, public or private, of which this is a copy. It changes with each edit."""
        found = self._messages.find(int(message["id"]))
        assert found, "that message has been deleted"
        return found

    def new_id(self) -> int:
        return self.clock.new_id()

    def replace_commands(self, commands: list[Json]) -> None:
        """As on Discord, a command that keeps its name keeps its id, and gets a new version."""
        ids = {command["name"]: command["id"] for command in self.commands}
        ours = {"application_id": str(BOT_ID), "version": str(self.new_id())}
        self.commands = [
            command | ours | {"id": ids.get(command["name"]) or str(self.new_id())}
            for command in commands
        ]

    async def slash(self, player: Player, name: str, /, **options: Value) -> Answer:
        """Like `press` and `submit`, raises `TimeoutError` if no answer comes."""
        return await (await self.send_slash(player, name, **options)).answer()

    async def press(self, player: Player, message: Json, custom_id: str) -> Answer:
        return await (await self.send_press(player, message, custom_id)).answer()

    async def submit(self, player: Player, message: Json, modal: Json, **fields: str) -> Answer:
        return await (await self.send_submit(player, message, modal, **fields)).answer()

    async def send_slash(self, player: Player, name: str, /, **options: Value) -> Interaction:
        """Like every `send_`, returns without waiting for an answer."""
        data = payloads.command(name, options)
        if resolved := data.get("resolved"):  # Whoever an option names is in the server.
            resolved["members"] = {id_: payloads.member(int(id_)) for id_ in resolved["users"]}
        return await self._send(player, COMMAND, data)

    async def send_autocomplete(
        self, player: Player, name: str, focused: str, /, **options: Value
    ) -> Interaction:
        """`focused` names the one of the `options` that is being typed."""
        return await self._send(player, AUTOCOMPLETE, payloads.command(name, options, focused))

    async def send_press(self, player: Player, message: Json, custom_id: str) -> Interaction:
        data = {"custom_id": custom_id, "component_type": 2}
        return await self._send(player, PRESS, data, message)

    async def send_pick(self, player: Player, message: Json, label: str) -> Interaction | None:
        """The option that starts so. None if the menu still has that pick, and so sends nothing."""
        [(menu_id, value)] = (
            (item["custom_id"], option["value"])
            for row in message["components"]
            for item in row["components"]
            for option in item.get("options", ())
            if option["label"] == label or option["label"].startswith(f"{label} ")
        )
        if not self._messages.pick(message, player.id, menu_id, (value,)):
            return None
        data = {"custom_id": menu_id, "component_type": 3, "values": [value]}
        return await self._send(player, PRESS, data, message)

    async def send_members(
        self, player: Player, message: Json, menu_id: str, picked: Sequence[Player]
    ) -> Interaction:
        users = {str(each.id): payloads.user(each.id) for each in picked}
        resolved = {"users": users, "members": {id_: payloads.member(int(id_)) for id_ in users}}
        data = {"custom_id": menu_id, "component_type": 5, "values": [*users], "resolved": resolved}
        return await self._send(player, PRESS, data, message)

    async def send_submit(
        self, player: Player, message: Json, modal: Json, **fields: str
    ) -> Interaction:
        boxes = [{"type": 4, "custom_id": name, "value": text} for name, text in fields.items()]
        rows = [{"type": 18, "component": box} for box in boxes]
        data = {"custom_id": modal["custom_id"], "components": rows}
        return await self._send(player, FORM, data, message)

    async def _send(
        self, player: Player, kind: int, data: Json, message: Json | None = None
    ) -> Interaction:
        interaction = Interaction(self.new_id(), kind, player, int(message["id"]) if message else 0)
        permissions = payloads.MANAGE_SERVER if player.admin else payloads.PERMISSIONS
        event = {
            "id": str(interaction.id),
            "application_id": str(BOT_ID),
            "type": kind,
            "token": self._tokens.issue(interaction),
            "version": 1,
            "guild_id": str(player.guild_id),
            "channel": self.threads.get(player.channel_id) or payloads.channel(player.channel_id),
            "member": payloads.member(player.id) | {"permissions": permissions},
            "app_permissions": payloads.PERMISSIONS,
            "attachment_size_limit": 10 * 2**20,
            "data": data,
        }
        if message:
            event["message"] = message.copy()  # A stalled gateway sends it later, as it was.
        if player.guild_id not in self.gateway.guilds:
            event["guild"] = {"id": str(player.guild_id), "locale": "en-US", "features": []}
            self._closed_channels.add(player.channel_id)
        for _ in range(1 + self.faults.strikes(self.faults.repeated)):
            await self.gateway.dispatch(player.guild_id, "INTERACTION_CREATE", event)
        return interaction

    async def rest(self, request: web.Request) -> web.Response:
        try:
            body = _body(await request.read())
        except ConnectionError:  # The bot was killed in mid-request.
            return error(400)
        path = request.match_info["path"]
        self.uploads += request.content_type == "multipart/form-data"
        if not path.startswith(BY_TOKEN):
            if request.headers.get("Authorization") != f"Bot {TOKEN}":
                return error(401)
            self.bot_requests += 1
        if self.checks_sizes and (found := oversteps(request.method, path, body)):
            self.oversteps += found
            response = error(400, responses.BAD_BODY)
        elif self.script.rules and (mishap := self.script.mishap_for(request)):
            response = await mishap(request, partial(self._serve, request.method, path, body))
        else:
            response = await self._serve(request.method, path, body)
        unread = path.startswith("interactions/") and "with_response" not in request.query
        if unread and response.status == 200:
            response.set_status(204)
            response.body = None
            del response.headers["Content-Type"]
        if self.clock.ahead_seconds:
            response.headers["Date"] = formatdate(self.clock.now(), usegmt=True)
        self.statuses[response.status] += 1
        self.served.append(Served(request.method, path, response.status))
        return response

    async def _serve(self, method: str, path: str, body: Json) -> web.Response:
        if self._limiter:
            await asyncio.sleep(self._limiter.limits.delay_seconds)
        if path.startswith(IN_PLAY) and (refusal := await self.faults.refusal()) is not None:
            return refusal
        parts = path.split("/")
        if _has_files(body) and self.faults.strikes(self.faults.late_upload):
            if parts[0] == "interactions":
                return await self._tokens.respond_late(parts[2], body, self.faults.upload_seconds)
            await asyncio.sleep(self.faults.upload_seconds)
        if self._limiter:
            return self._limiter.admit(parts, partial(self._act, method, parts, body))
        return self._act(method, parts, body)

    def _act(self, method: str, path: list[str], body: Json) -> web.Response:
        if path[0] in ("interactions", "webhooks"):
            return self._tokens.serve(method, path, body)
        if path[0] == "channels" and path[2:] == ["threads"]:
            return self._make_thread(int(path[1]), body["name"])
        if path[0] == "channels" and path[2:3] == ["thread-members"]:
            return web.Response(status=204)
        if path[0] == "channels" and not path[2:]:
            return self._close_thread(method, int(path[1]), body)
        if path[0] == "channels":
            return self._in_channel(method, int(path[1]), path[3:], body)
        if path[0] == "guilds" and path[2:3] == ["members"]:
            return self.roles.serve(method, int(path[3]), path[4:])
        return self._logging_in(method, path, body)

    def _logging_in(self, method: str, path: list[str], body: object) -> web.Response:
        match path:
            case ["users", "@me"]:
                return ok(payloads.user(BOT_ID))
            case ["oauth2", "applications", "@me"]:
                return ok(payloads.application())
            case ["gateway", "bot"]:
                limits = dict.fromkeys(("total", "remaining", "reset_after", "max_concurrency"), 1)
                gateway = {"url": self.gateway.url, "shards": self.gateway.shards}
                return ok(gateway | {"session_start_limit": limits})
            case ["applications", _, "commands"]:
                if method == "PUT" and isinstance(body, list):
                    self.replace_commands(body)
                return ok(self.commands)
        return error(404, responses.UNKNOWN_GUILD if path[0] == "guilds" else 0)

    def _make_thread(self, channel_id: int, name: str) -> web.Response:
        if not self.allows_threads or channel_id in self._closed_channels:
            return error(403, responses.NO_ACCESS)
        [guild_id] = (
            id_ for id_, channels in self.gateway.guilds.items() if channel_id in channels
        )
        thread_id = self.new_id()
        self.threads[thread_id] = payloads.thread(thread_id, channel_id, guild_id, name)
        return ok(self.threads[thread_id])

    def _close_thread(self, method: str, thread_id: int, body: Json) -> web.Response:
        if thread_id not in self.threads:
            return error(403, responses.NO_ACCESS)
        if method == "DELETE":
            return ok(self.threads.pop(thread_id))
        self.threads[thread_id]["thread_metadata"] |= body
        return ok(self.threads[thread_id])

    def _post(self, channel_id: int, body: Json) -> Json:
        """Discord keeps a nonce for a few minutes. This keeps the bot's own choices for good."""
        nonce = body.get("nonce", "") if body.get("enforce_nonce") else ""
        message = self._by_nonce.get(nonce) or self._messages.post(channel_id, body, None)
        if nonce and not nonce.isdigit():
            self._by_nonce[nonce] = message
        return message

    def _in_channel(
        self, method: str, channel_id: int, rest: list[str], body: Json
    ) -> web.Response:
        if channel_id in self._closed_channels:
            return error(403, responses.NO_ACCESS)
        if method == "POST":
            return ok(self._post(channel_id, body))
        if not rest:
            here = (m for m in self.messages.values() if int(m["channel_id"]) == channel_id)
            return ok(sorted(here, key=lambda message: -int(message["id"]))[:100])
        message = self.messages.get(int(rest[0]))
        if not message or int(message["channel_id"]) != channel_id:
            return error(404, responses.UNKNOWN_MESSAGE)
        if method == "DELETE":
            self._messages.delete(message)
            return web.Response(status=204)
        return ok(self._messages.edit(message, body, None) if method == "PATCH" else message)


@asynccontextmanager
async def standing_in(
    guilds: dict[int, list[int]] | None = None,
    shards: int = 1,
    limits: Limits | None = None,
    *,
    checks_sizes: bool = True,
) -> AsyncIterator[StandIn]:
    """`guilds` maps each guild's id to its channels' ids. Without `limits`, nothing is late.

    It ends with an error if any request was over a published size. A load benchmark does without
    `checks_sizes`, since it shares its cores with the bot.
    """
    discord = StandIn(guilds or {GUILD: [CHANNEL]}, shards, limits)
    discord.checks_sizes = checks_sizes
    app = web.Application(client_max_size=MAX_REQUEST_BYTES)
    app.router.add_get("/gateway", discord.gateway.serve)
    app.router.add_route("*", "/api/{path:.*}", discord.rest)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        discord.port = runner.addresses[0][1]
        discord.gateway.url = f"ws://127.0.0.1:{discord.port}/gateway"
        yield discord
        assert not discord.oversteps, "\n".join(discord.oversteps)
    finally:
        await runner.cleanup()
