"""Which table a typed command means."""

from data.batch import Tables
from engine.desk import Desk
from engine.errors import Refusal
from engine.games.tables.betting import BettingTable
from engine.request import Request
from engine.tables.sitting import Sitting, open_rows, way_out
from engine.text import listed


def shared(desk: Desk, pick: Tables, game: str | None) -> list[Sitting]:
    rows = (row for row in open_rows(desk, pick) if not row.owner_id and game in (None, row.game))
    return [Sitting(desk, row) for row in rows]


def for_bet(desk: Desk, request: Request, on: str, game: str | None) -> Sitting:
    here = shared(desk, Tables(channel_id=request.channel_id), game)
    if not (tables := [s for s in here if s.table.takes_chips]):
        raise Refusal("No such table takes bets here. Open one with `/table`.")
    mine = [s for s in tables if request.user.id in s.table.players]
    fitting = [s for s in (tables if on else mine or tables) if s.table.takes_bet(on)]
    chosen = _only([s for s in fitting if s in mine] or fitting or mine or tables)
    if on and not isinstance(chosen.table, BettingTable):
        raise Refusal(f"The `{chosen.row.game}` table takes only an amount. Leave out `on`.")
    return chosen


def to_leave(desk: Desk, request: Request, game: str | None) -> Sitting:
    """A table in this channel or, failing that, elsewhere in the server."""
    mine = [s for s in shared(desk, Tables(), game) if request.user.id in s.table.players]
    if not mine:
        for row in open_rows(desk, Tables(owner_id=request.user.id)):
            raise Refusal(f"A hand of your own cannot be left. {way_out(row)}")
        raise Refusal("You are not at such a table. `/table list` shows the open ones.")
    here = [s for s in mine if s.row.channel_id == request.channel_id]
    return _only(here) if here else mine[0]


def _only(sittings: list[Sitting]) -> Sitting:
    if len(sittings) > 1:
        games = listed(f"`{sitting.row.game}`" for sitting in sittings)
        raise Refusal(f"Which table? Add the `game` option: {games}.")
    return sittings[0]
