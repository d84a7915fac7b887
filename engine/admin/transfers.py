"""Bankrolls on their way into a server or out of it. Every method checks the caller."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from data import jobs
from data.jobs import Job, Work
from data.needs import Needs
from data.records import ExportRow
from data.rows import Guild
from data.storage import Editor, Records, StorageError
from engine.imports import Balances
from engine.ledger import admin_log, changes
from engine.ledger.admission import require_manager
from engine.ledger.changes import Change
from engine.ledger.draft import MARKER_SECONDS, Draft
from engine.ledger.jobs import Jobs, require_no_import
from engine.ledger.runner import Ledger, storage_errors
from engine.request import Request
from engine.sheets import to_csv, to_xlsx
from engine.words.errors import Refusal, Unavailable
from engine.words.text import counted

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
    return Sheets(to_csv(rows).encode(), to_xlsx(rows))


async def _before(draft: Draft, records: Records, balances: Balances) -> Before:
    rows, newcomers = {}, 0
    # Someone who was erased this season starts with nothing, as in `Draft.account`.
    erased_from = max(draft.now + 1, draft.season.started_at + MARKER_SECONDS)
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
    def __init__(self, ledger: Ledger, jobs: Jobs) -> None:
        self._ledger = ledger
        self._jobs = jobs

    async def export(self, request: Request) -> Sheets:
        await self._authorise(request)
        with self._jobs.slot(request):
            return await asyncio.to_thread(_sheets, await self.rows(request.guild_id) or [])

    async def rows(self, guild_id: int) -> list[ExportRow] | None:
        """None for an unknown server. It is read a page at a time, and so holds nobody up."""
        async with self._ledger.records(at_length=True) as records:
            if not (guild := (await records.load([Needs(guild_id)])).get(Guild, guild_id)):
                return None
            require_no_import(await records.unfinished_jobs(), guild_id)
            pages = records.export_pages(guild_id, guild.season_id)
            return [row async for page in pages for row in page]

    async def without_erased(self, request: Request, balances: Balances) -> Balances:
        """An old export must not bring back someone who has had their data erased since."""
        async with self._ledger.read_for(request) as (draft, records):
            require_manager(draft, request)
            erased = {p.user_id for p in await records.erased(request.guild_id) if not p.name}
        rows = [row for row in balances.rows if row.user_id not in erased]
        if not (left_out := len(balances.rows) - len(rows)):
            return balances
        if not rows:
            raise Refusal("Everyone in that file has had their data erased, so nothing was done.")
        note = counted(
            "{n} player has had their data erased, and is left out.",
            "{n} players have had their data erased, and are left out.",
            left_out,
        )
        return replace(balances, rows=rows, notes=[note, *balances.notes])

    async def preview(self, request: Request, balances: Balances) -> Before:
        await self._authorise(request)
        with self._jobs.slot(request):
            async with self._ledger.read_for(request, at_length=True) as (draft, records):
                return await _before(draft, records, balances)

    async def bring_in(self, request: Request, balances: Balances) -> Imported:
        """Every row or none."""
        balances = await self.without_erased(request, balances)
        with self._jobs.slot(request):
            job = await self._begin(request.guild_id)
            try:
                await self._stage(job, balances)
                change, before = await self._accept(request, job, balances)
            finally:  # Applies the rows if they were accepted, and throws them away if not.
                finished = await self._jobs.finish(job)
            if not (before and before.rows):
                return Imported(change, finished, before)
            sheets = await asyncio.to_thread(_sheets, list(before.rows.values()))
            return Imported(change, finished, before, sheets)

    async def _authorise(self, request: Request) -> None:
        async with self._ledger.read_for(request) as (draft, _):
            require_manager(draft, request)

    async def _begin(self, guild_id: int) -> Job:
        async def begin(records: Editor) -> Job:
            require_no_import(self._ledger.store.jobs, guild_id)
            return await records.begin_job(Work.STAGE, guild_id, 0, int(self._ledger.clock()))

        with storage_errors():
            job = await self._ledger.store.edit(begin, self._jobs.begun)
        self._jobs.claim(job)
        return job

    async def _stage(self, job: Job, balances: Balances) -> None:
        rows = sorted(balances.rows, key=attrgetter("user_id"))  # So that a step writes few pages.

        async def stage(start: int, records: Editor) -> None:
            await records.stage_import(job.guild_id, rows[start : start + jobs.STEP])

        with storage_errors():
            for start in range(0, len(rows), jobs.STEP):
                await self._ledger.store.edit(partial(stage, start))

    async def _accept(
        self, request: Request, job: Job, balances: Balances
    ) -> tuple[Change, Before | None]:
        """A reader sees the state at its first read. This one's first read is made while the
        import holds the writer, so it has exactly what is overwritten, and can take its time.
        """
        players, chips = len(balances.rows), sum(row.chips for row in balances.rows)

        async def accept(draft: Draft, records: Editor) -> tuple[Draft, Change]:
            require_manager(draft, request)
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
                async with self._ledger.store.read(at_length=True) as snapshot:
                    draft, change = await self._ledger.write_alone_for(request, accept)
                    return change, await _before(draft, snapshot, balances)
        except Unavailable:
            if not change:
                raise
            return change, None
