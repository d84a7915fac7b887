"""How many shared tables may be open. A tournament counts for all that it will need.

A poker night counts too, but is never refused.
"""

from typing import NamedTuple

from engine.tables.view import TableView
from engine.words.errors import Refusal
from engine.words.text import Command

MAX_PER_PLAYER = 25
MAX_PER_SERVER = 250


class _Open(NamedTuple):
    guild_id: int
    opener_id: int
    tables: int


class OpenTables:
    """Only a host stores who opened it. After a restart, any other counts for its server alone."""

    def __init__(self) -> None:
        self._open: dict[int, _Open] = {}

    def require_room(self, guild_id: int, user_id: int, more: int) -> None:
        """To open something that takes this many tables."""
        facts = {"tables": Command("table list")}
        if not self._player_has_room(user_id, more):
            raise Refusal(
                "One player may have {most} tables open, counting those of their tournaments."
                " Join one from {tables}, or wait for an idle one to close.",
                most=MAX_PER_PLAYER,
                **facts,
            )
        if not self._server_has_room(guild_id, more):
            raise Refusal(
                "A server may have {most} tables open, counting those of its tournaments."
                " Join one from {tables}, or wait for an idle one to close.",
                most=MAX_PER_SERVER,
                **facts,
            )

    def grow(self, view: TableView) -> None:
        """For a move that may have made a host need another table."""
        was = self._open.get(view.id)
        if (
            was
            and view.host
            and not (view.closed or view.host.is_scheduled)
            and (more := view.host.tables_needed - was.tables) > 0
        ):
            if not (
                self._player_has_room(was.opener_id, more)
                and self._server_has_room(was.guild_id, more)
            ):
                raise Refusal(
                    "That would take another table, and no more can be opened just now."
                    " Try again when one has closed."
                )
            self.note(view)

    def note(self, view: TableView, opener_id: int = 0) -> None:
        if view.closed:
            self.forget(view.id)
        elif not (view.solo or view.hosted):
            was = self._open.get(view.id)
            stored_opener, tables = view.host[:2] if view.host else (0, 1)
            opener_id = opener_id or (was.opener_id if was else stored_opener)
            self._open[view.id] = _Open(view.guild_id, opener_id, tables)

    def forget(self, table_id: int) -> None:
        self._open.pop(table_id, None)

    def _player_has_room(self, user_id: int, more: int) -> bool:
        own = sum(each.tables for each in self._open.values() if each.opener_id == user_id)
        return not user_id or own + more <= MAX_PER_PLAYER

    def _server_has_room(self, guild_id: int, more: int) -> bool:
        open_ = sum(each.tables for each in self._open.values() if each.guild_id == guild_id)
        return open_ + more <= MAX_PER_SERVER
