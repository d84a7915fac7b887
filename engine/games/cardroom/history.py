"""One poker hand as plain facts. The table and `/hand` both read it, and it names nobody."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engine.games.kinds.terms import Cards

FOLD, CALL = -1, 0  # Any other action is the amount raised to.
BOARD_SIZES = (0, 3, 4, 5)  # By street.


class Variant(NamedTuple):
    hole_cards: int
    kit_game: str  # The name of PokerKit's class for it.


VARIANTS = {"holdem": Variant(2, "NoLimitTexasHoldem")}
"""The keys are stored."""


class Forced(StrEnum):
    """Why a seat has to bet. The values are stored."""

    SMALL_BLIND = "small blind"
    BIG_BLIND = "big blind"
    POST = "post"  # To be dealt in before the big blind has come round.
    DEAD_BLIND = "dead blind"  # A small blind that was missed. It counts towards no call.


class ForcedBet(NamedTuple):
    seat: int
    kind: Forced
    chips: int  # What is owed. A short stack pays what it has.


@dataclass(frozen=True)
class Deal:
    """What is settled before the first action. Seat 0 is left of the button, which is last."""

    variant: str
    stacks: tuple[int, ...]
    big_blind: int
    forced_bets: tuple[ForcedBet, ...]
    # Whether the others call a whole big blind, even if its own player could not pay it.
    whole_blind: bool = True

    def dead_blind(self, seat: int) -> int:
        """What a seat pays for a missed small blind. That comes before any other bet."""
        owed = (b.chips for b in self.forced_bets if (b.seat, b.kind) == (seat, Forced.DEAD_BLIND))
        return min(sum(owed), self.stacks[seat])

    def hole_positions(self, seat: int) -> range:
        """Where a seat's cards lie in the deck."""
        return range(seat, self._dealt, len(self.stacks))

    def board_positions(self) -> tuple[int, ...]:
        """A card is burnt before the flop, the turn and the river."""
        return tuple(self._dealt + offset for offset in (1, 2, 3, 5, 7))

    @property
    def _dealt(self) -> int:
        return VARIANTS[self.variant].hole_cards * len(self.stacks)


class Act(NamedTuple):
    """Something that a seat did."""

    seat: int
    street: int
    code: str  # folded, called, checked, raised or bet.
    chips: int  # What a call paid, or what a bet or raise came to.
    all_in: bool


@dataclass(frozen=True)
class Position:
    """Where a hand stands.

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

    def behind(self, seat: int) -> int:
        """What a seat has not put in."""
        return self.stacks[seat] - self.won(seat)

    def won(self, seat: int) -> int:
        return sum(award[seat] for award in self.awards)

    def pot_raise(self, numerator: int, denominator: int) -> int:
        """What a raise of this share of the pot, after calling, comes to."""
        return max(self.bets) + (self.pot_with_bets + self.to_call) * numerator // denominator


class History(NamedTuple):
    deal: Deal
    holes: tuple[Cards, ...]  # By seat. Only those in `shown` are ever public.
    position: Position

    @property
    def live(self) -> list[int]:
        return [seat for seat in range(len(self.holes)) if seat not in self.position.folded]

    @property
    def shown(self) -> dict[int, Cards]:
        """By seat. Every hand that reaches a showdown is shown, and no other ever is."""
        is_showdown = self.position.actor is None and len(self.live) > 1
        return {seat: self.holes[seat] for seat in self.live if is_showdown}

    def put_in(self, seat: int) -> int:
        return self.deal.stacks[seat] - self.position.behind(seat)
