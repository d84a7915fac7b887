"""One poker hand as plain facts. The table and `/hand` both read it, and it names nobody."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from engine.games.cardroom.ranking import best_score
from engine.games.kinds.terms import Cards

FOLD, CALL = -1, 0  # Any other action is the amount raised to.
BOARD_SIZES = (0, 3, 4, 5)  # By street.
RIVER = 3


class Variant(NamedTuple):
    hole_cards: int
    kit_game: str  # The name of PokerKit's class for it.
    pot_limit: bool = False


VARIANTS = {
    "holdem": Variant(2, "NoLimitTexasHoldem"),
    "omaha": Variant(4, "PotLimitOmahaHoldem", pot_limit=True),
}
"""By the key of their game, which is stored."""


class Forced(StrEnum):
    """Why a seat has to bet, in the order that a short stack pays. The values are stored."""

    ANTE = "ante"
    DEAD_BLIND = "dead blind"  # A small blind that was missed.
    SMALL_BLIND = "small blind"
    BIG_BLIND = "big blind"
    POST = "post"  # To be dealt in before the big blind has come round.
    STRADDLE = "straddle"
    BIG_ANTE = "big-blind ante"


_ORDER = tuple(Forced)
LIVE = (Forced.SMALL_BLIND, Forced.BIG_BLIND, Forced.POST, Forced.STRADDLE)
"""These count towards a call."""
DEAD = (Forced.DEAD_BLIND, Forced.BIG_ANTE)
"""These go to the main pot, however little of it their player or its winner has matched."""
ANTES = (Forced.ANTE, Forced.BIG_ANTE)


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
    mucks: bool = False  # Without it, every hand that reaches a showdown is shown.

    @property
    def ante(self) -> int:
        return next((bet.chips for bet in self.forced_bets if bet.kind in ANTES), 0)

    def paid(self) -> list[ForcedBet]:
        """The forced bets in their order, each as far as its stack reaches."""
        left, paid = list(self.stacks), []
        for seat, kind, owed in sorted(self.forced_bets, key=lambda b: _ORDER.index(b.kind)):
            paid.append(ForcedBet(seat, kind, chips := min(owed, left[seat])))
            left[seat] -= chips
        return paid

    def paid_for(self, *kinds: Forced) -> list[int]:
        """By seat."""
        sums = [0] * len(self.stacks)
        for seat, kind, chips in self.paid():
            sums[seat] += chips if kind in kinds else 0
        return sums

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

    @property
    def is_aggressive(self) -> bool:
        return self.code in ("bet", "raised")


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
    volunteered: tuple[int, ...] = ()  # The seats that chose to show their cards afterwards.

    @property
    def live(self) -> list[int]:
        return [seat for seat in range(len(self.holes)) if seat not in self.position.folded]

    @property
    def shown(self) -> dict[int, Cards]:
        """By seat."""
        return {seat: self.holes[seat] for seat in (*self.shown_down, *self.volunteered)}

    @property
    def last_street_of_betting(self) -> int:
        return self.position.acts[-1].street if self.position.acts else 0

    @property
    def showdown(self) -> list[int]:
        """The seats that reach one. Whoever last bet or raised on the river is first to show."""
        if self.position.actor is not None or len(live := self.live) < 2:
            return []
        leads = [a.seat for a in self.position.acts if a.street == RIVER and a.is_aggressive]
        return sorted(live, key=lambda seat: (bool(leads) and seat < leads[-1], seat))

    @property
    def shown_down(self) -> list[int]:
        """In order. A hand is mucked if it is not all-in, and those shown leave it no pot."""
        order, board = self.showdown, self.position.board
        if not (order and self.deal.mucks and self.last_street_of_betting == RIVER):
            return order  # After an all-in, the hands are turned up before the board is out.
        dead, shown = self.deal.paid_for(*DEAD), list[int]()
        for seat in order:
            rivals = (
                s for s in shown if self.put_in(s) - dead[s] >= self.put_in(seat) - dead[seat]
            )
            to_beat = max((best_score(self.holes[rival], board) for rival in rivals), default=0)
            if not self.position.behind(seat) or best_score(self.holes[seat], board) >= to_beat:
                shown.append(seat)
        return shown

    def put_in(self, seat: int) -> int:
        return self.deal.stacks[seat] - self.position.behind(seat)
