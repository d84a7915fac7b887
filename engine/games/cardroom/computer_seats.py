"""A hold'em table at which computers may sit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from engine.games.cardroom.computer import decide
from engine.games.cardroom.dealing import DealingTable
from engine.games.cardroom.hand import HoldemHand
from engine.games.cardroom.sight import Sight
from engine.games.chance import Chance
from engine.games.dealer import Dealer, Deck
from engine.games.kinds.capabilities import SeatsComputers
from engine.games.kinds.terms import Pace, Wait, is_computer

THINKING_SECONDS = 1


@dataclass(frozen=True, kw_only=True)
class ComputerSeats(DealingTable, SeatsComputers):
    level: str = "easy"

    def sight(self, hand: HoldemHand, deck: Deck) -> Sight:
        return hand.sight(deck)

    def computer_moves(self, dealer: Dealer, chance: Chance) -> Iterator[int]:
        """Up to a person's turn, or to a new street that a person still has a hand for."""
        hand, deck = self.hand, self.deck(dealer)
        while hand and hand.actor and is_computer(hand.actor):
            yield (action := decide(self.level, self.sight(hand, deck), chance))
            board, hand = hand.board, hand.after(action, deck)
            if hand.board != board and any(map(hand.is_live, self.people)):
                return

    def play_computers(self, moves: Sequence[int], dealer: Dealer) -> Self:
        assert self.hand
        deck = self.deck(dealer)
        return self._with(self.hand.after_all(moves, deck), deck)

    def wait(self) -> Wait:
        wait = super().wait()
        if any(map(is_computer, wait.players)):
            return Wait(wait.what, Pace.PAUSE, wait.players, seconds=THINKING_SECONDS)
        return wait
