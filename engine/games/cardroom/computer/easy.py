"""A friendly regular, who likes to see a flop and plays their own cards rather than yours."""

from engine.games.cardroom.computer.spot import Spot, sometimes
from engine.games.cardroom.computer.starting import SHORT_BLINDS, pushing_share, standing
from engine.games.cardroom.history import CALL
from engine.games.cardroom.ranking import DECK, score
from engine.games.chance import Chance

DEALS = 100  # Enough to know a hand's strength to about five points, which is all that it needs.


def decide(spot: Spot, chance: Chance) -> int:
    return _after_the_flop(spot, chance) if spot.board else _before_the_flop(spot, chance)


def _before_the_flop(spot: Spot, chance: Chance) -> int:
    place = standing(spot.hole)
    if spot.blinds_deep <= SHORT_BLINDS and not spot.raised:
        pushing = pushing_share(len(spot.rivals), spot.blinds_deep)
        return spot.all_in() if place < pushing else spot.give_up()
    if place < (0.03 if spot.raised else 0.15) and sometimes(chance, 70):
        return spot.raise_pot(3, 4)
    if not spot.to_call:
        return CALL
    calling = 0.85 if spot.seats == 2 else 0.6
    calling *= min(1.0, 2 * spot.big_blind / spot.to_call) ** 0.5
    return CALL if place < max(calling, 0.05) else spot.give_up()


def _after_the_flop(spot: Spot, chance: Chance) -> int:
    strength = _strength(spot, chance)
    if not spot.to_call:
        if strength > 0.72 and sometimes(chance, 70):
            return spot.raise_pot(2, 3) if sometimes(chance, 40) else spot.raise_pot(1, 2)
        return spot.raise_pot(1, 2) if sometimes(chance, 12) else CALL
    if strength > 0.92 and sometimes(chance, 45):
        return spot.raise_pot(1, 2)
    price = spot.to_call / (spot.position.pot_with_bets + spot.to_call)
    return CALL if strength > 0.2 + price else spot.give_up()


def _strength(spot: Spot, chance: Chance) -> float:
    """How often one random hand fails to beat it, however many are in and whatever they did."""
    unseen = [card for card in DECK if not card & (spot.hole | spot.board)]
    needed = 7 - spot.board.bit_count()
    drawn = [unseen[at] for at in chance.draw(len(unseen), needed * DEALS)]
    on_the_river = score(spot.hole | spot.board) if needed == 2 else 0
    held = []
    for start in range(0, len(drawn), needed):
        cards = drawn[start : start + needed]
        if len(set(cards)) == needed:  # A deal with a card in it twice is passed over.
            board = spot.board | sum(cards[2:])
            mine = on_the_river or score(spot.hole | board)
            held.append(mine >= score(cards[0] | cards[1] | board))
    return sum(held) / max(1, len(held))
