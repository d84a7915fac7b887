"""Blackjack alone: the table's rules, with no betting window and no company."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from engine.amounts import Amount
from engine.games.blackjack.table import BlackjackTable
from engine.games.kinds.hand import SoloHand
from engine.games.kinds.table import JOIN, LEAVE
from engine.games.kinds.terms import Mover, Option, Wait
from engine.text import Text


@dataclass(frozen=True, kw_only=True)
class BlackjackHand(SoloHand, BlackjackTable):
    def begin(self, mover: Mover, bet: Amount) -> Self:
        return self._place(mover.id, {"": self.price(mover, bet)}).set_ready(mover.id)

    def wait(self) -> Wait:
        if self.deal and self.deal.asked:
            return (
                super()
                .wait()
                ._replace(
                    what=Text("Insurance?"),
                    if_idle=lambda when: Text("Declined for you {when}", when=when),
                )
            )
        return (
            super()
            .wait()
            ._replace(
                what=Text("Your move"),
                if_idle=lambda when: Text("Stands for you {when}", when=when),
            )
        )

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        return tuple(option for option in super().options(free) if option not in (JOIN, LEAVE))
