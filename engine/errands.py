"""What the bot has to do in Discord after a commit, without waiting for anyone to ask.

An errand is a letter, written in the commit that calls for it and dropped once it is done.
"""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from data.needs import Needs, TableFilter
from data.rows import Letter, TableRow
from engine.ledger.draft import Draft
from engine.ledger.notices import Called, Task, decode_task
from engine.ledger.runner import Ledger
from engine.tables.live import LiveTables
from engine.tables.view import TableView, view_of

PAGE = 250


class Errand(NamedTuple):
    """Letters that differ only in whom they are for, and so share a message."""

    task: Task
    letters: list[Letter]
    table: TableView | None  # The one that they are about.

    @property
    def key(self) -> str:
        """The same after a crash, so that Discord can tell a repeat."""
        return f"{self.letters[0].id}-{self.letters[0].at}"


class Errands:
    def __init__(self, ledger: Ledger, live: LiveTables) -> None:
        self._ledger = ledger
        self._live = live

    def watch(self, on_due: Callable[[int], object]) -> None:
        """It is given a guild's id after each commit that may have made an errand due there."""
        self._ledger.listeners.append(
            lambda draft: draft.outbox.has_errands and on_due(draft.guild.id)
        )

    async def guilds(self) -> set[int]:
        async with self._ledger.records() as records:
            return await records.errand_guilds()

    async def due(self, guild_id: int, in_hand: Collection[int] = ()) -> list[Errand]:
        """Oldest first. One about a table waits for its message. A call lapses with the seat."""
        found, lapsed = [], []
        for errand in await self._stored(guild_id, in_hand):
            if not (table_id := errand.letters[0].table_id):
                found.append(errand)
                continue
            table = await self._table(guild_id, table_id)
            due = table.seated if table else ()
            if table and not isinstance(errand.task, Called):
                due = tuple(letter.user_id for letter in errand.letters)
            lapsed += [letter for letter in errand.letters if letter.user_id not in due]
            group = [letter for letter in errand.letters if letter.user_id in due]
            if group and table and table.message_id:
                found.append(Errand(errand.task, group, table))
        await self.done(lapsed)
        return found

    async def done(self, letters: Sequence[Letter]) -> None:
        def drop(draft: Draft) -> None:
            for letter in letters:
                draft.book.drop(letter)

        if letters:
            await self._ledger.write(Needs(letters[0].guild_id), drop)

    async def _stored(self, guild_id: int, but: Collection[int]) -> list[Errand]:
        """A page at a time, since a week's winners may leave thousands of roles to give."""
        alike: dict[tuple[int, int, str], Errand] = {}
        async with self._ledger.records() as records:
            ids = sorted((await records.errand_ids(guild_id)).difference(but))
            for start in range(0, len(ids), PAGE):
                for letter in await records.find(Letter, id=ids[start : start + PAGE]):
                    if (key := (letter.at, letter.table_id, letter.notice)) not in alike:
                        alike[key] = Errand(decode_task(letter.notice), [], None)
                    alike[key].letters.append(letter)
        return list(alike.values())

    async def _table(self, guild_id: int, table_id: int) -> TableView | None:
        draft = await self._ledger.read_draft(Needs(guild_id, tables=TableFilter(id=table_id)))
        row = draft.book.get(TableRow, table_id)
        return view_of(self._live.of(draft, row), self._live) if row and not row.closed else None
