"""A tournament from sign-up to prizes. It holds the buy-ins, and `Field` runs the play."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.kinds.host import MY_SEAT, Host
from engine.games.kinds.table import JOIN, LEAVE, Full, including, not_now
from engine.games.kinds.terms import (
    Ending,
    Felt,
    Move,
    MoveIs,
    Mover,
    Option,
    Pace,
    Panel,
    Share,
    Wait,
    Why,
    is_computer,
)
from engine.games.tournament import listing, options, prizes, running, wording
from engine.games.tournament.field import Field
from engine.games.tournament.listing import CalledOff, Listed
from engine.games.tournament.seating import MAX_ENTRANTS, Tables, draw_seats
from engine.games.tournament.structure import NORMAL, Structure
from engine.games.tournament.table import rebuy
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Chips, Text, Typed, joined, shown

SPEEDS = ("normal", "turbo")
MAX_COMPUTERS = MAX_ENTRANTS - 1
MAX_BUY_IN = 1_000_000_000
MAX_WAIT_SECONDS = 7 * 86_400
UNSTARTED_SECONDS = 12 * 3600  # Without a time to start at, it is called off after this long.
LATE_SECONDS = 15 * 60  # Later than this, as after an outage, its players will have gone.


@dataclass(frozen=True, kw_only=True)
class Tournament(Host):
    key = counts_as = "tournament"
    max_players = MAX_ENTRANTS
    moves = {
        "join": MoveIs.OPENING | MoveIs.TIMELESS,
        "rebuy": MoveIs.OPENING | MoveIs.TIMELESS,
        "start": MoveIs.DIRECTING | MoveIs.NO_PLAY | MoveIs.TIMELESS,
        "cancel": MoveIs.DIRECTING | MoveIs.NO_PLAY | MoveIs.TIMELESS | MoveIs.REFUND,
        **dict.fromkeys(running.DIRECTIONS, MoveIs.DIRECTING | MoveIs.NO_PLAY | MoveIs.TIMELESS),
        **dict.fromkeys(("quit", "disagree"), MoveIs.NO_PLAY | MoveIs.TIMELESS),
    }

    creator: int  # 0 once they have had their data erased.
    buy_in: int
    structure: Structure = NORMAL
    night: int = 0  # The id of the poker night that it is one evening of, if any.
    starts_in: int = 0  # Seconds.
    computers: int = 0  # As many as were asked for. People take their seats if need be.
    due_at: int = 0  # When it starts or, without `starts_in`, is called off.
    starting: str = ""  # By hand or by the clock, until `direct` has seen to it.
    field: Field | None = None
    rebought: tuple[int, ...] = ()  # Each player, once for each time.
    called_off: CalledOff | None = None

    @classmethod
    def create(
        cls, mover: Mover, buy_in: int, structure: Structure, starts_in: int, computers: int
    ) -> Self:
        low, high = mover.limits.min_bet, min(mover.limits.max_bet or MAX_BUY_IN, MAX_BUY_IN)
        if buy_in and not low <= buy_in <= high:
            raise Refusal(
                "A buy-in is between {low} and {high}, or 0 for a free game.",
                low=Chips(low),
                high=Chips(high),
            )
        if computers and structure.game != NORMAL.game:
            raise Refusal("Computers do not play Omaha. Leave them out, or play hold'em.")
        if computers and buy_in:
            raise Refusal("Computers play only in a free game. Make the buy-in 0.")
        if not 0 <= computers <= MAX_COMPUTERS:
            raise Refusal("There can be up to {most} computers.", most=MAX_COMPUTERS)
        return cls(
            creator=mover.id,
            buy_in=buy_in,
            structure=structure,
            starts_in=starts_in,
            computers=computers,
        )

    @property
    def needs(self) -> tuple[str, ...]:
        return self.counts_as, self.structure.game

    @property
    def named(self) -> tuple[int, ...]:
        return including(self.players, self.creator) if self.creator else self.players

    @property
    def entrants(self) -> tuple[int, ...]:
        if self.field:
            return self.field.entrants
        computers = min(self.computers, MAX_ENTRANTS - len(self.players))
        return (*self.players, *range(-1, -computers - 1, -1))

    @property
    def opener(self) -> int:
        return self.creator

    @property
    def hosted_tables(self) -> int:
        return max(1, self.structure.tables_for(len(self.entrants)))

    @property
    def evening_of(self) -> tuple[int, str] | None:
        return (self.night, self.structure.name) if self.night else None

    @property
    def pool(self) -> int:
        return sum(self.stakes().values())

    @property
    def under_way(self) -> bool:
        return bool(self.field) and not self.closing

    @property
    def is_scheduled(self) -> bool:
        return bool(self.night)

    @property
    def announces_its_end(self) -> bool:
        return bool(self.players)

    def in_round(self, player: int) -> bool:
        return bool(self.field) and player in self.players

    def stakes(self) -> Mapping[int, int]:
        if self.field and self.field.over:
            return {}
        return {player: self._stake(player) for player in self.players}

    def _stake(self, player: int) -> int:
        return self.buy_in * (1 + self.rebought.count(player))

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        match move.action:
            case "join" if self.field and mover.id in (*self.field.outs, *self.field.quitters):
                raise Refusal(
                    joined(" ", (Text("You can join only once."), self.standing(mover.id)))
                )
            case "join" if mover.id in self.players:
                raise Refusal("You are already in this tournament.")
            case "join" if self.field:
                return self._join_late(self.field, mover)
            case "start" | "options" if self.field:
                raise Refusal("This tournament has already begun.")
            case "join":
                mover.limits.require_price(self.buy_in, mover.free)
                return self.seat(mover.id)
            case "start":
                return self._start(mover)
            case "cancel":
                return self._cancel(mover)
            case "rebuy" if self.field:
                return self._rebuy(self.field, mover)
            case "options":
                running.require_charge(mover, self.creator)
                boxes = move.words or options.as_typed(self.structure)
                return replace(self, structure=options.read(self.structure, boxes))
            case "remove" if not self.field:
                running.require_charge(mover, self.creator)
                return replace(self, leaving=running.named_in(move, self.players))
            case "finish" if self._expects_latecomers and not mover.manages:
                raise Refusal("A poker night cannot be agreed to an end while late entry is open.")
            case _ if self.field:
                return replace(self, field=running.play(self.field, self.creator, mover, move))
            case "pause" | "resume" | "finish" | "quit":
                raise Refusal("This tournament has not begun.")
        raise not_now()

    @property
    def _expects_latecomers(self) -> bool:
        return bool(self.night and self.field and self.field.takes_latecomers)

    def _join_late(self, field: Field, mover: Mover) -> Self:
        if not field.takes_latecomers:
            raise Refusal("This tournament has already begun, and late entry is closed.")
        mover.limits.require_price(self.buy_in, mover.free)
        return replace(self.seat(mover.id), field=field.with_latecomer(mover.id))

    def seats_taken(self) -> int:
        """Before the start, a computer gives up its seat."""
        return len(self.field.entrants if self.field else self.players)

    def why_leaving(self, player: int) -> Why:
        return Why.REMOVED  # Whoever leaves of their own accord is unseated at once.

    def _when_full(self) -> Full:
        return Full(
            Text(
                "This tournament is full: it seats {seats}. Another channel can have its own.",
                seats=self.max_players,
            )
        )

    def _start(self, mover: Mover) -> Self:
        if not (mover.manages or mover.id == self.creator):
            raise Refusal("Only whoever created it, or a manager, can start it.")
        if not self.players:
            raise Refusal("Nobody has joined yet. Press Join first.")
        if len(self.entrants) < 2:
            raise Refusal("It takes two. Wait for someone else to press Join.")
        return replace(self, starting="by hand")

    def _cancel(self, mover: Mover) -> Self:
        if self.field and not mover.manages:
            raise Refusal("Once play has begun, only a manager can cancel it.")
        if not (mover.manages or mover.id == self.creator):
            raise Refusal("Only whoever created it, or a manager, can cancel it.")
        return self.call_off(CalledOff.CANCELLED)

    def call_off(self, why: CalledOff) -> Self:
        return replace(self, called_off=why, closing=True)

    def _rebuy(self, field: Field, mover: Mover) -> Self:
        if mover.id not in field.may_rebuy:
            raise Refusal(listing.no_rebuy(self._listed(), field, mover.id))
        mover.limits.require_price(self.buy_in, mover.free)
        return replace(self, field=field.with_rebuy(mover.id), rebought=(*self.rebought, mover.id))

    def leave(self, player: int) -> Self:
        if player not in self.players:
            raise Refusal(listing.NOT_IN)
        if self.field:
            return replace(self, field=self.field.with_leaver(player))
        return self.unseat(player)

    def forget(self, player: int) -> Self:
        return replace(self, creator=0) if player == self.creator else self

    def resumed(self) -> Self:
        return replace(self, field=self.field.resumed()) if self.field else self

    def hides(self, move: Move) -> bool:
        return move.action in ("rebuy", "leave")

    def timeout(self, dealer: Dealer) -> Self:
        if self.field:
            return replace(self.next_turn(), field=self.field.when_due())
        if self.starts_in:
            return replace(self.next_turn(), starting="by the clock")
        return self.call_off(CalledOff.UNSTARTED)

    def direct(self, tables: Tables, now: int, dealer: Dealer) -> tuple[Self, Tables]:  # type: ignore[override]
        if self.field:
            field, tables = self.field.direct(tables, now, dealer.secret)
            lobby = replace(self, field=field)
            return lobby._pay_out(field, dealer) if field.over else lobby, tables
        if not self.starting:
            return replace(
                self, due_at=self.due_at or now + (self.starts_in or UNSTARTED_SECONDS)
            ), {}
        if not self.players or len(self.entrants) < 2:
            by_hand = self.starting == "by hand"  # Then someone has just left, for a break.
            return replace(self, starting="") if by_hand else self.call_off(CalledOff.TOO_FEW), {}
        if self.starting == "by the clock" and now > self.due_at + LATE_SECONDS:
            return self.call_off(CalledOff.MISSED), {}
        order = draw_seats(dealer.chance(), len(self.entrants))
        field = replace(Field.begin(self.structure, self.entrants, order), rebuy_price=self.buy_in)
        return replace(self.next_turn(), field=field, starting=""), {}

    def _pay_out(self, field: Field, dealer: Dealer) -> Self:
        places = {player: field.place(player) for player in field.entrants}
        pool = sum(map(self._stake, self.players))
        ladder = prizes.ladder(len(places), pool, self.structure.places_paid)
        won = prizes.by_place(places, ladder) | prizes.by_icm(field.icm_stacks or {}, ladder)
        shares = tuple(
            Share(
                player,
                stake=0 if is_computer(player) else self._stake(player),
                payout=won[player],
                note=(note := wording.placed(place, len(places))),
                summary=note,
                winner=place == 1,
                place=place,
            )
            for player, place in sorted(places.items(), key=lambda item: item[1])
        )
        seats = tuple(draw_seats(dealer.chance(), field.drawn))
        ending = Ending(wording.over(len(places)), f"seats:{field.drawn}", seats, shares)
        return replace(self.finish(ending), closing=True)

    def wait(self) -> Wait:
        if self.field:
            return Wait(Text("In play"), Pace.PAUSE, until=self.field.due_at)
        return Wait(Text("Sign up"), Pace.PAUSE, until=self.due_at)

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        label = Text("Join ({price})", price=Chips(self.buy_in)) if self.buy_in else JOIN.label
        join = JOIN._replace(label=label)
        if not (field := self.field):
            return join, LEAVE, *running.BEFORE_THE_START
        offers = [rebuy(self.buy_in)._replace(row=0)] if field.may_rebuy else []
        late = [join._replace(to_host=True)] if field.takes_latecomers else []
        return *late, *offers, MY_SEAT, *running.options(field)

    def options_of(self, player: int) -> tuple[Option, ...]:
        return running.options_of(self.field, player) if self.field else ()

    def once_closed(self) -> tuple[Option, ...]:
        """A name would not fit in a button's id."""
        _, *boxes = (box.replace(" ", "") for box in options.as_typed(self.structure))
        game = (self.structure.game, str(int(self.structure.big_ante)))
        terms = " ".join((str(self.buy_in), str(self.computers), *boxes, *game))
        return (Option("alike", Text("Another tournament"), terms),)

    def felt(self) -> Felt:
        if self.called_off:
            felt = Felt((listing.CALLED_OFF[self.called_off],), ())
        elif self.closing:
            felt = Felt(listing.how_it_ended(self._listed()), ())
        else:
            felt = listing.felt(self._listed())
        name = self.structure.name
        return felt._replace(title=shown(Typed(name)) if name else NOTHING)

    def panel_of(self, player: int) -> Panel | None:
        if not (self.field and player in self.field.outs):
            return None
        offers = (rebuy(self.buy_in),) if player in self.field.may_rebuy else ()
        return Panel(self.standing(player), offers)

    def on_leaving(self, player: int) -> Text:
        if not (self.field or self.called_off):
            return Text("You have left the tournament.")
        in_play = self.field and player in self.field.left
        return wording.LEFT_IN_PLAY if in_play else self.standing(player)

    def standing(self, player: int) -> Text:
        if self.called_off:
            return Text("The tournament is called off, and every buy-in has gone back.")
        return listing.standing(self._listed(), player)

    def _listed(self) -> Listed:
        terms = (self.buy_in, self.structure, self.starts_in, self.due_at)
        return Listed(*terms, self.entrants, self.rebought, self.pool, self.field)
