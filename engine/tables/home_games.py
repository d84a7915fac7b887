"""Private tables, and what a cash table has behind its buttons: its ledger and its rules."""

from collections.abc import Sequence
from typing import NamedTuple

from data.needs import TableFilter
from engine.games.kinds.cash import CashGame, RulesForm, Standing
from engine.games.kinds.terms import Move
from engine.ledger.admission import is_out_of_reach, require_no_ban
from engine.ledger.draft import Draft
from engine.ledger.letters import write_errand
from engine.ledger.notices import SyncGuest
from engine.ledger.runner import Ledger
from engine.request import Person, Request
from engine.tables.live import LiveTable
from engine.tables.playing import Tables
from engine.tables.running import RunningTables
from engine.tables.step import TableStep
from engine.tables.view import TableView, view_of
from engine.words.errors import Stale
from engine.words.text import Text


class Home(NamedTuple):
    """A cash table, for someone who may sit at it."""

    view: TableView
    user_id: int
    terms: tuple[Text, ...]
    ledger: list[Standing]


class HomeGames:
    def __init__(self, ledger: Ledger, tables: Tables, running: RunningTables) -> None:
        self._ledger = ledger
        self._tables = tables
        self._running = running
        self._live = running.live

    async def open(self, request: Request, table: CashGame) -> tuple[int, bool]:
        """The id of the caller's private table of this game here, and whether it is new."""
        await self._running.warm_up(table.key)

        def is_theirs(live: LiveTable) -> bool:
            party = _cash(live).party
            is_here = request.channel_id in (live.row.channel_id, live.row.parent_id)
            is_open = not live.table.closing
            return is_here and is_open and party.is_private and party.opener == request.user.id

        def open_or_find(draft: Draft) -> tuple[int, bool]:
            for live in filter(is_theirs, self._live.shared(draft, TableFilter(), table.key)):
                require_no_ban(draft, request.user.id)
                return live.row.id, False
            view = self._tables.create(draft, request, table)
            write_errand(draft, request.user.id, SyncGuest(), view.id)
            return view.id, True

        return await self._ledger.write_for(request, open_or_find, tables=TableFilter())

    async def look(self, request: Request, table_id: int) -> Home:
        draft = await self._ledger.read_draft_for(request, TableFilter(id=table_id))
        return self._home(self._find(draft, table_id), request)

    async def rules_form(self, request: Request, table_id: int) -> RulesForm:
        """Refuses anyone who could not then submit it."""
        draft = await self._ledger.read_draft_for(request, TableFilter(id=table_id))
        TableStep(live := self._find(draft, table_id)).move(request, Move("rules"))
        return _cash(live).rules_form()

    async def direct(self, request: Request, table_id: int, move: Move) -> Home:
        def direct(draft: Draft) -> Home:
            self._tables.make(live := self._find(draft, table_id), request, move)
            return self._home(live, request)

        return await self._ledger.write_for(request, direct, tables=TableFilter(id=table_id))

    async def invite(
        self, request: Request, table_id: int, people: Sequence[Person]
    ) -> tuple[Home, list[int]]:
        """Also gives those who were left out. Why they were is their own business."""

        def invite(draft: Draft) -> tuple[Home, list[int]]:
            live = self._find(draft, table_id)
            able = (p for p in people if p.is_member and not p.is_bot)
            guests = [draft.meet(p).user_id for p in able if not is_out_of_reach(draft, p.id)]
            again = _cash(live).insiders.intersection(guests) - {request.user.id}
            self._tables.make(live, request, Move("invite", words=tuple(map(str, guests))))
            for guest in sorted(again):  # They may have left its thread, or never have got in.
                write_errand(draft, guest, SyncGuest(), table_id)
            return self._home(live, request), [p.id for p in people if p.id not in guests]

        ids = (person.id for person in people)
        return await self._ledger.write_for(request, invite, *ids, tables=TableFilter(id=table_id))

    def _find(self, draft: Draft, table_id: int) -> LiveTable:
        try:
            return self._live.find(draft, table_id)
        except Stale:
            raise Stale("That table has closed.") from None

    def _home(self, live: LiveTable, request: Request) -> Home:
        table, user_id = _cash(live), request.user.id
        if not table.is_open_to(user_id):
            raise table.party.not_invited()
        view = view_of(live, self._live)
        return Home(view, user_id, table.terms(), table.ledger())


def _cash(live: LiveTable) -> CashGame:
    assert isinstance(live.table, CashGame)
    return live.table
