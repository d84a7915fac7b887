"""A competent player: opens by position, then weighs the price against its equity."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.games.cardroom.computer.equity import equities
from engine.games.cardroom.computer.ranges import read_ranges
from engine.games.cardroom.computer.spot import Spot, sometimes
from engine.games.cardroom.computer.starting import (
    SHORT_BLINDS,
    opening_share,
    pushing_share,
    standing,
)
from engine.games.cardroom.history import CALL, FOLD
from engine.games.chance import Chance

_FLOP, _RIVER = 3, 5  # Cards on the board.


class Outlook(NamedTuple):
    rivals: int
    equity: float  # Against all of them.
    worth: float  # The chips that a call can expect back at a showdown.

    @property
    def lead(self) -> float:
        """0 for an equal share of the pot and 1 for all of it, however many are in."""
        equal = 1 / (self.rivals + 1)
        return (self.equity - equal) / (1 - equal)


def decide(spot: Spot, chance: Chance) -> int:
    if not spot.board and not spot.raised:
        return _open(spot, chance)
    outlook = _look_ahead(spot, chance)
    if not spot.board:
        return _answer_a_raise(spot, outlook, chance)
    if spot.to_call:
        return _answer_a_bet(spot, outlook, chance)
    return _bet_or_check(spot, outlook, chance)


def _open(spot: Spot, chance: Chance) -> int:
    place = standing(spot.hole)
    if spot.blinds_deep <= SHORT_BLINDS:
        pushing = pushing_share(len(spot.rivals), spot.blinds_deep)
        return spot.all_in() if place < pushing else spot.give_up()
    opening = opening_share(len(spot.unheard), spot.seats)
    if not spot.limpers and place < opening:
        half_blinds = 5 if sometimes(chance, 75) else 6
        return spot.raise_to(half_blinds * spot.big_blind // 2)
    if place < opening / (1 + spot.limpers):
        return spot.raise_to((3 + spot.limpers) * spot.big_blind)
    return CALL if place < opening else spot.give_up()


def _answer_a_raise(spot: Spot, outlook: Outlook, chance: Chance) -> int:
    if outlook.lead > 0.14 + 0.02 * len(spot.unheard):
        return spot.raise_pot(1, 1)
    if _worth_a_call(spot, outlook):
        return spot.all_in() if spot.blinds_deep <= SHORT_BLINDS else CALL
    # The best of the hands that would fold make the bluffs, since they do best when called.
    nearly = outlook.worth > spot.to_call
    if nearly and outlook.rivals == 1 and _can_bluff(spot) and sometimes(chance, 12):
        return spot.raise_pot(1, 1)
    return spot.give_up()


def _answer_a_bet(spot: Spot, outlook: Outlook, chance: Chance) -> int:
    river = len(spot.position.board) == _RIVER
    if outlook.lead > 0.62 and (river or sometimes(chance, 75)):
        return spot.raise_pot(3, 4)
    may_improve = not river and outlook.rivals == 1 and 0.28 < outlook.equity < 0.42
    if may_improve and _can_bluff(spot) and sometimes(chance, 12):
        return spot.raise_pot(3, 4)
    return CALL if _worth_a_call(spot, outlook) else FOLD


def _bet_or_check(spot: Spot, outlook: Outlook, chance: Chance) -> int:
    river = len(spot.position.board) == _RIVER
    if outlook.lead > (0.4 if river else 0.25):
        percent = 100 if river else 88
    else:
        percent = _bluff_percent(spot, outlook)
    if not sometimes(chance, percent):
        return CALL
    # Bluffs and value bets come in the same sizes, so the size gives nothing away.
    sizes = ((1, 2), (2, 3)) if len(spot.position.board) == _FLOP else ((2, 3), (3, 4), (1, 1))
    return spot.raise_pot(*sizes[chance.draw(len(sizes))[0]])


def _bluff_percent(spot: Spot, outlook: Outlook) -> int:
    cards = len(spot.position.board)
    if outlook.rivals > 2 or not _can_bluff(spot):
        return 0
    if cards == _RIVER:
        percent = 18 if outlook.equity < 0.2 else 0  # A middling hand would rather show down.
    elif cards == _FLOP and spot.has_initiative:
        percent = 50
    else:
        percent = 25 if outlook.equity > 0.3 else 8
    if not spot.in_position:
        percent = percent * 2 // 3
    return percent // outlook.rivals


def _can_bluff(spot: Spot) -> bool:
    """Everyone is still able to fold, and a bet would not commit this seat's stack."""
    nobody_all_in = all(spot.position.stacks[seat] for seat in spot.rivals)
    return nobody_all_in and 3 * spot.position.pot_raise(3, 4) < spot.effective_stack


def _worth_a_call(spot: Spot, outlook: Outlook) -> bool:
    """With betting still to come, a hand is sometimes pushed out before it can collect."""
    all_in = spot.position.bets[spot.seat] + spot.to_call >= spot.effective_stack
    if all_in or len(spot.position.board) == _RIVER:
        collected = 1.0
    else:
        collected = 0.92 if spot.in_position else 0.8
    if not spot.board:
        collected -= 0.03 * len(spot.unheard)
    return outlook.worth * collected >= spot.to_call


def _look_ahead(spot: Spot, chance: Chance) -> Outlook:
    """Rivals who have not yet had a turn are expected to fold, and the others to call."""
    unheard = spot.unheard
    rivals = sorted((s for s in spot.rivals if s not in unheard), key=spot.reach, reverse=True)
    shares = equities(spot, read_ranges(spot, rivals), chance)
    worth = sum(share * pot for share, pot in zip(shares, _pots(spot, rivals), strict=True))
    return Outlook(len(rivals), shares[-1], worth)


def _pots(spot: Spot, rivals: Sequence[int]) -> list[int]:
    """What a call plays for against only the deepest rival, the deepest two, and so on."""
    position = spot.position
    called = position.bets[spot.seat] + spot.to_call
    bets = list(position.bets)
    for seat in (spot.seat, *rivals):
        bets[seat] = min(called, spot.reach(seat))
    within_reach = [sum(min(bet, bets[seat]) for bet in bets) for seat in rivals]
    pots = [this - below for this, below in zip(within_reach, [*within_reach[1:], 0], strict=True)]
    if position.pots:
        main, *sides = position.pots
        with_chips = sum(spot.reach(seat) > 0 for seat in rivals)
        pots[-1] += main
        pots[with_chips - 1] += sum(sides)
    return pots
