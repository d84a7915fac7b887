"""Adds an all-in's chances to its table and panels once they are known. Nothing waits for them."""

from dataclasses import replace

from engine.games.kinds.capabilities import RunsOut
from engine.tables.display import Display
from engine.tables.odds import Chances
from engine.tables.panels import SeatViews
from engine.tables.running import RunningTables
from engine.tables.step import TableStep
from engine.tables.view import TableView


class RunOuts:
    def __init__(self, running: RunningTables, display: Display, seats: SeatViews) -> None:
        self._odds = running.live.odds
        self._clocks = running.clocks
        self._display = display
        self._seats = seats
        self._waiting: dict[int, TableView] = {}  # By table, while it is the newest.
        running.listeners.append(self._changed)

    def _changed(self, step: TableStep, view: TableView) -> None:
        if self._waiting:
            self._waiting.pop(view.id, None)
        if not (matchup := view.felt.matchup) or view.closed:
            return
        self._waiting[view.id] = view
        asked = self._odds.ask(view.counts_as, matchup, for_table=True)
        asked.add_done_callback(lambda done: self._show(step, view, done.result()))
        table = step.live.table
        assert isinstance(table, RunsOut)
        for later in table.matchups_to_come():  # Those streets then come with their chances.
            self._odds.ask(view.counts_as, later, for_table=True)

    def _show(self, step: TableStep, view: TableView, chances: Chances) -> None:
        """The view keeps its revision, since nothing that is stored has changed."""
        if self._waiting.get(view.id) is not view:
            return
        del self._waiting[view.id]
        if chances and not self._clocks.stopped:
            view = replace(view, felt=view.felt.with_chances(chances))
            self._display.on_change(view)
            self._seats.changed(step, view)
