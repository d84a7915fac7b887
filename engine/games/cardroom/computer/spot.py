"""A decision as a player thinks of it, and the legal move for each thing they may want to do."""

from engine.games.cardroom.history import BOARD_SIZES, CALL, FOLD
from engine.games.cardroom.ranking import card_set
from engine.games.cardroom.sight import Sight
from engine.games.chance import Chance

_COMMITTED = 0.45  # Whoever bets this share of a stack cannot fold, so it all goes in.


def sometimes(chance: Chance, percent: int) -> bool:
    return chance.draw(100)[0] < percent


class Spot:
    def __init__(self, sight: Sight) -> None:
        self.position = position = sight.position
        assert position.actor is not None
        self.seat = position.actor
        self.seats = len(position.stacks)
        self.big_blind = sight.big_blind
        self.hole = card_set(sight.hole)
        self.board = card_set(position.board)
        self.street = BOARD_SIZES.index(len(position.board))
        self.notes = sight.notes or ({},) * self.seats
        self.to_call = position.to_call
        self.rivals = [s for s in range(self.seats) if s != self.seat and s not in position.folded]

    def reach(self, seat: int) -> int:
        """The most that a seat can have in front of it on this street."""
        return self.position.stacks[seat] + self.position.bets[seat]

    @property
    def effective_stack(self) -> int:
        return min(self.reach(self.seat), max(map(self.reach, self.rivals)))

    @property
    def blinds_deep(self) -> float:
        return self.effective_stack / self.big_blind

    @property
    def raised(self) -> bool:
        return any(act.code == "raised" for act in self.position.acts)

    @property
    def limpers(self) -> int:
        return sum(act.code == "called" for act in self.position.acts)

    @property
    def in_position(self) -> bool:
        """Whether this seat acts last from the flop on."""
        return all(seat < self.seat for seat in self.rivals if self.position.stacks[seat])

    def give_up(self) -> int:
        return FOLD if self.to_call else CALL

    def all_in(self) -> int:
        return self.position.raises[1] if self.position.raises else CALL

    def raise_pot(self, numerator: int, denominator: int) -> int:
        return self.raise_to(self.position.pot_raise(numerator, denominator))

    def raise_to(self, chips: int) -> int:
        """A round and legal amount near this one, or a call where no raise is allowed."""
        if self.position.raises is None:
            return CALL
        least, most = self.position.raises
        step = self._round_step(chips)
        nearest = (chips + step // 2) // step * step
        least_round = -(-least // step) * step
        chips = max(nearest, least_round)
        return most if chips >= _COMMITTED * self.effective_stack else chips

    def _round_step(self, chips: int) -> int:
        if chips >= 30 * self.big_blind:
            return 5 * self.big_blind
        if chips >= 6 * self.big_blind or self.big_blind % 2:
            return self.big_blind
        return self.big_blind // 2
