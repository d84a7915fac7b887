"""What each rival may hold, going by what they have done in this hand."""

from collections.abc import Sequence

from engine.games.cardroom.computer.spot import Spot
from engine.games.cardroom.computer.starting import holdings, opening_share
from engine.games.cardroom.ranking import score

_NARROWEST = 0.06  # Of starting hands. Nobody is trusted to hold only aces.
_LIMPING = 0.7
_KEPT_AFTER = {"checked": 1.0, "called": 0.7, "bet": 0.55, "raised": 0.35}
_KEPT_AT_LEAST = 0.1
_BLUFFS_PER_VALUE_HAND = 0.25
_WILD_RAISE = 12  # Times the bet that it raises.
_WHIMS_PER_VALUE_HAND = 0.5


def possible_holdings(spot: Spot, share: float = 1.0) -> list[int]:
    """The best `share` of starting hands, less those that need a card in sight."""
    seen = spot.hole | spot.board
    return [hole for hole in holdings()[: round(share * len(holdings()))] if not hole & seen]


def read_ranges(spot: Spot, rivals: Sequence[int]) -> list[list[int]]:
    shares, wild = _starting_shares(spot), _wild_raisers(spot)
    ranges = [_starting_range(spot, shares.get(seat, 1.0), seat in wild) for seat in rivals]
    kept = [_kept_since_the_flop(spot, seat) for seat in rivals]
    to_sort = {hole for held, share in zip(ranges, kept, strict=True) if share < 1 for hole in held}
    scores = {hole: score(hole | spot.board) for hole in to_sort}
    return [_narrow(held, share, scores) for held, share in zip(ranges, kept, strict=True)]


def _starting_range(spot: Spot, share: float, wild: bool) -> list[int]:
    best = possible_holdings(spot, share)
    if not wild:
        return best
    return _with_a_spread(best, possible_holdings(spot)[len(best) :], _WHIMS_PER_VALUE_HAND)


def _wild_raisers(spot: Spot) -> set[int]:
    """With play money, a raise out of all proportion before the flop is often just a whim."""
    wild, facing = set(), spot.big_blind
    for act in spot.position.acts:
        if act.street == 0 and act.code == "raised":
            if act.chips > _WILD_RAISE * facing:
                wild.add(act.seat)
            facing = act.chips
    return wild


def _starting_shares(spot: Spot) -> dict[int, float]:
    """A raise means more from an early seat, when it is large, and on top of another."""
    shares: dict[int, float] = {}
    to_act: dict[int, int] = {}  # How many were behind each seat at its first turn.
    raiser_share = None
    for act in spot.position.acts:
        if act.street > 0:
            break
        to_act.setdefault(act.seat, spot.seats - 1 - len(to_act))
        if act.code == "raised":
            share = opening_share(to_act[act.seat], spot.seats)
            share *= min(1.0, 5 * spot.big_blind / act.chips) ** 0.5
            if raiser_share is not None:
                share *= 0.45
            raiser_share = share = max(share, _NARROWEST)
        elif act.code == "called":
            share = _LIMPING if raiser_share is None else min(_LIMPING, 2.5 * raiser_share)
        else:
            continue
        shares[act.seat] = min(share, shares.get(act.seat, 1.0))
    return shares


def _kept_since_the_flop(spot: Spot, seat: int) -> float:
    """The share of a rival's starting hands that would have played on as they have."""
    position = spot.position
    if not spot.board:
        return 1.0
    kept = 1.0
    for act in position.acts:
        if act.seat == seat and act.street > 0:
            kept *= _KEPT_AFTER[act.code]
    if bet := min(position.bets[seat], spot.effective_stack):
        kept /= (0.5 + bet / sum(position.pots)) ** 0.5  # Half the pot is the ordinary size.
    return max(kept, _KEPT_AT_LEAST)


def _narrow(held: list[int], share: float, scores: dict[int, int]) -> list[int]:
    """The best on this board, and an even spread of the rest for draws and bluffs."""
    if share >= 1:
        return held
    ordered = sorted(held, key=scores.__getitem__, reverse=True)
    count = max(1, round(share * len(ordered)))
    return _with_a_spread(ordered[:count], ordered[count:], _BLUFFS_PER_VALUE_HAND)


def _with_a_spread(best: list[int], rest: list[int], per_best: float) -> list[int]:
    stride = max(1, round(len(rest) / (len(best) * per_best)))
    return best + rest[stride // 2 :: stride]
