"""The stand-in's gateway: shards, sessions, and resumes that replay what was missed."""

import asyncio
import json
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count

from aiohttp import WSMsgType, web
from pydantic_core import to_json

from bench import payloads
from bench.payloads import Json

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, FIND_MEMBERS, INVALID, HELLO, ACK = 0, 1, 2, 6, 8, 9, 10, 11
REPLAYED = 1000


@dataclass
class Session:
    id: str
    socket: web.WebSocketResponse
    sequence: int = 0
    sent: deque[tuple[int, str]] = field(default_factory=lambda: deque(maxlen=REPLAYED))

    async def dispatch(self, name: str, data: Json) -> None:
        self.sequence += 1
        frame = to_json({"op": DISPATCH, "t": name, "s": self.sequence, "d": data}).decode()
        self.sent.append((self.sequence, frame))
        with suppress(ConnectionError):
            await self.socket.send_str(frame)


class Gateway:
    def __init__(self, guilds: dict[int, list[int]], shards: int) -> None:
        self.guilds = guilds
        self.shards = shards
        self.url = ""
        self.connected = asyncio.Event()  # Every shard has identified.
        self.resumes = 0
        self.refused = 0  # Connections, while it was down.
        self.opened_at = 0.0  # When a session was last begun or resumed.
        self.is_shared = False  # By processes. Every open session of a shard then gets its events.
        self.identified_at: list[float] = []
        self._is_down = False
        self._older: dict[int, Session] = {}
        self._sending: set[asyncio.Task[None]] = set()
        self._sessions: dict[int, Session] = {}
        self._session_ids = count(1)
        self._held: deque[tuple[int, str, Json]] | None = None

    def shard_of(self, guild_id: int) -> int:
        return (guild_id >> 22) % self.shards

    async def dispatch(self, guild_id: int, name: str, data: Json) -> None:
        if self._held is None:
            await self._deliver(guild_id, name, data)
        else:
            self._held.append((guild_id, name, data))

    def stall(self) -> None:
        """Hold every event back until `replay`. Heartbeats are still answered."""
        self._held = self._held or deque()

    async def replay(self) -> None:
        while self._held:
            await self._deliver(*self._held.popleft())
        self._held = None

    async def _deliver(self, guild_id: int, name: str, data: Json) -> None:
        """As on Discord, an event with no session to go to is lost."""
        if (older := self._older.get(self.shard_of(guild_id))) and not older.socket.closed:
            # In a task of its own, since a frozen process reads nothing.
            self._sending.add(task := asyncio.create_task(older.dispatch(name, data)))
            task.add_done_callback(self._sending.discard)
        if session := self._sessions.get(self.shard_of(guild_id)):
            await session.dispatch(name, data)

    def recent(self, guild_id: int, name: str) -> list[Json]:
        """The events of one kind that this guild's session could still replay, oldest first."""
        session = self._sessions.get(self.shard_of(guild_id))
        frames = (json.loads(frame) for _, frame in (session.sent if session else ()))
        return [frame["d"] for frame in frames if frame["t"] == name]

    async def drop_connections(self, code: int = 4000) -> None:
        for session in list(self._sessions.values()):
            # Not `close`, which would hang up before the bot's answer and so lose it the code.
            with suppress(ConnectionError):
                await session.socket.send_frame(code.to_bytes(2), WSMsgType.CLOSE)

    async def go_down(self) -> None:
        """Close every connection, and refuse new ones until `come_up`."""
        self._is_down = True
        await self.drop_connections()

    def come_up(self) -> None:
        """The bot comes back when discord.py next tries, which `opened_at` tells."""
        self._is_down = False

    async def serve(self, request: web.Request) -> web.StreamResponse:
        if self._is_down:
            self.refused += 1
            return web.Response(status=503)
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        with suppress(ConnectionError):
            await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    payload = frame.json()
                    await self._handle(socket, payload["op"], payload["d"])
        return socket

    async def _handle(self, socket: web.WebSocketResponse, op: int, data: Json) -> None:
        if op == HEARTBEAT:
            await socket.send_json({"op": ACK})
        elif op == IDENTIFY:
            await self._identify(socket, data["shard"])
        elif op == RESUME:
            await self._resume(socket, data["session_id"], data["seq"])
        elif op == FIND_MEMBERS:
            members = [payloads.member(int(user_id)) for user_id in data["user_ids"]]
            chunk = {"members": members, "chunk_index": 0, "chunk_count": 1, "nonce": data["nonce"]}
            guild_id = int(data["guild_id"])
            await self.dispatch(
                guild_id, "GUILD_MEMBERS_CHUNK", chunk | {"guild_id": str(guild_id)}
            )

    async def _identify(self, socket: web.WebSocketResponse, shard: list[int]) -> None:
        self.opened_at = time.monotonic()
        self.identified_at.append(self.opened_at)
        if self.is_shared:
            if earlier := self._sessions.get(shard[0]):
                self._older[shard[0]] = earlier
        elif shard[0] == 0 and not self.connected.is_set():  # A new process has begun.
            self._sessions.clear()
        session = self._sessions[shard[0]] = Session(str(next(self._session_ids)), socket)
        mine = [guild_id for guild_id in self.guilds if self.shard_of(guild_id) == shard[0]]
        ready = {
            "user": payloads.user(payloads.BOT_ID),
            "guilds": [{"id": str(guild_id), "unavailable": True} for guild_id in mine],
            "session_id": session.id,
            "shard": shard,
            "resume_gateway_url": self.url,
        }
        await session.dispatch("READY", ready)
        for guild_id in mine:
            await session.dispatch("GUILD_CREATE", payloads.guild(guild_id, self.guilds[guild_id]))
        if len(self._sessions) == self.shards:
            self.connected.set()

    async def _resume(self, socket: web.WebSocketResponse, session_id: str, heard: int) -> None:
        session = next((s for s in self._sessions.values() if s.id == session_id), None)
        if not session:
            await socket.send_json({"op": INVALID, "d": False})
            return
        session.socket, self.opened_at = socket, time.monotonic()
        for sequence, frame in list(session.sent):
            if sequence > heard:
                await socket.send_str(frame)
        await session.dispatch("RESUMED", {})
        self.resumes += 1
