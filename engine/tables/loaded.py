"""A table as its row has it, and what may be seen of it. Nothing here changes anything."""

from collections.abc import Iterator
from typing import Self

from data.needs import TableFilter
from data.rows import MAX_CHIPS, Account, Seat, TableRow
from engine.words.amounts import Amount
from engine.ledger.draft import Draft
from engine.words.errors import Refusal, Stale
from engine.games.chance import Chance
from engine.games.seals import seal
from engine.games.kinds.host import Host, HostedTable
from engine.games.kinds.table import NOT_SEATED
from engine.games.kinds.terms import (
    RETURN_MINUTES,
    Mover,
    Option,
)
from engine.games.stored import decode
from engine.tables.view import SeatView, TableView, Whereabouts
from engine.words.text import NOTHING, Text


def open_rows(desk: Draft, pick: TableFilter) -> Iterator[TableRow]:
    """Each as it is when its turn comes, since a step at one table may change another."""
    for table_id in sorted(row.id for row in desk.book.all(TableRow)):
        row = desk.book.get(TableRow, table_id)
        if row and row.guild_id == desk.guild.id and not row.closed and pick.matches(row):
            yield row


class LoadedTable:
    def __init__(self, desk: Draft, row: TableRow) -> None:
        self.draft = desk
        self.row = row
        stored = decode(row.game, row.format, row.state, solo=bool(row.owner_id))
        self.table, self.recap = stored.table, stored.recap
        self.limits, self.turn_seconds = stored.limits, stored.turn_seconds
        self.opening_bet, self.seed = stored.opening_bet, stored.seed
        self.departures, self.thread = stored.departures, stored.thread
        self.loaded = self.table  # As it was, whatever becomes of it.
        self._mentioned = self._mentions()
        since = desk.now - 60 * RETURN_MINUTES
        self.departures = {user: left for user, left in self.departures.items() if left.at > since}
        if not self.table.begun:
            self._take_settings()

    @classmethod
    def find(cls, desk: Draft, table_id: int) -> Self:
        row = desk.book.get(TableRow, table_id)
        if not row or row.closed or row.guild_id != desk.guild.id:
            raise Stale(Text("That hand is over or its table has closed, so nothing was done."))
        return cls(desk, row)

    def dealer(self) -> Chance:
        return self.draft.entropy.chance(self.row.secret, self.seed)

    def price(self, user_id: int, amount: Amount) -> int:
        return self.table.price(self._mover(user_id), amount)

    def private(self, user_id: int) -> Text:
        if user_id not in self.table.players:
            raise Refusal(NOT_SEATED)
        return self.table.private(self._mover(user_id), self.dealer)

    def group_rows(self) -> list[TableRow]:
        """The open tables that have the same host, and the host."""
        rows = open_rows(self.draft, TableFilter()) if self.row.host_id else ()
        return [row for row in rows if row.host_id == self.row.host_id]

    def known(self) -> set[int]:
        """Those whose rows are loaded: whom the table mentions, or did until this step."""
        return self._mentioned | self._mentions()

    def seat_view(self, user_id: int, view: TableView) -> SeatView:
        """It may be made after the commit, so it opens no account."""
        account = self.draft.book.get(Account, self.draft.guild.season_id, user_id)
        mover = self._mover_with(user_id, account.free if account else 0)
        panel = self.table.panel(mover, self.dealer)
        return SeatView(view, user_id, panel, user_id in self.table.players and not view.closed)

    def view(self, seconds: int = 0) -> TableView:
        table, row, draft = self.table, self.row, self.draft
        announces = isinstance(table, Host) and table.announces_its_end
        return TableView(
            id=row.id,
            guild_id=row.guild_id,
            channel_id=row.channel_id,
            parent_id=row.parent_id,
            message_id=row.message_id,
            ping_id=row.ping_id,
            game=row.game,
            tally=table.counts_as,
            owner_id=row.owner_id,
            revision=row.revision,
            turn=table.turn,
            deadline=row.deadline,
            hand_in_play=table.deals_cards and table.under_way and not row.closed,
            closing=table.closing,
            closed=bool(row.closed),
            wait=table.wait(),
            felt=table.felt(),
            options=tuple(map(self._within_cap, self._options())),
            opening_bet=self.opening_bet,
            ready=table.ready,
            leaving=table.leaving,
            recap=self.recap,
            seal=seal(row.secret, self._sealed_deck()),
            names={user_id: draft.player(user_id).name for user_id in self._mentions()},
            settings=draft.settings,
            solo=table.solo,
            seconds=seconds,
            own_chips=table.own_chips,
            has_panels=table.has_panels,
            seated=table.players,
            needs=table.needs,
            patience_seconds=table.patience_seconds,
            host_id=row.host_id,
            title=table.title if isinstance(table, HostedTable) else NOTHING,
            thread=self.thread,
            opener_id=table.opener if isinstance(table, Host) else 0,
            tables_needed=1 + table.hosted_tables if isinstance(table, Host) else 1,
            tables=self._hosted_tables(),
            news_at=row.deadline if row.closed and announces else 0,
        )

    def _hosted_tables(self) -> tuple[Whereabouts, ...]:
        rows = self.group_rows() if isinstance(self.table, Host) else ()
        return tuple(
            Whereabouts(
                row.id, table.title, row.channel_id, row.message_id, each.thread, table.players
            )
            for row in rows
            if isinstance(table := (each := LoadedTable(self.draft, row)).table, HostedTable)
        )

    def _within_cap(self, option: Option) -> Option:
        if option.capped and self.draft.account(self.row.owner_id).total + option.gain > MAX_CHIPS:
            return option._replace(label=option.capped)
        return option

    def _mover(self, user_id: int, *, paying: bool = True) -> Mover:
        if (
            self.table.own_chips or not paying
        ):  # Even a look would open an account, and put it on a board.
            return Mover(user_id, 0)
        return self._mover_with(user_id, self.draft.account(user_id).free)

    def _mover_with(self, user_id: int, free: int) -> Mover:
        took, _ = self.departures.get(user_id, (0, 0))
        return Mover(user_id, free, self.limits, took=took)

    def _options(self) -> tuple[Option, ...]:
        if self.row.closed:
            return self.table.once_closed()
        awaited = self.table.wait().players
        free = {p: self._mover(p, paying=p in self.table.players).free for p in awaited}
        return self.table.options(free)

    def _seat(self, user_id: int) -> Seat:
        return self.draft.book.get(Seat, self.row.id, user_id) or Seat(self.row.id, user_id)

    def _sealed_deck(self) -> list[int] | None:
        return self.table.sealed_deck(self.dealer()) if self.table.seals_deck else None

    def _mentions(self) -> set[int]:
        return {*self.table.named, *self.departures, *(self.recap.purses if self.recap else ())}

    def _take_settings(self) -> None:
        self.limits, self.turn_seconds = (
            self.draft.settings.limits,
            self.draft.settings.turn_seconds,
        )
