"""How hold'em's pots, actions and results are told."""

from engine.phrases import phrase
from engine.text import NOTHING, Chips, Text

ACTIONS = {
    "": NOTHING,
    "folded": Text("folded"),
    "called": Text("called"),
    "checked": Text("checked"),
    "raised": Text("raised"),
    "bet": Text("bet"),
}


def pot_name(index: int, pots: int) -> Text:
    if pots == 1:
        return Text("pot")
    return Text("side pot {index}", index=index) if index else Text("main pot")


def pot_line(index: int, pots: int, chips: int) -> Text:
    if index:
        return Text("Side pot {index}: {chips}", index=index, chips=Chips(chips))
    if pots > 1:
        return Text("Main pot: {chips}", chips=Chips(chips))
    return Text("Pot: {chips}", chips=Chips(chips))


@phrase("holdem.award")
def award(index: int, pots: int, chips: int, whole: bool) -> Text:
    facts = {"pot": pot_name(index, pots), "chips": Chips(chips)}
    return Text("wins {pot} {chips}", **facts) if whole else Text("splits {pot} {chips}", **facts)


@phrase("holdem.folded")
def folded() -> Text:
    return Text("Folded")


@phrase("holdem.won")
def won(hand: Text | None) -> Text:
    return Text("{hand} wins", hand=hand) if hand else Text("Won without a showdown")
