"""Ordinary playing cards, as the numbers 0 to 51. In a shoe of several decks they count on."""

from collections.abc import Iterable

from engine.words.text import Code

RANKS, SUITS = "A23456789TJQK", "scdh"
DECK_SIZE = len(RANKS) * len(SUITS)
_NAMES = tuple(rank + suit for suit in SUITS for rank in RANKS)
_SIGNS = str.maketrans({"s": "♤", "h": "♥️", "d": "🔷", "c": "🍀", "T": "10"})


def card_name(card: int) -> str:
    return _NAMES[card % DECK_SIZE]


def card_names(cards: Iterable[int]) -> tuple[str, ...]:
    return tuple([_NAMES[card % DECK_SIZE] for card in cards])


def card_words(cards: Iterable[int]) -> str:
    return " ".join(card_names(cards))


def faces(names: Iterable[str]) -> Code:
    """A four-colour deck. The emoji for spades and clubs are black, and vanish on a dark theme."""
    return Code(" ".join(names).translate(_SIGNS))
