"""How to redo a draw, in words that go into its proof. Like the file's fields, they are English."""

_HASH = (
    "SHA-256 of the secret, as text, is the hash. It must be the one that you saw before the round."
)
_DRAW = (
    "Read the SHAKE-256 output of the UTF-8 text 'secret:counter:seed' from its start, with this"
    " file's three values in place of those words.",
    "draw(n) takes the next w bytes as a big-endian number v, where w is the fewest bytes, at least"
    " one, with 256^w >= n. If v >= 256^w - (256^w mod n), it takes the next w instead. It gives"
    " v mod n.",
)
_SWAPS = (
    "Lay out 1 to 9 four times over, at positions 0 to 35. 256 times, take a = draw(36), then"
    " b = draw(36), and swap the cards at a and b."
)
_SHUFFLE = (
    "Lay out 0 to {size} - 1. For each position i from 0 up, swap the numbers at i and"
    " i + draw({size} - i)."
)
_CARDS = (
    "Card c has rank A23456789TJQK[c mod 13] and suit spades, clubs, diamonds, hearts"
    " [(c div 13) mod 4]."
)
_SEALED = (
    "The secret stays hidden, since it would show the folded cards. 'drawn' has a position, from 0,"
    " and then its card, for each card that was shown. 'salts' has a salt for each, in that order.",
    "For each, SHA-256 of the text 'salt:card', in lower-case hex, is the entry of 'card_hashes' at"
    " its position.",
    "SHA-256 of all the card hashes, joined with nothing between them, is the hash. It must be the"
    " one that you saw before the round.",
)
_SEALED_RECIPES = {
    "table poker": "A card is its value, from 1 to 9.",
    "holdem": _CARDS,
    "omaha": _CARDS,
}
_RECIPES = {
    "poker": f"{_SWAPS} 'drawn' is the first four cards.",
    "roulette": "'drawn' is draw(37).",
    "slots": "'drawn' is draw(4) three times: 0 is a cherry, 1 a lemon, 2 a bell and 3 a seven.",
    "roll": "'drawn' is draw(6) + 1 twice.",
    "craps": "A roll is draw(6) + 1 twice. Unless the first totals 2, 3, 7, 11 or 12, roll on until"
    " its total or a 7 comes. 'drawn' is every die.",
    "coin": "'drawn' is draw(2) + 1: 1 is heads and 2 is tails.",
    "die": "'drawn' is draw({n}) + 1.",
    "card": "'drawn' is the suit, draw(4) + 1 (spades, clubs, diamonds, hearts), and then the rank,"
    " draw(13) + 1.",
    "blackjack": f"{_SHUFFLE.format(size=312)} 'drawn' is the first {{n}}. {_CARDS}",
    "hilo": f"'drawn' is draw(52), {{n}} times. {_CARDS}",
    "race": "'drawn' is the winner, by draw(30): runner 1 for 0 to 8, 2 for 9 to 14, 3 for 15 to"
    " 20, 4 for 21 to 24, 5 for 25 to 27, and 6 for 28 or 29.",
    "seats": f"{_SHUFFLE.format(size='{n}')} 'drawn' is all of them: the order in which the"
    " entrants, counted from 0 as they signed up and computers last, were seated.",
    "duel dice": "'drawn' is draw(6) + 1 four times, the challenger's two first, and again for as"
    " long as the totals tie.",
    "duel poker": f"{_SWAPS} 'drawn' is the first eight cards, the challenger's four first, and"
    " again from a new deck for as long as both have the same four values.",
}


def method_of(recipe: str) -> list[str]:
    """The steps, in order."""
    if recipe in _SEALED_RECIPES:
        return [*_SEALED, _SEALED_RECIPES[recipe]]
    name, _, size = recipe.partition(":")
    return [_HASH, *_DRAW, *([_RECIPES[name].format(n=size)] if name in _RECIPES else [])]
