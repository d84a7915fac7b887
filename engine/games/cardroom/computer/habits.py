"""How often a player folds, calls and raises: like anyone at first, and then as seen."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.games.cardroom.computer.starting import opening_share
from engine.games.cardroom.history import Act
from engine.games.cardroom.sight import Notes, Tally

CHOICES = ("fold", "check or call", "bet or raise", "overbet")
FOLDS, CALLS, RAISES, OVERBETS = range(len(CHOICES))
OVERBET = 1.5  # Times the pot.
_STREETS = ("before the flop", "flop", "turn", "river")
_TRUST_AFTER = 4  # Turns. By then, what was seen counts for as much as what was assumed.
MEMORY = 60  # Turns in one situation. Beyond that the old ones fade, so a change is noticed.
_UNSEEN = Tally((0.0,) * 4, (0.0,) * 4)


class Situation(NamedTuple):
    name: str
    kind: str  # Situations of one kind stand in for each other until each has been seen enough.
    usual: tuple[float, ...]


class Story:
    """The betting so far. It takes the blinds to be in their usual seats, which is near enough."""

    def __init__(self, seats: int, big_blind: int) -> None:
        self.seats = self.live = seats
        self.street = self.raises = 0
        self.bets = [0] * seats
        self.bets[:2] = (big_blind, big_blind // 2) if seats == 2 else (big_blind // 2, big_blind)
        self.pot = sum(self.bets)
        self.acted: set[int] = set()  # On this street.
        self.leader: int | None = None  # The last to bet or raise, unless a street has gone unbet.
        self.all_in = False  # Whether that was for all their chips.

    def follow(self, acts: Sequence[Act]) -> Iterator[tuple[Act, Situation, int]]:
        """Each act, the situation that it met, and which of the four choices it was."""
        for act in acts:
            self.reach_street(act.street)
            seat, top = act.seat, max(self.bets)
            situation = self.situation(seat, top, self.pot, self.raises, all_in=self.all_in)
            choice, paid = CALLS, act.chips
            if act.code == "folded":
                choice = FOLDS
                self.live -= 1
            elif act.is_aggressive:
                if not self.all_in:
                    large = act.chips - top > OVERBET * (self.pot + top - self.bets[seat])
                    choice = OVERBETS if large else RAISES
                paid -= self.bets[seat]
                self.raises, self.leader = self.raises + 1, seat
                self.all_in |= act.all_in
            self.bets[seat] += paid
            self.pot += paid
            self.acted.add(seat)
            yield act, situation, choice

    def reach_street(self, street: int) -> None:
        if street != self.street:
            self.leader = self.leader if self.raises else None
            self.street, self.raises, self.all_in = street, 0, False
            self.bets, self.acted = [0] * self.seats, set()

    def situation(self, seat: int, bet: int, pot: int, raises: int, *, all_in: bool) -> Situation:
        """What a seat faces once the bet has been raised so many times, to so much."""
        owed = max(0, bet - self.bets[seat])
        if not raises:
            name, folds, bets = self._unraised(seat, owed)
            kind = "no bet yet" if self.street else "no raise yet"
        else:
            name, stays = self._raised(seat, owed / (pot + owed), raises)
            folds, bets = 1 - stays, stays * (0.16 if self.street else 0.22)
            kind = "facing any bet" if self.street else "facing any raise"
            if all_in:
                name, bets = "facing an all-in", 0
        # With play money, a first raise out of all proportion is often just a whim.
        overbets = bets * (0.1 if self.street else 0.25 if raises else 0.35)
        usual = (folds, 1 - folds - bets, bets - overbets, overbets)
        return Situation(f"{_STREETS[self.street]}, {name}", kind, usual)

    def _unraised(self, seat: int, owed: int) -> tuple[str, float, float]:
        """The situation's name, and how often an ordinary player folds and bets in it."""
        if not self.street:
            if not owed:
                return "free to check", 0, 0.25
            opens = 0.8 * opening_share((1 - seat) % self.seats, self.seats)
            return "unraised", 0.85 - opens, opens
        crowd = (2 / max(2, self.live)) ** 0.5
        if seat == self.leader:
            return "in the lead", 0, 0.6 * crowd
        if self.leader is not None and self.leader not in self.acted:
            return "ahead of the leader", 0, 0.18 * crowd
        return "checked to" if self.acted else "first to act", 0, 0.36 * crowd

    def _raised(self, seat: int, price: float, raises: int) -> tuple[str, float]:
        """The situation's name, and how often an ordinary player stays in."""
        if self.street:
            stays = min(0.95, 1.08 - 1.65 * price) * (2 / max(2, self.live)) ** 0.3
            return "facing a bet" if raises == 1 else "facing a raise", stays
        stays = max(0.15, min(0.9, 1.55 - 2.8 * price))
        if seat in self.acted and raises > 1:
            return "re-raised", max(stays, 0.35)
        if raises > 1:
            return "behind two raises", stays * 0.25
        return "facing a raise", stays * (1 if self.seats == 2 else 0.7 if seat == 1 else 0.5)


def expect(notes: Notes, situation: Situation) -> Sequence[float]:
    """How likely this player is to make each of the four choices."""
    shares: Sequence[float] = situation.usual
    for key in (situation.kind, situation.name):
        if tally := notes.get(key):
            leaning = [
                usual * (did + 0.01) / (would + 0.01)
                for usual, did, would in zip(situation.usual, *tally, strict=True)
            ]
            turns = sum(tally.did)
            trust = turns / (turns + _TRUST_AFTER)
            scale = trust / sum(leaning)
            shares = [(1 - trust) * a + scale * b for a, b in zip(shares, leaning, strict=True)]
    return shares


def noted(notes: Sequence[Notes], acts: Sequence[Act], big_blind: int) -> tuple[Notes, ...]:
    """Each seat's notes, with a finished hand added."""
    after = tuple(map(dict, notes))
    for act, situation, choice in Story(len(notes), big_blind).follow(acts):
        if choice == FOLDS and not situation.usual[FOLDS]:
            continue  # Giving up a free check is no habit: they have left, or posted a blind.
        for key in (situation.kind, situation.name):
            old = after[act.seat].get(key, _UNSEEN)
            kept = min(1.0, MEMORY / (sum(old.did) + 1))
            did = [kept * count for count in old.did]
            did[choice] += 1
            usual = [kept * a + b for a, b in zip(old.usual, situation.usual, strict=True)]
            after[act.seat][key] = Tally(_short(did), _short(usual))
    return after


def _short(counts: Sequence[float]) -> tuple[float, ...]:
    """Two decimals are enough to store."""
    return tuple([int(100 * count + 0.5) / 100 for count in counts])
