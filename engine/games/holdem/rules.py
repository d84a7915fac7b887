"""One hand of no-limit hold'em. PokerKit knows the rules; the deck is ours.

PokerKit's state cannot be stored, so a hand is replayed from its deck and its actions. The library
takes half a second and 18 MB to import, so only a server that plays hold'em loads it.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.games.cards import card_names
from engine.phrases import phrase
from engine.text import (
    Text,
)

if TYPE_CHECKING:
    from pokerkit import State

FOLD, CALL = -1, 0  # Any other action is the amount raised to.
_HAND_NAMES = {
    "HIGH_CARD": Text("High card"),
    "ONE_PAIR": Text("One pair"),
    "TWO_PAIR": Text("Two pair"),
    "THREE_OF_A_KIND": Text("Three of a kind"),
    "STRAIGHT": Text("Straight"),
    "FLUSH": Text("Flush"),
    "FULL_HOUSE": Text("Full house"),
    "FOUR_OF_A_KIND": Text("Four of a kind"),
    "STRAIGHT_FLUSH": Text("Straight flush"),
}


@dataclass(frozen=True)
class Position:
    """Where a hand stands; all of it is public. Seats run from left of the button round to it."""

    actor: int | None
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    folded: tuple[int, ...]
    last_actions: tuple[str, ...]  # Codes: folded, called, checked, raised, bet, or empty.
    board: tuple[str, ...]
    pots: tuple[int, ...]
    to_call: int
    raises: tuple[int, int] | None  # The least and the most that the actor may raise to.
    awards: tuple[tuple[int, ...], ...]  # Once over: what each pot paid each seat.

    @property
    def pot_with_bets(self) -> int:
        return sum(self.pots) + sum(self.bets)

    def pot_raise(self, numerator: int, denominator: int) -> int:
        """What a raise of this share of the pot, after calling, comes to."""
        return max(self.bets) + (self.pot_with_bets + self.to_call) * numerator // denominator


def load_rules() -> None:
    import pokerkit  # noqa: F401


def hole_positions(seat: int, seats: int) -> tuple[int, int]:
    return seat, seats + seat


def board_positions(seats: int) -> tuple[int, ...]:
    """A card is burnt before the flop, the turn and the river."""
    return tuple(2 * seats + offset for offset in (1, 2, 3, 5, 7))


def _deal(deck: Sequence[int], stacks: Sequence[int], big_blind: int) -> "State":
    from pokerkit import Automation, Card, Mode, NoLimitTexasHoldem

    # Tournament mode refuses a fold when checking is free. Cash mode allows it, and can then crash.
    automations = tuple(step for step in Automation if step is not Automation.HOLE_DEALING)
    blinds = (big_blind // 2, big_blind)
    game = NoLimitTexasHoldem(automations, True, 0, blinds, big_blind, mode=Mode.TOURNAMENT)
    state = game(stacks, len(stacks))
    state.deck_cards = deque(Card.parse("".join(card_names(deck))))
    while state.can_deal_hole():
        state.deal_hole()
    return state


def replay(
    deck: Sequence[int], stacks: Sequence[int], big_blind: int, actions: Sequence[int]
) -> Position:
    from pokerkit import ChipsPushing

    state = _deal(deck, stacks, big_blind)
    said: dict[int, str] = {}
    folded: list[int] = []
    acted_at: dict[int, int] = {}  # The bet that each seat last matched on this street.
    for action in actions:
        seat, street, facing = state.actor_index, state.street_index, max(state.bets)
        assert seat is not None
        acted_at[seat] = max(facing, action)
        if action == FOLD:
            state.fold()
            folded.append(seat)
            said[seat] = "folded"
        elif action == CALL:
            said[seat] = "called" if state.check_or_call().amount else "checked"
        else:
            state.complete_bet_or_raise_to(action)
            said[seat] = "raised" if facing else "bet"
        if state.street_index != street:
            acted_at.clear()

    actor = state.actor_index
    least = state.min_completion_betting_or_raising_to_amount
    most = state.max_completion_betting_or_raising_to_amount
    # PokerKit lets an all-in of less than a blind reopen the raising for those who have acted.
    closed = actor in acted_at and max(state.bets) - acted_at[actor] < big_blind
    return Position(
        actor=actor,
        stacks=tuple(state.stacks),
        bets=tuple(state.bets),
        folded=tuple(folded),
        last_actions=tuple(said.get(seat, "") for seat in range(len(stacks))),
        board=tuple(repr(card) for [card] in state.board_cards),
        pots=tuple(state.pot_amounts),
        to_call=state.checking_or_calling_amount or 0,
        raises=(least, most) if least and most and not closed else None,
        awards=tuple(op.amounts for op in state.operations if isinstance(op, ChipsPushing)),
    )


@phrase("holdem.hand")
def _hand_name(code: str) -> Text:
    return _HAND_NAMES[code]


def best_hand(hole: Sequence[str], board: Sequence[str]) -> tuple[Text, tuple[str, ...]]:
    """The name and the cards of the best hand so far."""
    from pokerkit import StandardHighHand

    if not board:
        return _hand_name("ONE_PAIR" if hole[0][0] == hole[1][0] else "HIGH_CARD"), tuple(hole)
    hand = StandardHighHand.from_game("".join(hole), "".join(board))
    return _hand_name(hand.entry.label.name), tuple(map(repr, hand.cards))
