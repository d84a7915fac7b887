"""A throwaway PostgreSQL on 127.0.0.1, and a way to look into it from outside the bot."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Coroutine, Iterator
from contextlib import contextmanager, suppress
from contextvars import Context
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, TypeVar

import psutil

from data.postgres.address import Address, parse_address
from data.postgres.connection import Connection
from data.storage import UnusableDatabase

T = TypeVar("T")
PASSWORD = "hunter2-throwaway"
START_SECONDS = 60


def programs() -> Path | None:
    """Debian keeps them off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    found = shutil.which("initdb") or (debian[-1] if debian else None)
    return Path(found).resolve().parent if found else None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as free:
        return int(free.getsockname()[1])


class Server:
    """Its methods block, so that plain and async code can both use them."""

    def __init__(self, folder: Path, durable: bool) -> None:
        self.port = free_port()
        self._folder = folder
        self._durable = durable
        self._names = count(1)
        self._process: subprocess.Popen[bytes] | None = None
        self._looking: dict[Address, Connection] = {}
        self._in_turn = asyncio.Lock()
        self._loop = asyncio.new_event_loop()
        Thread(target=self._loop.run_forever, daemon=True).start()
        (folder / "password").write_text(PASSWORD)
        if os.geteuid() == 0:
            shutil.chown(folder, "nobody")
        options = ("-U", "bubkiss", "--pwfile", "password", "-A", "password", "-E", "UTF8")
        if self._launch("initdb", *options, "--no-locale", "--no-sync").wait():
            raise RuntimeError(self.log)

    @property
    def log(self) -> str:
        return (self._folder / "log").read_text(errors="replace")

    def address(self, name: str, port: int | None = None) -> Address:
        return parse_address(
            f"postgresql://bubkiss:{PASSWORD}@127.0.0.1:{port or self.port}/{name}"
        )

    def new_database(self) -> Address:
        name = f"casino{next(self._names)}"
        self.query(self.address("postgres"), f"CREATE DATABASE {name}")
        return self.address(name)

    def drop(self, address: Address) -> None:
        self._wait(self._hang_up(address))
        self.query(self.address("postgres"), f"DROP DATABASE {address.name} WITH (FORCE)")

    def query(self, address: Address, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        """Written as the shared queries are."""

        async def ask() -> list[Any]:
            async with self._in_turn:
                if address not in self._looking or self._looking[address].raw.is_closed():
                    self._looking[address] = await Connection.open(address, "onlooker")
                return await self._looking[address].execute_fetchall(sql, parameters)

        return [tuple(row) for row in self._wait(ask())]

    def start(self) -> None:
        settings = [f"port={self.port}", "listen_addresses=127.0.0.1", "unix_socket_directories="]
        if not self._durable:
            settings += ["fsync=off", "full_page_writes=off", "autovacuum=off"]
        self._process = self._launch("postgres", *(f"--{setting}" for setting in settings))
        deadline = time.perf_counter() + START_SECONDS
        while self._process.poll() is None and time.perf_counter() < deadline:
            with suppress(UnusableDatabase):
                self.query(self.address("postgres"), "SELECT 1")
                return
            time.sleep(0.05)
        raise RuntimeError(f"PostgreSQL did not start:\n{self.log}")

    def stop(self, *, crash: bool = False) -> None:
        """After a `crash`, its next start has to recover from its log."""
        self._wait(self._hang_up(*self._looking))
        if self._process:
            self._process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self._process.wait()
            self._process = None

    def cpu_seconds(self) -> float:
        """Of all its processes, those that have ended included."""
        assert self._process
        parent = psutil.Process(self._process.pid)
        total = sum(parent.cpu_times()[:4])
        for child in parent.children():
            with suppress(psutil.NoSuchProcess):
                total += sum(child.cpu_times()[:2])
        return total

    def _launch(self, program: str, *options: str) -> "subprocess.Popen[bytes]":
        if not (folder := programs()):
            raise RuntimeError("PostgreSQL is not installed: there is no initdb.")
        user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
        with (self._folder / "log").open("ab") as log:
            command = [str(folder / program), "-D", "data", *options]
            return subprocess.Popen(command, cwd=self._folder, user=user, stdout=log, stderr=log)

    async def _hang_up(self, *addresses: Address) -> None:
        for address in addresses:
            if db := self._looking.pop(address, None):
                db.raw.terminate()

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        """In an empty context, so that a simulated Discord does not take the work for the bot's."""
        return Context().run(asyncio.run_coroutine_threadsafe, work, self._loop).result()


_running: dict[int, Server] = {}


def server_of(address: Address) -> Server:
    return next(server for port, server in _running.items() if f":{port}/" in address.url)


@contextmanager
def throwaway(*, durable: bool = True, folder: Path | None = None) -> Iterator[Server]:
    """Without `durable` it never waits for the disk."""
    with TemporaryDirectory(prefix="bubkiss-postgres-", dir=folder) as home:
        server = Server(Path(home), durable)
        _running[server.port] = server
        try:
            server.start()
            yield server
        finally:
            server.stop(crash=True)
            del _running[server.port]
