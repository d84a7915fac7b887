"""Players' private views of their seats, for those who are looking at one."""

from collections.abc import Callable

from data.needs import TableFilter
from engine.games.kinds.capabilities import HasPanels
from engine.games.kinds.host import Host
from engine.games.kinds.terms import Panel, Why
from engine.ledger.runner import Ledger
from engine.request import Request
from engine.tables.live import LiveTable
from engine.tables.running import RunningTables
from engine.tables.step import TableStep
from engine.tables.view import SeatView, TableView, seat_view_of, view_of


class SeatViews:
    def __init__(self, ledger: Ledger, running: RunningTables) -> None:
        self._ledger = ledger
        self._live = running.live
        self._watchers: dict[int, set[int]] = {}  # By table, or by host for all of its tables.
        self.on_change: Callable[[SeatView], object] = lambda seat: None
        running.listeners.append(self.changed)

    async def look(self, request: Request, table_id: int) -> SeatView | None:
        """Under a host, it is wherever they now sit. None at a table that has no panels."""
        user_id = request.user.id
        draft = await self._ledger.read_draft_for(request, TableFilter(id=table_id))
        asked = self._live.find(draft, table_id)
        group = (asked, *self._live.beside(asked))
        with_panels = [live for live in group if isinstance(live.table, HasPanels)]
        seated = [live for live in with_panels if user_id in live.table.players]
        out = [live for live in group if _when_out(live, user_id)]
        for live in (*seated, *out, *with_panels[: asked in with_panels]):
            return _seat_view(live, user_id, view_of(live, self._live), None)
        return None

    def group(self, table_id: int) -> int:
        """As `group_of`, for a table that is running."""
        return self._live.host_of(table_id) or table_id

    def watch(self, table_id: int, user_id: int) -> None:
        self._watchers.setdefault(table_id, set()).add(user_id)

    def unwatch(self, table_id: int, user_id: int) -> None:
        self._watchers.get(table_id, set()).discard(user_id)
        if not self._watchers.get(table_id):
            self._watchers.pop(table_id, None)

    def changed(self, step: TableStep, view: TableView) -> None:
        """The panels are made from the step itself, so they cost no read."""
        live = step.live
        if watchers := self._watchers.get(group_of(view)):
            for user_id in watchers & (live.with_seat_rows | live.mentions()):
                if view.has_panels or _when_out(live, user_id):
                    timed_out = step.was_idle and user_id in step.before.wait().players
                    why = Why.IDLE if timed_out else step.cashier.why.get(user_id)
                    self.on_change(_seat_view(live, user_id, view, why))


def group_of(view: TableView) -> int:
    """A player has one panel for all the tables of a host."""
    return view.host_id or view.id


def _when_out(live: LiveTable, user_id: int) -> Panel | None:
    return live.table.panel_of(user_id) if isinstance(live.table, Host) else None


def _seat_view(live: LiveTable, user_id: int, view: TableView, why: Why | None) -> SeatView:
    if panel := _when_out(live, user_id):
        return SeatView(view, user_id, panel, seated=False)
    return seat_view_of(live, user_id, view, why)
