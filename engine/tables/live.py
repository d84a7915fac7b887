"""A table as one action finds it: its row, its state and its dealer.

The state of each open table is kept between actions, so that a move seldom decodes it, and its
deck is shuffled once a round.
"""

from collections.abc import Iterator
from typing import NamedTuple

from data.needs import TableFilter
from data.rows import Seat, TableRow
from engine.fairness.entropy import Entropy
from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.kinds.capabilities import TakesBets
from engine.games.kinds.table import NOT_SEATED, Table
from engine.games.kinds.terms import RETURN_MINUTES, Mover
from engine.games.stored import Stored, decode, prepare_to_encode
from engine.ledger.draft import Draft
from engine.tables.odds import Odds
from engine.words.amounts import Amount
from engine.words.errors import Refusal, Stale
from engine.words.text import Text


def open_rows(draft: Draft, pick: TableFilter) -> Iterator[TableRow]:
    """Each as it is when its turn comes, since a step at one table may change another."""
    for table_id in sorted(row.id for row in draft.book.all(TableRow)):
        row = draft.book.get(TableRow, table_id)
        if row and row.guild_id == draft.guild.id and not row.closed and pick.matches(row):
            yield row


class LiveTable:
    """A `TableStep` changes it, and everything else only reads it."""

    def __init__(self, draft: Draft, row: TableRow, stored: Stored[Table], dealer: Dealer) -> None:
        self.draft = draft
        self.row = row
        self.table = stored.table
        self.stored = stored  # All else that is stored. Its own `table` is as of the last save.
        self.dealer = dealer
        self.with_seat_rows = self.mentions()

    def mentions(self) -> set[int]:
        """Everyone whom the table may show. Each has a seat row, which loads their other rows."""
        recap = self.stored.recap
        return {*self.table.named, *self.stored.departures, *(recap.purses if recap else ())}

    def seat(self, user_id: int) -> Seat:
        return self.draft.book.get(Seat, self.row.id, user_id) or Seat(self.row.id, user_id)

    def mover(self, user_id: int, *, paying: bool = True) -> Mover:
        """Looking at someone's chips opens an account, so only a payer's are looked at."""
        if self.table.own_chips or not paying:
            return Mover(user_id, 0)
        return self.mover_with(user_id, self.draft.account(user_id).free)

    def mover_with(self, user_id: int, free: int) -> Mover:
        took, _ = self.stored.departures.get(user_id, (0, 0))
        return Mover(user_id, free, self.stored.limits, took=took)

    def price(self, user_id: int, amount: Amount) -> int:
        assert isinstance(self.table, TakesBets)
        return self.table.price(self.mover(user_id), amount)

    def private(self, user_id: int) -> Text:
        if user_id not in self.table.players:
            raise Refusal(NOT_SEATED)
        return self.table.private(self.mover(user_id), self.dealer)

    def take_settings(self) -> None:
        """For between rounds. A round keeps the settings that it began with."""
        limits, turn_seconds = self.draft.settings.limits, self.draft.settings.turn_seconds
        if (limits, turn_seconds) != (self.stored.limits, self.stored.turn_seconds):
            self.stored = replace(self.stored, limits=limits, turn_seconds=turn_seconds)

    def use_secret(self, secret: str, seed: str) -> None:
        self.row, self.stored = self.row._replace(secret=secret), replace(self.stored, seed=seed)
        self.dealer = self.draft.entropy.dealer(secret, seed)


class _Kept(NamedTuple):
    row: TableRow
    stored: Stored[Table]
    dealer: Dealer


class LiveTables:
    def __init__(self) -> None:
        self._kept: dict[int, _Kept] = {}  # As last committed.
        self._uncommitted: dict[int, _Kept] = {}  # For a second move that shares the commit.
        self.odds = Odds()

    def of(self, draft: Draft, row: TableRow) -> LiveTable:
        kept = self._kept.get(row.id)
        if not kept or kept.row.revision != row.revision:
            kept = self._uncommitted.get(row.id, kept)
        if kept and (kept.row.revision, kept.row.state) == (row.revision, row.state):
            stored = kept.stored
        else:
            stored = decode(row.game, row.format, row.state, solo=bool(row.owner_id))
        same_secret = kept and (kept.dealer.secret, kept.dealer.seed) == (row.secret, stored.seed)
        dealer = kept.dealer if kept and same_secret else None
        since = draft.now - 60 * RETURN_MINUTES
        live = LiveTable(
            draft, row, stored, dealer or draft.entropy.dealer(row.secret, stored.seed)
        )
        if any(left.at <= since for left in stored.departures.values()):
            recent = {user: left for user, left in stored.departures.items() if left.at > since}
            live.stored = replace(stored, departures=recent)
        if not live.table.begun:
            live.take_settings()
        return live

    def find(self, draft: Draft, table_id: int) -> LiveTable:
        row = draft.book.get(TableRow, table_id)
        if not row or row.closed or row.guild_id != draft.guild.id:
            raise Stale("That hand is over or its table has closed, so nothing was done.")
        return self.of(draft, row)

    def open(self, draft: Draft, pick: TableFilter) -> Iterator[LiveTable]:
        return (self.of(draft, row) for row in open_rows(draft, pick))

    def shared(self, draft: Draft, pick: TableFilter, game: str | None) -> list[LiveTable]:
        """The open ones, without solo hands, or the tables of a host, which stands for them."""
        rows = (r for r in open_rows(draft, pick) if not r.owner_id and r.host_id in (0, r.id))
        return [self.of(draft, row) for row in rows if game in (None, row.game)]

    def beside(self, live: LiveTable) -> list[LiveTable]:
        """The other open tables that have the same host, and the host."""
        rows = open_rows(live.draft, TableFilter()) if live.row.host_id else ()
        group = (row for row in rows if row.host_id == live.row.host_id and row.id != live.row.id)
        return [self.of(live.draft, row) for row in group]

    def host_of(self, table_id: int) -> int:
        return kept.row.host_id if (kept := self._kept.get(table_id)) else 0

    def last_saved(self, table_id: int) -> tuple[Table, Dealer] | None:
        """Of an open table."""
        return (kept.stored.table, kept.dealer) if (kept := self._kept.get(table_id)) else None

    def take_up(self, row: TableRow, entropy: Entropy) -> Table:
        """An open table from before a restart, so that its first move costs no more than any."""
        stored = decode(row.game, row.format, row.state, solo=bool(row.owner_id))
        dealer = entropy.dealer(row.secret, stored.seed)
        stored.table.warm_up(dealer)
        prepare_to_encode(stored)
        self._kept.setdefault(row.id, _Kept(row, stored, dealer))
        return stored.table

    def keep(self, live: LiveTable) -> None:
        """For a table that an action has just saved."""
        table_id, kept = live.row.id, _Kept(live.row, live.stored, live.dealer)
        self._uncommitted[table_id] = kept

        def committed() -> None:
            self.forget(table_id)
            if not kept.row.closed:
                self._kept[table_id] = kept

        live.draft.after_commit.append(committed)

    def forget(self, table_id: int) -> None:
        self._kept.pop(table_id, None)
        self._uncommitted.pop(table_id, None)
