"""Players with fixed habits. They look at their cards, price and seat, but never adapt."""

from functools import lru_cache
from typing import NamedTuple

from engine.games.cardroom.computer.equity import ranked
from engine.games.cardroom.computer.spot import Spot
from engine.games.cardroom.computer.starting import opening_share, standing
from engine.games.cardroom.history import CALL
from engine.games.cardroom.sight import Sight
from engine.games.chance import Chance


class Habit(NamedTuple):
    """Each runs from 0 to 1, but for the sizes, which are in pots. The defaults play soundly.

    A share of hands is the best so many, before the flop or on this board. Before the flop it is
    the heads-up share, and `by_seat` says how much it shrinks at a fuller table.
    """

    opens: float = 0.75  # Shares of hands, before the flop.
    limps: float = 0.0  # On top of those that open.
    defends: float = 0.6
    reraises: float = 0.12
    calls_reraise: float = 0.28
    raises_again: float = 0.05
    by_seat: float = 1.0
    bets: float = 0.22  # Shares of hands, after it.
    calls: float = 0.45  # A bet of half the pot.
    raises: float = 0.06
    calls_raise: float = 0.18
    by_price: float = 0.6  # How much less it calls as the price goes up.
    bluffs_reraise: float = 0.03  # Chances, with any cards.
    bluffs_again: float = 0.0
    bluffs: float = 0.1
    bluffs_in_the_lead: float = 0.35
    bluffs_checked_to: float = 0.2
    bluffs_flop_raise: float = 0.03
    bluffs_later_raise: float = 0.0
    bluffs_river: float = 1.0  # How much of its bluffing it keeps up on the river.
    traps: float = 0.1  # The chance of checking a hand that it would bet.
    open_size: float = 0.75
    reraise_size: float = 1.0
    bet_size: float = 0.66
    bluff_size: float = 0.66
    raise_size: float = 0.75

    def move(self, sight: Sight, chance: Chance) -> int:
        spot, roll = Spot(sight), chance.draw(250)[0] / 250
        position = spot.position
        acts = [act for act in position.acts if act.street == spot.street]
        raises = sum(act.is_aggressive for act in acts)
        price = spot.to_call / (position.pot_with_bets + spot.to_call)
        if spot.board:
            size, stays = self._after_the_flop(spot, raises, price, roll, checked_to=bool(acts))
        else:
            size, stays = self._before_the_flop(spot, raises, price, roll)
        if size and position.raises:
            least, most = position.raises
            return max(least, min(most, position.pot_raise(round(100 * size), 100)))
        return CALL if stays else spot.give_up()

    def _before_the_flop(
        self, spot: Spot, raises: int, price: float, roll: float
    ) -> tuple[float, bool]:
        """The size that it would raise by, if any, and whether it would otherwise call."""
        to_act = (1 - spot.seat) % spot.seats
        usual = opening_share(to_act, spot.seats) / opening_share(1, 2)
        if raises and spot.seats > 2:
            usual = 0.55 if spot.seat == 1 else 0.35
        place = standing(spot.hole) / usual**self.by_seat
        if not raises:
            opens = self.opens if spot.to_call else self.opens**3
            return self.open_size * (place < opens), place < self.opens + self.limps
        value, bluffs, calls = self.reraises, self.bluffs_reraise, self.defends
        if raises > 1:
            value, bluffs, calls = self.raises_again, self.bluffs_again, self.calls_reraise
        stays = place < max(value, self._at_price(calls, price / 0.31))
        return self.reraise_size * (place < value or roll < bluffs), stays

    def _after_the_flop(
        self, spot: Spot, raises: int, price: float, roll: float, *, checked_to: bool
    ) -> tuple[float, bool]:
        place = _place(spot.hole, spot.board) * len(spot.rivals) ** (self.by_seat / 2)
        nerve = self.bluffs_river if spot.street == 3 else 1
        if not raises:
            leaders = [act.seat for act in spot.position.acts if act.is_aggressive]
            in_the_lead = self.bluffs_in_the_lead * (leaders[-1:] == [spot.seat])
            bluffs = nerve * max(self.bluffs, in_the_lead, self.bluffs_checked_to * checked_to)
            if place < self.bets:
                return self.bet_size * (roll >= self.traps or roll < bluffs), True
            return self.bluff_size * (roll < bluffs), True
        if raises > 1:
            stays = place < self._at_price(self.calls_raise, price / 0.25)
            return self.raise_size * (place < self.raises / 2 or roll < self.bluffs_again), stays
        bluffs = self.bluffs_flop_raise if spot.street == 1 else nerve * self.bluffs_later_raise
        stays = place < max(self.raises, self._at_price(self.calls, price / 0.25))
        return self.raise_size * (place < self.raises or roll < bluffs), stays

    def _at_price(self, share: float, times_usual: float) -> float:
        return float(share ** (times_usual ** (2 * self.by_price)))


@lru_cache(maxsize=32)
def _place(hole: int, board: int) -> float:
    return ranked(board).index(hole) / len(ranked(board))


SIZES = tuple(name for name in Habit._fields if name.endswith("_size"))
ALL_IN = 100.0
_SOUND = Habit()
_HONEST = _SOUND._replace(**{n: 0.0 for n in Habit._fields if n.startswith("bluffs")})
_NIT = _HONEST._replace(opens=0.25, defends=0.2, reraises=0.04, calls_reraise=0.08, bets=0.12)
_LOOSE = Habit(opens=1, defends=0.9, calls_reraise=0.6, calls=0.6, by_seat=0.3)
_BULLY = Habit(opens=1, by_seat=0, bluffs_reraise=1, bluffs_checked_to=1, bluffs_in_the_lead=1)


def _sized(habit: Habit, pots: float) -> Habit:
    return habit._replace(bet_size=pots, bluff_size=pots, raise_size=pots)


FAMILY = {
    "re-raise-then-bet": _BULLY,
    "raise-every-flop-bet": _LOOSE._replace(bluffs_flop_raise=1, bluffs_in_the_lead=1, bets=0.1),
    "re-raise-any-two": Habit(bluffs_reraise=1),
    "re-raise-half": Habit(bluffs_reraise=0.4, bluffs_in_the_lead=0.7),
    "re-raise-small": _sized(_BULLY, 0.33)._replace(reraise_size=0.4),
    "re-raise-all-in": Habit(reraises=0.3, reraise_size=ALL_IN),
    "re-raise-again": Habit(bluffs_again=0.6),
    "raise-some-flop-bets": Habit(bluffs_flop_raise=0.35),
    "raise-later-bets": Habit(bluffs_later_raise=1, calls=0.7),
    "min-raise-every-bet": Habit(bluffs_flop_raise=1, bluffs_later_raise=1, raise_size=0.01),
    "sound": _SOUND,
    "sound-small": _sized(_SOUND, 0.33)._replace(open_size=0.5, bets=0.33),
    "sound-large": _sized(_SOUND, 1.25)._replace(open_size=1.25, bets=0.15),
    "tight-aggressive": Habit(opens=0.55, defends=0.4, reraises=0.16, bluffs_in_the_lead=0.6),
    "loose-aggressive": _LOOSE._replace(reraises=0.25, bets=0.35, bluffs=0.3, raises=0.12),
    "value-only": _HONEST,
    "value-only-thin": _HONEST._replace(bets=0.38, raises=0.12, reraises=0.2),
    "value-only-pot": _sized(_HONEST, 1)._replace(bets=0.14),
    "value-only-overbet": _sized(_HONEST, 2.5)._replace(bets=0.1, raises=0.04),
    "value-only-sticky": _HONEST._replace(defends=0.8, calls=0.62, calls_raise=0.3),
    "nit": _NIT,
    "nit-all-in": _NIT._replace(opens=0.1, open_size=ALL_IN, reraise_size=ALL_IN),
    "nit-who-bluffs": _NIT._replace(bluffs=0.6, bluffs_flop_raise=0.3),
    "rock": _NIT._replace(opens=0.1, limps=0.3, calls=0.2, bets=0.06, raises=0.02),
    "fit-or-fold": _HONEST._replace(defends=0.9, calls=0.3, by_price=0),
    "trapper": _HONEST._replace(traps=0.8, raises=0.12, reraises=0.03),
    "limper": Habit(opens=0.08, limps=0.9, by_seat=0.4),
    "limp-then-re-raise": Habit(opens=0, limps=0.85, reraises=0.2, bluffs_reraise=0.2),
    "calling-station": _HONEST._replace(opens=0.1, limps=0.8, defends=0.9, calls=0.8, by_seat=0),
    "never-folds-a-pair": _LOOSE._replace(calls=0.55, calls_raise=0.55, by_price=0),
    "steal-and-give-up": _HONEST._replace(opens=1, open_size=0.5, by_seat=0, calls_reraise=0.12),
    "open-large": Habit(opens=1, open_size=2, by_seat=0.3),
    "push-or-fold": Habit(opens=0.4, reraises=0.2, open_size=ALL_IN, reraise_size=ALL_IN),
    "always-bet-tiny": _sized(Habit(bluffs=1), 0.1),
    "always-bet-third": _sized(Habit(bluffs=1), 0.33),
    "always-bet-pot": _sized(Habit(bluffs=1), 1),
    "always-overbet": _sized(Habit(bluffs=1), 2),
    "keep-the-lead": Habit(bluffs_in_the_lead=1),
    "bet-when-checked-to": Habit(bluffs_checked_to=1, calls=0.6),
    "bluff-until-the-river": Habit(bluffs=0.7, bluffs_in_the_lead=1, bluffs_river=0),
    "small-bluffs-large-value": Habit(bluffs=0.6, bluff_size=0.3, bet_size=1.2),
    "large-bluffs-small-value": Habit(bluffs=0.3, bluff_size=1.4, bet_size=0.4),
    "bluff-and-trap": Habit(bets=0, bluffs=0.35, raises=0.12),
    "maniac": _BULLY._replace(bluffs=0.8, bluffs_again=0.5, bluffs_flop_raise=0.5, calls=0.7),
}
