"""The hold'em cash table: buying in, and cashing out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from engine.games.cardroom import buy_ins
from engine.games.cardroom.buy_ins import MAX_BLINDS, MIN_BLINDS
from engine.games.cardroom.dealing import NEXT_HAND
from engine.games.cardroom.ring import RingTable
from engine.games.dealer import Dealer
from engine.games.kinds.capabilities import KeepsStacks, TakesBets
from engine.games.kinds.table import FREE, JOIN, SECOND_PLAYER, TWO_PLAYERS, Full
from engine.games.kinds.terms import Move, Mover, Option, Pace, Wait
from engine.words.amounts import Amount
from engine.words.errors import Refusal
from engine.words.text import Chips, Text, joined

MAX_BIG_BLIND = 1_000_000_000


@dataclass(frozen=True, kw_only=True)
class HoldemTable(RingTable, KeepsStacks, TakesBets):
    key = "holdem"

    def __post_init__(self) -> None:
        if not 2 <= self.big_blind <= MAX_BIG_BLIND:
            raise Refusal(
                "The big blind is between {low} and {high}.",
                low=Chips(2),
                high=Chips(MAX_BIG_BLIND),
            )

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        if move.action == "bet" and move.amount:
            return self._buy_in(mover, move.amount)
        if move.action == "join" and mover.id not in self.players and FREE not in move.words:
            shown = "".join(move.words)  # The price on the button.
            return self._buy_in(mover, Amount(int(shown or MIN_BLINDS * self.big_blind)))
        return super().play(mover, move, dealer)

    def _buy_in(self, mover: Mover, amount: Amount) -> Self:
        """Chips added during a hand play from the next one."""
        table = self.seat(mover.id) if mover.id in self.sitting_out else self._sit_in(mover.id)
        if mover.took and mover.id not in self.players:  # Leaving for a moment dodges no blind.
            table = replace(table, owing=(*self.owing, mover.id))
        return table.with_stack(mover.id, self.stacks.get(mover.id, 0) + self.price(mover, amount))

    def price(self, mover: Mover, amount: Amount) -> int:
        return buy_ins.price(mover, amount, self.big_blind, self.stacks.get(mover.id, 0))

    def with_stack(self, player: int, chips: int) -> Self:
        table = super().with_stack(player, chips)
        return table if chips else table._cash_out(player)

    def stakes(self) -> Mapping[int, int]:
        return self.stacks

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

    def _terms(self) -> Text:
        low, high = Chips(MIN_BLINDS * self.big_blind), Chips(MAX_BLINDS * self.big_blind)
        return Text("Buy in for {low} to {high}", low=low, high=high)
