"""Table craps. Each roll is a round of its own, with its own secret."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

from engine.games.craps import rules
from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.kinds.betting import Bets, BettingTable
from engine.games.kinds.betting_options import any_amount, laid_out, tap
from engine.games.kinds.table import READY, excluding
from engine.games.kinds.terms import Ending, Felt, Move, Mover, Option, Pace, Share, Tone, Wait
from engine.words.amounts import Limits, tidy
from engine.words.errors import Refusal
from engine.words.phrases import parts, phrase
from engine.words.text import NOTHING, Text, joined
from engine.words.typed import Vocabulary

PASS, DONT_PASS, FIELD = SPOTS = ("pass", "don't pass", "field")
_NAMES = dict(zip(SPOTS, (Text("pass"), Text("don't pass"), Text("field")), strict=True))
FIELD_ODDS = {2: 2, 3: 1, 4: 1, 9: 1, 10: 1, 11: 1, 12: 3}
WORDS = Vocabulary("craps", ("pass", "don't pass", "field"))
_SPELLINGS = {"": PASS, "pass": PASS, "dontpass": DONT_PASS, "dont": DONT_PASS, "field": FIELD}


def payout(spot: str, stake: int, total: int, point: int | None) -> int | None:
    """What a bet brings back on this roll, or None if it rides on."""
    if spot == FIELD:
        return stake * (FIELD_ODDS[total] + 1) if total in FIELD_ODDS else 0
    if (passed := rules.passes(total, point)) is None:
        return None
    if spot == DONT_PASS and total == 12:
        return stake
    return 2 * stake if passed == (spot == PASS) else 0


@phrase("craps.spot")
def _spot_name(spot: str) -> Text:
    return _NAMES[spot]


@phrase("craps.field")
def _field_words(total: int) -> Text:
    if total in FIELD_ODDS:
        return Text("field pays {odds}:1 on {total}", odds=FIELD_ODDS[total], total=total)
    return Text("field loses on {total}", total=total)


@phrase("craps.roll")
def _roll_words(one: int, other: int, first: bool) -> Text:
    """Only a first roll is shown with its total."""
    if first:
        return Text("Rolled {one} + {other} = {total}", one=one, other=other, total=one + other)
    return Text("Rolled {one} and {other}", one=one, other=other)


@lru_cache(maxsize=256)
def _options(limits: Limits, *, lines_open: bool, may_roll: bool) -> tuple[Option, ...]:
    taps = tap(PASS, Text("Pass"))._replace(enabled=lines_open), tap(FIELD, Text("Field"))
    other = any_amount("line" if lines_open else "field")
    listed = (tap(DONT_PASS, Text("Don't pass")),) if lines_open else ()
    roll = Option("roll", Text("Roll"), tone=Tone.GO, enabled=may_roll)
    ready = READY._replace(tone=Tone.QUIET, enabled=lines_open)
    return laid_out(limits, (*taps, other), listed, (roll, ready))


@dataclass(frozen=True, kw_only=True)
class CrapsTable(BettingTable):
    key = counts_as = "craps"
    max_players = 12

    point: int | None = None
    dice_with: int = 0  # The shooter's place among the players.
    rolled_for: bool = False  # Nobody is here to shoot, so the rolls come quickly.

    @property
    def shooter(self) -> int:
        return self.players[self.dice_with % len(self.players)]

    @property
    def under_way(self) -> bool:
        return self.point is not None

    def parse_spot(self, text: str) -> str:
        spelling = "".join(char for char in tidy(text) if char not in " '’-_")
        if spelling not in _SPELLINGS and (meant := WORDS.meant(text)):
            return self.parse_spot(meant)
        if spelling not in _SPELLINGS:
            raise Refusal("Bet on pass, don't pass or field.")
        return _SPELLINGS[spelling]

    @staticmethod
    def spot_name(spot: str) -> Text:
        return _spot_name(spot)

    def is_open(self, spot: str) -> bool:
        return spot == FIELD or not self.under_way

    def open_spots(self) -> tuple[str, ...]:
        return tuple(filter(self.is_open, SPOTS))

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        if move.action != "roll":
            return super().play(mover, move, dealer)
        if not self.bets:
            raise Refusal("There is nothing to roll for yet. Place a bet first.")
        if mover.id != self.shooter:
            raise Refusal("Only the shooter rolls. The dice move on after a seven-out.")
        table = replace(self, away=excluding(self.away, mover.id))
        return table._roll(dealer) if self.under_way else table.set_ready(mover.id)

    @property
    def awaited(self) -> tuple[int, ...]:
        """The first roll waits for the shooter, and for anyone who has neither bet nor passed."""
        return tuple(p for p in self.unready if p == self.shooter or p not in self.bets)

    def _pass_dice(self) -> Self:
        """A shooter who is idle or leaving hands them to the next player who is neither."""
        in_turn = (*self.players[self.dice_with :], *self.players[: self.dice_with])
        if not (present := excluding(in_turn, *self.away, *self.leaving)):
            return replace(self, rolled_for=self.under_way)
        return replace(self, dice_with=self.players.index(present[0]), rolled_for=False)

    def proceed(self, dealer: Dealer) -> Self:
        table = self._pass_dice()
        if self.under_way and table.shooter != self.shooter:
            return table.next_turn()  # The new shooter gets a whole clock.
        return table.gather()

    def timeout(self, dealer: Dealer) -> Self:
        idle = self.under_way or (not self.last_call and self.shooter in self.unready)
        table = self.set_away(self.shooter) if idle else self
        return (table if self.under_way else table.without_idlers())._roll(dealer)

    def _roll(self, dealer: Dealer) -> Self:
        dice = rules.roll(dealer.chance())
        total = sum(dice)
        rolled = _roll_words(*dice, not self.under_way)
        riding: dict[int, Bets] = {}
        shares = []
        for player, bets in self.bets.items():
            paid = {spot: payout(spot, chips, total, self.point) for spot, chips in bets.items()}
            riding[player] = {spot: bets[spot] for spot in bets if paid[spot] is None}
            if settled := {spot: chips for spot, chips in paid.items() if chips is not None}:
                stake = sum(bets[spot] for spot in settled)
                told = (_field_words(total) if s == FIELD else _spot_name(s) for s in settled)
                note = parts(", ", *told)
                summary = (
                    parts(" · ", rolled, note) if rules.craps_out(total, self.point) else NOTHING
                )
                shares.append(
                    Share(player, stake, sum(settled.values()), note=note, summary=summary)
                )
        table = self.clear(riding)
        point = (self.point or total) if table.bets else None  # No line bet, no point.
        seven_out = self.under_way and total == 7
        dice_with = (self.dice_with + (1 if seven_out else 0)) % len(self.players)
        called = self.under_way or point or rules.passes(total, None) is not None
        headline = parts(" · ", rolled, rules.call(total, self.point)) if called else rolled
        ending = Ending(headline, "roll", dice, tuple(shares))
        return replace(table, point=point, dice_with=dice_with)._pass_dice().finish(ending)

    def wait(self) -> Wait:
        if self.under_way and self.rolled_for:
            return Wait(Text("Waiting for the roll"), Pace.PAUSE, (self.shooter,))
        if self.under_way:
            return Wait(Text("Waiting for the roll"), Pace.TURN, (self.shooter,), ping=True)
        if self.bets and not self.last_call:
            keeps_others_waiting = self.awaited == (self.shooter,) and len(self.players) > 1
            what = Text("Waiting for the first roll")
            return Wait(what, Pace.TURN, self.awaited, ping=keeps_others_waiting)
        return super().wait()

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        return _options(self.posted, lines_open=not self.under_way, may_roll=bool(self.bets))

    def felt(self) -> Felt:
        places = tuple(
            place._replace(note=joined(" · ", (Text("shooter"), place.note)), brief=Text("🎲"))
            if place.player == self.shooter
            else place
            for place in self.places()
        )
        point = Text("Point: {point}", point=self.point) if self.point else Text("Point: off")
        return Felt((point, self.tap_words()), places, point=self.point)

    def close(self) -> Self:
        """A field bet is not in play until the dice are thrown, so it comes back."""
        lines = {p: {s: c for s, c in bets.items() if s != FIELD} for p, bets in self.bets.items()}
        return replace(super().close(), bets={p: bets for p, bets in lines.items() if bets})

    def unseat(self, player: int) -> Self:
        place = self.players.index(player)
        table = super().unseat(player)
        dice_with = (self.dice_with - (place < self.dice_with)) % max(1, len(table.players))
        rolled_for = self.rolled_for and player != self.shooter
        return replace(table, dice_with=dice_with, rolled_for=rolled_for)
