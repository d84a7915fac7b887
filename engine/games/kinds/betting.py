"""The betting window of the games that are played against the house."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

from engine.games.dealer import Dealer
from engine.games.frozen import replace
from engine.games.kinds.betting_options import TAKE_BACK, USUAL_STAKE, within
from engine.games.kinds.capabilities import TakesBets
from engine.games.kinds.gathering import LAST_CALL, GatheringTable
from engine.games.kinds.table import Table, excluding, including, not_now, omitting
from engine.games.kinds.terms import Ending, Move, MoveIs, Mover, Pace, Place, Wait
from engine.words.amounts import Amount, Limits, parse_amount
from engine.words.errors import Broke, Refusal
from engine.words.phrases import parts
from engine.words.text import NOTHING, Chips, Strong, Text, counted, joined, shown

Bets = dict[str, int]  # Chips by spot.

MAX_SPOTS, SPOTS_NAMED = 10, 3
REMEMBERED = 100  # Players who have left.
WINDOW_MOVES = ("join", "bet", "repeat", "stake", "take")


def describe(bets: Bets, name: Callable[[str], Text] = shown) -> Text:
    def bet(spot: str, chips: int) -> object:
        return (
            Text("{chips} on {spot}", chips=Chips(chips), spot=name(spot)) if spot else Chips(chips)
        )

    return joined(", ", (bet(*placed) for placed in bets.items()))


@lru_cache(maxsize=2048)  # Most seats have the same few bets, at every table.
def _notes(
    name: Callable[[str], Text], stake: int, *bets: tuple[str, int]
) -> tuple[Text, Text, Text]:
    """A seat's note, brief and detail."""
    spots = parts(", ", *(name(spot) for spot, _ in bets))
    if len(bets) > SPOTS_NAMED:
        spots = counted("{n} spot", "{n} spots", len(bets))
    down = describe(dict(bets), name) if any(dict(bets)) else NOTHING
    detail = joined(" · ", (down, Text("{stake} a tap", stake=Chips(stake))))
    return spots, spots if len(bets) == 1 else NOTHING, detail


@lru_cache(maxsize=256)
def _a_tap_bets(stake: int) -> Text:
    return Text("A tap: {stake}, or your own stake", stake=Chips(stake))


@dataclass(frozen=True, kw_only=True)
class BettingTable(GatheringTable, TakesBets):
    moves = {**Table.moves, "stake": MoveIs.OPENING | MoveIs.TIMELESS, "take": MoveIs.REFUND}

    bets: dict[int, Bets] = field(default_factory=dict)
    last_bets: dict[int, Bets] = field(default_factory=dict)
    posted: Limits = field(default_factory=Limits)  # What the stakes on offer are fitted to.
    chosen: dict[int, int] = field(default_factory=dict)  # What a player's tap bets.
    window_turn: int = 0  # A bet from an earlier turn was meant for a round that is over.
    late: bool = False  # The latest bet was such a one.
    away: tuple[int, ...] = ()  # They have run one clock down in this round, and get no other.

    @abstractmethod
    def parse_spot(self, text: str) -> str: ...

    @staticmethod
    def spot_name(spot: str) -> Text:
        """A phrase, in a game whose spots are more than numbers."""
        return shown(spot)

    def spot_names(self, spots: Iterable[str]) -> Text:
        return parts(", ", *map(self.spot_name, spots))

    def open_spots(self) -> tuple[str, ...]:
        """What can be bet on just now, to be suggested."""
        return ()

    def is_open(self, spot: str) -> bool:
        return not self.under_way

    @property
    def can_start(self) -> bool:
        return bool(self.bets)

    def stake_of(self, player: int) -> int:
        return self.chosen.get(player, self.usual_stake)

    @property
    def usual_stake(self) -> int:
        return within(self.posted, USUAL_STAKE)

    def play(self, mover: Mover, move: Move, dealer: Dealer) -> Self:
        table = replace(self, late=False, away=excluding(self.away, mover.id))
        match move.action:
            case "join":
                return table.seat(mover.id)
            case "bet":
                late = move.turn is not None and move.turn < self.window_turn
                return replace(table._bet(mover, move), late=late)
            case "stake":
                amount = move.amount or parse_amount(move.typed)
                return table.seat(mover.id)._choose(mover, mover.limits.stake(amount, mover.free))
            case "take":
                return table._take_back(mover.id)
            case "repeat":
                table = table._repeat(mover)
                return table if self.under_way else table.set_ready(mover.id)
            case "ready" if not self.under_way:
                return table.seat(mover.id).set_ready(mover.id)
        raise not_now()

    def proceed(self, dealer: Dealer) -> Self:
        return self.gather()

    def price(self, mover: Mover, amount: Amount) -> int:
        return mover.limits.stake(amount, mover.free, self.stakes().get(mover.id, 0))

    def _bet(self, mover: Mover, move: Move) -> Self:
        spot = self.parse_spot(move.typed)
        if not move.amount:
            return self._place(mover.id, {spot: self._price_of_a_tap(mover)})
        chips = self.price(mover, move.amount)
        table = self._place(mover.id, {spot: chips})
        # Neither `all` nor a small top-up is an amount that the next tap should bet.
        keep = move.amount == Amount(chips) and chips >= mover.limits.min_bet
        return table._choose(mover, chips) if keep else table

    def _price_of_a_tap(self, mover: Mover) -> int:
        stake = self.stake_of(mover.id)
        try:
            return self.price(mover, Amount(stake))
        except Broke:
            raise
        except Refusal as refusal:
            yours = Text("Your stake is {stake}; the menu changes it.", stake=Chips(stake))
            raise Refusal(joined(" ", (yours, refusal.text))) from None

    def _choose(self, mover: Mover, stake: int) -> Self:
        return replace(self, chosen=self.chosen | {mover.id: stake})

    def _take_back(self, player: int) -> Self:
        if not (placed := self.bets.get(player)):
            raise Refusal("You have no bet down to take back.")
        in_play = {spot: chips for spot, chips in placed.items() if not self.is_open(spot)}
        if in_play == placed:
            raise Refusal("Your bet is in play, so it cannot be taken back.")
        return replace(
            self,
            bets=self.bets | {player: in_play} if in_play else omitting(self.bets, player),
            ready=self.ready if player in self.leaving else excluding(self.ready, player),
        )

    def _repeat(self, mover: Mover) -> Self:
        placed, last = self.bets.get(mover.id, {}), self.last_bets.get(mover.id)
        if not last:
            raise Refusal("You have no earlier bet at this table to repeat yet.")
        again = {spot: chips for spot, chips in last.items() if spot not in placed}
        again = {spot: chips for spot, chips in again.items() if self.is_open(spot)} or again
        if not again:
            raise Refusal("You already have {bets} down.", bets=describe(placed, self.spot_name))
        mover.limits.stake(Amount(sum(again.values())), mover.free, sum(placed.values()))
        return self._place(mover.id, again)

    def _place(self, player: int, new: Bets) -> Self:
        if not all(map(self.is_open, new)):
            raise Refusal("It is too late for that bet in this round. Place it in the next.")
        down = self.bets.get(player, {})
        bets = down | {spot: down.get(spot, 0) + chips for spot, chips in new.items()}
        if len(bets) > MAX_SPOTS:
            raise Refusal("You can bet on at most {most} spots in one round.", most=MAX_SPOTS)
        return replace(
            self.seat(player),
            bets=self.bets | {player: bets},
            ready=excluding(self.ready, player),
        )

    def clear(self, remaining: Mapping[int, Bets]) -> Self:
        """Take the settled bets off the table, and remember them for `Repeat bet`."""
        bets = {player: spots for player, spots in remaining.items() if spots}
        return replace(self, bets=bets, last_bets=self.last_bets | self.bets)

    def finish(self, ending: Ending) -> Self:
        table = super().finish(ending)
        away = self.away if self.under_way else ()
        return replace(table, window_turn=table.turn, late=False, away=away)

    def set_away(self, player: int) -> Self:
        return replace(self, away=including(self.away, player))

    def reopen(self, player: int, build: Callable[[], Self]) -> Self:
        return self if self.begun else replace(self, posted=build().posted)

    def hides(self, move: Move) -> bool:
        return move.action == "stake" or (self.late and move.action == "bet")

    def stakes(self) -> Mapping[int, int]:
        return {player: sum(bets.values()) for player, bets in self.bets.items()}

    def wait(self) -> Wait:
        if self.last_call:
            return LAST_CALL
        if self.bets:
            return Wait(Text("Waiting for bets"), Pace.TURN, self.awaited)
        return Wait(Text("Waiting for a first bet"), Pace.IDLE)

    def has_spot(self, on: str) -> bool:
        try:
            self.parse_spot(on)
        except Refusal:
            return False
        return True

    def private(self, mover: Mover, dealer: Dealer) -> Text:
        stake = Chips(self.stake_of(mover.id))
        if mover.id not in self.bets:
            return Text("You have a seat, and no bet down. A tap bets {stake}.", stake=stake)
        bets = describe(self.bets[mover.id], self.spot_name)
        if self.late:
            return Text(
                "That round was over before your bet arrived, so it is in the next one."
                " You have {bets} down; {take_back} returns it.",
                bets=bets,
                take_back=Strong(TAKE_BACK.label),
            )
        return Text("You have {bets} down. A tap bets {stake}.", bets=bets, stake=stake)

    def tap_words(self) -> Text:
        """For the felt, wherever a tap can bet."""
        return _a_tap_bets(self.usual_stake)

    def places(self) -> tuple[Place, ...]:
        def place(player: int) -> Place:
            bets = self.bets.get(player, {})
            note, brief, detail = _notes(self.spot_name, self.stake_of(player), *bets.items())
            return Place(player, sum(bets.values()), note, brief=brief, detail=detail)

        return tuple(map(place, self.players))

    @property
    def named(self) -> tuple[int, ...]:
        return tuple(dict.fromkeys((*self.players, *self.chosen, *self.last_bets)))

    def unseat(self, player: int) -> Self:
        """Their stake and last bets are kept, so that a tap does the same when they return."""
        table = replace(super().unseat(player), away=excluding(self.away, player))
        for earliest in excluding(table.named, *table.players)[:-REMEMBERED]:
            table = table.forget(earliest)
        return table

    def remembered(self, player: int) -> dict[str, object]:
        kept = {"stake": self.chosen.get(player), "last_bets": self.last_bets.get(player)}
        return {name: value for name, value in kept.items() if value}

    def forget(self, player: int) -> Self:
        chosen, last_bets = omitting(self.chosen, player), omitting(self.last_bets, player)
        return replace(self, chosen=chosen, last_bets=last_bets)
