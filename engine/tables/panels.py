"""Players' private views of their seats, for those who are looking at one."""

from collections.abc import Callable

from data.needs import TableFilter
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.tables.running import RunningTables
from engine.tables.step import TableStep
from engine.tables.view import SeatView, TableView, seat_view_of, view_of


class SeatViews:
    def __init__(self, ledger: Ledger, running: RunningTables) -> None:
        self._ledger = ledger
        self._live = running.live
        self._watchers: dict[int, set[int]] = {}  # By table.
        self.on_change: Callable[[SeatView], object] = lambda seat: None
        running.listeners.append(self._changed)

    async def look(self, request: Request, table_id: int) -> SeatView | None:
        """None at a table that has no panels."""
        async with self._ledger.read_for(request, tables=TableFilter(id=table_id)) as (draft, _):
            view = view_of(live := self._live.find(draft, table_id), self._live)
            return seat_view_of(live, request.user.id, view) if view.has_panels else None

    def watch(self, table_id: int, user_id: int) -> None:
        self._watchers.setdefault(table_id, set()).add(user_id)

    def unwatch(self, table_id: int, user_id: int) -> None:
        self._watchers.get(table_id, set()).discard(user_id)
        if not self._watchers.get(table_id):
            self._watchers.pop(table_id, None)

    def _changed(self, step: TableStep, view: TableView) -> None:
        """The panels are made from the step itself, so they cost no read."""
        if (watchers := self._watchers.get(view.id)) and view.has_panels:
            for user_id in watchers & (step.live.with_seat_rows | step.live.mentions()):
                self.on_change(seat_view_of(step.live, user_id, view))
