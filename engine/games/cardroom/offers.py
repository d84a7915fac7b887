"""The six buttons of a turn at poker."""

from functools import lru_cache
from typing import NamedTuple

from engine.games.cardroom.wording import amount
from engine.games.kinds.terms import Option, Tone, blank
from engine.words.text import Text

_LABELS = (
    (Text("Fold"), Text("Call"), Text("Raise")),
    (Text("All-in"), Text("Pot"), Text("Amount…")),
)
NO_MOVES = tuple(
    blank(label, row, place) for row in (0, 1) for place, label in enumerate(_LABELS[row])
)
_FOLD = {can: Option("fold", Text("Fold"), tone=Tone.QUIET, enabled=can) for can in (False, True)}
_CHECK = Text("Check")
_AMOUNT = Option("raise", Text("Amount…"), asks=("raise",), tone=Tone.QUIET, row=1)
_ALL_IN = Option("raise", Text("All-in"), tone=Tone.DANGER, row=1, confirm=Text("Confirm all-in"))
# Three buttons share a row on a phone, and one that wraps moves the others in the middle of a hand.
_BARE_FROM = 1_000  # From this figure on, the buttons do without the currency.
_DIGITS_BESIDE_WORDS = 9  # With more in a call and a raise together, an arrow stands for "Raise".


class Prices(NamedTuple):
    """All that they depend on. A raise is given as what the bet would come to."""

    to_call: int
    raises: tuple[int, int] | None
    half_pot: int
    pot: int
    stack: int
    bet: int
    anyone_has_bet: bool
    pot_limit: bool
    own_chips: bool


@lru_cache(maxsize=64)  # The table asks, and then the panel of whoever is up.
def moves(prices: Prices) -> tuple[Option, ...]:
    """The same six places at every turn. All-in is the furthest from Call."""
    options, owed, all_in = list(NO_MOVES), prices.to_call, prices.stack + prices.bet
    least, most = prices.raises or (0, 0)
    plain, pot = max(least, prices.half_pot), prices.pot
    if prices.pot_limit:
        plain, pot = plain if plain < most else least, most
    bare = prices.own_chips or max(owed, plain if plain < most else 0) >= _BARE_FROM
    call = Text("Call {chips}", chips=amount(owed, bare)) if owed else _CHECK
    options[0] = _FOLD[bool(owed)]
    options[1] = Option("call", call, tone=Tone.DANGER if owed == prices.stack else Tone.MAIN)
    if not prices.raises:
        return tuple(options)
    if plain < most:
        if len(f"{owed}{plain}") > _DIGITS_BESIDE_WORDS and owed:
            label = Text("▲ {chips}", chips=amount(plain, bare))
        elif prices.anyone_has_bet:
            label = Text("Raise {chips}", chips=amount(plain, bare))
        else:
            label = Text("Bet {chips}", chips=amount(plain, bare))
        options[2] = Option("raise", label, str(plain))
    if plain < pot < most or most < all_in:
        label = Text("Pot {chips}", chips=amount(pot, bare))
        options[4] = Option("raise", label, str(pot), tone=Tone.QUIET, row=1)
    if least < most:
        options[5] = _AMOUNT
    if most == all_in:
        options[3] = _ALL_IN._replace(word=str(most))
    return tuple(options)
