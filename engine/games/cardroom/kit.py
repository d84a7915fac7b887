"""PokerKit, dealing from our deck. It is slow to import, so only `rules` asks for it, and late."""

from collections import deque
from collections.abc import Sequence

from pokerkit import Automation, Card, Mode, NoLimitTexasHoldem, State

from engine.games.cards import card_names

_AUTOMATIC = tuple(step for step in Automation if step is not Automation.HOLE_DEALING)


class Hand(State):
    """In a card room the others pay the whole big blind, even if its own player cannot."""

    big_blind = 0

    @property
    def unposted(self) -> int:
        """By how much the largest bet falls short of the big blind, while that matters."""
        top = max(self.bets)
        others = (i for i in self.player_indices if self.statuses[i] and i != self.actor_index)
        matchable = any(self.bets[i] + self.stacks[i] > top for i in others)
        return max(0, self.big_blind - top) if self.street_index == 0 and matchable else 0

    @property
    def checking_or_calling_amount(self) -> int | None:
        if (seat := self.actor_index) is None:
            return None
        return min(self.stacks[seat], max(self.bets) + self.unposted - self.bets[seat])

    @property
    def raises(self) -> tuple[int, int] | None:
        least = self.min_completion_betting_or_raising_to_amount
        most = self.max_completion_betting_or_raising_to_amount
        if not (least and most) or most <= max(self.bets) + self.unposted:
            return None
        return min(most, least + self.unposted), most

    def verify_folding(self) -> None:
        """`HoldemHand` decides who may fold: an absent player does, even if a check is free."""

    def raise_to(self, chips: int) -> None:
        unposted = self.unposted
        self.complete_bet_or_raise_to(chips)
        if unposted and self.street_index == 0:
            self.completion_betting_or_raising_amount -= unposted


def deal(deck: Sequence[int], stacks: Sequence[int], big_blind: int, blinds: Sequence[int]) -> Hand:
    # Heads-up, PokerKit swaps the two blinds round.
    posted = tuple(blinds[::-1] if len(blinds) == 2 else blinds) or (big_blind // 2, big_blind)
    game = NoLimitTexasHoldem(_AUTOMATIC, True, 0, posted, big_blind)
    rules = (game.deck, game.hand_types, game.streets, game.betting_structure)
    hand = Hand(_AUTOMATIC, *rules, True, 0, posted, 0, stacks, len(stacks), mode=Mode.TOURNAMENT)
    hand.big_blind = big_blind if blinds else 0
    hand.deck_cards = deque(Card.parse("".join(card_names(deck))))
    while hand.can_deal_hole():
        hand.deal_hole()
    return hand
