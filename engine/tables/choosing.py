"""Which table a typed command means."""

from data.needs import TableFilter
from engine.ledger.draft import Draft
from engine.words.errors import Refusal
from engine.games.kinds.betting import BettingTable
from engine.request import Request
from engine.tables.loaded import open_rows
from engine.tables.step import TableStep, way_out
from engine.words.text import Code, Command, Text, either, joined


def shared(draft: Draft, pick: TableFilter, game: str | None) -> list[TableStep]:
    """Without the tables of a host, which stands for them."""
    rows = (r for r in open_rows(draft, pick) if not r.owner_id and r.host_id in (0, r.id))
    return [TableStep(draft, row) for row in rows if game in (None, row.game)]


def for_bet(draft: Draft, request: Request, on: str, game: str | None) -> TableStep:
    here = shared(draft, TableFilter(channel_id=request.channel_id), game)
    if not (tables := [s for s in here if s.table.takes_chips]):
        raise Refusal(
            Text("No such table takes bets here. Open one with {table}.", table=Command("table"))
        )
    mine = [s for s in tables if request.user.id in s.table.players]
    fitting = [s for s in (tables if on else mine or tables) if s.table.takes_bet(on)]
    chosen = _only([s for s in fitting if s in mine] or fitting or mine or tables)
    if on and not isinstance(chosen.table, BettingTable):
        raise Refusal(
            Text(
                "The {game} table takes only an amount. Leave out {on}.",
                game=Code(chosen.row.game),
                on=Code("on"),
            )
        )
    return chosen


def to_leave(draft: Draft, request: Request, game: str | None) -> TableStep:
    """A table in this channel or, failing that, elsewhere in the server."""
    mine = [s for s in shared(draft, TableFilter(), game) if request.user.id in s.table.players]
    if not mine:
        for row in open_rows(draft, TableFilter(owner_id=request.user.id)):
            raise Refusal(joined(" ", (Text("A hand of your own cannot be left."), way_out(row))))
        raise Refusal(
            Text(
                "You are not at such a table. {tables} shows the open ones.",
                tables=Command("table list"),
            )
        )
    here = [s for s in mine if s.row.channel_id == request.channel_id]
    return _only(here) if here else mine[0]


def _only(steps: list[TableStep]) -> TableStep:
    if len({step.row.game for step in steps}) > 1:
        games = either(Code(step.row.game) for step in steps)
        raise Refusal(
            Text("Which table? Add the {option} option: {games}.", option=Code("game"), games=games)
        )
    return steps[-1]
