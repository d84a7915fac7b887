"""The hold'em cash table: buying in, sitting out, and cashing out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.games.cardroom import buy_ins
from engine.games.cardroom import panel
from engine.games.cardroom.blinds import without_waiting
from engine.games.cardroom.buy_ins import MAX_BLINDS as MAX_BLINDS
from engine.games.cardroom.buy_ins import MIN_BLINDS as MIN_BLINDS
from engine.games.cardroom.dealing import MAX_TIMEOUTS, NEXT_HAND, DealingTable
from engine.games.cardroom.hand import HoldemHand
from engine.games.kinds.table import (
    FREE,
    JOIN,
    LOOK,
    SECOND_PLAYER,
    TWO_PLAYERS,
    Full,
    excluding,
    including,
    omitting,
)
from engine.games.kinds.terms import (
    Dealer,
    Felt,
    Move,
    Mover,
    Option,
    Pace,
    Panel,
    Place,
    Wait,
    Why,
    is_computer,
)
from engine.words.text import NOTHING, Chips, Text, joined

MAX_BIG_BLIND = 1_000_000_000
MAX_HANDS_OUT = 10


@dataclass(frozen=True, kw_only=True)
class HoldemTable(DealingTable):
    key = "holdem"
    keeps_stacks = True
    timeless_moves = ("join", "bet", "sit", "post", "wait", "queue", "unqueue")

    sitting_out: dict[int, int] = field(default_factory=dict)  # For how many hands so far.

    def __post_init__(self) -> None:
        if not 2 <= self.big_blind <= MAX_BIG_BLIND:
            raise Refusal(
                Text(
                    "The big blind is between {low} and {high}.",
                    low=Chips(2),
                    high=Chips(MAX_BIG_BLIND),
                )
            )

    @property
    def playing(self) -> tuple[int, ...]:
        return excluding(self.players, *self.sitting_out)

    @property
    def can_deal(self) -> bool:
        return len(self.playing) > 1

    def must_wait(self, player: int) -> bool:
        """Whether it would take a big blind for them to be dealt the next hand."""
        willing = including(excluding(self.playing, *self.leaving), player)
        return bool(self.marks) and player not in without_waiting(willing, self.regulars)

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        player, hand = mover.id, self.hand
        match move.action:
            case "bet" if move.amount:
                return self._buy_in(mover, move.amount)
            case "join" if player not in self.players and FREE not in move.words:
                shown = "".join(move.words)  # The price on the button.
                return self._buy_in(mover, Amount(int(shown or MIN_BLINDS * self.big_blind)))
            case _ if player not in self.players:
                raise Refusal(Text("You are not at this table. Press Join to play."))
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

    def _buy_in(self, mover: Mover, amount: Amount) -> Self:
        """Chips added during a hand play from the next one."""
        table = self._sit_in(mover.id)
        return table.with_stack(mover.id, self.stacks.get(mover.id, 0) + self.price(mover, amount))

    def price(self, mover: Mover, amount: Amount) -> int:
        return buy_ins.price(mover, amount, self.big_blind, self.stacks.get(mover.id, 0))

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

    def with_stack(self, player: int, chips: int) -> Self:
        table = super().with_stack(player, chips)
        return table if chips else table._cash_out(player)

    def _cash_out(self, player: int) -> Self:
        return replace(self, leaving=including(self.leaving, player))

    def _walked_away(self, player: int) -> Self:
        return self._cash_out(player)

    def _deal(self, dealer: Dealer) -> Self:
        table = replace(self, sitting_out={p: hands + 1 for p, hands in self.sitting_out.items()})
        for player, hands in table.sitting_out.items():
            table = table._cash_out(player) if hands > MAX_HANDS_OUT else table
        return super(HoldemTable, table)._deal(dealer)

    def proceed(self, dealer: Dealer) -> Self:
        if not self.hand and self.can_deal and not excluding(self.playing, *self.ready):
            return self._deal(dealer)
        return super().proceed(dealer)

    def _unasked_action(self, hand: HoldemHand) -> int | None:
        if hand.actor in self.leaving and not is_computer(hand.actor or 0):
            return hand.idle_action
        return super()._unasked_action(hand)

    def stakes(self) -> Mapping[int, int]:
        return self.stacks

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

    def _when_full(self) -> Full:
        bigger = Text("A tournament seats up to 90, and balances its tables by itself.")
        price = MIN_BLINDS * self.big_blind
        offer = Option(
            "tournament", Text("Open a {price} tournament", price=Chips(price)), str(price)
        )
        return Full(joined(" ", (super()._when_full().text, bigger)), offer)

    def reopen(self, player: int, build: Callable[[], Self]) -> Self:
        """An empty table takes the new blinds."""
        if self.players or (asked := build()).big_blind == self.big_blind:
            return self
        return replace(asked, turn=self.turn + 1, hands_dealt=self.hands_dealt)

    def _between_hands(self) -> Wait:
        if self.can_deal:
            return NEXT_HAND
        return Wait(SECOND_PLAYER if self.playing else TWO_PLAYERS, Pace.IDLE)

    def way_in(self, mover: Mover | None = None) -> Option:
        price = buy_ins.least(mover or Mover(0, 0), self.big_blind)
        return JOIN._replace(label=Text("Join ({price})", price=Chips(price)), word=str(price))

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        always = (option._replace(row=panel.SEAT_ROW) for option in (LOOK, self.way_in()))
        return *(self.hand.options() if self.hand else ()), *always

    def _place(self, player: int) -> Place:
        if self.hand and player in self.hand.players:
            return self.hand.place(player)
        note = Text("next hand") if self.hand else NOTHING
        if player in self.sitting_out:
            note = Text("sitting out")
        elif self.must_wait(player) and player not in self.posting:
            note = Text("waits for the blind")
        return Place(player, self.stacks[player], note, out=True)

    def _terms(self) -> Text:
        low, high = Chips(MIN_BLINDS * self.big_blind), Chips(MAX_BLINDS * self.big_blind)
        return Text("Buy in for {low} to {high}", low=low, high=high)

    def felt(self) -> Felt:
        return self._felt(tuple(map(self._place, self.players)), self._terms())

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        return panel.standing(self, mover.id, self._deck_in_play(dealer))

    def panel(self, mover: Mover, dealer: Dealer) -> Panel:
        return panel.panel(self, mover, self._deck_in_play(dealer))
