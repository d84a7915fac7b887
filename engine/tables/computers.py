"""The computers' thinking, which is done before the transaction that plays its result."""

import asyncio
import logging

from engine.fairness.entropy import Entropy
from engine.games.chance import Stream
from engine.games.kinds.capabilities import SeatsComputers
from engine.tables.clocks import Due
from engine.tables.live import LiveTables

log = logging.getLogger(__name__)


async def think(entropy: Entropy, tables: LiveTables, due: Due) -> list[int]:
    """Their moves from this turn. Without any, a computer is timed out like anyone else."""
    saved = tables.last_saved(due.table_id)
    if not saved or saved[0].turn != due.turn:
        return []
    (table, dealer), moves = saved, []
    try:
        assert isinstance(table, SeatsComputers)
        for move in table.computer_moves(dealer, Stream(entropy.secret())):
            moves.append(move)
            await asyncio.sleep(0)  # Other tables get their turn between two decisions.
    except Exception:
        log.exception("A computer at table %d could not decide", due.table_id)
    return moves
