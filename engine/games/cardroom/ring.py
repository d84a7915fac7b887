"""A poker table at which people come and go: sitting out, posting to come in, and leaving."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Self

from engine.games.cardroom import panel
from engine.games.cardroom.blinds import passed_over, without_waiting
from engine.games.cardroom.dealing import MAX_TIMEOUTS, DealingTable
from engine.games.cardroom.hand import HoldemHand
from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.kinds.table import (
    FREE,
    JOIN,
    LEAVE,
    LOOK,
    NOT_SEATED,
    excluding,
    including,
    omitting,
)
from engine.games.kinds.terms import (
    Felt,
    Move,
    MoveIs,
    Mover,
    Option,
    Panel,
    Place,
    Tone,
    Why,
    blank,
    is_computer,
)
from engine.words.errors import Refusal
from engine.words.text import NOTHING, Text, joined

MAX_HANDS_OUT = 10
_LOOK = LOOK._replace(row=panel.SEAT_ROW)


@dataclass(frozen=True, kw_only=True)
class RingTable(DealingTable):
    moves = {**DealingTable.moves, **dict.fromkeys(("sit", "post", "wait"), MoveIs.TIMELESS)}

    sitting_out: dict[int, int] = field(default_factory=dict)  # For how many hands so far.

    @abstractmethod
    def way_in(self, mover: Mover | None = None) -> Option:
        """The button that seats someone."""

    @abstractmethod
    def _terms(self) -> Text: ...

    @property
    def playing(self) -> tuple[int, ...]:
        return excluding(self.players, *self.sitting_out)

    @property
    def can_deal(self) -> bool:
        return len(self.playing) > 1

    def must_wait(self, player: int) -> bool:
        """Whether it would take a big blind for them to be dealt the next hand."""
        if player in self.regulars:
            return False
        willing = including(excluding(self.playing, *self.leaving), player)
        return bool(self.marks) and player not in without_waiting(willing, self.regulars)

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        player, hand = mover.id, self.hand
        match move.action:
            case _ if player not in self.players:
                raise Refusal("You are not at this table. Press Join to play.")
            case "join":
                return self._sit_in(player)
            case "ready" if not hand:
                return self._sit_in(player).set_ready(player)
            case "sit":
                sitting_out, posting = (
                    {player: 0} | self.sitting_out,
                    excluding(self.posting, player),
                )
                return replace(self, sitting_out=sitting_out, posting=posting)
            case "post":
                return replace(self._sit_in(player), posting=including(self.posting, player))
            case "wait":
                return replace(self, posting=excluding(self.posting, player))
        return super().play(mover, move, dealer)

    def _sit_in(self, player: int) -> Self:
        table = self.seat(player)
        seats = table._seats()
        return replace(
            table,
            players=tuple(sorted(seats, key=seats.__getitem__)),
            seats=seats,
            sitting_out=omitting(self.sitting_out, player),
            timeouts=omitting(self.timeouts, player),
        )

    def leave(self, player: int) -> Self:
        return super(RingTable, self._unqueued(player)).leave(player)

    def _cash_out(self, player: int) -> Self:
        return replace(self, leaving=including(self.leaving, player))

    def _walked_away(self, player: int) -> Self:
        return self._cash_out(player)

    def _deal(self, dealer: Dealer) -> Self:
        table = replace(self, sitting_out={p: hands + 1 for p, hands in self.sitting_out.items()})
        for player, hands in table.sitting_out.items():
            table = table._cash_out(player) if hands > MAX_HANDS_OUT else table
        if self.marks:
            marks, seats = self._lineup().marks, self._seats()
            missed = [p for p in self.sitting_out if passed_over(seats[p], self.marks, marks)]
            table = replace(table, owing=(*excluding(self.owing, *missed), *missed))
        return super(RingTable, table)._deal(dealer)

    def price_of_posting(self, player: int) -> int:
        return self.big_blind + (self.big_blind // 2 if player in self.owing else 0)

    def proceed(self, dealer: Dealer) -> Self:
        if not self.hand and self.can_deal and not excluding(self.playing, *self.ready):
            return self._deal(dealer)
        return super().proceed(dealer)

    def _unasked_action(self, hand: HoldemHand) -> int | None:
        if hand.actor in self.leaving and not is_computer(hand.actor or 0):
            return hand.idle_action
        return super()._unasked_action(hand)

    def hides(self, move: Move) -> bool:
        return bool(self.hand or self.marks) and move.action in ("bet", "sit", "join")

    def why_leaving(self, player: int) -> Why:
        if not self.stacks[player]:
            return Why.BROKE
        if self.timeouts.get(player, 0) >= MAX_TIMEOUTS:
            return Why.IDLE
        return Why.SAT_OUT if self.sitting_out.get(player, 0) > MAX_HANDS_OUT else Why.LEFT

    def unseat(self, player: int) -> Self:
        return replace(super().unseat(player), sitting_out=omitting(self.sitting_out, player))

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        return *self.public_moves(), _LOOK, self.way_in()._replace(row=panel.SEAT_ROW)

    def _place(self, player: int) -> Place:
        if self.hand and player in self.hand.players:
            return self.hand.place(player)
        note = Text("next hand") if self.hand else NOTHING
        if player in self.sitting_out:
            note = Text("sitting out")
        elif self.must_wait(player) and player not in self.posting:
            note = Text("waits for the blind")
        brief = Text("out") if player in self.sitting_out else Text("waiting") if note else NOTHING
        return Place(player, self.stacks[player], note, out=True, brief=brief)

    def felt(self) -> Felt:
        return self._felt(tuple(map(self._place, self.players)), self._terms)

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        holding = panel.holding(self, mover.id, self.deck(dealer))
        return joined("\n", (holding, self._what_next(mover.id)))

    def panel(self, mover: Mover, dealer: Dealer) -> Panel:
        if (player := mover.id) not in self.players:
            return Panel(NOT_SEATED, (self.way_in(mover),))
        moves = panel.moves(self, player)
        if way_in := self._way_into_a_hand(player):
            moves[4] = way_in._replace(row=1)
        moves[2] = self._straddle_option(player) or moves[2]
        seat = _seat_options(player in self.sitting_out, player in self.leaving, self.own_chips)
        options = (*moves, *seat)
        return panel.of(self, player, self.deck(dealer), self._what_next(player), options)

    def _straddle_option(self, player: int) -> Option | None:
        return None

    def _what_next(self, player: int) -> Text:
        dealt_in = self.in_round(player)
        if player in self.leaving:
            return Text(
                "You leave after this hand. Until then you check if it is free, or else fold."
            )
        if player in self.sitting_out:
            if dealt_in:
                return Text("After this hand you sit out, until you press Sit in.")
            return Text("You sit out until you press Sit in.")
        if queued := panel.what_is_queued(self, player):
            return queued
        if self.must_wait(player):
            blind = self.chips(self.price_of_posting(player))
            if player in self.posting:
                return Text("You post {blind}, and are dealt in from the next hand.", blind=blind)
            return Text(
                "You are dealt in when the big blind reaches you."
                " Or post {blind}, and play from the next hand.",
                blind=blind,
            )
        return (
            Text("You are dealt in from the next hand.") if self.hand and not dealt_in else NOTHING
        )

    def _way_into_a_hand(self, player: int) -> Option | None:
        if player in self.sitting_out or self.in_round(player) or not self.must_wait(player):
            return None
        if player in self.posting:
            return Option("wait", Text("Don't post"), tone=Tone.QUIET)
        price = self.chips(self.price_of_posting(player))
        return Option("post", Text("Post {blind}", blind=price), tone=Tone.GO)


@cache
def _seat_options(sitting_out: bool, leaving: bool, own_chips: bool) -> tuple[Option, ...]:
    options = [Option("sit", Text("Sit out"), tone=Tone.QUIET), LEAVE]
    if sitting_out:
        options[0] = JOIN._replace(label=Text("Sit in"), word=FREE)
    if leaving:
        options[1] = JOIN._replace(label=Text("Stay"), word=FREE)
        options[0] = blank(Text("Sit out"), panel.SEAT_ROW, 1)
    if not own_chips:
        options.insert(0, Option("bet", Text("Top up"), asks=("top_up",), tone=Tone.QUIET))
    return tuple(option._replace(row=panel.SEAT_ROW) for option in options)
