"""A race of six runners. Everyone backs one, and one draw names the winner."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate
from typing import Self

from engine.games.chance import Chance
from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.kinds.betting import Bets, BettingTable
from engine.games.kinds.betting_options import GO, any_amount, laid_out, tap
from engine.games.kinds.game import Game, Recipe
from engine.games.kinds.terms import Ending, Felt, Option, Pace, Share, Wait
from engine.words.amounts import tidy
from engine.words.errors import Refusal
from engine.words.phrases import phrase
from engine.words.text import Decimals, Text, joined
from engine.words.typed import Vocabulary, part_of

WORDS = Vocabulary("race", ("runner",))
CHANCES = dict(enumerate((9, 6, 6, 4, 3, 2), start=1))  # By runner, out of their sum.
RETURN = Fraction(97, 100)
LEGS, LEG_SECONDS = 2, 3  # With the finish, a race is three edits.
FINISH = 12
RUNNING = Wait(Text("They are running!"), Pace.PAUSE, seconds=LEG_SECONDS)


def multiple(runner: int) -> Fraction:
    """What a win pays for each chip, stake included."""
    return RETURN * sum(CHANCES.values()) / CHANCES[runner]


def odds_words(runner: int) -> Text:
    """Rounded down, as the payout is."""
    return Text("{times}×", times=Decimals(f"{int(multiple(runner) * 100) / 100:.2f}"))


def draw_winner(chance: Chance) -> int:
    [ticket] = chance.draw(sum(CHANCES.values()))
    return bisect_right(list(accumulate(CHANCES.values())), ticket) + 1


@phrase("race.runner")
def _runner(number: int) -> Text:
    return Text("runner {number}", number=number)


@phrase("race.won")
def winner_words(number: int) -> Text:
    return Text("Runner {number} wins", number=number)


@phrase("race.backed")
def _backed(runner: int, winner: int) -> Text:
    if runner == winner:
        return Text("Backed runner {runner}, which won", runner=runner)
    return Text("Backed runner {runner}, but runner {winner} won", runner=runner, winner=winner)


_RUNNERS = tuple(
    tap(str(runner), Text("#{number} {odds}", number=runner, odds=odds_words(runner)))
    for runner in CHANCES
)
_MORE = Text("Stake, repeat, take back…")


@dataclass(frozen=True, kw_only=True)
class RaceTable(BettingTable):
    key = counts_as = "race"
    max_players = 25

    leg: int = 0  # From 1 while they run.
    lengths: tuple[int, ...] = (0,) * len(CHANCES)  # How far each has come, or came last time.

    @property
    def under_way(self) -> bool:
        return self.leg > 0

    def parse_spot(self, text: str) -> str:
        word, _, number = tidy(text).rpartition(" ")
        spot = number if WORDS.meant(part_of(text, word)) else tidy(text).removeprefix("runner")
        if (spot := spot.strip(" #")) not in map(str, CHANCES):
            raise Refusal("Back a runner from 1 to {last}.", last=len(CHANCES))
        return spot

    @staticmethod
    def spot_name(spot: str) -> Text:
        return _runner(int(spot))

    def open_spots(self) -> tuple[str, ...]:
        return () if self.under_way else tuple(map(str, CHANCES))

    def _place(self, player: int, new: Bets) -> Self:
        table = super()._place(player, new)
        if len(table.bets[player]) > 1:
            [backed] = self.bets[player]
            raise Refusal(
                "You have backed runner {number}, and can back only one."
                " Take that bet back to change.",
                number=int(backed),
            )
        return table

    def timeout(self, dealer: Dealer) -> Self:
        if self.leg == LEGS:
            return self._finish(draw_winner(dealer.chance()))
        return (self if self.under_way else self.without_idlers())._run()

    def _strides(self) -> tuple[int, ...]:
        """Only for show: nothing has been drawn yet, so the running order tells nothing."""
        start = self.lengths if self.under_way else (0,) * len(CHANCES)
        return tuple(at + 2 + (self.turn + 3 * n) ** 3 % 7 % 3 for n, at in enumerate(start))

    def _run(self) -> Self:
        return replace(self.next_turn(), leg=self.leg + 1, lengths=self._strides())

    def _finish(self, winner: int) -> Self:
        shares = tuple(
            Share(
                player,
                stake=sum(bets.values()),
                payout=int(bets.get(str(winner), 0) * multiple(winner)),
                note=self.spot_names(bets),
                summary=_backed(int(next(iter(bets))), winner),
            )
            for player, bets in self.bets.items()
        )
        lengths = [min(at, FINISH - 1) for at in self._strides()]
        lengths[winner - 1] = FINISH
        table = replace(self.clear({}), leg=0, lengths=tuple(lengths))
        return table.finish(Ending(winner_words(winner), "race", (winner,), shares))

    def wait(self) -> Wait:
        return RUNNING if self.under_way else super().wait()

    def options(self, free: Mapping[int, int]) -> tuple[Option, ...]:
        if self.under_way:
            return ()
        return laid_out(self.posted, _RUNNERS, (), (GO, any_amount("runner")), _MORE)

    def felt(self) -> Felt:
        facts = [
            Text("Odds include the stake"),
            self.tap_words(),
        ]
        if self.under_way:
            lanes = (f"{'·' * at}🏇{'·' * (FINISH - at)}🏁" for at in self.lengths)
            facts = [joined(" ", lane) for lane in zip(CHANCES, lanes, strict=True)]
        return Felt(tuple(facts), self.places(), numbers=self.lengths, hides_result=self.under_way)


GAME = Game(
    Text("Race"),
    key=RaceTable.counts_as,
    recipes=(Recipe("race", lambda chance, _: [draw_winner(chance)]),),
    table=RaceTable,
)
