"""Follows a finished hand's chips move by move: the stacks, the pot and the price of each call."""

from collections.abc import Collection, Iterator

from engine.games.cardroom import wording
from engine.games.cardroom.history import BOARD_SIZES, DEAD, LIVE, Act, Forced, History
from engine.games.kinds.retold import Deed, Spot, Street
from engine.words.text import Number, Text, joined


def streets(history: History, known: Collection[int]) -> tuple[Street, ...]:
    """A fold has a price only in the `known` seats, where there is a chance to set against it."""
    board, chips = history.position.board, _Chips(history, known)
    return tuple(
        Street(wording.STREETS[street], board[:size], chips.spot(), tuple(chips.play(street)))
        for street, size in enumerate(BOARD_SIZES)
        if size <= len(board)
    )


class _Chips:
    def __init__(self, history: History, known: Collection[int]) -> None:
        self._history, self._deal, self._known = history, history.deal, known
        self._seats = range(len(history.holes))
        self._dead = history.deal.paid_for(*DEAD)
        self._live = tuple(self._seats)
        self._put_in = [0 for _ in self._seats]
        self._bets = [0 for _ in self._seats]

    def spot(self) -> Spot:
        return Spot(tuple(map(self._behind, self._seats)), sum(self._put_in), self._live)

    def play(self, street: int) -> Iterator[Deed]:
        self._bets = [0 for _ in self._seats]
        if not street:
            yield from self._forced_bets()
        yield from (self._act(act) for act in self._history.position.acts if act.street == street)
        for seat in self._seats:
            if (uncalled := self._put_in[seat] - self._history.put_in(seat)) > 0:
                yield Deed(self.spot(), seat, Text("took back {chips}", chips=Number(uncalled)))
                self._put_in[seat] -= uncalled

    def _behind(self, seat: int) -> int:
        return self._deal.stacks[seat] - self._put_in[seat]

    def _forced_bets(self) -> Iterator[Deed]:
        if any(self._deal.paid_for(Forced.ANTE)):
            yield Deed(self.spot(), None, Text("Ante {chips} each", chips=Number(self._deal.ante)))
        for seat, kind, chips in self._deal.paid():
            if chips and kind is not Forced.ANTE:
                yield Deed(self.spot(), seat, joined(" ", (wording.FORCED[kind], Number(chips))))
            self._put_in[seat] += chips
            self._bets[seat] += chips if kind in LIVE else 0

    def _act(self, act: Act) -> Deed:
        seat, before = act.seat, self.spot()
        paid = act.chips - self._bets[seat] if act.is_aggressive else act.chips
        did, price = wording.did(act.code, Number(act.chips), act.all_in), 0.0
        if act.code == "called":
            price = self._price(seat, paid)
        elif act.code == "folded":
            if seat in self._known and (owed := self._owed(seat, act.street)):
                did, price = Text("folded to {chips}", chips=Number(owed)), self._price(seat, owed)
            self._live = tuple(each for each in self._live if each != seat)
        self._put_in[seat] += paid
        self._bets[seat] += paid
        return Deed(before, seat, did, price, act.all_in)

    def _owed(self, seat: int, street: int) -> int:
        """A big blind that its player could not pay is owed whole, if anyone else can match it."""
        top = max(self._bets)
        reach = (self._bets[s] + self._behind(s) for s in self._live if s != seat)
        if not street and self._deal.whole_blind and max(reach) > top:
            top = max(top, self._deal.big_blind)
        return min(self._behind(seat), top - self._bets[seat])

    def _price(self, seat: int, call: int) -> float:
        """The call, as a share of all that it could win: no more of any bet than it matches."""
        matched = self._put_in[seat] - self._dead[seat] + call
        others = (self._put_in[s] - self._dead[s] for s in self._seats if s != seat)
        return call / (matched + sum(self._dead) + sum(min(put, matched) for put in others))
