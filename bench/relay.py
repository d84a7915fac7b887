"""Passes connections on to a port of 127.0.0.1, until it is told to break them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

SAVED, COMMITTED, LOADED = b"UPDATE 1\0", b"COMMIT\0", b"SELECT 1\0"
"""How PostgreSQL's answer ends, to a group's save, an edit's commit and a load."""


@dataclass
class Trap:
    marker: bytes
    passes: bool  # Whether the marked answer gets through, so that the next request is lost.
    then_closed: bool
    hangs: bool = False


class Relay:
    def __init__(self, target: int) -> None:
        self.port = 0
        self.sprung = 0
        self.is_open = asyncio.Event()  # While it is not, all is silent, as behind a pulled cable.
        self.is_open.set()
        self._target = target
        self._trap: Trap | None = None
        self._near: set[asyncio.StreamWriter] = set()
        self._far: set[asyncio.StreamWriter] = set()

    def lose_answer(self, marker: bytes, *, then_closed: bool = False) -> None:
        """Cut the client off in place of the next such answer. The server hears nothing of it."""
        self._trap = Trap(marker, False, then_closed)

    def swallow_answer(self, marker: bytes) -> None:
        """That connection alone stays open, and never answers again."""
        self._trap = Trap(marker, False, then_closed=False, hangs=True)

    def lose_request_after(self, marker: bytes) -> None:
        self._trap = Trap(marker, True, then_closed=False)

    def cut(self) -> None:
        for writer in (*self._near, *self._far):
            writer.transport.abort()
        self._far.clear()

    async def serve(self, asked: asyncio.StreamReader, near: asyncio.StreamWriter) -> None:
        self._near.add(near)
        doomed = False

        async def requests() -> None:
            while (data := await asked.read(2**16)) and not doomed:
                await self.is_open.wait()
                far.write(data)
            await self.is_open.wait()

        async def answers() -> None:
            nonlocal doomed
            while data := await answered.read(2**16):
                await self.is_open.wait()
                if (trap := self._trap) and trap.marker in data:
                    self._trap, doomed = None, True
                    self.sprung += 1
                    if trap.then_closed:
                        self.is_open.clear()
                    if trap.hangs:
                        await asyncio.Event().wait()
                    if not trap.passes:
                        return
                near.write(data)
            await self.is_open.wait()

        with suppress(OSError, asyncio.CancelledError):
            answered, far = await asyncio.open_connection("127.0.0.1", self._target)
            self._far.add(far)
            tasks = [asyncio.create_task(requests()), asyncio.create_task(answers())]
            try:
                await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)
            if not doomed:
                far.close()
                self._far.discard(far)
        near.close()
        self._near.discard(near)


@asynccontextmanager
async def relayed(target: int) -> AsyncIterator[Relay]:
    relay = Relay(target)
    server = await asyncio.start_server(relay.serve, "127.0.0.1", 0)
    relay.port = server.sockets[0].getsockname()[1]
    try:
        yield relay
    finally:
        server.close()
        relay.is_open.set()
        relay.cut()
        await asyncio.sleep(0.01)
