"""What the bot reports about each table's message, and what follows from it."""

from collections.abc import Callable, Coroutine

from data.needs import Needs, TableFilter
from data.rows import TableRow
from data.storage import Records
from engine.games.stored import Thread
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.mail.mailbox import Mailbox
from engine.tables.running import RunningTables
from engine.tables.step import TableStep, discard
from engine.tables.unseen import UnseenResults
from engine.tables.view import TableView


class Display:
    def __init__(self, ledger: Ledger, running: RunningTables, mailbox: Mailbox) -> None:
        self._ledger = ledger
        self._running = running
        self._mailbox = mailbox
        self._results = UnseenResults(mailbox)
        self.hidden: set[int] = set()  # Tables whose message cannot be seen or kept up.
        self.on_change: Callable[[TableView], object] = lambda view: None
        running.listeners.append(self._changed)

    async def load(self, records: Records) -> None:
        self._results.add(await records.letters_of_tables())

    def watch(self, on_change: Callable[[TableView], object]) -> None:
        """From now on clocks wait for `shown`, which the watcher calls for what it has drawn."""
        self.on_change = on_change
        self._running.clocks.watched = True

    def shown(self, view: TableView, revision: int) -> Coroutine[None, None, None] | None:
        """`view` was drawn, and the message now has at least `revision`. Run what is returned."""
        self.hidden.discard(view.id)
        self._running.clocks.shown(view.id, revision)
        needless = self._results.shown(view)
        return self._mailbox.delivered(needless) if needless else None

    def missed(self, table_id: int, revision: int, *, hidden: bool) -> None:
        """A drawing failed, or is slow. A `hidden` table takes no typed bets."""
        if hidden:
            self.hidden.add(table_id)
        self._running.clocks.shown(table_id, revision)
        self._results.missed(table_id)

    def unwatch(self, table_id: int) -> None:
        """A closed table will not be drawn again."""
        self.hidden.discard(table_id)
        self._results.forget(table_id)

    async def withdraw(self, view: TableView) -> None:
        """Close a table that was never posted, and give back what it holds."""

        def void(draft: Draft, row: TableRow) -> None:
            if not row.message_id:
                self._running.close_all(draft, TableFilter(id=view.id), void=True)

        await self._change(view, void)

    async def note_messages(self, view: TableView, message_id: int, ping_id: int) -> None:
        """Remember where a table is shown."""

        def note(draft: Draft, row: TableRow) -> None:
            if not (view.may_have_a_thread and row.channel_id != view.channel_id):
                draft.book.put(row._replace(message_id=message_id, ping_id=ping_id))
                if view.may_have_a_thread and row.message_id != message_id and not row.closed:
                    draft.outbox.has_errands = True  # Its players' call was waiting for this.
                    if view.thread is Thread.NONE:
                        self._link_again(draft, row.host_id)

        await self._change(view, note)

    async def relocate(self, view: TableView, thread_id: int) -> None:
        """Put a table in the thread that was made for it or, with 0, in the channel above."""

        def move(draft: Draft, row: TableRow) -> None:
            live = self._running.live.of(draft, row)
            if not row.closed and live.stored.thread is view.thread:
                (step := TableStep(live)).relocate(thread_id)
                self._running.save(step, fresh_turn=True)
                self._link_again(draft, row.host_id)

        await self._change(view, move)

    async def forget(self, view: TableView) -> None:
        """Drop a closed table, now that its message has been dealt with."""

        def drop(draft: Draft, row: TableRow) -> None:
            if row.closed:
                discard(self._running.live.of(draft, row))

        await self._change(view, drop)

    async def _change(self, view: TableView, change: Callable[[Draft, TableRow], None]) -> None:
        def if_stored(draft: Draft) -> None:
            if row := draft.book.get(TableRow, view.id):
                change(draft, row)

        await self._ledger.write(Needs(view.guild_id, tables=TableFilter(id=view.id)), if_stored)

    def _link_again(self, draft: Draft, host_id: int) -> None:
        """A host's message links to its tables, so it is drawn again when one has moved."""
        if (row := draft.book.get(TableRow, host_id)) and not row.closed:
            self._running.save_alone(TableStep(self._running.live.of(draft, row)))

    def _changed(self, step: TableStep, view: TableView) -> None:
        self._results.add(step.cashier.results)
        self.on_change(view)
