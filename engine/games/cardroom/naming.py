"""A made hand in words: "Two pair: kings and fours, ace kicker"."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from engine.games.cardroom.ranking import best_play, best_score, read
from engine.games.cards import faces
from engine.words.phrases import phrase
from engine.words.text import Strong, Text, counted, joined

_RANKS = {  # From low to high: one card, and several.
    "2": (Text("two"), Text("twos")),
    "3": (Text("three"), Text("threes")),
    "4": (Text("four"), Text("fours")),
    "5": (Text("five"), Text("fives")),
    "6": (Text("six"), Text("sixes")),
    "7": (Text("seven"), Text("sevens")),
    "8": (Text("eight"), Text("eights")),
    "9": (Text("nine"), Text("nines")),
    "T": (Text("ten"), Text("tens")),
    "J": (Text("jack"), Text("jacks")),
    "Q": (Text("queen"), Text("queens")),
    "K": (Text("king"), Text("kings")),
    "A": (Text("ace"), Text("aces")),
}
_SETS = {"ONE_PAIR": 1, "TWO_PAIR": 2, "THREE_OF_A_KIND": 1, "FULL_HOUSE": 2, "FOUR_OF_A_KIND": 1}
"""How many of a hand's ranks are matched cards. Any others are its kickers."""


class Made(NamedTuple):
    kind: str  # As `ONE_PAIR`.
    ranks: str  # Each once, in the order that they count. A straight has only its highest.


def made_hand(hole: tuple[str, ...], board: tuple[str, ...]) -> Made:
    return Made(*read(best_score(hole, board)))


def named(hand: Made, rivals: Collection[Made] = ()) -> Text:
    """With its first kicker, and as many more as it takes to tell it from its rivals."""
    depth = _SETS.get(hand.kind, 0) + 1
    for rival in rivals:
        while rival != hand and (rival.kind, rival.ranks[:depth]) == (
            hand.kind,
            hand.ranks[:depth],
        ):
            depth += 1
    return _in_words(hand.kind, hand.ranks[:depth])


@lru_cache(maxsize=8192)  # A panel has the same ones for a whole street.
def own_cards(hole: tuple[str, ...], board: tuple[str, ...] | None) -> Text:
    """With no `board`, they have been folded."""
    if board is None:
        return Text("You folded {hole}", hole=faces(hole))
    best = Text("Best so far: {hand}", hand=(made := Strong(named(made_hand(hole, board)))))
    if (playing := best_play(hole, board)[1]) != hole:
        facts = {"hand": made, "two": faces(playing)}
        best = Text("Best so far: {hand}, from your {two} and three of the board", **facts)
        if not board:
            best = Text("Best so far: {hand}, since exactly two of yours play: {two}", **facts)
    return joined("\n", (Text("Your cards: {hole}", hole=faces(hole)), best))


def _single(ranks: Sequence[str]) -> Text:
    return joined("-", (_RANKS[rank][0] for rank in ranks))


@lru_cache(maxsize=1024)
@phrase("holdem.made")
def _in_words(kind: str, ranks: str) -> Text:
    matched = _SETS.get(kind, 0)
    sets, kickers = [_RANKS[rank][1] for rank in ranks[:matched]], ranks[matched:]
    match kind:
        case "HIGH_CARD":
            return Text("High card: {ranks}", ranks=_single(ranks))
        case "STRAIGHT":
            return Text("Straight: {rank} high", rank=_single(ranks))
        case "FLUSH":
            return Text("Flush: {ranks} high", ranks=_single(ranks))
        case "STRAIGHT_FLUSH" if ranks == "A":
            return Text("Royal flush")
        case "STRAIGHT_FLUSH":
            return Text("Straight flush: {rank} high", rank=_single(ranks))
        case "FULL_HOUSE":
            return Text("Full house: {three} full of {pair}", three=sets[0], pair=sets[1])
        case "TWO_PAIR":
            hand = Text("Two pair: {high} and {low}", high=sets[0], low=sets[1])
        case "ONE_PAIR":
            hand = Text("One pair: {pair}", pair=sets[0])
        case "THREE_OF_A_KIND":
            hand = Text("Three of a kind: {three}", three=sets[0])
        case _:
            hand = Text("Four of a kind: {four}", four=sets[0])
    if not kickers:
        return hand
    facts = {"hand": hand, "ranks": _single(kickers)}
    return counted("{hand}, {ranks} kicker", "{hand}, {ranks} kickers", len(kickers), **facts)
