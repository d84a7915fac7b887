"""What `sharp` would do in a player's place, and why, in a line."""

from engine.games.cardroom.computer.outlook import Lookahead
from engine.games.cardroom.computer.sharp import choose
from engine.games.cardroom.computer.spot import Spot
from engine.games.cardroom.history import CALL, FOLD
from engine.games.cardroom.sight import Sight
from engine.games.chance import Chance
from engine.words.text import NOTHING, Number, Text, joined


def hint(sight: Sight, chance: Chance) -> Text:
    spot = Spot(sight)
    move, _, equity, folds = choose(spot, chance)
    if move == CALL and not spot.to_call:
        return Text(
            "Check: it costs nothing, and you win about {wins}% of the time.",
            wins=_percent(Lookahead(spot).equity()),
        )
    own = spot.position.bets[spot.seat]
    price = _percent(_price(spot, own + spot.to_call if move in (CALL, FOLD) else move))
    wins, owed = _percent(equity), Number(spot.to_call)
    if move == FOLD:
        line = Text(
            "Fold: calling {chips} costs {price}% of the pot,"
            " and you win about {wins}% of the time.",
            chips=owed,
            price=price,
            wins=wins,
        )
        why = Text("More bets may push you out first.") if wins > price else NOTHING
        return joined(" ", (line, why))
    if move == CALL:
        line = Text(
            "Call {chips}: it costs {price}% of the pot, and you win about {wins}% of the time.",
            chips=owed,
            price=price,
            wins=wins,
        )
        return joined(" ", (line, Text("The pot is likely to grow.") if wins < price else NOTHING))
    return Text(
        "{move}: it costs {price}% of the pot. Everyone folds about {folds}% of the time,"
        " and if called you win about {wins}%.",
        move=_named(spot, move),
        price=price,
        folds=round(100 * folds),
        wins=wins,
    )


def _price(spot: Spot, bet: int) -> float:
    """What it adds, as a share of the pot with that in. Unmatched chips are left out."""
    position, bet = spot.position, min(bet, spot.effective_stack)
    adds = max(0, bet - position.bets[spot.seat])
    return adds / (sum(position.pots) + sum(min(each, bet) for each in position.bets) + adds)


def _named(spot: Spot, move: int) -> Text:
    if move == spot.reach(spot.seat):
        return Text("All-in")
    if any(spot.position.bets):
        return Text("Raise to {chips}", chips=Number(move))
    return Text("Bet {chips}", chips=Number(move))


def _percent(share: float) -> int:
    return round(100 * share)
