"""Blackjack alone: the table's rules, with no betting window and no company."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from engine.games.blackjack.table import HINT, BlackjackTable
from engine.games.dealer import Dealer
from engine.games.kinds.hand import SoloHand
from engine.games.kinds.terms import Mover, Option, Wait
from engine.words.amounts import Amount
from engine.words.text import Text


@dataclass(frozen=True, kw_only=True)
class BlackjackHand(SoloHand, BlackjackTable):
    def begin(self, mover: Mover, bet: Amount) -> Self:
        return self._place(mover.id, {"": self.price(mover, bet)})._sized_up(mover, 0)

    def proceed(self, dealer: Dealer) -> Self:
        return self._start(dealer) if self.bets and not self.deal else self

    def timeout(self, dealer: Dealer) -> Self:
        """Nobody is kept waiting, so letting insurance go does not cost the turn."""
        if self.deal and self.deal.asked:
            return self._act(self.deal, self.deal.asked[0], "decline", dealer)
        return super().timeout(dealer)

    def wait(self) -> Wait:
        if self.deal and self.deal.asked:
            return (
                super()
                .wait()
                ._replace(
                    what=Text("Insurance?"),
                    ping=False,
                    if_idle=lambda when: Text("Declined for you {when}", when=when),
                )
            )
        return (
            super()
            .wait()
            ._replace(
                what=Text("Your move"),
                ping=False,
                if_idle=lambda when: Text("Stands for you {when}", when=when),
            )
        )

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        moves = (o for o in super().options(free) if o.row < 2 and o != HINT)
        return *moves, HINT._replace(row=2)
