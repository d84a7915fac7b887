"""What people do about a tournament or a duel by command, without its message at hand."""

from collections.abc import Callable
from typing import NamedTuple

from data.needs import TableFilter
from engine.ledger.admission import require_member
from engine.ledger.draft import Draft
from engine.ledger.runner import Books
from engine.words.errors import Refusal, Stale
from engine.games.catalogue import GAMES
from engine.games.kinds.host import Challenge, Host
from engine.games.kinds.terms import Move, Mover
from engine.request import Person, Request
from engine.tables.choosing import shared
from engine.tables.service import Moved, TableService
from engine.tables.step import TableStep
from engine.tables.view import TableView
from engine.words.text import Channel, Command, Moment, Name, Text
from engine.words.durations import DAY


class Status(NamedTuple):
    host: TableView
    tables: list[TableView]
    user_id: int
    standing: Text


class Hosts:
    def __init__(self, books: Books, tables: TableService) -> None:
        self._books = books
        self._tables = tables

    async def move(self, request: Request, game: str, move: Move) -> Moved:
        anywhere = move.action == "leave"
        return await self._tables.move_at(
            request, TableFilter(), lambda draft: choose(draft, request, game, anywhere), move
        )

    async def check(self, request: Request, game: str, move: Move) -> TableView:
        """The host as it stands, if the move would be allowed. Nothing is done."""
        async with self._books.look(request, tables=TableFilter()) as (draft, _):
            view = (step := choose(draft, request, game)).view()
            step.move(request, move)
            return view

    async def status(self, request: Request, game: str) -> Status:
        async with self._books.look(request, tables=TableFilter()) as (draft, _):
            return _status(choose(draft, request, game, anywhere=True), request.user.id)

    async def status_of(self, request: Request, host_id: int) -> Status:
        async with self._books.look(request, tables=TableFilter(id=host_id)) as (draft, _):
            try:
                return _status(TableStep.find(draft, host_id), request.user.id)
            except Stale:
                raise Stale(Text("That game has ended, or was called off.")) from None

    async def challenge(
        self,
        request: Request,
        rival: Person | int,
        build: Callable[[Mover, int, tuple[int, int]], Challenge],
    ) -> TableView:
        """`build` is given the rival's id and the pair's record. A bare id is a known player's."""
        user_id, rival_id = request.user.id, rival if isinstance(rival, int) else rival.id
        if rival_id == user_id:
            raise Refusal(Text("You cannot challenge yourself. Pick someone else."))
        if isinstance(rival, Person):
            require_member(rival)
        async with self._books.look(request) as (draft, records):
            past = await records.rivalry(request.guild_id, draft.season.id, user_id, rival_id)

        def issue(draft: Draft) -> TableView:
            draft.require_no_break(user_id)
            name = _meet(draft, rival)
            _require_no_challenge(draft, user_id, rival_id)
            if draft.now < past.wait_until <= draft.now + DAY:  # Or the clock was wrong.
                raise Refusal(
                    Text(
                        "{name} did not take up your last challenge. You can ask again {when},"
                        " and they can challenge you at any time.",
                        name=name,
                        when=Moment(past.wait_until),
                    )
                )
            mover = Mover(user_id, draft.account(user_id).free, draft.settings.limits)
            table = build(mover, rival_id, (past.won, past.lost))
            for game in table.needs:
                draft.admit(request, game)
            return self._tables.create(draft, request, table)

        view = await self._books.act(request, issue, rival_id, tables=TableFilter())
        await self._tables.warm_up(*view.needs)
        return view


def choose(draft: Draft, request: Request, game: str, anywhere: bool = False) -> TableStep:
    """The one that is here, or whose thread this is. With `anywhere`, or else the caller's own."""
    found = shared(draft, TableFilter(), game)
    here = [step for step in found if step.row.channel_id == request.channel_id]
    above = [step for step in found if step.row.channel_id == request.parent_id]
    own = [step for step in found if anywhere and request.user.id in step.table.players]
    if chosen := next(iter(here or above or own), None):
        return chosen
    facts = {"game": GAMES[game].title, "create": Command(f"{game} create")}
    if not found:
        raise Refusal(Text("{game}: none is open here. {create} opens one.", **facts))
    raise Refusal(
        Text(
            "{game}: none is open here. There is one in {channel}, and {create} opens another.",
            channel=Channel(found[0].row.channel_id),
            **facts,
        )
    )


def _status(host: TableStep, user_id: int) -> Status:
    assert isinstance(host.table, Host)
    rows = (row for row in host.group_rows() if row.id != host.row.id)
    tables = [TableStep(host.draft, row).view() for row in rows]
    return Status(host.view(), tables, user_id, host.table.standing(user_id))


def _meet(draft: Draft, rival: Person | int) -> Name:
    """Whether it is a break, a ban or an erasure that keeps someone away is their own business."""
    player = draft.player(rival if isinstance(rival, int) else rival.id)
    erased = not player.name and (isinstance(rival, int) or player.erased_until > draft.now)
    if erased or draft.on_break(player.user_id) or draft.banned_until(player.user_id):
        raise Refusal(Text("They are not taking challenges just now."))
    return Name((player if isinstance(rival, int) else draft.meet(rival)).name)


def _require_no_challenge(draft: Draft, user_id: int, rival_id: int) -> None:
    for step in shared(draft, TableFilter(), None):
        if isinstance(table := step.table, Challenge) and not table.answer:
            where = Channel(step.row.channel_id)
            if table.challenger == user_id:
                raise Refusal(
                    Text(
                        "You have a challenge out in {channel}. Wait for its answer,"
                        " or press Withdraw.",
                        channel=where,
                    )
                )
            if (table.challenger, table.challenged) == (rival_id, user_id):
                raise Refusal(
                    Text(
                        "They have already challenged you, in {channel}. Answer that first.",
                        channel=where,
                    )
                )
