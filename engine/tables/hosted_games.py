"""What people do about a tournament or a duel by command, without its message at hand."""

from collections.abc import Callable
from typing import NamedTuple

from data.needs import TableFilter
from engine.games.catalogue import GAMES
from engine.games.kinds.host import Challenge, Host
from engine.games.kinds.table import Table
from engine.games.kinds.terms import Move, Mover, Option
from engine.ledger.admission import (
    admit,
    is_manager,
    is_out_of_reach,
    require_member,
    require_no_break_or_ban,
)
from engine.ledger.draft import Draft
from engine.ledger.runner import Ledger
from engine.request import Person, Request
from engine.tables.live import LiveTable, LiveTables
from engine.tables.playing import Moved, Tables
from engine.tables.running import RunningTables
from engine.tables.step import TableStep
from engine.tables.view import TableView, view_of
from engine.words.durations import DAY
from engine.words.errors import Refusal, Stale
from engine.words.text import Channel, Command, Moment, Name, Text


class HostStatus(NamedTuple):
    host: TableView
    tables: list[TableView]
    user_id: int
    standing: Text
    options: tuple[Option, ...]  # What this user can do about their standing.


class Tried(NamedTuple):
    """How things stood before a move that would be allowed."""

    status: HostStatus
    host: Table
    by_a_manager: bool


class HostedGames:
    def __init__(self, ledger: Ledger, tables: Tables, running: RunningTables) -> None:
        self._ledger = ledger
        self._tables = tables
        self._running = running
        self._live = running.live

    async def move(self, request: Request, game: str, move: Move) -> Moved:
        anywhere = move.action == "leave"
        return await self._tables.move_at(
            request,
            TableFilter(),
            lambda draft: _choose(
                self._live, draft, request, game, anywhere, move.action == "join"
            ),
            move,
        )

    async def check(self, request: Request, game: str, move: Move, host_id: int = 0) -> Tried:
        """Tries a move, and keeps nothing. Without a `host_id`, it is for this channel's."""
        draft = await self._ledger.read_draft_for(request, TableFilter(id=host_id))
        host = self._find(draft, host_id) if host_id else None
        host = host or _choose(self._live, draft, request, game, move.action == "quit")
        status, before = _status(self._live, host, request.user.id), host.table
        TableStep(host).move(request, move)
        return Tried(status, before, is_manager(draft, request))

    async def status(self, request: Request, game: str) -> HostStatus:
        async with self._ledger.read_for(request, tables=TableFilter()) as (draft, _):
            return _status(
                self._live,
                _choose(self._live, draft, request, game, anywhere=True),
                request.user.id,
            )

    async def status_of(self, request: Request, host_id: int) -> HostStatus:
        draft = await self._ledger.read_draft_for(request, TableFilter(id=host_id))
        return _status(self._live, self._find(draft, host_id), request.user.id)

    def _find(self, draft: Draft, host_id: int) -> LiveTable:
        try:
            return self._live.find(draft, host_id)
        except Stale:
            raise Stale("That game has ended, or was called off.") from None

    async def challenge(
        self,
        request: Request,
        rival: Person | int,
        build: Callable[[Mover, int, tuple[int, int]], Challenge],
    ) -> TableView:
        """`build` is given the rival's id and the pair's record. A bare id is a known player's."""
        user_id, rival_id = request.user.id, rival if isinstance(rival, int) else rival.id
        if rival_id == user_id:
            raise Refusal("You cannot challenge yourself. Pick someone else.")
        if isinstance(rival, Person):
            require_member(rival)
        async with self._ledger.read_for(request) as (draft, records):
            past = await records.rivalry(request.guild_id, draft.season.id, user_id, rival_id)

        def issue(draft: Draft) -> tuple[TableView, tuple[str, ...]]:
            require_no_break_or_ban(draft, user_id)
            name = _meet(draft, rival)
            _require_no_challenge(self._live, draft, user_id, rival_id)
            if draft.now < past.wait_until <= draft.now + DAY:  # Or the clock was wrong.
                raise Refusal(
                    "{name} did not take up your last challenge. You can ask again {when},"
                    " and they can challenge you at any time.",
                    name=name,
                    when=Moment(past.wait_until),
                )
            mover = Mover(user_id, draft.account(user_id).free, draft.settings.limits)
            table = build(mover, rival_id, (past.won, past.lost))
            for game in table.needs:
                admit(draft, request, game)
            return self._tables.create(draft, request, table), table.needs

        view, games = await self._ledger.write_for(request, issue, rival_id, tables=TableFilter())
        await self._running.warm_up(*games)
        return view


def _choose(
    live: LiveTables,
    draft: Draft,
    request: Request,
    game: str,
    anywhere: bool = False,
    to_join: bool = False,
) -> LiveTable:
    """The one that is here, or whose thread this is. With `anywhere`, or else the caller's own.

    A poker night may share a channel. The caller's own then comes before it, unless they want
    `to_join` one, and any other after it.
    """

    def order(each: LiveTable) -> tuple[bool, bool]:
        is_scheduled = isinstance(each.table, Host) and each.table.is_scheduled
        return to_join or request.user.id not in each.table.players, not is_scheduled

    found = sorted(live.shared(draft, TableFilter(), game), key=order)
    here = [each for each in found if each.row.channel_id == request.channel_id]
    above = [each for each in found if each.row.channel_id == request.parent_id]
    own = [each for each in found if anywhere and request.user.id in each.table.players]
    if chosen := next(iter(here or above or own), None):
        return chosen
    facts = {"game": GAMES[game].title, "create": Command(f"{game} create")}
    if not found:
        raise Refusal("{game}: none is open here. {create} opens one.", **facts)
    raise Refusal(
        "{game}: none is open here. There is one in {channel}, and {create} opens another.",
        channel=Channel(found[0].row.channel_id),
        **facts,
    )


def _status(live: LiveTables, host: LiveTable, user_id: int) -> HostStatus:
    assert isinstance(host.table, Host)
    tables = [view_of(each, live) for each in live.beside(host)]
    own = (host.table.standing(user_id), host.table.options_of(user_id))
    return HostStatus(view_of(host, live), tables, user_id, *own)


def _meet(draft: Draft, rival: Person | int) -> Name:
    """Whether it is a break, a ban or an erasure that keeps someone away is their own business."""
    player = draft.player(rival if isinstance(rival, int) else rival.id)
    if is_out_of_reach(draft, player.user_id) or (isinstance(rival, int) and not player.name):
        raise Refusal("They are not taking challenges just now.")
    return Name((player if isinstance(rival, int) else draft.meet(rival)).name)


def _require_no_challenge(live: LiveTables, draft: Draft, user_id: int, rival_id: int) -> None:
    for each in live.shared(draft, TableFilter(), None):
        if isinstance(table := each.table, Challenge) and not table.answer:
            where = Channel(each.row.channel_id)
            if table.challenger == user_id:
                raise Refusal(
                    "You have a challenge out in {channel}. Wait for its answer,"
                    " or press Withdraw.",
                    channel=where,
                )
            if (table.challenger, table.challenged) == (rival_id, user_id):
                raise Refusal(
                    "They have already challenged you, in {channel}. Answer that first.",
                    channel=where,
                )
