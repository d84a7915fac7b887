"""The duels that are over in one throw. The challenger is first, and a tie is thrown again."""

from collections.abc import Callable
from typing import Any, NamedTuple

from engine.games.chance import Chance
from engine.games.poker import rules
from engine.games.poker.table import strength
from engine.words.phrases import parts, phrase
from engine.words.text import Text, counted, spaced

Values = tuple[int, ...]


class Throw(NamedTuple):
    recipe: str
    drawn: Values  # The ties too.
    winner: int  # 0 or 1.
    headline: Text
    notes: tuple[Text, Text]


@phrase("duel.side")
def side(number: int) -> Text:
    return Text("Heads") if number == 1 else Text("Tails")


@phrase("duel.called")
def _had(number: int) -> Text:
    return Text("had heads") if number == 1 else Text("had tails")


@phrase("duel.rolled")
def rolled(one: int, other: int) -> Text:
    return Text("rolled {one} and {other}", one=one, other=other)


@phrase("duel.totals")
def _totals(high: int, low: int) -> Text:
    return Text("{high} beats {low}", high=high, low=low)


@phrase("duel.hand")
def held(hand: Values) -> Text:
    return Text("{cards}, {rank}", cards=spaced(rules.sort_hand(hand)), rank=_rank(hand))


@phrase("duel.rank")
def _rank(hand: Values) -> Text:
    """The lowest rank's own name is the bot's, which would seem to have won."""
    return (
        Text("High card") if rules.classify(hand) is rules.Rank.BUBKISS else rules.rank_name(hand)
    )


@phrase("duel.ties")
def _ties(ties: int) -> Text:
    return counted("after {n} tie", "after {n} ties", ties)


def coin(chance: Chance) -> Throw:
    [winner] = chance.draw(2)
    return Throw("coin", (winner + 1,), winner, side(winner + 1), (_had(1), _had(2)))


def dice(chance: Chance) -> Throw:
    def roll() -> Values:
        return tuple(face + 1 for face in chance.draw(6, 4))

    drawn, winner, (one, other), ties = _until_unequal(roll, sum)
    headline = _totals(*sorted((sum(one), sum(other)), reverse=True))
    return Throw("duel dice", drawn, winner, _after(headline, ties), (rolled(*one), rolled(*other)))


def poker(chance: Chance) -> Throw:
    def deal() -> Values:
        return tuple(rules.shuffle_deck(rules.init_deck(), chance)[: 2 * rules.HAND_SIZE])

    drawn, winner, hands, ties = _until_unequal(deal, strength)
    headline = _after(_rank(hands[winner]), ties)
    return Throw("duel poker", drawn, winner, headline, (held(hands[0]), held(hands[1])))


def _until_unequal(
    throw: Callable[[], Values], score: Callable[[Values], Any]
) -> tuple[Values, int, tuple[Values, Values], int]:
    """All that was drawn, the winner, each player's half of the last throw, and the ties."""
    drawn: Values = ()
    ties = 0
    while True:
        both = throw()
        drawn += both
        one, other = both[: len(both) // 2], both[len(both) // 2 :]
        if score(one) != score(other):
            return drawn, 0 if score(one) > score(other) else 1, (one, other), ties
        ties += 1


def _after(headline: Text, ties: int) -> Text:
    return parts(", ", headline, _ties(ties)) if ties else headline


THROWS = {"coin": coin, "dice": dice, "poker": poker}
