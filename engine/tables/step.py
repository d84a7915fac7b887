"""One step of one table: run the game's rules, then make the ledger and the stored row agree."""

from collections.abc import Callable, Sequence
from typing import Self

from data.rows import Seat, TableRow
from engine.games.frozen import replace
from engine.games.kinds.capabilities import SeatsComputers
from engine.games.kinds.cash import CashGame
from engine.games.kinds.hand import SoloHand
from engine.games.kinds.host import Host, HostedTable
from engine.games.kinds.table import Table, omitting
from engine.games.kinds.terms import Move, MoveIs, Pace, Wait, Why
from engine.games.stored import FORMAT, Departure, Stored, Thread, encode
from engine.ledger.admission import (
    admit,
    is_manager,
    objection_to,
    require_no_ban,
    require_no_break_or_ban,
)
from engine.ledger.draft import Draft
from engine.ledger.letters import write_errand
from engine.ledger.notices import Called, NewHost, SyncGuest
from engine.request import Request
from engine.tables import kept_hands
from engine.tables.cashier import Cashier
from engine.tables.live import LiveTable
from engine.words.amounts import Amount
from engine.words.errors import Refusal, Stale
from engine.words.text import Command, Text

IDLE_SECONDS = 180
PAUSE_SECONDS = 8
MOVED_ON = Text("The table has moved on since that button. Nothing was done.")


def _clock_of(table: Table, wait: Wait) -> tuple[object, ...]:
    """When this changes, the clock starts afresh."""
    return table.turn, wait.pace, wait.until, wait.banked


def _insiders(table: Table) -> set[int]:
    return table.insiders if isinstance(table, CashGame) else set()


def _private_host(table: Table) -> int:
    return table.party.opener if isinstance(table, CashGame) and table.party.is_private else 0


def is_unwelcome(live: LiveTable) -> bool:
    """Whether the server's settings no longer allow this table where it is."""
    place = (live.row.channel_id, live.row.parent_id)
    return any(objection_to(live.draft, game, *place) for game in live.table.needs)


class TableStep:
    def __init__(self, live: LiveTable) -> None:
        self.live = live
        self.cashier = Cashier(live)
        self.before = live.table
        self.was_idle = False
        self._clock = _clock_of(live.table, live.table.wait())

    @classmethod
    def create(
        cls, draft: Draft, table: Table, channel_id: int, parent_id: int, host_id: int = 0
    ) -> Self:
        """A host is its own host. Its numbered tables want a thread, as a private one does."""
        table_id = draft.book.next_id(TableRow)
        row = TableRow(
            id=table_id,
            guild_id=draft.guild.id,
            channel_id=channel_id,
            parent_id=parent_id,
            game=table.key,
            owner_id=0,
            format=FORMAT,
            state="",
            secret=draft.entropy.secret(),
            host_id=table_id if isinstance(table, Host) else host_id,
        )
        stored = Stored(table, draft.settings.limits, draft.settings.turn_seconds)
        if not parent_id and (
            _insiders(table) or (isinstance(table, HostedTable) and table.number)
        ):
            stored = replace(stored, thread=Thread.WANTED)
        live = LiveTable(draft, row, stored, draft.entropy.dealer(row.secret))
        live.with_seat_rows = set()
        return cls(live)

    def reopen(self, user_id: int, build: Callable[[], Table]) -> bool:
        """Whether the table has changed to suit a second command to open it."""
        table = self.live.table.reopen(user_id, build)
        if changed := table != self.live.table:
            self.cashier.needs_no_letter(user_id)
            self.become(table)
        return changed

    def move(self, request: Request, move: Move, turn: int | None = None) -> None:
        """`turn` is the decision that a button belonged to. Without one, the move is for now."""
        live, user_id, table = self.live, request.user.id, self.live.table
        if live.row.owner_id not in (0, user_id):
            own = Command(table.key)
            raise Refusal("That hand is someone else's. {own} deals you your own.", own=own)
        if move.action == "leave":
            self.cashier.needs_no_letter(user_id)
            self.become(table.leave(user_id))
            return
        kind = table.kind_of(move.action)
        if turn not in (None, table.turn) and MoveIs.TIMELESS not in kind:
            raise Stale(MOVED_ON)
        is_play = self._admit(request, kind)
        if MoveIs.REFUND in kind:
            self.cashier.needs_no_letter(user_id)
        if isinstance(table, Host) and (vetted := self._vetted(table)).closing:
            self.become(vetted)  # Someone's break has called it off.
            return
        mover = live.mover(user_id, paying=is_play)._replace(
            manages=is_manager(live.draft, request),
            seconds_left=max(0, live.row.deadline - live.draft.now),
        )
        played = table.play(mover, move._replace(turn=turn), live.dealer)
        if MoveIs.SHOWS in kind:
            kept_hands.show_cards(live, user_id)
        self.become(played)

    def _admit(self, request: Request, kind: MoveIs) -> bool:
        """Refuses whoever may not make such a move. Returns whether it is play for their chips."""
        draft, table, user_id = self.live.draft, self.live.table, request.user.id
        hosted = isinstance(table, HostedTable)  # A ban does not wait out a whole tournament.
        if hosted or (MoveIs.DIRECTING in kind and not is_manager(draft, request)):
            require_no_ban(draft, user_id)
        if hosted or MoveIs.NO_PLAY in kind:
            return False
        if MoveIs.OPENING in kind or user_id not in table.players:
            for game in table.needs:
                admit(draft, request, game)
        elif not table.in_round(user_id):
            require_no_break_or_ban(draft, user_id)
        return True

    def call_its_players(self) -> None:
        for player in self.live.table.people:
            write_errand(self.live.draft, player, Called(0), self.live.row.id)

    def relocate(self, thread_id: int) -> None:
        """Into a new thread of its own or, with 0, to its host's channel for good."""
        live = self.live
        above = live.row.parent_id or live.row.channel_id
        if live.row.message_id:  # Otherwise their first call is still to come.
            self.call_its_players()
        live.stored = replace(live.stored, thread=Thread.OWN if thread_id else Thread.NONE)
        live.row = live.row._replace(
            channel_id=thread_id or above,
            parent_id=above if thread_id else 0,
            message_id=0,
            ping_id=0,
        )

    def deal_alone(self, request: Request, bet: Amount) -> None:
        """Bet and deal in one step, from the secret whose hash `/fair show` gave."""
        live, user_id = self.live, request.user.id
        assert isinstance(live.table, SoloHand)
        admit(live.draft, request, live.table.counts_as)
        player = live.draft.player(user_id)
        live.row = live.row._replace(owner_id=user_id)
        live.use_secret(player.hand_secret or live.row.secret, player.seed)
        live.draft.book.put(player._replace(hand_secret=""))
        hand = live.table.begin(live.mover(user_id), bet)
        live.stored = replace(live.stored, opening_bet=hand.stakes()[user_id])
        self.become(hand)

    def timeout(self) -> None:
        table = self.live.table
        if table.wait().pace is Pace.IDLE:
            self.was_idle = True
            self.void()
        elif (vetted := self._vetted(table)) is not table:
            self.become(vetted)  # If the clock still has work to do, it rings again at once.
        else:
            self.become(table.timeout(self.live.dealer))

    def play_computers(self, moves: Sequence[int]) -> None:
        assert isinstance(self.live.table, SeatsComputers)
        self.become(self.live.table.play_computers(moves, self.live.dealer))

    def close(self) -> None:
        """Bets not yet in play come back. A round under way finishes first."""
        table = self.live.table
        if table.under_way or isinstance(table, HostedTable):
            self.become(table.close())
        else:
            self.void()

    def void(self) -> None:
        """Close at once, and give back all that is held."""
        self.live.row = self.live.row._replace(closed=True)
        self.cashier.return_all()

    def give_up(self) -> None:
        """Play the round out and close. Cards that nobody could see are not dealt for it."""
        row, table = self.live.row, self.live.table
        unseen = not row.message_id and table.turn <= 1  # Any move shows that it was seen.
        if isinstance(table, HostedTable) and (stalled := table.stalled()):
            self.live.table = stalled  # Its host sees to the rest.
            return
        if table.own_chips or row.host_id or (row.owner_id and unseen):
            self.void()
            return
        self.cashier.why = dict.fromkeys(table.players, Why.STALLED)
        if table.begun and not table.deals_cards:
            self.timeout()
        self.close()
        while not self.live.row.closed:
            self.timeout()

    def forget(self, user_id: int) -> None:
        """Take someone who has left out of all that the table remembers."""
        live, recap = self.live, self.live.stored.recap
        if recap:
            shares = tuple(share for share in recap.ending.shares if share.player != user_id)
            purses = omitting(recap.purses, user_id)
            replay = recap.ending.replay and recap.ending.replay.without(user_id)
            ending = replace(recap.ending, shares=shares, replay=replay)
            recap = replace(recap, ending=ending, purses=purses)
        departures = omitting(live.stored.departures, user_id)
        live.stored = replace(live.stored, recap=recap, departures=departures)
        live.table = live.table.forget(user_id)
        if live.table.closing and not live.table.under_way:
            self.void()

    def save(self, *, restart_clock: bool = False) -> int:
        """Returns the seconds allowed if the clock starts afresh, and otherwise 0."""
        live, row, now, book = self.live, self.live.row, self.live.draft.now, self.live.draft.book
        wait, seconds = live.table.wait(), 0
        if restart_clock or wait.pace is Pace.IDLE or _clock_of(live.table, wait) != self._clock:
            seconds = seconds_for(wait, live.stored.turn_seconds, now)
        deadline = now + seconds if seconds else row.deadline
        live.stored = replace(live.stored, table=live.table)
        live.row = row._replace(
            format=FORMAT,
            state=encode(live.stored),
            deadline=now
            if row.closed and (row.host_id or live.table.announces_its_end)
            else deadline,
            revision=row.revision + 1,
        )
        book.put(live.row)
        mentioned = live.mentions()
        for user_id in live.with_seat_rows - mentioned:
            book.drop(Seat(row.id, user_id))
        for user_id in mentioned - live.with_seat_rows:
            book.put(live.seat(user_id))
        self.cashier.tell_of_seats()
        return seconds

    def become(self, table: Table) -> None:
        """A step finishes at most one round, so the next is never drawn from the same secret."""
        live = self.live
        insiders, host = _insiders(live.table), _private_host(live.table)
        if not table.ending:
            table = self._vetted(table)
            if table.under_way or not table.closing:
                table = table.proceed(live.dealer)
        live.table = replace(table, ending=None) if table.ending else table
        if table.ending:
            self.cashier.pay_round(table.ending)
        for user_id in live.table.leaving:
            if is_deserted(live.table) or not live.table.in_round(user_id):
                self.cashier.why.setdefault(user_id, live.table.why_leaving(user_id))
        live.table = table = self._vetted(live.table.without_leavers())
        if table.under_way:
            kept_hands.let_go(live)
        for user_id in sorted(insiders ^ _insiders(table)):
            write_errand(live.draft, user_id, SyncGuest(), live.row.id)
        if (heir := _private_host(table)) not in (0, host):
            write_errand(live.draft, heir, NewHost(), live.row.id)
        stakes = table.stakes()
        for user_id in live.with_seat_rows | live.mentions():
            if isinstance(table, CashGame):
                self._note_departure(user_id)
            self.cashier.hold(user_id, stakes.get(user_id, 0))
        if (not table.under_way and (table.closing or live.row.owner_id)) or is_deserted(table):
            self.void()
        elif not table.begun:
            live.take_settings()

    def _note_departure(self, user_id: int) -> None:
        live, departures = self.live, self.live.stored.departures
        if user_id in live.table.players:
            if user_id in departures:
                live.stored = replace(live.stored, departures=omitting(departures, user_id))
        elif took := live.seat(user_id).held:
            left = Departure(took, live.draft.now)
            live.stored = replace(live.stored, departures=departures | {user_id: left})

    def _vetted(self, table: Table) -> Table:
        """Between rounds, a break or a ban ends a stay or a host's say, and a setting the table."""
        if isinstance(table, HostedTable):  # All that is played there is one round of its host's.
            return table
        draft = self.live.draft
        for player in table.people:
            if draft.is_barred(player) and not table.in_round(player):
                table = table.unseat(player)
                self.cashier.why[player] = Why.BANNED if draft.banned_until(player) else Why.BREAK
        if isinstance(table, CashGame) and (host := table.party.opener) not in table.players:
            table = table.handed_on() if host and draft.is_barred(host) else table
        if not (table.begun or table.closing) and is_unwelcome(self.live):
            return table.close()
        return table


def discard(live: LiveTable) -> None:
    """Delete a closed table's rows."""
    live.draft.book.drop(live.row)
    for user_id in live.with_seat_rows:
        live.draft.book.drop(Seat(live.row.id, user_id))


def is_deserted(table: Table) -> bool:
    return isinstance(table, SeatsComputers) and table.deserted


def seconds_for(wait: Wait, turn_seconds: int, now: int) -> int:
    if wait.until:
        return max(1, wait.until - now)
    if wait.pace is Pace.PAUSE:
        return min(wait.seconds or PAUSE_SECONDS, turn_seconds)
    return wait.seconds or (IDLE_SECONDS if wait.pace is Pace.IDLE else turn_seconds)
