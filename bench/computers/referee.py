"""Hold'em between equal stacks, many times as fast as PokerKit. A test holds the two together."""

from collections.abc import Sequence
from functools import cache

from engine.games.cardroom.history import BOARD_SIZES, CALL, FOLD, Act, Position

BIG_BLIND = 10


class Referee:
    """With equal stacks there are no side pots, and whoever is all in has everyone covered."""

    def __init__(self, seats: int, stack: int, board: tuple[str, ...]) -> None:
        self._board = board
        self.street = 0
        self.acts: tuple[Act, ...] = ()
        self.folded: tuple[int, ...] = ()
        self._bets = [0] * seats
        small = BIG_BLIND // 2
        self._bets[:2] = (BIG_BLIND, small) if seats == 2 else (small, BIG_BLIND)
        self.stacks = [stack - bet for bet in self._bets]
        self._said = [""] * seats
        self._pot = 0
        self._step = BIG_BLIND  # The least that a raise adds.
        self._waiting = list(_round_from(1 if seats == 2 else 2, seats))

    @property
    def actor(self) -> int | None:
        return self._waiting[0] if self._waiting else None

    @property
    def live(self) -> tuple[int, ...]:
        return tuple(seat for seat in range(len(self.stacks)) if seat not in self.folded)

    @property
    def pot(self) -> int:
        return self._pot + sum(self._bets)

    def position(self) -> Position:
        """While there is an actor."""
        seat, top = self._waiting[0], max(self._bets)
        most = self.stacks[seat] + self._bets[seat]
        return Position(
            actor=seat,
            stacks=tuple(self.stacks),
            bets=tuple(self._bets),
            folded=self.folded,
            last_actions=tuple(self._said),
            board=self._board[: BOARD_SIZES[self.street]],
            pots=(self._pot,) if self._pot else (),
            to_call=top - self._bets[seat],
            raises=(min(most, top + self._step), most) if most > top else None,
            awards=(),
            acts=self.acts,
        )

    def act(self, action: int) -> None:
        seat, top, seats = self._waiting.pop(0), max(self._bets), len(self.stacks)
        if action == FOLD:
            code, chips, paid = "folded", 0, 0
            self.folded += (seat,)
        elif action == CALL:
            chips = paid = top - self._bets[seat]
            code = "called" if paid else "checked"
        else:
            code, chips, paid = "raised" if top else "bet", action, action - self._bets[seat]
            assert action > top, action
            assert min(top + self._step - self._bets[seat], self.stacks[seat]) <= paid, action
            assert paid <= self.stacks[seat], action
            self._step = max(self._step, action - top)
            self._waiting = self._able(_round_from(seat, seats)[1:])
        self.stacks[seat] -= paid
        self._bets[seat] += paid
        self._said[seat] = code
        self.acts += (Act(seat, self.street, code, chips, not self.stacks[seat]),)
        if len(self.folded) == seats - 1:
            self._waiting = []
        elif not self._waiting and self.street < 3 and len(able := self._able(range(seats))) > 1:
            self.street, self._waiting, self._step = self.street + 1, able, BIG_BLIND
            self._pot, self._bets = self._pot + sum(self._bets), [0] * seats
            self._said = [said if said == "folded" else "" for said in self._said]

    def _able(self, seats: Sequence[int]) -> list[int]:
        return [seat for seat in seats if self.stacks[seat] and seat not in self.folded]


@cache
def _round_from(first: int, seats: int) -> tuple[int, ...]:
    return tuple((first + step) % seats for step in range(seats))
