"""How many chips a player may bring to a cash table."""

from engine.games.cardroom.house_rules import TableRules
from engine.games.kinds.terms import RETURN_MINUTES, Mover
from engine.words.amounts import Amount
from engine.words.errors import Refusal, WrongPrice
from engine.words.text import Chips


def least(mover: Mover, rules: TableRules, big_blind: int) -> int:
    """Nobody pockets their winnings by leaving for a moment."""
    return max(rules.least_blinds * big_blind, min(mover.took, mover.free))


def price(mover: Mover, amount: Amount, rules: TableRules, big_blind: int, stack: int) -> int:
    most = rules.most_blinds * big_blind
    if stack >= most:
        raise Refusal("A stack can be topped up to {most}, and yours is there.", most=Chips(most))
    low = 1 if stack else least(mover, rules, big_blind)
    high = min(mover.free, max(low, most - stack))
    if high < low:
        raise Refusal(
            "You need at least {low}, and have {free} free.", low=Chips(low), free=Chips(mover.free)
        )
    if low <= (chips := amount.of(mover.free, high)) <= high:
        return chips
    limits = {"low": Chips(low), "high": Chips(high)}
    if stack:
        raise Refusal("Top up for between {low} and {high}.", **limits)
    if rules.least_blinds * big_blind < low and chips < low:
        raise WrongPrice(
            "You left this table with {took} in the last {minutes} minutes,"
            " so you come back with at least {low}.",
            took=Chips(mover.took),
            minutes=RETURN_MINUTES,
            low=Chips(low),
        )
    raise Refusal("Buy in for between {low} and {high}.", **limits)
