"""A competent player: takes whichever move is worth most against these rivals."""

from math import inf

from engine.games.cardroom.computer.outlook import Lookahead, Outlook
from engine.games.cardroom.computer.spot import Spot
from engine.games.cardroom.computer.starting import opening_share, standing
from engine.games.cardroom.history import CALL, FOLD
from engine.games.chance import Chance

_SIZES = ((1, 2), (2, 3), (3, 4), (1, 1))  # Of the pot.
_ALL_IN_WITHIN = 6  # Pots before the flop. Any deeper, all-in is not worth a thought.
_CAUTION = 0.25  # Of the chips that a pure bluff risks, since it rests on a guess at the answer.
_FOR_VALUE = 0.6  # With this equity when called, a raise is no bluff at all.
_WHIM = 0.04  # Of the pot, either way, so that a close choice does not always go the same way.


def decide(spot: Spot, chance: Chance) -> int:
    return choose(spot, chance).move


def choose(spot: Spot, chance: Chance) -> Outlook:
    """A fold comes with the equity that a call would have had."""
    ahead, position = Lookahead(spot), spot.position
    best = ahead.at(CALL)
    if spot.to_call and (best.worth < 0 or _is_first_in(spot)):
        best = best._replace(move=FOLD, worth=0)
    to_beat = best.worth + _WHIM * position.pot_with_bets * (chance.draw(21)[0] - 10) / 10
    if not (spot.board or spot.raised) and standing(spot.hole) < _sure_opens(spot):
        to_beat = -inf
    for move in _raises(spot, chance):
        outlook = ahead.at(move)
        risked = min(move, spot.effective_stack) - position.bets[spot.seat]
        worth = outlook.worth - _CAUTION * risked * max(0.1, 1 - outlook.equity / _FOR_VALUE)
        if worth > to_beat:
            best, to_beat = outlook, worth
    return best


def _is_first_in(spot: Spot) -> bool:
    """Then it raises or folds, unless only the big blind is left or no raise is allowed."""
    unopened = not (spot.board or spot.raised or spot.limpers)
    return unopened and len(spot.rivals) > 1 and spot.position.raises is not None


def _sure_opens(spot: Spot) -> float:
    """The share of starting hands that it raises with against anyone, if nobody has yet."""
    return opening_share((1 - spot.seat) % spot.seats, spot.seats) / (2 + 2 * spot.limpers)


def _raises(spot: Spot, chance: Chance) -> list[int]:
    """After the flop a size is drawn blind, so bluffs and value bets come in the same ones."""
    if not spot.position.raises:
        return []
    if spot.board:
        return [spot.raise_pot(*_SIZES[chance.draw(len(_SIZES))[0]])]
    moves = {spot.raise_pot(1, 1) if spot.raised or spot.limpers else spot.raise_pot(3, 4)}
    if spot.effective_stack <= _ALL_IN_WITHIN * (spot.position.pot_with_bets + spot.to_call):
        moves.add(spot.all_in())
    return sorted(moves)
