"""Which table a typed command means, and how a player gets away from one."""

from data.needs import TableFilter
from data.rows import TableRow
from engine.games.kinds.betting import BettingTable
from engine.games.kinds.capabilities import TakesBets
from engine.ledger.draft import Draft
from engine.request import Request
from engine.tables.live import LiveTable, LiveTables, open_rows
from engine.words.errors import Refusal
from engine.words.text import Channel, Code, Command, Text, either, joined


def way_out(row: TableRow) -> Text:
    """What a player must do to have no chips at this table."""
    channel = Channel(row.channel_id)
    if row.owner_id:
        return Text(
            "Finish your hand in {channel}; {command} brings it back to you.",
            channel=channel,
            command=Command(row.game),
        )
    if row.host_id:
        return Text(
            "You are in a tournament or a duel in {channel}. Before it begins, {leave} takes you"
            " out. After that you are in it until it ends.",
            channel=channel,
            leave=Command("table leave"),
        )
    return Text(
        "You are at a table in {channel}. Leave it first, with {leave}.",
        channel=channel,
        leave=Command("table leave"),
    )


def for_bet(
    live: LiveTables, draft: Draft, request: Request, on: str, game: str | None
) -> LiveTable:
    here = live.shared(draft, TableFilter(channel_id=request.channel_id), game)
    takers = [s for s in here if isinstance(s.table, TakesBets)]
    if not (tables := [s for s in takers if s.table.is_open_to(request.user.id)] or takers):
        raise Refusal(
            "No such table takes bets here. Open one with {table}.", table=Command("table")
        )
    mine = [s for s in tables if request.user.id in s.table.players]
    fitting = [s for s in (tables if on else mine or tables) if _could_take(s, on)]
    chosen = _only([s for s in fitting if s in mine] or fitting or mine or tables)
    if on and not isinstance(chosen.table, BettingTable):
        raise Refusal(
            "The {game} table takes only an amount. Leave out {on}.",
            game=Code(chosen.row.game),
            on=Code("on"),
        )
    return chosen


def to_leave(live: LiveTables, draft: Draft, request: Request, game: str | None) -> LiveTable:
    """A table in this channel or, failing that, elsewhere in the server."""
    mine = [
        s for s in live.shared(draft, TableFilter(), game) if request.user.id in s.table.players
    ]
    if not mine:
        for row in open_rows(draft, TableFilter(owner_id=request.user.id)):
            raise Refusal(joined(" ", (Text("A hand of your own cannot be left."), way_out(row))))
        raise Refusal(
            "You are not at such a table. {tables} shows the open ones.",
            tables=Command("table list"),
        )
    here = [s for s in mine if s.row.channel_id == request.channel_id]
    return _only(here) if here else mine[0]


def _only(tables: list[LiveTable]) -> LiveTable:
    if len({each.row.game for each in tables}) > 1:
        games = either(Code(each.row.game) for each in tables)
        raise Refusal(
            "Which table? Add the {option} option: {games}.", option=Code("game"), games=games
        )
    return tables[-1]


def _could_take(live: LiveTable, on: str) -> bool:
    return live.table.has_spot(on) if isinstance(live.table, BettingTable) else not on
