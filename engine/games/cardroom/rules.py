"""One hand of no-limit hold'em. PokerKit knows the rules; the deck is ours.

PokerKit's state cannot be stored, so a hand is replayed from its deck and its actions. The library
takes half a second and 18 MB to import, so only a server that plays hold'em loads it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

from engine.words.phrases import phrase
from engine.words.text import Text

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
BOARD_SIZES = (0, 3, 4, 5)  # By street.


class Act(NamedTuple):
    """Something that a seat did."""

    seat: int
    street: int
    code: str  # folded, called, checked, raised or bet.
    chips: int  # What a call paid, or what a bet or raise came to.
    all_in: bool


@dataclass(frozen=True)
class Position:
    """Where a hand stands. Seats run from left of the button round to it.

    All of it is public while there is an `actor`, and the rest once the board has been shown.
    """

    actor: int | None
    stacks: tuple[int, ...]
    bets: tuple[int, ...]
    folded: tuple[int, ...]
    last_actions: tuple[str, ...]  # Each seat's last code on this street, or a fold, or empty.
    board: tuple[str, ...]
    pots: tuple[int, ...]
    to_call: int
    raises: tuple[int, int] | None  # The least and the most that the actor may raise to.
    awards: tuple[tuple[int, ...], ...]  # Once over: what each pot paid each seat.
    acts: tuple[Act, ...] = ()

    @property
    def pot_with_bets(self) -> int:
        return sum(self.pots) + sum(self.bets)

    def pot_raise(self, numerator: int, denominator: int) -> int:
        """What a raise of this share of the pot, after calling, comes to."""
        return max(self.bets) + (self.pot_with_bets + self.to_call) * numerator // denominator


def load_rules() -> None:
    import_module("engine.games.cardroom.kit")


def hole_positions(seat: int, seats: int) -> tuple[int, int]:
    return seat, seats + seat


def board_positions(seats: int) -> tuple[int, ...]:
    """A card is burnt before the flop, the turn and the river."""
    return tuple(2 * seats + offset for offset in (1, 2, 3, 5, 7))


def replay(
    deck: Sequence[int],
    stacks: Sequence[int],
    big_blind: int,
    actions: Sequence[int],
    blinds: Sequence[int] = (),
) -> Position:
    """`blinds` is what each seat posts, negative where a player posts to come in out of turn.

    Without it the first two seats post, and a short big blind is called for only what it is.
    """
    from pokerkit import ChipsPushing

    from engine.games.cardroom.kit import deal

    state = deal(deck, stacks, big_blind, blinds)
    acts: list[Act] = []
    acted_at: dict[int, int] = {}  # The bet that each seat last matched on this street.
    for action in actions:
        seat, street, facing = state.actor_index, state.street_index, max(state.bets)
        assert seat is not None
        assert street is not None
        acted_at[seat] = max(facing + state.unposted, action)
        behind, bet = state.stacks[seat], state.bets[seat]
        if action == FOLD:
            state.fold()
            acts.append(Act(seat, street, "folded", 0, False))
        elif action == CALL:
            paid = state.check_or_call().amount
            acts.append(Act(seat, street, "called" if paid else "checked", paid, paid == behind))
        else:
            state.raise_to(action)
            code = "raised" if facing else "bet"
            acts.append(Act(seat, street, code, action, action == behind + bet))
        if state.street_index != street:
            acted_at.clear()

    actor = state.actor_index
    folded = tuple(act.seat for act in acts if act.code == "folded")
    said = {a.seat: a.code for a in acts if a.street == state.street_index or a.code == "folded"}
    # PokerKit lets an all-in of less than a blind reopen the raising for those who have acted.
    closed = actor in acted_at and max(state.bets) - acted_at[actor] < big_blind
    awards = tuple(op.amounts for op in state.operations if isinstance(op, ChipsPushing))
    if len(folded) == len(stacks) - 1:
        awards = (_uncontested(stacks, state.stacks, folded),)
    return Position(
        actor=actor,
        stacks=tuple(state.stacks),
        bets=tuple(state.bets),
        folded=folded,
        last_actions=tuple(said.get(seat, "") for seat in range(len(stacks))),
        board=tuple(repr(card) for [card] in state.board_cards),
        pots=tuple(state.pot_amounts),
        to_call=state.checking_or_calling_amount or 0,
        raises=None if closed else state.raises,
        awards=awards,
        acts=tuple(acts),
    )


def _uncontested(
    before: Sequence[int], after: Sequence[int], folded: Sequence[int]
) -> tuple[int, ...]:
    """The pot has the winner's own chips in it, as far as they were matched."""
    lost = [before[seat] - after[seat] for seat in folded]
    return tuple(0 if seat in folded else sum(lost) + max(lost) for seat in range(len(before)))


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
