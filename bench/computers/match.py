"""One player against a table of another, with each deal played once from every seat."""

from collections.abc import Callable, Sequence
from functools import cache
from math import sqrt
from statistics import fmean, stdev
from typing import NamedTuple

from bench.computers.referee import BIG_BLIND, Referee
from engine.games.cardroom.computer.habits import noted
from engine.games.cardroom.history import BOARD_SIZES
from engine.games.cardroom.ranking import card_set, score
from engine.games.cardroom.sight import Notes, Sight
from engine.games.cards import DECK_SIZE, card_names
from engine.games.chance import Chance, Stream, shuffled

Player = Callable[[Sight, Chance], int]

SITTING = 200  # Hands. Then the hero forgets everyone.
RUN_OUTS = 150  # A share of the pot is an average over so many boards.


class Setting(NamedTuple):
    seats: int
    blinds: int  # Everyone starts each hand with so many.


class Result(NamedTuple):
    rate: float  # Big blinds per 100 hands.
    error: float
    hands: int

    @property
    def z(self) -> float:
        return self.rate / self.error if self.error else 0.0


class Cards:
    """One deal, which every match shares."""

    def __init__(self, seats: int, seed: str, number: int) -> None:
        self.seed = f"{seed} {number}"
        deck = card_names(shuffled(DECK_SIZE, Stream(self.seed, "deck")))
        self.holes = [deck[2 * seat : 2 * seat + 2] for seat in range(seats)]
        self._rest = deck[2 * seats :]
        self.board = self._rest[:5]
        self._scores: dict[int, list[list[int]]] = {}
        self.share = cache(self._share)

    def _share(self, seat: int, live: tuple[int, ...], street: int) -> float:
        """What a seat can expect of the pot, if it were checked down from this street."""
        if seat not in live or len(live) == 1:
            return seat in live
        if street not in self._scores:
            holes = list(map(card_set, self.holes))
            boards = self._boards(BOARD_SIZES[street])
            self._scores[street] = [[score(hole | board) for hole in holes] for board in boards]
        won = 0.0
        for scores in self._scores[street]:
            shown = [scores[each] for each in live]
            won += (scores[seat] == max(shown)) / shown.count(max(shown))
        return won / len(self._scores[street])

    def _boards(self, seen: int) -> list[int]:
        board, rest = card_set(self._rest[:seen]), self._rest[seen:]
        if not (to_come := 5 - seen):
            return [board]
        chance, cards = Stream(self.seed, "run-outs"), list[str]()
        while len(cards) < RUN_OUTS * to_come:
            cards += [rest[at] for at in shuffled(len(rest), chance)][len(rest) % to_come :]
        return [board | card_set(cards[n * to_come : (n + 1) * to_come]) for n in range(RUN_OUTS)]


def play_hand(
    players: Sequence[Player], hero: int, notes: tuple[Notes, ...], cards: Cards, blinds: int
) -> tuple[float, tuple[Notes, ...]]:
    """The hero's net in big blinds, and the notes afterwards. A seat keeps its cards and chance.

    What each card of the board did to the hero's share of the pot is luck, which is taken out. It
    averages nothing, so that narrows the error and favours nobody.
    """
    seats, stack = len(players), blinds * BIG_BLIND
    referee = Referee(seats, stack, cards.board)
    luck = 0.0
    while (seat := referee.actor) is not None:
        street, sight = (
            referee.street,
            Sight(cards.holes[seat], BIG_BLIND, referee.position(), notes),
        )
        referee.act(players[seat](sight, Stream(cards.seed, "move", len(referee.acts))))
        if referee.street != street:
            before, after = (cards.share(hero, referee.live, at) for at in (street, street + 1))
            luck += (after - before) * referee.pot
    won = cards.share(hero, referee.live, referee.street) * referee.pot
    net = referee.stacks[hero] + won - luck - stack
    return net / BIG_BLIND, noted(notes, referee.acts, BIG_BLIND)


def play(
    hero: Player, opponents: Sequence[Player], setting: Setting, deals: int, seed: str
) -> list[list[float]]:
    """For each opponent, the hero's mean net on each deal.

    Each seat that the hero starts in is a sitting of its own, in which the button moves on. The
    matches keep in step, so that what a deal's cards are worth is worked out once for them all.
    """
    seats = setting.seats
    nets: list[list[float]] = [[] for _ in opponents]
    sittings: dict[tuple[int, int], tuple[Notes, ...]] = {}
    for number in range(deals):
        if number % SITTING == 0:
            sittings.clear()
        cards = Cards(seats, f"{seed} {seats} {setting.blinds}", number)
        for match, opponent in enumerate(opponents):
            total = 0.0
            for start in range(seats):
                at = (start - number) % seats
                players = [hero if seat == at else opponent for seat in range(seats)]
                notes = sittings.get((match, start), ({},) * seats)
                net, notes = play_hand(players, at, notes, cards, setting.blinds)
                sittings[match, start] = (*notes[1:], notes[0])
                total += net
            nets[match].append(total / seats)
    return nets


def summarise(nets: Sequence[float], seats: int) -> Result:
    """The hands of a deal share their cards, so the error is taken over deals."""
    return Result(100 * fmean(nets), 100 * stdev(nets) / sqrt(len(nets)), seats * len(nets))
