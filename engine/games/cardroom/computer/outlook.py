"""What a move is worth: every way that the rivals may answer it, by how likely each is."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from engine.games.cardroom.computer.habits import CALLS, FOLDS, OVERBETS, RAISES, expect
from engine.games.cardroom.computer.ranges import read_ranges
from engine.games.cardroom.computer.spot import Spot
from engine.games.cardroom.history import CALL

# These three are by street.
_LUCK_SHARED = (1.0, 0.6, 0.4, 0.0)  # How far a board that beats one rival also beats the next.
_LATER_BETS = (1.2, 1.2, 0.8, 0.0)  # How much they add to a good hand, and take from a poor one.
_ACTING_LAST = (0.08, 0.06, 0.04, 0.0)
_DOUBT, _UNDER_FIRE = 0.02, 0.1  # Taken off a hand's share. Whoever has bet often bets again.
# The share of all hands that an ordinary player keeps against the first, second and third raise.
_KEPT = ((0.12, 0.11, 0.11), (0.38, 0.2, 0.12))  # Before the flop, and after it.


class Outlook(NamedTuple):
    move: int
    worth: float  # In chips, beside a fold.
    equity: float  # The share of a showdown that it wins, if it is called.
    folds: float  # How often everyone folds to it.


class _Pot(NamedTuple):
    """A way that the betting on this street may end."""

    chance: float
    equity: float
    chips: float
    bet: float  # As much of this seat's as somebody matches.

    def merged(self, other: "_Pot") -> "_Pot":
        chance = self.chance + other.chance
        share = other.chance / chance if chance else 0.0
        return _Pot(
            chance,
            self.equity + share * (other.equity - self.equity),
            self.chips + share * (other.chips - self.chips),
            self.bet + share * (other.bet - self.bet),
        )


class Lookahead:
    def __init__(self, spot: Spot) -> None:
        self._spot = spot
        self._ranges, self._story = read_ranges(spot)
        self._rivals = sorted(spot.rivals, key=spot.reach, reverse=True)
        self._stack = spot.effective_stack
        self._own = spot.position.bets[spot.seat]
        self._edge = _ACTING_LAST[spot.street] * (1 if spot.in_position else -1)
        self._edge -= _UNDER_FIRE if spot.board and spot.to_call else _DOUBT

    def at(self, move: int) -> Outlook:
        """For a check, a call or a raise."""
        spot, bets = self._spot, self._spot.position.bets
        bet = min(move or self._own + spot.to_call, self._stack)
        others = self._pot_without_own(bet)
        pots = [_Pot(1.0, 1.0, others, 0)]  # By how many rivals stay in, if none of them raises.
        raised = if_raised = 0.0
        for seat in self._rivals:
            held, matched = self._ranges[seat], min(bet, spot.reach(seat))
            shares = self._answer(seat, move, bet, others + bet)
            for choice in (RAISES, OVERBETS):
                if shares[choice]:
                    equity = held.after(choice, shares).equity
                    raised += shares[choice]
                    if_raised += shares[choice] * self._once_raised(seat, choice, bet, equity)
            equity = (held if shares[CALLS] == 1 else held.after(CALLS, shares)).equity
            equity = 1 - (1 - equity) * self._share_at_stake(seat, bet)
            pots = self._joined(pots, shares, equity, matched, max(0, matched - bets[seat]))

        unraised, called = sum(pot.chance for pot in pots), pots[1]
        worth = pots[0].chance * (others + self._own)
        for rivals, pot in enumerate(pots[1:], 1):
            back = self._collected(pot.equity, pot.chips + pot.bet, self._stack - bet, rivals)
            worth += pot.chance * (back - pot.bet + self._own)
            called = called.merged(pot) if rivals > 1 else called
        if raised:
            worth += (1 - unraised) * if_raised / raised
        return Outlook(move, worth, called.equity, pots[0].chance)

    def equity(self) -> float:
        """Its share of a showdown against everyone, going by what they have done so far."""
        equity = 1.0
        for held in self._ranges.values():
            equity = self._against_both(equity, held.equity)
        return equity

    def _against_both(self, one: float, other: float) -> float:
        shared = _LUCK_SHARED[self._spot.street] * (1 - one) * (1 - other)
        return one * other / max(1e-9, 1 - shared)

    def _pot_without_own(self, bet: int) -> int:
        """What this seat can win with a bet of this size, before anyone answers it."""
        position = self._spot.position
        return sum(position.pots) + sum(min(b, bet) for b in position.bets) - min(self._own, bet)

    def _answer(self, seat: int, move: int, bet: int, pot: int) -> Sequence[float]:
        spot, story = self._spot, self._story
        has_answered = move == CALL and seat in story.acted and spot.position.bets[seat] >= bet
        if has_answered or not spot.position.stacks[seat]:
            return (0, 1, 0, 0)
        all_in = bet >= min(self._stack, spot.reach(seat))
        raises = story.raises + (move != CALL)
        situation = story.situation(seat, min(bet, spot.reach(seat)), pot, raises, all_in=all_in)
        folds, calls, *raising = expect(spot.notes[seat], situation)
        if all_in:
            calls, raising = calls + sum(raising), [0, 0]
        if folds:  # However often they fold, they keep a good hand, and they may have shown one.
            kept = _KEPT[bool(spot.board)][min(raises, 3) - 1] if raises else 0
            good = self._ranges[seat].among_best(kept * (1 - folds) / (1 - situation.usual[FOLDS]))
            spared = max(0, folds - 1 + good)
            folds, calls = folds - spared, calls + spared
        return (folds, calls, *raising)

    def _share_at_stake(self, seat: int, bet: int) -> float:
        """A rival who is all in for less has no claim on the side pots."""
        position = self._spot.position
        if position.stacks[seat] or seat == self._rivals[0]:
            return 1.0
        theirs = min(bet, position.bets[seat])
        claim = sum(position.pots) + theirs * (1 + len(self._rivals)) if theirs else 0
        return min(1.0, (claim or sum(position.pots[:1])) / (self._pot_without_own(bet) + bet))

    def _joined(
        self, pots: list[_Pot], shares: Sequence[float], equity: float, matched: int, adds: int
    ) -> list[_Pot]:
        """With one more rival, who folds or calls. The deepest come first."""
        after = [_Pot(pot.chance * shares[FOLDS], *pot[1:]) for pot in pots]
        for rivals, pot in enumerate(pots, 1):
            both = self._against_both(pot.equity, equity)
            stays = _Pot(pot.chance * shares[CALLS], both, pot.chips + adds, max(pot.bet, matched))
            if rivals < len(pots):
                after[rivals] = stays.merged(after[rivals])
            else:
                after.append(stays)
        return after

    def _once_raised(self, seat: int, choice: int, bet: int, equity: float) -> float:
        """The better of folding and calling, if this rival raises."""
        spot = self._spot
        dead = self._pot_without_own(bet) - min(bet, spot.position.bets[seat])
        most = min(self._stack, spot.reach(seat))
        raised = min(most, bet + (dead + 2 * bet) * (5 if choice == OVERBETS else 0.75))
        calling = self._collected(equity, dead + 2 * raised, most - raised, 1) - raised
        return max(-bet, calling) + self._own

    def _collected(self, equity: float, pot: float, behind: float, rivals: int) -> float:
        """With betting to come, a good hand wins more than its share, and a poor one less."""
        spot = self._spot
        if behind <= 0 or not (later := _LATER_BETS[spot.street]):
            return equity * pot
        strength: float = max(0, equity) ** (log(2) / log(rivals + 1))  # 0.5 for an equal share.
        room: float = min(1.0, behind / pot / 2) ** 0.5
        return equity * pot * (1 + room * (later * (strength - 0.5) + self._edge))
