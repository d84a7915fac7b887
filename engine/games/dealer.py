"""One round's chance, so that no table's state has to hold a card that is still to be dealt."""

from collections.abc import Callable, Iterable
from functools import cached_property

from engine.games.chance import Chance, Stream, fingerprint
from engine.games.seals import seal

Deck = tuple[int, ...]


class Dealer:
    def __init__(
        self, secret: str, seed: str = "", source: Callable[[str, str], Chance] = Stream
    ) -> None:
        self.secret, self.seed, self._source = secret, seed, source
        self._deck: Deck = ()
        self._sealed: tuple[Deck, str] = ((), "")

    def chance(self) -> Chance:
        """The round's draws, from the first."""
        return self._source(self.secret, self.seed)

    def deck(self, shuffle: Callable[[Chance], Iterable[int]]) -> Deck:
        """The round's whole deck, from the top. It is shuffled once."""
        self._deck = self._deck or tuple(shuffle(self.chance()))
        return self._deck

    @cached_property
    def seal(self) -> str:
        """Of the secret itself, for a round whose draws will all be shown."""
        return fingerprint(self.secret)

    def seal_of(self, deck: Deck) -> str:
        if self._sealed[0] != deck:
            self._sealed = deck, seal(self.secret, deck)
        return self._sealed[1]
