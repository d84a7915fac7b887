"""One step of one table: run the game's rules, then make the ledger and the stored row agree."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Self

from data.needs import TableFilter
from data.rows import MAX_CHIPS, Account, Letter, PlayedHand, Round, Seat, TableRow
from engine.amounts import Amount
from engine.books.draft import Draft
from engine.books.notices import SeatLost, TableResult, VisitEnded
from engine.errors import Refusal, Stale
from engine.fairness.chance import Chance
from engine.fairness.seals import seal
from engine.games.kinds.hand import SoloHand
from engine.games.kinds.solo import Draw
from engine.games.kinds.table import NOT_SEATED, Table, omitting
from engine.games.kinds.terms import (
    RETURN_MINUTES,
    Ending,
    Move,
    Mover,
    Option,
    Pace,
    Share,
    Why,
    is_computer,
)
from engine.phrases import parts
from engine.request import Request
from engine.tables.stored import FORMAT, Departure, Purse, Recap, Stored, decode, encode
from engine.tables.view import SeatView, TableView
from engine.text import Channel, Command, Text

IDLE_SECONDS = 180
PAUSE_SECONDS = 8
EXPECTED = (Why.LEFT, Why.CLOSING, Why.CLOSED)


def open_rows(desk: Draft, pick: TableFilter) -> Iterator[TableRow]:
    for row in sorted(desk.book.all(TableRow)):
        if row.guild_id == desk.guild.id and not row.closed and pick.matches(row):
            yield row


def way_out(row: TableRow) -> Text:
    """What a player must do to have no chips at this table."""
    channel = Channel(row.channel_id)
    if row.owner_id:
        return Text(
            "Finish your hand in {channel}; {command} brings it back to you.",
            channel=channel,
            command=Command(row.game),
        )
    return Text(
        "You are at a table in {channel}. Leave it first, with {leave}.",
        channel=channel,
        leave=Command("table leave"),
    )


class TableStep:
    def __init__(self, desk: Draft, row: TableRow) -> None:
        self.draft = desk
        self.row = row
        stored = decode(row.game, row.format, row.state, solo=bool(row.owner_id))
        self.table, self.recap = stored.table, stored.recap
        self.limits, self.turn_seconds = stored.limits, stored.turn_seconds
        self.opening_bet, self.seed = stored.opening_bet, stored.seed
        self.departures = stored.departures
        self.finished_a_round = False
        self.results: list[Letter] = []
        self.returned: Counter[int] = Counter()  # Chips that left a seat outside any result.
        self._untold = set(self.table.people)
        self._why: dict[int, Why] = {}
        self._clock = (self.table.turn, self.table.wait().pace)
        self._mentioned = self._mentions()
        since = desk.now - 60 * RETURN_MINUTES
        self.departures = {user: left for user, left in self.departures.items() if left.at > since}
        if not self.table.begun:
            self._take_settings()

    @classmethod
    def find(cls, desk: Draft, table_id: int) -> Self:
        row = desk.book.get(TableRow, table_id)
        if not row or row.closed or row.guild_id != desk.guild.id:
            raise Stale(Text("That hand is over or its table has closed, so nothing was done."))
        return cls(desk, row)

    @classmethod
    def create(cls, desk: Draft, request: Request, table: Table, owner_id: int = 0) -> Self:
        row = TableRow(
            id=desk.book.next_id(TableRow),
            guild_id=request.guild_id,
            channel_id=request.channel_id,
            parent_id=request.parent_id,
            game=table.key,
            owner_id=owner_id,
            format=FORMAT,
            state=encode(Stored(table, desk.settings.limits, desk.settings.turn_seconds)),
            secret=desk.entropy.secret(),
        )
        step = cls(desk, row)
        step._mentioned = set()  # Whoever it opens with has no seat row yet.
        return step

    def dealer(self) -> Chance:
        return self.draft.entropy.chance(self.row.secret, self.seed)

    def begin(self) -> None:
        """A table that opens with its players seated may deal at once."""
        if self.table.players:
            self._become(self.table)

    def reopen(self, user_id: int, build: Callable[[], Table]) -> bool:
        """Whether the table has changed to suit a second command to open it."""
        table = self.table.reopen(user_id, build)
        if changed := table != self.table:
            self._untold.discard(user_id)  # They asked for it.
            self._become(table)
        return changed

    def move(self, request: Request, move: Move, turn: int | None = None) -> None:
        """`turn` is the decision that a button belonged to. Without one, the move is for now."""
        user_id, table = request.user.id, self.table
        if table.solo and user_id != self.row.owner_id:
            own = Command(table.key)
            raise Refusal(Text("That hand is someone else's. {own} deals you your own.", own=own))
        if move.action == "leave":
            self._untold.discard(user_id)  # The answer to their move tells them.
            self._become(table.leave(user_id))
            return
        if turn not in (None, table.turn) and move.action not in table.timeless_moves:
            raise Stale(Text("The table has moved on since that button. Nothing was done."))
        if move.action in table.opening_moves or user_id not in table.players:
            self.draft.admit(request, table.counts_as, playing=not table.own_chips)
        elif not table.in_round(user_id):
            self.draft.require_no_break(user_id)
        if move.action in table.refunding_moves:
            self._untold.discard(user_id)
        self._become(table.play(self._mover(user_id), move._replace(turn=turn), self.dealer))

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
        self._become(hand)

    def timeout(self) -> None:
        if self.table.wait().pace is Pace.IDLE:
            self.void()
        elif (vetted := self._vetted(self.table)) is not self.table:
            self._become(vetted)  # If the clock still has work to do, it rings again at once.
        else:
            self._become(self.table.timeout(self.dealer))

    def play_computers(self, moves: Sequence[int]) -> None:
        self._become(self.table.play_computers(moves, self.dealer))

    def close(self) -> None:
        """Bets not yet in play come back. A round under way finishes first."""
        if self.table.under_way:
            self._become(self.table.close())
        else:
            self.void()

    def give_up(self) -> None:
        """Play the round out and close. Cards that nobody could see are not dealt for it."""
        unseen = not self.row.message_id and self.table.turn <= 1  # Any move shows that it was.
        if self.table.own_chips or (self.table.solo and unseen):
            self.void()
            return
        self._why = dict.fromkeys(self.table.players, Why.STALLED)
        if self.table.begun and not self.table.deals_cards:
            self.timeout()
        self.close()
        while not self.row.closed:
            self.timeout()

    def void(self) -> None:
        """Close at once, and give back all that is held."""
        self.row = self.row._replace(closed=True)
        self._why = dict.fromkeys(self.table.players, Why.CLOSED) | self._why
        for user_id in self.known():
            self._hold(user_id, 0)

    def forget(self, user_id: int) -> None:
        """Take someone who has left out of the last result."""
        if user_id in self.table.players:
            raise Refusal(way_out(self.row))
        self.table, self.departures = self.table.forget(user_id), omitting(self.departures, user_id)
        if recap := self.recap:
            shares = tuple(share for share in recap.ending.shares if share.player != user_id)
            purses = omitting(recap.purses, user_id)
            self.recap = replace(recap, ending=replace(recap.ending, shares=shares), purses=purses)

    def discard(self) -> None:
        self.draft.book.drop(self.row)
        for user_id in self._mentioned:
            self.draft.book.drop(Seat(self.row.id, user_id))

    def price(self, user_id: int, amount: Amount) -> int:
        return self.table.price(self._mover(user_id), amount)

    def private(self, user_id: int) -> Text:
        if user_id not in self.table.players:
            raise Refusal(NOT_SEATED)
        return self.table.private(self._mover(user_id), self.dealer)

    def known(self) -> set[int]:
        """Those whose rows are loaded: whom the table mentions, or did until this step."""
        return self._mentioned | self._mentions()

    def seat_view(self, user_id: int, view: TableView) -> SeatView:
        """It may be made after the commit, so it opens no account."""
        account = self.draft.book.get(Account, self.draft.guild.season_id, user_id)
        mover = self._mover_with(user_id, account.free if account else 0)
        panel = self.table.panel(mover, self.dealer)
        return SeatView(view, user_id, panel, user_id in self.table.players and not view.closed)

    def save(self, *, restart_clock: bool = False) -> TableView:
        table, book = self.table, self.draft.book
        wait, deadline, seconds = table.wait(), self.row.deadline, 0
        pace = wait.pace
        if restart_clock or pace is Pace.IDLE or (table.turn, pace) != self._clock:
            paces = {Pace.IDLE: IDLE_SECONDS, Pace.PAUSE: min(PAUSE_SECONDS, self.turn_seconds)}
            seconds = wait.seconds or paces.get(pace, self.turn_seconds)
            deadline = self.draft.now + seconds
        kept = (self.recap, self.opening_bet, self.seed, self.departures)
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

    def view(self, seconds: int = 0) -> TableView:
        table, row, draft = self.table, self.row, self.draft
        return TableView(
            id=row.id,
            guild_id=row.guild_id,
            channel_id=row.channel_id,
            parent_id=row.parent_id,
            message_id=row.message_id,
            ping_id=row.ping_id,
            game=row.game,
            tally=table.counts_as,
            owner_id=row.owner_id,
            revision=row.revision,
            turn=table.turn,
            deadline=row.deadline,
            hand_in_play=table.deals_cards and table.under_way and not row.closed,
            closing=table.closing,
            closed=bool(row.closed),
            wait=table.wait(),
            felt=table.felt(),
            options=tuple(map(self._within_cap, self._options())),
            opening_bet=self.opening_bet,
            ready=table.ready,
            leaving=table.leaving,
            recap=self.recap,
            seal=seal(row.secret, self._sealed_deck()),
            names={user_id: draft.player(user_id).name for user_id in self._mentions()},
            settings=draft.settings,
            solo=table.solo,
            seconds=seconds,
            own_chips=table.own_chips,
            has_panels=table.has_panels,
        )

    def _within_cap(self, option: Option) -> Option:
        if option.capped and self.draft.account(self.row.owner_id).total + option.gain > MAX_CHIPS:
            return option._replace(label=option.capped)
        return option

    def _tell_of_seats(self) -> None:
        """A seat that was taken away is told of. One that was given up, only if chips came back."""
        for user_id in sorted(self._untold):
            seated, returned = user_id in self.table.players, self.returned[user_id]
            why = self._why.get(user_id, Why.CLOSING if seated else Why.IDLE)
            if returned or (why not in EXPECTED and not self.table.solo):
                lost = SeatLost(self.table.counts_as, self.row.channel_id, why, returned)
                self.draft.tell(user_id, lost)

    def _become(self, table: Table) -> None:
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
        """Between rounds, a break ends a player's stay and a changed setting ends the table."""
        for player in table.players:
            if self.draft.on_break(player) and not table.in_round(player):
                table = table.unseat(player)
                self._why[player] = Why.BREAK
        unwelcome = self.draft.objection_to(
            table.counts_as, self.row.channel_id, self.row.parent_id
        )
        return table.close() if unwelcome and not (table.begun or table.closing) else table

    def _settle(self, ending: Ending) -> None:
        draft, draw = self.draft, Draw(ending.recipe, ending.drawn)
        round_ = draft.open_round(self.table.counts_as, draw, self.row.secret, self.seed)
        purses = {
            share.player: Purse(0, 0, 0)
            if self.table.own_chips
            else self._pay(round_, ending, share)
            for share in ending.shares
            if not is_computer(share.player)
        }
        players, record = ending.replay or ((), "")
        for seat, user_id in enumerate(players):
            if not is_computer(user_id):
                draft.book.append(PlayedHand(round_.id, user_id, draft.guild.id, seat, record))
        disclosed = self.row.secret if self._sealed_deck() is None else ""
        self.recap = Recap(round_.id, replace(ending, replay=None), purses, disclosed)
        self.row = self.row._replace(secret=draft.entropy.secret())
        self.finished_a_round = True

    def _pay(self, round_: Round, ending: Ending, share: Share) -> Purse:
        draft, user_id, stacks = self.draft, share.player, self.table.keeps_stacks
        self._hold(user_id, max(share.stake, self._seat(user_id).held))  # A last-moment double.
        result = draft.settle(
            round_,
            user_id,
            stake=share.stake,
            payout=share.payout,
            points=share.points,
            note=share.summary or parts(" · ", *filter(None, (ending.headline, share.note))),
            from_seat=True,
            to_seat=stacks,
        )
        held = self._seat(user_id).held + (result.net if stacks else -share.stake)
        draft.book.put(Seat(self.row.id, user_id, held))
        if stacks and result.excess:
            self.table = self.table.with_stack(user_id, held)
        account = draft.account(user_id)
        told = (round_.game, round_.id, ending.headline, ending.cards, share)
        notice = TableResult(*told, result.excess, account.free, account.held)
        self.results.append(draft.write_letter(user_id, notice, self.row.id, round_.id))
        if visit := draft.end_visit_if_broke(user_id, round_.game):
            draft.tell(user_id, VisitEnded(visit))
        return Purse(result.excess, account.free, account.held)

    def _hold(self, user_id: int, chips: int) -> None:
        """Move chips between a player's bankroll and their seat until the seat has this many."""
        if more := chips - self._seat(user_id).held:
            reason = "hold" if more > 0 else "release"
            self.draft.post(self.draft.account(user_id), reason, free=-more, held=more)
            self.draft.book.put(Seat(self.row.id, user_id, chips))
            self.returned[user_id] += max(0, -more)

    def _mover(self, user_id: int) -> Mover:
        if self.table.own_chips:  # Even a look would open an account, and put it on a board.
            return Mover(user_id, 0)
        return self._mover_with(user_id, self.draft.account(user_id).free)

    def _mover_with(self, user_id: int, free: int) -> Mover:
        took, _ = self.departures.get(user_id, (0, 0))
        return Mover(user_id, free, self.limits, took=took)

    def _options(self) -> tuple[Option, ...]:
        if self.row.closed:
            return self.table.once_closed()
        free = {player: self._mover(player).free for player in self.table.wait().players}
        return self.table.options(free)

    def _seat(self, user_id: int) -> Seat:
        return self.draft.book.get(Seat, self.row.id, user_id) or Seat(self.row.id, user_id)

    def _sealed_deck(self) -> list[int] | None:
        return self.table.sealed_deck(self.dealer()) if self.table.seals_deck else None

    def _mentions(self) -> set[int]:
        return {*self.table.people, *self.departures, *(self.recap.purses if self.recap else ())}

    def _take_settings(self) -> None:
        self.limits, self.turn_seconds = (
            self.draft.settings.limits,
            self.draft.settings.turn_seconds,
        )
