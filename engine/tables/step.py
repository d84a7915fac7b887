"""One step of one table: run the game's rules, then make the ledger and the stored row agree."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Self

from data.rows import Seat, TableRow
from engine.words.amounts import Amount
from engine.ledger.draft import Draft
from engine.ledger.notices import Called
from engine.words.errors import Refusal, Stale
from engine.games.kinds.hand import SoloHand
from engine.games.kinds.host import Host, HostedTable
from engine.games.kinds.table import Table, omitting
from engine.games.kinds.terms import (
    Move,
    Pace,
    Wait,
    Why,
)
from engine.request import Request
from engine.tables.settling import SettlingTable
from engine.games.stored import FORMAT, Departure, Stored, Thread, encode
from engine.tables.view import TableView
from engine.words.text import Channel, Command, Text

IDLE_SECONDS = 180
PAUSE_SECONDS = 8


def way_out(row: TableRow) -> Text:
    """What a player must do to have no chips at this table."""
    channel = Channel(row.channel_id)
    if row.owner_id:
        return Text(
            "Finish your hand in {channel}; {command} brings it back to you.",
            channel=channel,
            command=Command(row.game),
        )
    if row.host_id:
        return Text(
            "You are in a tournament or a duel in {channel}. Before it begins, {leave} takes you"
            " out. After that you are in it until it ends.",
            channel=channel,
            leave=Command("table leave"),
        )
    return Text(
        "You are at a table in {channel}. Leave it first, with {leave}.",
        channel=channel,
        leave=Command("table leave"),
    )


def _clock_of(table: Table, wait: Wait) -> tuple[object, ...]:
    """When this changes, the clock starts afresh."""
    return table.turn, wait.pace, wait.until


class TableStep(SettlingTable):
    def __init__(self, desk: Draft, row: TableRow) -> None:
        super().__init__(desk, row)
        self._clock = _clock_of(self.table, self.table.wait())

    @classmethod
    def create(cls, desk: Draft, request: Request, table: Table, owner_id: int = 0) -> Self:
        step = cls._new(desk, table, request.channel_id, request.parent_id, owner_id)
        if isinstance(table, Host):
            step.row = step.row._replace(host_id=step.row.id)
        return step

    @classmethod
    def create_beside(cls, host: "TableStep", table: HostedTable) -> Self:
        step = cls._new(host.draft, table, host.row.channel_id, host.row.parent_id)
        step.row = step.row._replace(host_id=host.row.id)
        if table.number and not host.row.parent_id:
            step.thread = Thread.WANTED
        return step

    @classmethod
    def _new(
        cls, draft: Draft, table: Table, channel_id: int, parent_id: int, owner_id: int = 0
    ) -> Self:
        row = TableRow(
            id=draft.book.next_id(TableRow),
            guild_id=draft.guild.id,
            channel_id=channel_id,
            parent_id=parent_id,
            game=table.key,
            owner_id=owner_id,
            format=FORMAT,
            state=encode(Stored(table, draft.settings.limits, draft.settings.turn_seconds)),
            secret=draft.entropy.secret(),
        )
        step = cls(draft, row)
        step._mentioned = set()  # Whoever it opens with has no seat row yet.
        return step

    @property
    def is_new(self) -> bool:
        return not self.row.revision

    def begin(self) -> None:
        """A table that opens with its players seated may deal at once."""
        if self.table.players:
            self.become(self.table)

    def reopen(self, user_id: int, build: Callable[[], Table]) -> bool:
        """Whether the table has changed to suit a second command to open it."""
        table = self.table.reopen(user_id, build)
        if changed := table != self.table:
            self._untold.discard(user_id)  # They asked for it.
            self.become(table)
        return changed

    def move(self, request: Request, move: Move, turn: int | None = None) -> None:
        """`turn` is the decision that a button belonged to. Without one, the move is for now."""
        user_id, table = request.user.id, self.table
        if table.solo and user_id != self.row.owner_id:
            own = Command(table.key)
            raise Refusal(Text("That hand is someone else's. {own} deals you your own.", own=own))
        if move.action == "leave":
            self._untold.discard(user_id)  # The answer to their move tells them.
            self.become(table.leave(user_id))
            return
        if turn not in (None, table.turn) and move.action not in table.timeless_moves:
            raise Stale(Text("The table has moved on since that button. Nothing was done."))
        if table.hosted:  # A ban does not wait out a whole tournament.
            self.draft.require_no_ban(user_id)
        manages = self.draft.is_manager(request)
        if isinstance(table, Host) and move.action in table.running_moves and not manages:
            self.draft.require_no_ban(user_id)
        checked = not (table.hosted or move.action in table.unchecked_moves)
        if checked and (move.action in table.opening_moves or user_id not in table.players):
            for game in table.needs:
                self.draft.admit(request, game, playing=not table.own_chips)
        elif checked and not table.in_round(user_id):
            self.draft.require_no_break(user_id)
        if move.action in table.refunding_moves:
            self._untold.discard(user_id)
        if isinstance(table, Host) and (vetted := self._vetted(table)).closing:
            self.become(vetted)  # Someone's break has called it off.
            return
        mover = self._mover(user_id, paying=checked)
        mover = mover._replace(manages=manages)
        self.become(table.play(mover, move._replace(turn=turn), self.dealer))

    def call_its_players(self) -> None:
        for player in self.table.people:
            self.draft.write_errand(player, Called(0), self.row.id)

    def relocate(self, thread_id: int) -> None:
        """Into a new thread of its own or, with 0, to its host's channel for good."""
        above = self.row.parent_id or self.row.channel_id
        if self.row.message_id:  # Otherwise their first call is still to come.
            self.call_its_players()
        self.thread = Thread.OWN if thread_id else Thread.NONE
        self.row = self.row._replace(
            channel_id=thread_id or above,
            parent_id=above if thread_id else 0,
            message_id=0,
            ping_id=0,
        )

    def deal_alone(self, request: Request, bet: Amount) -> None:
        """Bet and deal in one step, from the secret whose hash `/fair show` gave."""
        self.draft.admit(request, self.table.counts_as)
        user_id = request.user.id
        player = self.draft.player(user_id)
        self.row = self.row._replace(secret=player.hand_secret or self.row.secret)
        self.seed = player.seed
        self.draft.book.put(player._replace(hand_secret=""))
        assert isinstance(self.table, SoloHand)
        hand = self.table.begin(self._mover(user_id), bet)
        self.opening_bet = hand.stakes()[user_id]
        self.become(hand)

    def timeout(self) -> None:
        if self.table.wait().pace is Pace.IDLE:
            self.void()
        elif (vetted := self._vetted(self.table)) is not self.table:
            self.become(vetted)  # If the clock still has work to do, it rings again at once.
        else:
            self.become(self.table.timeout(self.dealer))

    def play_computers(self, moves: Sequence[int]) -> None:
        self.become(self.table.play_computers(moves, self.dealer))

    def close(self) -> None:
        """Bets not yet in play come back. A round under way finishes first."""
        if self.table.under_way or self.table.hosted:
            self.become(self.table.close())
        else:
            self.void()

    def give_up(self) -> None:
        """Play the round out and close. Cards that nobody could see are not dealt for it."""
        unseen = not self.row.message_id and self.table.turn <= 1  # Any move shows that it was.
        if self.table.own_chips or self.row.host_id or (self.table.solo and unseen):
            self.void()
            return
        self._why = dict.fromkeys(self.table.players, Why.STALLED)
        if self.table.begun and not self.table.deals_cards:
            self.timeout()
        self.close()
        while not self.row.closed:
            self.timeout()

    def forget(self, user_id: int) -> None:
        """Take someone who has left out of the last result."""
        if user_id in self.table.players:
            raise Refusal(way_out(self.row))
        self.table, self.departures = self.table.forget(user_id), omitting(self.departures, user_id)
        if recap := self.recap:
            shares = tuple(share for share in recap.ending.shares if share.player != user_id)
            purses = omitting(recap.purses, user_id)
            self.recap = replace(recap, ending=replace(recap.ending, shares=shares), purses=purses)
        if self.table.closing and not self.table.under_way:
            self.void()

    def discard(self) -> None:
        self.draft.book.drop(self.row)
        for user_id in self._mentioned:
            self.draft.book.drop(Seat(self.row.id, user_id))

    def save(self, *, restart_clock: bool = False) -> TableView:
        table, book = self.table, self.draft.book
        wait, deadline, seconds = table.wait(), self.row.deadline, 0
        pace = wait.pace
        if restart_clock or pace is Pace.IDLE or _clock_of(table, wait) != self._clock:
            paces = {Pace.IDLE: IDLE_SECONDS, Pace.PAUSE: PAUSE_SECONDS}
            seconds = wait.seconds or paces.get(pace, self.turn_seconds)
            if pace is Pace.PAUSE:
                seconds = min(seconds, self.turn_seconds)
            if wait.until:
                seconds = max(1, wait.until - self.draft.now)
            deadline = self.draft.now + seconds
        if self.row.closed and self.row.host_id:
            deadline = self.draft.now
        kept = (self.recap, self.opening_bet, self.seed, self.departures, self.thread)
        state = encode(Stored(table, self.limits, self.turn_seconds, *kept))
        self.row = self.row._replace(
            format=FORMAT, state=state, deadline=deadline, revision=self.row.revision + 1
        )
        book.put(self.row)
        # Everyone the table shows has a seat row, which is what loads their name and chips.
        mentioned = self._mentions()
        for user_id in self._mentioned - mentioned:
            book.drop(Seat(self.row.id, user_id))
        for user_id in mentioned - self._mentioned:
            book.put(self._seat(user_id))
        self._tell_of_seats()
        return self.view(seconds)

    def become(self, table: Table) -> None:
        # A step finishes at most one round, so the next is never drawn from the same secret.
        if not table.ending:
            table = self._vetted(table)
            if table.under_way or not table.closing:
                table = table.proceed(self.dealer)
        self.table = replace(table, ending=None)
        if table.ending:
            self._settle(table.ending)
        for user_id in self.table.leaving:
            if self.table.deserted or not self.table.in_round(user_id):
                self._why.setdefault(user_id, self.table.why_leaving(user_id))
        self.table = self._vetted(self.table.without_leavers())
        stakes = self.table.stakes()
        for user_id in self.known():
            self._note_departure(user_id)
            self._hold(user_id, stakes.get(user_id, 0))
        finished = not self.table.under_way and (self.table.closing or self.table.solo)
        if finished or self.table.deserted:
            self.void()
        elif not self.table.begun:
            self._take_settings()

    def _note_departure(self, user_id: int) -> None:
        if user_id in self.table.players:
            self.departures = omitting(self.departures, user_id)
        elif self.table.keeps_stacks and (took := self._seat(user_id).held):
            self.departures = self.departures | {user_id: Departure(took, self.draft.now)}

    def _vetted(self, table: Table) -> Table:
        """Between rounds, a break or a ban ends a player's stay, and a setting the table."""
        if table.hosted:  # All that is played there is one round of its host's.
            return table
        for player in table.players:
            banned = self.draft.banned_until(player)
            if (banned or self.draft.on_break(player)) and not table.in_round(player):
                table = table.unseat(player)
                self._why[player] = Why.BANNED if banned else Why.BREAK
        return (
            table.close() if self.is_unwelcome() and not (table.begun or table.closing) else table
        )

    def is_unwelcome(self) -> bool:
        place = (self.row.channel_id, self.row.parent_id)
        return any(self.draft.objection_to(game, *place) for game in self.table.needs)
