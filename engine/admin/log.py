"""Reads the admin log, and adds what Discord has refused to it."""

from data.needs import Needs
from data.records import LogLine
from data.rows import LogEntry
from engine.ledger import admin_log, changes
from engine.ledger.admission import require_manager
from engine.ledger.runner import Ledger
from engine.request import Request

PAGE_SIZE = 5


class AdminLog:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    async def page(self, request: Request, page: int = 0) -> tuple[list[LogLine], bool]:
        """A page of the log, and whether there is another."""
        async with self._ledger.read_for(request) as (draft, records):
            require_manager(draft, request)
            skip = page * PAGE_SIZE
            lines = await records.admin_log(request.guild_id, skip, PAGE_SIZE + 1)
        return lines[:PAGE_SIZE], len(lines) > PAGE_SIZE

    async def line_of(self, entry: LogEntry) -> LogLine:
        """With the names that its admin and its player go by now."""
        people = (entry.admin_id, entry.target_id)
        draft = await self._ledger.read_draft(Needs(entry.guild_id, people))
        return LogLine(entry, *(draft.player(id_).name for id_ in people))

    async def note_unposted(self, guild_id: int, setting: str, channel_id: int) -> None:
        """Discord has refused, for good, a message for the channel that this setting names."""
        trouble = changes.not_posted(setting, channel_id)
        await self._ledger.write_alone(
            Needs(guild_id),
            lambda draft, records: admin_log.report_trouble(draft, records, trouble),
        )
