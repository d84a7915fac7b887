"""Bankrolls on their way into a server or out of it. Every method checks the caller."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from data import jobs
from data.jobs import Job, Work
from data.records import ExportRow
from data.storage import Editor, Records, StorageError
from engine.ledger.draft import MARKER_SECONDS, Draft
from engine.ledger.runner import Books, storage_errors
from engine.words.errors import Refusal, Unavailable
from engine.imports import Balances
from engine.request import Request
from engine.ledger import admin_log
from engine.ledger import changes
from engine.admin import export
from engine.ledger.changes import Change
from engine.ledger.jobs import Jobs, require_no_import
from engine.words.text import Text, counted

SNAPSHOT_SECONDS = 5  # Every bet waits for it.


class Sheets(NamedTuple):
    """The same rows twice."""

    csv: bytes
    xlsx: bytes


class Before(NamedTuple):
    """The players whom a file lists, by id, as they stand without it."""

    rows: dict[int, ExportRow]
    newcomers: int  # They have no account, and their rows hold what they would start with.


@dataclass(frozen=True)
class Imported:
    change: Change
    finished: bool  # If not, the remaining rows follow by themselves.
    before: Before | None  # None if it could not be read.
    sheets: Sheets | None = None  # Of `before`.


def _sheets(rows: list[ExportRow]) -> Sheets:
    return Sheets(export.to_csv(rows).encode(), export.to_xlsx(rows))


async def _before(draft: Draft, records: Records, balances: Balances) -> Before:
    rows, newcomers = {}, 0
    erased_from = max(
        draft.now + 1, draft.season.started_at + MARKER_SECONDS
    )  # As `Draft.account`.
    for start in range(0, len(balances.rows), jobs.STEP):
        some = [row.user_id for row in balances.rows[start : start + jobs.STEP]]
        for row, has_account, erased in await records.listed(draft.guild.id, draft.season.id, some):
            if not has_account:
                newcomers += 1
                if erased < erased_from:
                    row = row._replace(bankroll=draft.settings.starting_bankroll)
            rows[row.user_id] = row
    return Before(rows, newcomers)


class Transfers:
    def __init__(self, house: Books, jobs: Jobs) -> None:
        self._books = house
        self._jobs = jobs

    async def export(self, request: Request) -> Sheets:
        await self._authorise(request)
        with self._jobs.slot(request):
            async with self._books.look(request, at_length=True) as (draft, records):
                require_no_import(await records.unfinished_jobs(), request.guild_id)
                pages = records.export_pages(request.guild_id, draft.season.id)
                rows = [row async for page in pages for row in page]
            return await asyncio.to_thread(_sheets, rows)

    async def without_erased(self, request: Request, balances: Balances) -> Balances:
        """An old export must not bring back someone who has had their data erased since."""
        async with self._books.look(request) as (draft, records):
            draft.require_manager(request)
            erased = {p.user_id for p in await records.erased(request.guild_id) if not p.name}
        rows = [row for row in balances.rows if row.user_id not in erased]
        if not (left_out := len(balances.rows) - len(rows)):
            return balances
        if not rows:
            raise Refusal(
                Text("Everyone in that file has had their data erased, so nothing was done.")
            )
        note = counted(
            "{n} player has had their data erased, and is left out.",
            "{n} players have had their data erased, and are left out.",
            left_out,
        )
        return replace(balances, rows=rows, notes=[note, *balances.notes])

    async def preview(self, request: Request, balances: Balances) -> Before:
        await self._authorise(request)
        with self._jobs.slot(request):
            async with self._books.look(request, at_length=True) as (draft, records):
                return await _before(draft, records, balances)

    async def bring_in(
        self, request: Request, balances: Balances, *, with_sheets: bool = True
    ) -> Imported:
        """Every row or none."""
        balances = await self.without_erased(request, balances)
        with self._jobs.slot(request):
            job = await self._begin(request.guild_id)
            try:
                await self._stage(job, balances)
                change, before = await self._accept(request, job, balances)
            finally:  # Applies the rows if they were accepted, and throws them away if not.
                finished = await self._jobs.finish(job)
            if not (with_sheets and before and before.rows):
                return Imported(change, finished, before)
            sheets = await asyncio.to_thread(_sheets, list(before.rows.values()))
            return Imported(change, finished, before, sheets)

    async def _authorise(self, request: Request) -> None:
        async with self._books.look(request) as (draft, _):
            draft.require_manager(request)

    async def _begin(self, guild_id: int) -> Job:
        async def begin(records: Editor) -> Job:
            require_no_import(self._books.store.jobs, guild_id)
            return await records.begin_job(Work.STAGE, guild_id, 0, int(self._books.clock()))

        with storage_errors():
            job = await self._books.store.edit(begin, self._jobs.begun)
        self._jobs.claim(job)
        return job

    async def _stage(self, job: Job, balances: Balances) -> None:
        rows = sorted(balances.rows, key=attrgetter("user_id"))  # So that a step writes few pages.

        async def stage(start: int, records: Editor) -> None:
            await records.stage_import(job.guild_id, rows[start : start + jobs.STEP])

        with storage_errors():
            for start in range(0, len(rows), jobs.STEP):
                await self._books.store.edit(partial(stage, start))

    async def _accept(
        self, request: Request, job: Job, balances: Balances
    ) -> tuple[Change, Before | None]:
        """A reader sees the state at its first read. This one's first read is made while the
        import holds the writer, so it has exactly what is overwritten, and can take its time.
        """
        players, chips = len(balances.rows), sum(row.chips for row in balances.rows)

        async def accept(draft: Draft, records: Editor) -> tuple[Draft, Change]:
            draft.require_manager(request)
            try:
                async with asyncio.timeout(SNAPSHOT_SECONDS):
                    await snapshot.unfinished_jobs()
            except TimeoutError:
                raise StorageError("a read got no answer") from None
            over = await records.held_over(request.guild_id, draft.season.id)
            facts: dict[str, Any] = {"players": players, "chips": chips, "at_tables": over}
            after = changes.imported(players, chips, over)
            await records.accept_import(job, draft.now)
            return draft, admin_log.record(
                draft, request, "import", balances.source, after, **facts
            )

        change = None
        try:
            with storage_errors():
                async with self._books.store.read(at_length=True) as snapshot:
                    draft, change = await self._books.act_alone(request, accept)
                    return change, await _before(draft, snapshot, balances)
        except Unavailable:
            if not change:
                raise
            return change, None
