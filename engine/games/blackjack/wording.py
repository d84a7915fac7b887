"""How blackjack's hands, moves and results are told."""

from engine.games.blackjack.rules import Deal, Hand, is_natural, total
from engine.phrases import phrase
from engine.text import Chips, Text, either, shown

MOVES = {
    "hit": Text("Hit"),
    "stand": Text("Stand"),
    "double": Text("Double"),
    "split": Text("Split"),
    "surrender": Text("Surrender"),
    "insure": Text("Insure"),
    "decline": Text("No insurance"),
}


def cannot(move: str, free: int, allowed: list[Text]) -> Text:
    facts = {"free": Chips(free), "moves": either(allowed)}
    return {
        "double": Text("You cannot double with {free} free. Press {moves}.", **facts),
        "split": Text("You cannot split with {free} free. Press {moves}.", **facts),
        "insure": Text("You cannot insure with {free} free. Press {moves}.", **facts),
    }[move]


@phrase("blackjack.hand")
def _hand(points: int, soft: bool, blackjack: bool, surrendered: bool) -> Text:
    if blackjack or surrendered:
        return Text("blackjack") if blackjack else Text("surrendered")
    if points > 21:
        return Text("{points} bust", points=points)
    return Text("soft {points}", points=points) if soft and points < 21 else shown(points)


def of_hand(hand: Hand, *, playing: bool) -> Text:
    told = _hand(*total(hand.cards), hand.blackjack, hand.surrendered)
    return Text("▸{hand}", hand=told) if playing else told


@phrase("blackjack.insured")
def insured(hand: Text) -> Text:
    return Text("{hand}, insured", hand=hand)


@phrase("blackjack.natural")
def natural() -> Text:
    return Text("Natural 21")


@phrase("blackjack.headline")
def _headline(dealer: int, dealer_natural: bool, all_bust: bool, all_natural: bool) -> Text:
    if dealer_natural:
        return Text("Dealer has blackjack")
    if all_bust or all_natural:
        return Text("Bust") if all_bust else Text("Blackjack!")
    return Text("Dealer busts") if dealer > 21 else Text("Dealer has {points}", points=dealer)


def headline(deal: Deal) -> Text:
    return _headline(
        total(deal.dealer).points,
        is_natural(deal.dealer),
        all(hand.bust for hand in deal.hands),
        all(hand.blackjack for hand in deal.hands),
    )
