"""A player's copy of what is stored about them, and its erasure."""

import asyncio
import json
from dataclasses import asdict

from data import history, personal
from data.batch import Tables
from data.history import Movement
from data.rows import Player
from data.store import Connection
from engine.desk import MARKER_SECONDS, Desk
from engine.fair import Batch, still_decides
from engine.games.recipes import SEALED
from engine.house import House
from engine.request import Request
from engine.tables.service import TableService
from engine.tables.view import TableView

_MARKER = ("daily_at", "gift_at", "gifted", "break_until")
"""All that outlasts an erasure, so that one cannot end a break or restart a cooldown."""
_NEVER_COPIED = ("secret", "next_secret")


class Privacy:
    def __init__(self, house: House, tables: TableService) -> None:
        self._house = house
        self._tables = tables

    async def export(self, request: Request) -> bytes:
        member = (request.guild_id, request.user.id)
        async with self._house.look(request) as (desk, db):
            player = desk.player(request.user.id)
            rows = await personal.rows(db, *member)
            movements = await history.everything(db, *member)

        def write() -> bytes:
            copy = {
                "player": {k: v for k, v in player._asdict().items() if k not in _NEVER_COPIED},
                "batch": asdict(Batch.of(player)) if player.secret else None,
                **rows,
                "ledger": [_copy(movement, player) for movement in movements],
            }
            return json.dumps(copy, indent=1, ensure_ascii=False).encode()

        return await asyncio.to_thread(write)

    async def check_erasable(self, request: Request) -> None:
        async with self._house.look(request, tables=Tables()) as (desk, _):
            self._tables.forget_player(desk, request.user.id)

    async def erase(self, request: Request) -> int:
        """Returns when the marker expires."""
        member = (request.guild_id, request.user.id)

        async def erase(desk: Desk, db: Connection) -> tuple[list[TableView], int]:
            views = self._tables.forget_player(desk, request.user.id)
            await personal.erase(db, *member)
            kept = {name: getattr(desk.player(request.user.id), name) for name in _MARKER}
            marker = Player(*member, name="", erased_until=desk.now + MARKER_SECONDS, **kept)
            desk.book.put(marker._replace(rebuy_at=desk.now))  # Going broke this way earns nothing.
            return views, max(marker.erased_until, marker.break_until)

        views, expires = await self._house.act_alone(request, erase, Tables())
        self._tables.publish(views)
        await self._house.store.empty_log()
        return expires


def _copy(movement: Movement, player: Player) -> dict[str, object]:
    entry, round_, result = movement
    if not (round_ and result):
        return entry._asdict()
    if still_decides(round_, player) or round_.recipe in SEALED:
        round_ = round_._replace(secret="withheld")
    return entry._asdict() | {"round": round_._asdict(), "result": result._asdict()}
