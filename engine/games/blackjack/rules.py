"""One round of blackjack: six decks, the dealer stands on soft 17 and peeks."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from engine.games.cards import DECK_SIZE
from engine.games.chance import Chance, shuffled

Shoe = Iterator[int]
SHOE_SIZE = 6 * DECK_SIZE
MAX_HANDS = 4
ACE = 1
TIME_OUT = "time out"


def new_shoe(chance: Chance) -> Shoe:
    return shuffled(SHOE_SIZE, chance)


def value(card: int) -> int:
    return min(card % 13 + 1, 10)


class Total(NamedTuple):
    points: int
    soft: bool

    def __str__(self) -> str:
        return f"soft {self.points}" if self.soft and self.points < 21 else str(self.points)


def total(cards: tuple[int, ...]) -> Total:
    values = [value(card) for card in cards]
    soft = ACE in values and sum(values) <= 11
    return Total(sum(values) + 10 * soft, soft)


def is_natural(cards: tuple[int, ...]) -> bool:
    return len(cards) == 2 and total(cards).points == 21


def insurance_cost(stake: int) -> int:
    """Half the stake. Like every half chip, the odd one goes against the player."""
    return (stake + 1) // 2


@dataclass(frozen=True, slots=True)
class Hand:
    player: int
    stake: int
    cards: tuple[int, ...]
    split: bool = False
    stood: bool = False
    surrendered: bool = False
    doubled: bool = False
    timed_out: bool = False

    @property
    def blackjack(self) -> bool:
        return not self.split and is_natural(self.cards)

    @property
    def bust(self) -> bool:
        return total(self.cards).points > 21

    @property
    def in_play(self) -> bool:
        return not (self.stood or self.surrendered) and total(self.cards).points < 21

    def payout(self, dealer: tuple[int, ...]) -> int:
        if self.surrendered:
            return self.stake // 2
        if is_natural(dealer):
            return self.stake if self.blackjack else 0
        if self.blackjack:
            return self.stake + self.stake * 3 // 2
        mine, theirs = total(self.cards).points, total(dealer).points
        if mine > 21 or mine < theirs <= 21:
            return 0
        return self.stake if mine == theirs else 2 * self.stake


@dataclass(frozen=True, slots=True)
class Deal:
    """Whatever takes a shoe expects it just past the cards in `dealt`."""

    hands: tuple[Hand, ...]
    dealer: tuple[int, ...]  # The up card first.
    dealt: tuple[int, ...]
    asked: tuple[int, ...] = ()  # Who has yet to answer about insurance.
    insurance: dict[int, int] = field(default_factory=dict)
    to_act: int | None = None  # Which hand.
    over: bool = False

    @classmethod
    def start(cls, bets: Mapping[int, int], shoe: Shoe, unasked: Collection[int] = ()) -> Self:
        """A card to each player and one to the dealer, twice round."""
        circle = len(bets) + 1
        dealt = tuple(next(shoe) for _ in range(2 * circle))
        hands = tuple(Hand(*bet, dealt[seat::circle]) for seat, bet in enumerate(bets.items()))
        dealer = dealt[circle - 1 :: circle]
        asked = tuple(p for p in bets if p not in unasked) if value(dealer[0]) == ACE else ()
        return cls(hands, dealer, dealt, asked)._go_on(shoe)

    def insure(self, player: int, taken: bool, shoe: Shoe) -> Self:
        cost = {player: insurance_cost(self.stake(player))} if taken else {}
        asked = tuple(other for other in self.asked if other != player)
        return replace(self, asked=asked, insurance=self.insurance | cost)._go_on(shoe)

    @property
    def hand(self) -> Hand:
        assert self.to_act is not None
        return self.hands[self.to_act]

    def moves(self, free: int) -> list[str]:
        """What the hand to act may do, for a player with this many free chips."""
        hand, moves = self.hand, ["hit", "stand"]
        if len(hand.cards) == 2:
            if free >= hand.stake:
                moves.append("double")
                pair = value(hand.cards[0]) == value(hand.cards[1])
                if pair and len(self.hands_of(hand.player)) < MAX_HANDS:
                    moves.append("split")
            if not hand.split:
                moves.append("surrender")
        return moves

    def play(self, move: str, shoe: Shoe) -> Self:
        """Make one of the `moves`, or stand with `TIME_OUT`."""
        hand, at = self.hand, self.to_act or 0
        drawn = tuple(next(shoe) for _ in range({"hit": 1, "double": 1, "split": 2}.get(move, 0)))
        match move:
            case "hit":
                after = [replace(hand, cards=hand.cards + drawn)]
            case "double":
                cards, stake = hand.cards + drawn, 2 * hand.stake
                after = [replace(hand, cards=cards, stake=stake, stood=True, doubled=True)]
            case "split":  # Split aces get one card each.
                aces = value(hand.cards[0]) == ACE
                pairs = zip(hand.cards, drawn, strict=True)
                after = [replace(hand, cards=cards, split=True, stood=aces) for cards in pairs]
            case "surrender":
                after = [replace(hand, surrendered=True)]
            case _:
                after = [replace(hand, stood=True, timed_out=move == TIME_OUT)]
        hands = (*self.hands[:at], *after, *self.hands[at + 1 :])
        return replace(self, hands=hands, dealt=self.dealt + drawn)._go_on(shoe)

    def _go_on(self, shoe: Shoe) -> Self:
        if self.asked:
            return self
        dealer = self.dealer
        if not is_natural(dealer):
            for at, hand in enumerate(self.hands):
                if hand.in_play:
                    return self if at == self.to_act else replace(self, to_act=at)
            if not all(hand.bust or hand.surrendered or hand.blackjack for hand in self.hands):
                while total(dealer).points < 17:
                    dealer += (next(shoe),)
        return replace(self, dealer=dealer, dealt=self.dealt + dealer[2:], to_act=None, over=True)

    def hands_of(self, player: int) -> list[Hand]:
        return [hand for hand in self.hands if hand.player == player]

    def stake(self, player: int) -> int:
        return sum(hand.stake for hand in self.hands_of(player)) + self.insurance.get(player, 0)

    def payout(self, player: int) -> int:
        insured = 3 * self.insurance.get(player, 0) if is_natural(self.dealer) else 0
        return insured + sum(hand.payout(self.dealer) for hand in self.hands_of(player))
