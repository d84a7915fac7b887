"""Just enough of Discord's gateway and REST API for a real bot process to log in and play."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from itertools import count
from typing import Any

from aiohttp import WSMsgType, web

Json = dict[str, Any]
TOKEN = "stand.in.token"
BOT = {"id": "700000000000000001", "username": "Bubkiss", "discriminator": "0", "avatar": None}
GUILD, CHANNEL = 900_000_000_000_000_001, 900_000_000_000_000_002


def _json(body: object, status: int = 200) -> web.Response:
    # discord.py reads a body as JSON only if the type has no charset after it.
    return web.Response(
        body=json.dumps(body).encode(), status=status, content_type="application/json"
    )


class StandIn:
    def __init__(self) -> None:
        self.port = 0
        self.connected = asyncio.Event()
        self._ids = count(10**18)
        self._sequence = count(1)
        self._commands: list[Json] = []
        self._answers: dict[str, asyncio.Future[Json]] = {}
        self._socket: web.WebSocketResponse | None = None

    async def slash(self, user_id: int, name: str, **options: str) -> Json:
        """Send a command, and return the message that answers it."""
        interaction_id = str(next(self._ids))
        answer = self._answers[interaction_id] = asyncio.Future[Json]()
        user = {**BOT, "id": str(user_id), "username": f"player{user_id}"}
        typed = [{"name": key, "type": 3, "value": value} for key, value in options.items()]
        event = {
            "id": interaction_id,
            "application_id": BOT["id"],
            "type": 2,
            "token": f"token-{interaction_id}",
            "version": 1,
            "guild_id": str(GUILD),
            "channel": {"id": str(CHANNEL), "type": 0, "name": "casino", "position": 0},
            "member": {"user": user, "roles": [], "flags": 0, "permissions": "0"},
            "attachment_size_limit": 10 * 2**20,
            "data": {"id": "1", "name": name, "type": 1, "options": typed},
        }
        await self._dispatch("INTERACTION_CREATE", event)
        return await asyncio.wait_for(answer, 10)

    async def _dispatch(self, name: str, data: Json) -> None:
        assert self._socket
        await self._socket.send_json({"op": 0, "t": name, "s": next(self._sequence), "d": data})

    async def gateway(self, request: web.Request) -> web.WebSocketResponse:
        socket = self._socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
        async for frame in socket:
            payload: Json = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
            if payload["op"] == 1:
                await socket.send_json({"op": 11})
            elif payload["op"] == 2:
                ready = {
                    "user": BOT,
                    "guilds": [],
                    "session_id": "1",
                    "shard": payload["d"]["shard"],
                }
                await self._dispatch("READY", ready | {"resume_gateway_url": self._gateway_url()})
                self.connected.set()
        return socket

    def _gateway_url(self) -> str:
        return f"ws://127.0.0.1:{self.port}/gateway"

    async def rest(self, request: web.Request) -> web.Response:
        match request.match_info["path"].split("/"):
            case ["interactions", interaction_id, _, "callback"]:
                body = await (request.json() if "json" in request.content_type else _form(request))
                self._answers.pop(interaction_id).set_result(body["data"])
                return _json({"interaction": {"id": interaction_id, "type": 2}})
            case _ if request.headers.get("Authorization") != f"Bot {TOKEN}":
                return _json({"message": "401: Unauthorized", "code": 0}, 401)
            case ["users", "@me"]:
                return _json(BOT)
            case ["oauth2", "applications", "@me"]:
                texts = dict.fromkeys(("name", "description", "verify_key"), "")
                flags = dict.fromkeys(("bot_public", "bot_require_code_grant"), False)
                return _json({"id": BOT["id"], "icon": None, "owner": BOT, **texts, **flags})
            case ["gateway", "bot"]:
                limits = dict.fromkeys(("total", "remaining", "reset_after", "max_concurrency"), 1)
                return _json(
                    {"url": self._gateway_url(), "shards": 1, "session_start_limit": limits}
                )
            case ["applications", _, "commands"]:
                if request.method == "PUT":
                    self._commands = [
                        command | {"id": str(next(self._ids)), "application_id": BOT["id"]}
                        for command in await request.json()
                    ]
                return _json(self._commands)
        return _json({"message": "404: Not Found", "code": 0}, 404)


async def _form(request: web.Request) -> Any:
    return json.loads(str((await request.post())["payload_json"]))


@asynccontextmanager
async def standing_in() -> AsyncIterator[StandIn]:
    discord, app = StandIn(), web.Application()
    app.router.add_get("/gateway", discord.gateway)
    app.router.add_route("*", "/api/{path:.*}", discord.rest)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        discord.port = runner.addresses[0][1]
        yield discord
    finally:
        await runner.cleanup()
