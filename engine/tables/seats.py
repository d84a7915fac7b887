"""Players' private views of their seats, for those who are looking at one."""

from collections.abc import Callable

from data.needs import TableFilter
from engine.ledger.runner import Books
from engine.request import Request
from engine.tables.step import TableStep
from engine.tables.view import SeatView, TableView


class Seats:
    def __init__(self, books: Books) -> None:
        self._books = books
        self._watchers: dict[int, set[int]] = {}  # By table.
        self.on_change: Callable[[SeatView], object] = lambda seat: None

    async def look(self, request: Request, table_id: int) -> SeatView | None:
        """None at a table that has no panels."""
        async with self._books.look(request, tables=TableFilter(id=table_id)) as (draft, _):
            step = TableStep.find(draft, table_id)
            return step.seat_view(request.user.id, step.view()) if step.table.has_panels else None

    def watch(self, table_id: int, user_id: int) -> None:
        self._watchers.setdefault(table_id, set()).add(user_id)

    def unwatch(self, table_id: int, user_id: int) -> None:
        self._watchers.get(table_id, set()).discard(user_id)
        if not self._watchers.get(table_id):
            self._watchers.pop(table_id, None)

    def publish(self, step: TableStep, view: TableView) -> None:
        """After a commit. The panels are made from the step itself, so they cost no read."""
        if step.table.has_panels and (watchers := self._watchers.get(view.id)):
            for user_id in watchers & step.known():
                self.on_change(step.seat_view(user_id, view))
