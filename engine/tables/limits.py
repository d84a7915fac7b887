"""How many shared tables may be open."""

from engine.errors import Refusal
from engine.tables.view import TableView
from engine.text import Command, Text

MAX_PER_PLAYER = 25
MAX_PER_SERVER = 250


class OpenTables:
    """Who opened a table is kept in memory only, so after a restart it counts for its server."""

    def __init__(self) -> None:
        self._opened: dict[int, tuple[int, int]] = {}  # Each table's guild and opener.

    def require_room(self, guild_id: int, user_id: int) -> None:
        facts = {"tables": Command("table list")}
        if sum(opener == user_id for _, opener in self._opened.values()) >= MAX_PER_PLAYER:
            raise Refusal(
                Text(
                    "You have opened {most} tables, the most that one player may."
                    " Join one from {tables}, or wait for an idle one to close.",
                    most=MAX_PER_PLAYER,
                    **facts,
                )
            )
        if sum(guild == guild_id for guild, _ in self._opened.values()) >= MAX_PER_SERVER:
            raise Refusal(
                Text(
                    "This server has {most} tables open, the most that it may."
                    " Join one from {tables}, or wait for an idle one to close.",
                    most=MAX_PER_SERVER,
                    **facts,
                )
            )

    def note(self, view: TableView, opener_id: int = 0) -> None:
        if view.closed:
            self.forget(view.id)
        elif not view.solo and (opener_id or view.id not in self._opened):
            self._opened[view.id] = (view.guild_id, opener_id)

    def forget(self, table_id: int) -> None:
        self._opened.pop(table_id, None)
