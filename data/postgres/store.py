"""The open database on PostgreSQL: its readers and, unless it is only looked at, its writer."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Self, TypeVar

from data.book import Book
from data.jobs import Job
from data.needs import Needs
from data.postgres import backups, locks, schema
from data.postgres.address import Address
from data.postgres.connection import explained
from data.postgres.lease import Lease
from data.postgres.readers import Readers
from data.postgres.records import PostgresEditor, PostgresRecords
from data.postgres.writer import PostgresWriter
from data.rows import Run
from data.shards import EVERY, Shards
from data.storage import Claim, Editor, Records, StorageError, Writes, own_folder

T = TypeVar("T")


class PostgresStore:
    def __init__(self, address: Address, shards: Shards, writer: PostgresWriter | None) -> None:
        self.name = address.name
        self.shards = shards
        self.writes = writer.writes if writer else Writes()
        self._address = address
        self._readers = Readers(address, in_a_bot=bool(writer and writer.is_a_bots))
        self._writer = writer
        self._closed = False

    @classmethod
    async def open(
        cls, address: Address, *, upgrade: bool = True, claim: Claim | None = None
    ) -> Self:
        """With `upgrade`, take its shards, and create or migrate it. Without, it can only read."""
        if not upgrade:
            async with backups.connected(address) as db:
                await schema.require_current(db, address)
            return cls(address, EVERY, None)
        lease = await Lease.take(address, claim)
        try:
            with explained(address):
                jobs = await PostgresRecords(lease.db, lease.shards).unfinished_jobs()
        except BaseException:
            lease.db.raw.terminate()
            raise
        writer = PostgresWriter(lease, claim)
        writer.jobs = jobs
        return cls(address, lease.shards, writer)

    @property
    def jobs(self) -> list[Job]:
        return self._writer.jobs if self._writer else []

    @property
    def folder(self) -> Path:
        folder = own_folder()
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @asynccontextmanager
    async def read(self, *, at_length: bool = False) -> AsyncIterator[Records]:
        if self._closed:
            raise StorageError("the database is closed")
        if self._writer and self._writer.contact.is_lost:
            self._readers.hang_up()
            await self._writer.contact.wait()
        async with self._readers.at_length() if at_length else self._readers.short() as db:
            yield PostgresRecords(db, self.shards)

    async def load(self, needs: Sequence[Needs]) -> Book:
        async with self.read() as records:
            return await records.load(needs)

    async def write(
        self, needs: Needs, decide: Callable[[Book], T], then: Callable[[T], object] | None = None
    ) -> T:
        return await self._writing().write(needs, decide, then)

    async def edit(
        self, script: Callable[[Editor], Awaitable[T]], then: Callable[[T], object] | None = None
    ) -> T:
        return await self._writing().alone(script, then)

    async def take_turn(self, name: str, gap_seconds: float) -> float:
        def take(editor: PostgresEditor) -> Awaitable[float]:
            return editor.take_turn(name, gap_seconds)

        return await self._writing().alone(take)

    async def note_runs(self, noted: Sequence[Run]) -> None:
        def note(editor: PostgresEditor) -> Awaitable[None]:
            return editor.note_runs(noted)

        await self._writing().alone(note)

    async def recognises(self, noted: str) -> bool:
        async with self._readers.short() as db:
            return not noted or noted == await schema.place_of(db)

    async def running_shards(self) -> set[int]:
        async with self._readers.short() as db:
            return await locks.held_shards(db) | set(self.shards.ids)

    async def purge(self) -> None:
        """The server's own vacuum does that, in its own time."""

    async def backup_bytes(self) -> int:
        return await backups.room_needed(self._address)

    async def back_up(self, target: Path) -> None:
        await backups.copy(self._address, target)

    def stop_waiting(self) -> None:
        if self._writer:
            self._writer.stop_waiting()

    async def close(self) -> None:
        if self._writer and not self._closed:
            self._closed = True
            await self._writer.close()
        self._closed = True
        self._readers.close()

    def _writing(self) -> PostgresWriter:
        if not self._writer:
            raise StorageError("the database was opened only to be read")
        return self._writer
