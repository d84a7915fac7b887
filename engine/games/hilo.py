"""Hi-lo: call the next card higher or lower, and cash out before a call is wrong."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import prod
from typing import Self

from engine.games.cards import DECK_SIZE, RANKS, card_names, card_words
from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.kinds.game import Game, Recipe
from engine.games.kinds.hand import SoloHand
from engine.games.kinds.table import not_now
from engine.games.kinds.terms import (
    Ending,
    Felt,
    Move,
    Mover,
    Option,
    Pace,
    Place,
    Share,
    Tone,
    Wait,
)
from engine.words.amounts import Amount
from engine.words.phrases import phrase
from engine.words.text import Chips, Moment, Text, counted

HIGHER, LOWER, CASH = "higher", "lower", "cash"
RETURN = Fraction(97, 100)
MAX_WINS = 10
MAX_PAYOUT = 10**18  # Far past the bankroll cap, and within what a row can hold.


def wins(call: str, card: int, next_card: int) -> bool:
    """Aces are low, and a tie loses."""
    rise = next_card % len(RANKS) - card % len(RANKS)
    return rise > 0 if call == HIGHER else rise < 0


@cache
def chance_of(call: str, card: int) -> Fraction:
    return Fraction(sum(wins(call, card, rank) for rank in range(len(RANKS))), len(RANKS))


def _priced(action: str, pays: object) -> Text:
    if action == CASH:
        return Text("Cash out ({pays})", pays=pays)
    return (
        Text("Higher ({pays})", pays=pays)
        if action == HIGHER
        else Text("Lower ({pays})", pays=pays)
    )


@phrase("hilo.cashed")
def _cashed(run: int) -> Text:
    return counted("Cashed out after {n} win", "Cashed out after {n} wins", run)


@phrase("hilo.lost")
def _lost(call: str, tie: bool) -> Text:
    if tie:
        return Text("A tie loses")
    return Text("It was not higher") if call == HIGHER else Text("It was not lower")


@dataclass(frozen=True, kw_only=True)
class HiLo(SoloHand):
    key = counts_as = "hilo"

    stake: int = 0
    cards: tuple[int, ...] = ()
    calls: tuple[str, ...] = ()  # Those that won. Each was made on the card in its place.

    @property
    def under_way(self) -> bool:
        return bool(self.cards)

    def begin(self, mover: Mover, bet: Amount) -> Self:
        return replace(self.seat(mover.id), stake=mover.limits.stake(bet, mover.free))

    def pays(self, *next_call: str) -> int:
        """For the run so far, or for the run and one more call."""
        run = prod(map(chance_of, (*self.calls, *next_call), self.cards), start=Fraction(1))
        return min(MAX_PAYOUT, int(self.stake * RETURN / run))

    def _open_calls(self) -> list[str]:
        return [call for call in (HIGHER, LOWER) if chance_of(call, self.cards[-1])]

    def proceed(self, dealer: Dealer) -> Self:
        return self if self.cards or not self.stake else self._draw(dealer)

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        if move.action in self._open_calls():
            return self._call(move.action, dealer)
        if move.action == CASH and self.calls:
            return self._cash_out()
        raise not_now()

    def timeout(self, dealer: Dealer) -> Self:
        if self.calls:
            return self._cash_out()
        return self._call(max((HIGHER, LOWER), key=lambda c: chance_of(c, self.cards[-1])), dealer)

    def _draw(self, dealer: Dealer) -> Self:
        return replace(
            self.next_turn(), cards=tuple(dealer.chance().draw(DECK_SIZE, len(self.cards) + 1))
        )

    def _call(self, call: str, dealer: Dealer) -> Self:
        hand = self._draw(dealer)
        last, new = hand.cards[-2:]
        if not wins(call, last, new):
            return hand._end(_lost(call, last % len(RANKS) == new % len(RANKS)), payout=0)
        hand = replace(hand, calls=(*self.calls, call))
        return hand._cash_out() if len(hand.calls) == MAX_WINS else hand

    def _cash_out(self) -> Self:
        return self._end(_cashed(len(self.calls)), self.pays())

    def _end(self, headline: Text, payout: int) -> Self:
        share, recipe = Share(self.players[0], self.stake, payout), f"hilo:{len(self.cards)}"
        ending = Ending(headline, recipe, self.cards, (share,), card_names(self.cards))
        return replace(self, stake=0, cards=(), calls=()).finish(ending)

    def stakes(self) -> Mapping[int, int]:
        return dict.fromkeys(self.players, self.stake) if self.stake else {}

    def _if_idle(self, when: Moment) -> Text:
        if self.calls:
            return Text("Cashes out for you {when}", when=when)
        return Text("Makes the likelier call for you {when}", when=when)

    def wait(self) -> Wait:
        return Wait(Text("Higher or lower?"), Pace.TURN, self.players, if_idle=self._if_idle)

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        def offer(action: str, pays: int) -> Option:
            label, capped = (_priced(action, sum_) for sum_ in (Chips(pays), Text("to the cap")))
            return Option(action, label, gain=pays - self.stake, capped=capped)

        calls = [offer(call, self.pays(call)) for call in self._open_calls()]
        cash = offer(CASH, self.pays())._replace(tone=Tone.GO, row=1)
        return (*calls, cash) if self.calls else tuple(calls)

    def felt(self) -> Felt:
        facts = [Text("Aces are low, and a tie loses.")]
        if self.calls:
            facts.append(Text("Wins: {run} of {most}", run=len(self.calls), most=MAX_WINS))
        places = tuple(Place(player, self.stake) for player in self.players)
        return Felt(tuple(facts), places, card_names(self.cards))

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        return Text("You have {stake} on this run.", stake=Chips(self.stake))


GAME = Game(
    Text("Hi-lo"),
    key=HiLo.counts_as,
    middle=Text("Cards"),
    recipes=(
        Recipe("hilo", lambda chance, n: chance.draw(DECK_SIZE, n), MAX_WINS + 1, card_words),
    ),
    hand=HiLo,
)
