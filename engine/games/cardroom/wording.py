"""How a card room's pots, actions and results are told."""

from functools import lru_cache

from engine.games.cardroom.history import Forced
from engine.games.cards import faces
from engine.words.phrases import phrase
from engine.words.text import NOTHING, Chips, Number, Text, joined, shown

ACTIONS = {
    "": NOTHING,
    "folded": Text("folded"),
    "called": Text("called"),
    "checked": Text("checked"),
    "raised": Text("raised"),
    "bet": Text("bet"),
}


def amount(chips: int, own_chips: bool) -> int:
    """A table's own chips have no dollar sign, so that nobody takes them for a bankroll's."""
    return Number(chips) if own_chips else Chips(chips)


@lru_cache(maxsize=256)
def blinds(big: int, ante: int, own_chips: bool) -> tuple[Text, Text]:
    """In full, and for one short line."""
    small = big // 2
    facts = {"small": amount(small, own_chips), "big": amount(big, own_chips)}
    full = Text("Blinds: {small}/{big}", **facts)
    bare = Text("Blinds {small}/{big}", small=Number(small), big=Number(big))
    if not ante:
        return full, bare
    full = joined(" · ", (full, Text("Ante {chips}", chips=amount(ante, own_chips))))
    return full, joined("/", (bare, Number(ante)))  # As a card room writes an ante.


@lru_cache(maxsize=256)
def price(to_call: int, own_chips: bool) -> Text:
    owed = amount(to_call, own_chips)
    return Text("{chips} to call", chips=owed) if owed else Text("Check or bet")


def did(code: str, chips: int, all_in: bool = False) -> Text:
    """`chips` is an `amount`."""
    if code in ("folded", "checked", ""):
        return ACTIONS[code]
    told = {
        "called": Text("called {chips}", chips=chips),
        "bet": Text("bet {chips}", chips=chips),
        "raised": Text("raised to {chips}", chips=chips),
    }[code]
    return Text("{action}, all-in", action=told) if all_in else told


FORCED = {
    Forced.SMALL_BLIND: Text("small blind"),
    Forced.BIG_BLIND: Text("big blind"),
    Forced.POST: Text("posted"),
    Forced.DEAD_BLIND: Text("missed small blind"),
    Forced.STRADDLE: Text("straddle"),
    Forced.ANTE: Text("ante"),
    Forced.BIG_ANTE: Text("big-blind ante"),
}
STREETS = (Text("Before the flop"), Text("Flop"), Text("Turn"), Text("River"))


@lru_cache(maxsize=4096, typed=True)  # A move changes one seat, and the rest are worded already.
def seat_notes(
    code: str, bet: int, forced: Forced | None, button: bool, all_in: bool
) -> tuple[Text, Text]:
    """What a seat has done on this street: in full, and for one short line."""
    blind, action = FORCED[forced] if forced else NOTHING, NOTHING
    if all_in:
        action = joined(" ", (Text("all-in"), bet or ""))
    elif code or not bet:
        action = did(code, bet)
    else:
        blind = joined(" ", (blind, bet))
    note = joined(", ", (Text("button") if button else NOTHING, blind, action))
    return note, Text("all-in") if all_in else _briefly(code, bet)


def _briefly(code: str, chips: int) -> Text:
    """With no `code`, the chips are a blind."""
    chips = Number(chips)
    match code:
        case "folded":
            return Text("fold")
        case "checked":
            return Text("check")
        case "called":
            return Text("call {chips}", chips=chips)
        case "bet" | "raised":
            return Text("bet {chips}", chips=chips)
    return Text("blind {chips}", chips=chips) if chips else NOTHING


def pot_name(index: int, pots: int) -> Text:
    if pots == 1:
        return Text("pot")
    return Text("side pot {index}", index=index) if index else Text("main pot")


def pot_line(index: int, pots: int, chips: int, own_chips: bool = False) -> Text:
    chips = amount(chips, own_chips)
    if index:
        return Text("Side pot {index}: {chips}", index=index, chips=chips)
    if pots > 1:
        return Text("Main pot: {chips}", chips=chips)
    return Text("Pot: {chips}", chips=chips)


@phrase("holdem.award")
def award(index: int, pots: int, chips: int, whole: bool, own_chips: bool = False) -> Text:
    facts = {"pot": pot_name(index, pots), "chips": amount(chips, own_chips)}
    if not whole:
        return Text("{chips} as a share of the {pot}", **facts)
    return Text("wins {pot}: {chips}", **facts) if pots > 1 else Text("wins {pot} {chips}", **facts)


@phrase("holdem.folded")
def folded() -> Text:
    return Text("Folded")


@phrase("holdem.cards")
def cards(one: str, other: str) -> Text:
    return shown(faces((one, other)))


@phrase("holdem.mucked")
def mucked() -> Text:
    return Text("Mucked")


@phrase("holdem.unshown")
def no_showdown() -> Text:
    return Text("Everyone else folded")


@phrase("holdem.won")
def won(hand: Text | None) -> Text:
    return Text("{hand} wins", hand=hand) if hand else Text("Won without a showdown")


_HAND_NAMES = {
    "HIGH_CARD": Text("High card"),
    "ONE_PAIR": Text("One pair"),
    "TWO_PAIR": Text("Two pair"),
    "THREE_OF_A_KIND": Text("Three of a kind"),
    "STRAIGHT": Text("Straight"),
    "FLUSH": Text("Flush"),
    "FULL_HOUSE": Text("Full house"),
    "FOUR_OF_A_KIND": Text("Four of a kind"),
    "STRAIGHT_FLUSH": Text("Straight flush"),
}


@phrase("holdem.hand")
def hand_name(kind: str) -> Text:
    return _HAND_NAMES[kind]
