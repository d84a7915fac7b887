"""The hash that is shown before a table round, which ties the casino to what it will draw."""

from collections.abc import Sequence

from engine.games.chance import fingerprint


def salt(secret: str, position: int) -> str:
    return fingerprint(f"{secret}:salt:{position}")


def card_hash(card_salt: str, card: int) -> str:
    return fingerprint(f"{card_salt}:{card}")


def card_hashes(secret: str, deck: Sequence[int]) -> list[str]:
    return [card_hash(salt(secret, position), card) for position, card in enumerate(deck)]


def deck_hash(hashes: Sequence[str]) -> str:
    return fingerprint("".join(hashes))


def seal(secret: str, deck: Sequence[int]) -> str:
    """A deck is sealed card by card, so that some can be proved while the rest stay hidden."""
    return deck_hash(card_hashes(secret, deck))
