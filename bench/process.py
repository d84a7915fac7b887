"""A bot as a subprocess, aimed at the stand-in."""

import asyncio
import os
import sys
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from bench.standin import TOKEN, StandIn
from engine.database import Address, Location

ROOT = Path(__file__).parents[1]
BUBKISS = ("bot", "run")
PATIENCE_SECONDS = 120


class Process:
    def __init__(self, discord: StandIn, process: asyncio.subprocess.Process) -> None:
        self.handle = process
        self.log = ""
        self._discord = discord
        self._started_at = time.perf_counter()
        self._reading = asyncio.create_task(self._read())

    @property
    def is_alive(self) -> bool:
        return self.handle.returncode is None

    async def connected(self) -> float:
        """Wait until it can be played with. Returns the seconds since it was started."""
        connecting = asyncio.create_task(self._discord.gateway.connected.wait())
        await asyncio.wait(
            [connecting, self._reading],
            timeout=PATIENCE_SECONDS,
            return_when=asyncio.FIRST_COMPLETED,
        )
        if connecting.cancel():
            raise RuntimeError(f"The bot did not connect:\n{self.log}")
        return time.perf_counter() - self._started_at

    async def logged(self, text: str) -> float:
        """Wait for a line in its log. Returns the seconds since it was started."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while text not in self.log:
                if self._reading.done():
                    raise RuntimeError(f"The bot ended without logging {text!r}:\n{self.log}")
                await asyncio.sleep(0.01)
        return time.perf_counter() - self._started_at

    async def ended(self) -> int:
        await asyncio.wait_for(asyncio.shield(self._reading), PATIENCE_SECONDS)
        return await self.handle.wait()

    async def kill(self) -> None:
        """`kill -9`."""
        if self.handle.returncode is None:
            self.handle.kill()
        await self.ended()

    async def _read(self) -> None:
        assert self.handle.stderr
        while chunk := await self.handle.stderr.read(2**16):
            self.log += chunk.decode(errors="replace")


@asynccontextmanager
async def running(
    discord: StandIn, db: Location, command: Sequence[str] = BUBKISS, **settings: str
) -> AsyncIterator[Process]:
    """`command` is a module and its arguments. The process is killed on the way out."""
    inherited = {k: v for k, v in os.environ.items() if not k.startswith(("BUBKISS_", "DISCORD_"))}
    ours = {"DISCORD_TOKEN": TOKEN, "BUBKISS_RATE_LIMIT": "0", "PYTHONPATH": str(ROOT)}
    ours["BUBKISS_DB"] = db.url if isinstance(db, Address) else str(db)
    discord.gateway.connected.clear()
    with TemporaryDirectory(prefix="bubkiss-home-") as home:  # Away from any real .env or backups.
        handle = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "bench.launch", str(discord.port), *command),
            env=inherited | ours | {"XDG_DATA_HOME": home} | settings,
            cwd=home if isinstance(db, Address) else db.parent,
            stderr=asyncio.subprocess.PIPE,
        )
        process = Process(discord, handle)
        try:
            yield process
        finally:
            await process.kill()
