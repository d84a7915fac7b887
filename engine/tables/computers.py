"""The computers' thinking, which is done before the transaction that plays its result."""

import asyncio
import logging

from data.needs import Needs, TableFilter
from data.rows import TableRow
from engine.games.chance import Stream
from engine.games.kinds.capabilities import SeatsComputers
from engine.ledger.runner import Ledger
from engine.tables.clocks import Due
from engine.tables.live import LiveTables

log = logging.getLogger(__name__)


async def think(ledger: Ledger, tables: LiveTables, due: Due) -> list[int]:
    """Their moves from this turn. Without any, a computer is timed out like anyone else."""
    draft = await ledger.read_draft(Needs(due.guild_id, tables=TableFilter(id=due.table_id)))
    moves: list[int] = []
    try:
        row = draft.book.get(TableRow, due.table_id)
        if row and (table := (live := tables.of(draft, row)).table).turn == due.turn:
            assert isinstance(table, SeatsComputers)
            for move in table.computer_moves(live.dealer, Stream(ledger.entropy.secret())):
                moves.append(move)
                await asyncio.sleep(0)  # Other tables get their turn between two decisions.
    except Exception:
        log.exception("A computer at table %d could not decide", due.table_id)
    return moves
