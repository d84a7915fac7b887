"""All that leaves the engine about a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from data.rows import MAX_CHIPS, Account
from engine.games.catalogue import GAMES
from engine.games.kinds.capabilities import HasPanels, SealsDeck
from engine.games.kinds.cash import CashGame, Party, Standing
from engine.games.kinds.host import Host, HostedTable
from engine.games.kinds.table import Table
from engine.games.kinds.terms import Felt, Option, Panel, Wait, Why
from engine.games.stored import Recap, Thread
from engine.settings import Settings
from engine.tables.live import LiveTable, LiveTables
from engine.tables.step import seconds_for
from engine.words.text import NOTHING, Text

MAX_NAMED = 9


class Whereabouts(NamedTuple):
    """Where one of a host's tables is, and who is at it."""

    id: int
    title: Text
    channel_id: int
    message_id: int
    thread: Thread
    players: tuple[int, ...]


class HostView(NamedTuple):
    """What only a tournament or a duel has."""

    opener_id: int
    tables_needed: int  # With itself.
    tables: tuple[Whereabouts, ...]
    is_scheduled: bool


@dataclass(slots=True, eq=False)
class TableView:
    """It is public: no secret and no hidden card is in it."""

    id: int
    guild_id: int
    channel_id: int
    parent_id: int
    message_id: int
    ping_id: int
    revision: int  # Rises with every change, so the newest view can be told.
    closed: bool
    owner_id: int  # Whose solo hand it is, or 0 for a shared table.
    host_id: int
    deadline: int
    seconds: int  # The time allowed, if this change has started the clock afresh.
    allowed: int  # The whole length of what it waits for.
    game: str  # The table's key.
    counts_as: str
    own_chips: bool
    has_panels: bool
    turn: int
    hand_in_play: bool
    closing: bool
    seated: tuple[int, ...]
    ready: tuple[int, ...]
    leaving: tuple[int, ...]
    wait: Wait
    felt: Felt
    options: tuple[Option, ...]
    opening_bet: int
    recap: Recap | None
    seal: str
    names: Mapping[int, str]
    settings: Settings
    title: Text  # Empty, unless the table is a host's, or private.
    thread: Thread
    news_at: int  # A message from before this moment is posted afresh.
    host: HostView | None
    party: Party | None  # At a cash game.
    ledger: Sequence[Standing]  # Once a cash game that has dealt a hand has closed.

    @property
    def hosted_tables(self) -> tuple[Whereabouts, ...]:
        return self.host.tables if self.host else ()

    @property
    def is_private(self) -> bool:
        return bool(self.party and self.party.is_private)

    @property
    def may_have_a_thread(self) -> bool:
        return self.hosted or self.is_private

    @property
    def shows_result(self) -> bool:
        return bool(self.recap) and not (self.hand_in_play or self.felt.hides_result)

    @property
    def tells_everyone(self) -> bool:
        """Whether its message gives each player's part in the last round. A crowd is summed up."""
        shares = self.recap.ending.shares if self.recap else ()
        return self.shows_result and bool(len(shares) <= MAX_NAMED or self.host)

    @property
    def solo(self) -> bool:
        return bool(self.owner_id)

    @property
    def hosted(self) -> bool:
        return self.host_id not in (0, self.id)


class SeatView(NamedTuple):
    """For one player's eyes only."""

    table: TableView
    user_id: int
    panel: Panel
    seated: bool
    why: Why | None = None  # If this change has cost them their seat.


def view_of(live: LiveTable, tables: LiveTables, seconds: int = 0) -> TableView:
    table, row, draft = live.table, live.row, live.draft
    is_news, felt = bool(row.closed) and table.announces_its_end, table.felt()
    if felt.matchup and (chances := tables.odds.known(table.counts_as, felt.matchup)):
        felt = felt.with_chances(chances)
    return TableView(
        id=row.id,
        guild_id=row.guild_id,
        channel_id=row.channel_id,
        parent_id=row.parent_id,
        message_id=row.message_id,
        ping_id=row.ping_id,
        revision=row.revision,
        closed=bool(row.closed),
        owner_id=row.owner_id,
        host_id=row.host_id,
        deadline=row.deadline,
        seconds=seconds,
        allowed=seconds_for(wait := table.wait(), live.stored.turn_seconds, draft.now),
        game=row.game,
        counts_as=table.counts_as,
        own_chips=table.own_chips,
        has_panels=isinstance(table, HasPanels),
        turn=table.turn,
        hand_in_play=table.deals_cards and table.under_way and not row.closed,
        closing=table.closing,
        seated=table.players,
        ready=table.ready,
        leaving=table.leaving,
        wait=wait,
        felt=felt,
        options=table.once_closed() if row.closed else _options(live, wait),
        opening_bet=live.stored.opening_bet,
        recap=live.stored.recap,
        seal=_seal(live),
        names={user_id: draft.player(user_id).name for user_id in live.mentions()},
        settings=draft.settings,
        title=_title(table),
        thread=live.stored.thread,
        news_at=row.deadline if is_news else 0,
        host=_host_view(table, live, tables) if isinstance(table, Host) else None,
        party=table.party if isinstance(table, CashGame) else None,
        ledger=table.ledger() if is_news and isinstance(table, CashGame) else (),
    )


def seat_view_of(
    live: LiveTable, user_id: int, view: TableView, why: Why | None = None
) -> SeatView:
    """It may be made after the commit, so it opens no account."""
    assert isinstance(live.table, HasPanels)
    account = live.draft.book.get(Account, live.draft.guild.season_id, user_id)
    panel = live.table.panel(live.mover_with(user_id, account.free if account else 0), live.dealer)
    return SeatView(view, user_id, panel, user_id in live.table.players and not view.closed, why)


def _title(table: Table) -> Text:
    if isinstance(table, CashGame) and table.party.is_private:
        return Text("{game}, private table", game=GAMES[table.counts_as].short)
    return table.title if isinstance(table, HostedTable) else NOTHING


def _options(live: LiveTable, wait: Wait) -> tuple[Option, ...]:
    free = {p: live.mover(p, paying=p in live.table.players).free for p in wait.players}
    options = live.table.options(free)
    if not live.row.owner_id:
        return options
    room = MAX_CHIPS - live.draft.account(live.row.owner_id).total
    return tuple(o._replace(label=o.capped) if o.capped and o.gain > room else o for o in options)


def _seal(live: LiveTable) -> str:
    if isinstance(live.table, SealsDeck):
        return live.dealer.seal_of(live.table.deck(live.dealer))
    return live.dealer.seal


def _host_view(host: Host, live: LiveTable, tables: LiveTables) -> HostView:
    hosted = tuple(map(_whereabouts, tables.beside(live)))
    return HostView(host.opener, 1 + host.hosted_tables, hosted, host.is_scheduled)


def _whereabouts(live: LiveTable) -> Whereabouts:
    row, table = live.row, live.table
    assert isinstance(table, HostedTable)
    place = (row.channel_id, row.message_id, live.stored.thread)
    return Whereabouts(row.id, table.title, *place, table.players)
